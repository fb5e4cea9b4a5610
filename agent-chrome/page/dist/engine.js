/* Built from ../src by `npm run build`. */
globalThis.agentNode?agentNode.begin():(()=>{"use strict";
var LANGUAGES={en:{next:["(go to )?(the )?next( page)?","older( entries| posts)?"],more:["(load|show|view|see) \\d* (more|older).{0,20}","more results"],back:["\
(go to )?(the )?(first|prev(ious)?)( page)?","newer( entries| posts)?"],page:["page"],of:["of","out of"],rows:["results?","records?","rows","items","entries"],total:[
"(grand |page |sub-?)?totals?","sum"],noData:["no (\\w+ ){0,2}(data|records?|results?|rows|entries|items|matches)","nothing (found|to)"],loading:["loading","pro\
cessing","please wait"],actions:["export","print","save","download","upload","import","submit","send","search","filter","reset","clear","refresh","reload","upda\
te","add","new","create","edit","delete","remove","select","copy","close","cancel","ok","back","home","help","top","pay","order","checkout","confirm","approve",
"reject","apply","run","start","finish","done","view","open","log","sign","about","contact","privacy","terms","settings","details","report","csv","excel","xlsx?",
"pdf","json","the","and","all","to","for","by"]},zh:{next:["[下后後]一?[页頁]"],more:["(点击)?(加载|查看|显示|載入)更多.{0,6}"],back:["首[页頁]",
"第一[页頁]","[上前]一?[页頁]"],page:[],of:[],rows:[],total:[".{0,8}[合总總小累][计計]","总和","汇总","总额"],noData:["暂无","无(相关|符合.*|\
匹配.*)?(数据|记录|结果)","没有.*(数据|记录|结果)","未(查询|找)到"],loading:["(正在|数据)?(加载|查询|处理)中.*","正在(加载|查询).*"],
actions:["\\p{sc=Han}+"]},ja:{next:["次へ?","次のページ","次ページ","次の\\d+件"],more:["もっと見る","さらに表示"],back:["前へ?","前のペー\
ジ","前ページ","最初へ?","先頭へ?"],page:["ページ"],of:[],rows:["件"],total:["総計"],noData:["データ[がは]ありません","該当.*ありません"],
loading:["読み込み中"],actions:[]},ko:{next:["다음( 페이지)?"],more:["더 보기"],back:["이전( 페이지)?","처음"],page:["페이지"],of:[],rows:[
"건"],total:["합계","소계","총계"],noData:["(데이터|결과)가 없습니다"],loading:["로딩 중"],actions:["저장","인쇄","다운로드","검색"]},
de:{next:["weiter","nächste( seite)?","vor(wärts)?"],more:["(mehr|weitere).{0,20} (laden|anzeigen)"],back:["zurück","vorherige( seite)?","erste( seite)?"],page:[
"seite"],of:["von"],rows:["einträgen?","ergebnissen?","datensätzen?","zeilen","treffer"],total:["(gesamt|zwischen|end)?summe","gesamt(betrag)?","insgesamt"],noData:[
"keine (\\p{L}+ )?(daten|einträge|ergebnisse|treffer)"],loading:["wird geladen","lädt","bitte warten"],actions:["exportieren","drucken","speichern","herunterl\
aden","suchen","löschen","abbrechen","neu"]},fr:{next:["(page )?suivante?"],more:["(voir|charger|afficher) plus.{0,20}"],back:["(page )?précédente?","premi(e\
r|ère)( page)?"],page:["page"],of:["sur","de"],rows:["résultats","éléments","lignes","entrées","enregistrements"],total:["total général","sous-total","so\
mme"],noData:["aucune? (donnée|résultat|élément|enregistrement)"],loading:["chargement"],actions:["exporter","imprimer","enregistrer","télécharger","reche\
rcher","supprimer","annuler"]},es:{next:["(página )?siguiente"],more:["(ver|cargar|mostrar) más.{0,20}"],back:["(página )?anterior","primer[oa]( página)?"],
page:["página"],of:["de"],rows:["resultados","registros","filas","elementos"],total:["total general","totales","suma"],noData:["no hay (datos|resultados|regist\
ros)","sin (datos|resultados)","ningún (dato|resultado)"],loading:["cargando"],actions:["exportar","imprimir","guardar","descargar","buscar","eliminar","cancel\
ar"]},pt:{next:["próxim[oa]( página)?","seguinte"],more:["(ver|carregar|mostrar) mais.{0,20}"],back:["primeir[oa]( página)?"],page:["página"],of:["de"],rows:[
"registros","registos","linhas","itens"],total:["total geral","soma"],noData:["nenhum (registro|resultado|dado)"],loading:["carregando"],actions:["salvar","baix\
ar","pesquisar","excluir"]},it:{next:["(pagina )?successiv[oa]","avanti"],more:["(mostra|carica) altr[oi].{0,20}"],back:["(pagina )?precedente","indietro","prim\
a( pagina)?"],page:["pagina"],of:["di"],rows:["risultati","elementi","righe"],total:["totale( generale)?","subtotale"],noData:["nessun (dato|risultato|elemento)"],
loading:["caricamento"],actions:["esporta","stampa","salva","scarica","cerca","elimina","annulla"]},nl:{next:["volgende( pagina)?"],more:["(meer laden|toon meer\
|laad meer).{0,20}"],back:["(vorige|eerste)( pagina)?"],page:["pagina"],of:["van"],rows:["resultaten","rijen"],total:["(sub|eind)?totaal"],noData:["geen (gegeve\
ns|resultaten)"],loading:["laden"],actions:["exporteren","afdrukken","opslaan","downloaden","zoeken"]},pl:{next:["następn[ay]( strona)?","dalej"],more:["(pokaż\
|załaduj) więcej.{0,20}"],back:["(poprzedni|pierwsz)[ay]?( strona)?","wstecz"],page:["strona"],of:["z"],rows:["wyników","pozycji","rekordów"],total:["razem",
"ogółem"],noData:["brak (danych|wyników)"],loading:["ładowanie"],actions:["eksportuj","drukuj","zapisz","pobierz","szukaj"]},ru:{next:["следующая( страница)\
?","далее","впер[её]д"],more:["(показать|загрузить) ещ[её].{0,20}"],back:["(предыдущая|первая)( страница)?",
"назад"],page:["страница","стр\\."],of:["из"],rows:["записей","результатов","строк"],total:["итого","всего"],
noData:["нет данных","ничего не найдено","записи отсутствуют"],loading:["загрузка"],actions:["экспорт","\
печать","сохранить","скачать","поиск","удалить"]},tr:{next:["sonraki( sayfa)?","ileri"],more:["daha fazla( göster| yükle)?"],
back:["(önceki|ilk)( sayfa)?","geri"],page:["sayfa"],of:[],rows:["kayıt","sonuç"],total:["(genel |ara )?toplam"],noData:["(kayıt|sonuç|veri) (bulunamadı|yok)"],
loading:["yükleniyor"],actions:["yazdır","kaydet","indir","ara"]},vi:{next:["(trang )?(sau|tiếp( theo)?)"],more:["(xem|tải) thêm.{0,20}"],back:["(trang )\
?(trước|đầu)"],page:["trang"],of:["trên","của"],rows:["kết quả","bản ghi"],total:["tổng( cộng)?"],noData:["không có (dữ liệu|kết quả)"],
loading:["đang tải"],actions:["xuất","lưu","tải xuống","tìm kiếm"]}};var pattern=String.raw;function anywhere(words){return new RegExp(Object.values(words).flat().join("|"),"i")}function anyOf(...kinds2){return`(?:${Object.values(
LANGUAGES).flatMap(language=>kinds2.flatMap(kind=>language[kind])).join("|").replace(/\((?!\?)/g,"(?:")})`}function whole(words,suffix=""){return new RegExp(`^${words.
replaceAll(" ","")}${suffix}$`,"u")}function inOrder(entries2){return entries2.map(([,source])=>new RegExp(source,"iu"))}var NEGATION=anywhere({en:[pattern`\b(?:not |don't |un|dis)`],
zh:["(?:[不未非无]|取消) ?"]}),SECRET_FIELD=anywhere({en:["passw(or)?d",pattern`\bpwd\b`,pattern`\bpin\b`,pattern`\bt?otp\b`,pattern`\b[2m]fa\b`,pattern`\bcv[vc]2?\b`,
pattern`card.?(number|num|no\b)`,pattern`(sms|verif\w*|security|one.time|auth\w*).?code`],zh:["密码","口令","(短信|手机|动态|邮箱)(验证|校验)?码",
"卡号"]}),CURRENCY=anywhere({en:[pattern`(?<![a-z])(usd|eur|gbp|cny|rmb|jpy|hkd|twd|sgd|chf|cad|aud|nzd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|aed|rub) ?-?\d`,
pattern`\d ?(usd|eur|gbp|cny|rmb|jpy|hkd|twd|sgd|chf|cad|aud|nzd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|aed|rub|dollars?|euros?|yuan)\b`],zh:[pattern`\d ?[万亿]?[美欧港日]?[元圆円]`,
pattern`人民币 ?\d`]}),REMARK_IN_BRACKETS="([(（].*[)）])?",TOTAL=whole(anyOf("total"),REMARK_IN_BRACKETS),PART_TOTAL=/page|sub|sous|zwischen|^ara|소계|[页頁小累]|.[合总總][计計]/,
ALSO_A_NAME=/^\p{sc=Latin}{1,7}$/u,NO_DATA=new RegExp(pattern`(?<!\p{sc=Latin})${anyOf("noData")}|^empty$`,"iu"),LOADING=new RegExp(pattern`^${anyOf("loading")}[^\p{L}\d]*$`,
"iu"),NEXT=whole(anyOf("next","more")),BACK=whole(anyOf("back")),OTHER_ACTION=new RegExp(pattern`(?<!\p{L})${anyOf("actions")}(?!\p{L})`,"iu"),TO_ALL_ROWS=anywhere(
{en:[pattern`^(view|see|show|list|browse) (all|everything)\b`,pattern`^more\W*$`],zh:["(查看|显示|展开)(全部|所有)","^更多"]}),CUT_SHORT=inOrder([["\
en",pattern`\b(?:only(?: the)?(?: first| top)|limited to(?: the first)?|showing(?: only)?(?: the)? (?:first|top)|truncated (?:to|at))\s+(\d[\d,]*)`],["zh",pattern`(?:[仅只]|最多)(?:显示|展示|返回|列出)了?前?\s*(\d+)`]]),
HOME=anywhere({zh:["^首"]}),PAGE=new RegExp(`${anyOf("page")}|[页頁]`,"iu"),PAGE_SIZE=anywhere({en:["size","length","per.?page"],zh:["每[页頁]","/ ?[页頁]"]}),
GO=whole("(?:go|goto|ok|jump|los|跳转|跳轉|转到?|确定|確定|前往|移動|이동)"),AROUND_PAGE_NUMBER=new RegExp(pattern`${PAGE.source}|第|\s|\/\s*\d+`,
"giu"),COUNT=pattern`(\d{1,3}(?:[,.'’\u00a0\u202f]\d{3})+(?!\d)|\d+)`,OF=anyOf("of"),UP_TO=pattern`(?:[\-–—~～到至]|\.\.|\p{L}{1,5})`,IN_ALL=pattern`(?:共|总|總|合计)(?:计|有|共|找到|查询到)?\s*[:：]?\s*`,
STATED_TOTAL=inOrder([["zh",pattern`${IN_ALL}${COUNT}\s*(?:条|條|记录)`],["zh",pattern`(?:总记录数?|总条数|记录总?数|总数)\s*[:：]?\s*${COUNT}`],
["en",pattern`\b(?:total (?:records|rows|items|results)|(?:record|row|result) count)\s*[:：]?\s*${COUNT}`],["any",pattern`(?:全|총)\s*${COUNT}\s*[件건]`],[
"any",pattern`(?<![\d.,\-–]\s?)${COUNT}\s+${OF}\s+${COUNT}\s+${anyOf("rows")}(?! (?:per|selected))`.replace(COUNT,pattern`\d+`)],["en",pattern`\b(?:showing|loaded|displaying) \d+ of ${COUNT}`],
["zh",pattern`${IN_ALL}${COUNT}\s*(?:项|笔|筆|行|张|人|个(?![月工]))`],["zh",pattern`共\s*\d+\s*页\s*[/,，]?\s*${COUNT}\s*条(?!\s*\/)`],["zh",pattern`(?<!(?:每页|显示|选择?|选中|第|前|最近|(?:最多|至多|超过|上限)\D{0,4}|[\-–到至])\s*|[\d,.])${COUNT}\s*条记录(?!\s*\/)`],
["en",pattern`\btotal:?\s*${COUNT}(?![\d.,]|\s*(?:pages?|usd|eur|gbp|cny|rmb|[元$€£¥%]))`],["any",pattern`(?<!(?:show|showing|last|first|top|selected|than|to|most|max|maximum|limit|(?:maximum|limit) of|of \d)\s*|[\d,.])${COUNT}\s+${anyOf(
"rows")}(?!\p{L}|\s*(?:per|pro|par|por|na|на|\/|selected|anzeigen|at a|in (?:your|my|cart|basket)))`]]),BEFORE_PAGE_NUMBER=`${anyOf("page")}:?|第|页次[:：]?`,
BEFORE_PAGE_COUNT=pattern`/|${OF}|[,，/]?\s*共`,PAGE_OF_PAGES=inOrder([["any",pattern`(?<!(?:per|pro|par|por|\/) ?)(?:${BEFORE_PAGE_NUMBER})\s*(\d+)\s*页?\s*(?:${BEFORE_PAGE_COUNT})\s*${COUNT}(?!\d|\s*[条项笔行张])`],
["any",pattern`(\d+)\s*\/\s*(\d+)\s*(?:[页頁]|ページ|페이지|pages)`]]),RANGE_OF_TOTAL=inOrder([["any",pattern`(?<![\d\-./])${COUNT}\s*${UP_TO}\s*${COUNT}\s+(?:\p{L}+ ){0,2}${OF}\s+(?:un total de )?(?:${COUNT}|more|many)`],
["zh",pattern`(?<![\d\-./])${COUNT}\s*条?\s*[\-–~到至]\s*第?\s*${COUNT}\s*[条條项]`]]),THREE_NUMBERS=new RegExp(pattern`(?<![\d\-./])${COUNT}\s*(\D{1,24}?)\s*${COUNT}\s*(\D{1,24}?)\s*${COUNT}(?![\d\-/])`,
"gu"),TWO_NUMBERS=new RegExp(pattern`(?<![\d\-./,:]\s?)(\d+)\s*(?:\/|\s\p{L}[\p{L}\p{M}]*(?: [\p{L}\p{M}]+)?\s)\s*${COUNT}(?![\d\-/:]|[.,]\d)`,"u"),PAGE_COUNT=inOrder(
[["zh",pattern`共\s*(\d+)\s*页`]]),NUMBERED_PAGE=anywhere({en:[pattern`(?:^|\s)${anyOf("page")}s?:?\s*\d`,pattern`\d\s*pages\b`],zh:[pattern`\d\s*[页頁]`,pattern`[页頁][次码碼数數]\s*[:：]?\s*\d`]}),
COUNT_OF_ROWS=inOrder([["en",pattern`${COUNT}\s+(?:records|rows|entries|results)\b`],["en",pattern`\b(?:total (?:records|rows|entries|results)|(?:record|row) count|records|rows)\s*:\s*${COUNT}`],
["en",pattern`\btotal (?:records|rows|entries|results)\s+${COUNT}`],["zh",pattern`${COUNT}\s*(?:条|條|记录)`],["zh",pattern`(?:总记录数?|总条数|记录总?数)\s*[:：]?\s*${COUNT}`]]),
TURNS_PAGES=anywhere({en:["(?<!home.?)page(?![-_ ]?(content|body|main|holder|wrap|client|valid)|=[a-z])","(load|show).?more",`(?<!home.?)${anyOf("page")}$`,`^${anyOf(
"more")}`],zh:["[页頁](?!面)","加载更多"]});function tidy(text){return(text??"").replace(/[\s\p{Cc}]+/gu," ").trim()}function clip(text,most){return text.length>most?`${text.slice(0,most-1).toWellFormed()}\
…`:text}function squash(text){return text.replace(/[\s\u200b]+/g,"").toLowerCase()}function bareLabel(text){return text.replace(/^[*＊\s]+|[*＊:：\s]+$/g,"")}
function escapeRefs(text){return text.replace(/\[(\d+)\](?= [a-z|])/g,"［$1］")}function quote(text){return JSON.stringify(escapeRefs(text))}function refMark(id){
return`[${id}]`}function hasLetterOrDigit(text){return/[\p{L}\p{N}]/u.test(text)}var TIME=/\d{1,2}:\d\d(:\d\d)?([.,]\d+)?/g,DOTTED_DATE=/\d{1,4}\.\d\d\.\d{1,4}/g,CURRENCY_SIGN=/\p{Sc} ?[-−]?\d|\d ?\p{Sc}/u,TWO_DECIMALS=/\d[.,]\d\d(?!\d)/,GROUPED_DIGITS=/(?<![\d.])\d{1,3}([,.'’]\d{3})+(?!\d|\.\d{1,3}\.)/;
function looksLikeAmount(text){if(!/\d/.test(text))return!1;let rest=tidy(text).replace(TIME," ").replace(DOTTED_DATE," ");return[CURRENCY_SIGN,CURRENCY,TWO_DECIMALS,
GROUPED_DIGITS].some(sign=>sign.test(rest))}var NUMBER=/(\d+(?:[.,]\d+)*)/;function isCountingStep(before,after){let oldParts=before.split(NUMBER),newParts=after.
split(NUMBER);if(oldParts.length!==newParts.length)return!1;let changedAt=[...oldParts.keys()].filter(at=>oldParts[at]!==newParts[at]);if(changedAt.length!==1)return!1;
let from=oldParts[changedAt[0]],to=newParts[changedAt[0]];return/^\d+$/.test(from)&&/^\d+$/.test(to)&&Math.abs(Number(from)-Number(to))===1}function hasCurrencyBeside(before,after){
let prefix=/\D{0,4}$/.exec(before.trim().slice(-4))?.[0],suffix=/\d/.test(after)?"":after.trim();return[`${prefix}1`,`1${suffix}`].some(text=>CURRENCY_SIGN.test(
text)||CURRENCY.test(text))}var ZEROS=[1632,1776,2406,3664,65296];function withPlainDigits(text){return text.replace(/(?!\d)\p{Nd}/gu,digit=>{let code=digit.codePointAt(
0)??0,zero=ZEROS.find(first=>code>=first&&code<first+10);return zero===void 0?digit:String(code-zero)})}function parseCount(digits){return digits?Number(digits.
replace(/\D/g,"")):null}var CHANGES_FOR_MOTION=3,MAX_FOLLOWED_LENGTH=100,RECORDS_AT_EACH_END=100,PAUSES_FOR_REST=3,REST_SLACK_MS=500,histories=new WeakMap,lastInputAt=-1/0;function noteInput(){
lastInputAt=performance.now()}function hasComeToRest(history,now){return now-history.changedAt>PAUSES_FOR_REST*history.pause+REST_SLACK_MS}function ownerOf(text){
return!text.previousSibling&&!text.nextSibling?text.parentNode??text:text}function noteTextChanges(records){let skipped=Math.max(0,records.length-2*RECORDS_AT_EACH_END);
for(let record of records.toSpliced(RECORDS_AT_EACH_END,skipped))noteTextChange(record)}function noteTextChange(record){if(record.type==="characterData"){countChange(
ownerOf(record.target),record.oldValue??"",record.target.nodeValue??"");return}let{removedNodes}=record;if(removedNodes.length!==1||record.previousSibling||record.
nextSibling)return;let{addedNodes}=record,before=removedNodes[0],after=addedNodes[0];addedNodes.length===1&&before instanceof Text&&after instanceof Text&&countChange(
record.target,before.data,after.data)}function countChange(owner,before,after){if(before===after)return;if(before.length>MAX_FOLLOWED_LENGTH||after.length>MAX_FOLLOWED_LENGTH){
histories.delete(owner);return}let now=performance.now(),earlier=histories.get(owner),pause=earlier?now-earlier.changedAt:1/0,run=earlier&&!hasComeToRest(earlier,
now)?earlier:void 0,isByItself=lastInputAt<(earlier?.changedAt??0),changes2=(run?.changes??0)+(isByItself?1:0),earlierSteps=run?.text===before?run.steps:0,steps=isCountingStep(
before,after)?earlierSteps+1:0;histories.set(owner,{changes:changes2,changedAt:now,pause,steps,text:after})}function motionOf(text){let history=histories.get(ownerOf(
text));return!history||history.changes<CHANGES_FOR_MOTION||hasComeToRest(history,performance.now())?"still":history.steps>=CHANGES_FOR_MOTION&&history.text===text.
nodeValue?"counting":"changing"}var changeListeners=new Set,watchedRoots=new WeakSet,attributesChangedAt=new WeakMap,observer=new MutationObserver(noteChanges),changes=0;function noteChanges(records){
changes++;let now=performance.now();for(let record of records)record.type==="attributes"&&attributesChangedAt.set(record.target,now);document.readyState!=="load\
ing"&&noteTextChanges(records);for(let listener of changeListeners)listener(records)}function watchChanges(root){watchedRoots.has(root)||(watchedRoots.add(root),
observer.observe(root,{subtree:!0,childList:!0,characterData:!0,characterDataOldValue:!0,attributes:!0}))}function changeCount(){return changes}function wasRestyledWithin(el,ms){
return(attributesChangedAt.get(el)??-1/0)>performance.now()-ms}function nextChange(ms){return new Promise(resolve=>{let timer2=setTimeout(finish,ms);changeListeners.
add(finish);function finish(){changeListeners.delete(finish),clearTimeout(timer2),resolve()}})}function keptForThisTurn(make){let kept;return()=>(kept===void 0&&(kept=make(),queueMicrotask(()=>kept=void 0)),kept)}var closedRoots=new WeakMap;function addClosedRoot(root){closedRoots.set(root.host,root)}function shadowOf(el){let root=el.shadowRoot??closedRoots.get(el);return root&&
watchChanges(root),root}function childrenOf(el){let assigned=el instanceof HTMLSlotElement?el.assignedNodes():[];if(assigned.length)return assigned;let children=[];
for(let node=(shadowOf(el)??el).firstChild;node;node=node.nextSibling)children.push(node);return children}function parentOf(node){let parent=node.parentNode;if(parent instanceof
ShadowRoot)return parent.host;if(!(parent instanceof Element))return null;for(let slot of shadowOf(parent)?.querySelectorAll("slot")??[])if(slot.assignedNodes().
includes(node))return slot;return parent}function selfAndAncestors(el,most=1/0){let path=[];for(let part=el;part&&path.length<most;part=parentOf(part))path.push(
part);return path}function ancestorsOf(el,most=1/0){return selfAndAncestors(el&&parentOf(el),most)}function isWithin(el,outer){return outer!==null&&selfAndAncestors(
el).includes(outer)}function follows(later,earlier){return!!(earlier.compareDocumentPosition(later)&Node.DOCUMENT_POSITION_FOLLOWING)}function isWholePage(el){return el===
document.body||el===document.documentElement}function byIdBeside(el,id){return el.getRootNode().getElementById(id??"")}var NO_HOSTS="td,tr,a,li,th,i,b,input,but\
ton,label,option,img,br,svg,path";function hostCandidatesIn(root){return query(root,`:not(${NO_HOSTS})`)}var allRoots=keptForThisTurn(()=>{let roots=[document];
for(let root of roots)for(let el of hostCandidatesIn(root)){let shadow=shadowOf(el);shadow&&roots.push(shadow)}return roots});function query(root,selector){let all=[],
found2=root.querySelectorAll(selector);for(let at=0,count2=found2.length;at<count2;at++)all.push(found2[at]);return all}function queryAll(selector){let roots=allRoots();
return roots.length===1?query(document,selector):roots.flatMap(root=>query(root,selector))}var MAX_SORTED=50;function inDocumentOrder(elements){let root=elements[0]?.
getRootNode();if(elements.length<=MAX_SORTED&&elements.every(el=>el.getRootNode()===root))return elements.toSorted((a,b)=>follows(b,a)?-1:1);let wanted=new Set(
elements);return[...elementsUnder(document)].filter(el=>wanted.has(el))}function*elementsUnder(root){for(let el of query(root,"*")){yield el;let shadow=shadowOf(
el);shadow&&(yield*elementsUnder(shadow))}}function elementAt(x,y){let el=document.elementFromPoint(x,y);for(;el;){let inner=shadowOf(el)?.elementFromPoint(x,y);
if(!inner||inner.getRootNode()===el.getRootNode())break;el=inner}return el}function focusedElement(){let el=document.activeElement;for(;el;){let inner=shadowOf(
el)?.activeElement;if(!inner)break;el=inner}return el}function commonAncestor(elements){let path=selfAndAncestors(elements[0]);for(let el of elements){let meeting=selfAndAncestors(
el).find(box=>path.includes(box));meeting&&(path=path.slice(path.indexOf(meeting)))}return path[0]}function queryWithin(outer,selector){let shadows=allRoots().filter(
root=>root instanceof ShadowRoot&&isWithin(root.host,outer));return[outer,...shadows].flatMap(root=>[...root.querySelectorAll(selector)])}function descendantsOf(el){
return childrenOf(el).flatMap(node=>node instanceof Element?[node,...descendantsOf(node)]:[])}function boxOf(el){let box=el.getBoundingClientRect();if(box.width&&box.height||!/^(visible)?$/.test(getComputedStyle(el).overflow))return box;let range=new Range;
return range.selectNodeContents(shadowOf(el)??el),range.getBoundingClientRect()}function isSameBox(a,b){let moved=Math.abs(a.x-b.x)+Math.abs(a.y-b.y),resized=Math.
abs(a.width-b.width)+Math.abs(a.height-b.height);return moved+resized<.1}function isLaidOut(el){return el.checkVisibility()||el.isConnected&&getComputedStyle(el).
display==="contents"}function isVisible(el){if(el instanceof HTMLAreaElement){let image=imageOf(el);return image!==void 0&&isVisible(image)}if(!isPainted(el))return!1;
let box=boxOf(el);return box.width>0&&box.height>0&&!isFoldedAway(el)}function isVisibleText(text){let parent=parentOf(text);if(!parent||!isPainted(parent)||isFoldedAway(
parent))return!1;let range=new Range;return range.selectNode(text),range.getClientRects().length>0}function isPainted(el){return el.checkVisibility({visibilityProperty:!0})?
!0:isLaidOut(el)&&getComputedStyle(el).visibility==="visible"}function isFoldedAway(el){for(let box=el.parentElement;box&&!isWholePage(box);box=box.parentElement){
if(box.clientHeight&&box.clientWidth)continue;let{overflow,display,position}=getComputedStyle(box);if(overflow==="visible"||/^(inline|contents)$/.test(display))
continue;let escapingPositions=position==="static"?/fixed|absolute/:/fixed/,path=selfAndAncestors(el);return!path.slice(0,path.indexOf(box)).some(part=>escapingPositions.
test(getComputedStyle(part).position))}return!1}function imageOf(area){let useMap=`#${area.closest("map")?.name}`;return[...document.images].find(image=>image.useMap===
useMap)}function hasOutline(el){let style=getComputedStyle(el);return parseFloat(style.borderBottomWidth)>0||style.boxShadow!=="none"}var Refusal=class extends Error{code;constructor(code,message){super(message),this.code=code}};var FIELDS="input:not([type=hidden]),select,textarea",CONTROLS=`${FIELDS},button,a[href],[role=button],[role=combobox],[role=textbox]`,TICKS="input[type=checkbo\
x],input[type=radio]",ROWS="tr,li,[role=row],[role=listitem]",TABLES="table,[role=table],[role=grid],[role=treegrid]",READ_ONLY="[readonly],[aria-readonly=true]",
CURRENT="[aria-current]:not([aria-current=false])",UNDRAWN_TAGS=new Set(["script","style","noscript","template","head","datalist"]);function canBePointedAt(el){let box=el.getBoundingClientRect();if(box.width<=2||box.height<=2||isOffPage(box)||!isVisible(el))return!1;let style=getComputedStyle(
el);return style.pointerEvents!=="none"&&style.clip==="auto"&&style.clipPath==="none"}function isOffPage(box){return box.right+scrollX<-1e3||box.bottom+scrollY<
-1e3||box.right<=0&&box.width<50}function hidesAll(style){return style.display==="none"||style.opacity==="0"?!0:/^rect\([01]px, [01]px, [01]px/.test(style.clip)||
/^inset\((50|100)%/.test(style.clipPath)}function*presentNodes(root,skips){for(let node of childrenOf(root))node instanceof Text&&(yield node),!(!(node instanceof
Element)||UNDRAWN_TAGS.has(node.localName)||skips?.(node))&&(hidesAll(getComputedStyle(node))||(yield node,node.matches("select,textarea,svg")||(yield*presentNodes(
node,skips))))}function isInSight(el){let box=boxOf(el);return box.width>1&&box.height>1&&!isOffPage(box)&&isVisible(el)}function presentIn(root,selector="*"){return[
...presentNodes(root)].filter(node=>node instanceof Element).filter(el=>el.matches(selector)&&isInSight(el))}function distanceBetween(a,b){let across=Math.max(0,
a.left-b.right,b.left-a.right),down=Math.max(0,a.top-b.bottom,b.top-a.bottom);return across+down}function middleOf(box){return{x:box.left+box.width/2,y:box.top+
box.height/2}}function classOf(el){return el.getAttribute("class")??""}var LIST_CLASS=/select|dropdown|combo|chosen|chzn|choices|picker|cascader|ts-wrapper/i,TICK_CLASS=/check|radio|switch|toggle/i,TEXT_CLASS=/textbox|spinner|slider|\birs\b|range|edit|\btox\b|\bcke|mce|codemirror|\bke-|tag/i,
LIST_ROLES="[role=combobox],[role=listbox],[aria-haspopup=listbox]",EDITABLE="[contenteditable]:not([contenteditable=false])",MIN_FIELD_WIDTH=40,MAX_DEPTH=6;function standInOf(field){
if(!field.matches(FIELDS)||field.matches("[type=file]")||!isHidden(field))return null;let around=ancestorsOf(field,field.matches(TICKS)?1:2),beside=[drawnSibling(
field,"nextElementSibling"),drawnSibling(field,"previousElementSibling")];return[...around.filter(box=>box.matches(LIST_ROLES)),...beside,...around].find(box=>box&&
standsInFor(box,field))??null}function isHidden(field){return canBePointedAt(field)?field instanceof HTMLInputElement&&!field.matches(TICKS)&&isDecoy(field):!0}
function isDecoy(field){return field.tabIndex<0&&(field.clientWidth===0||getComputedStyle(field).opacity==="0")}function drawnSibling(field,side){let sibling=field[side];
for(;sibling&&!isLaidOut(sibling);)sibling=sibling[side];return field.matches(TICKS)&&side==="previousElementSibling"?null:sibling}function standsInFor(box,field){
return box.matches(`${FIELDS},label,form,body`)||!isVisible(box)||hasOtherField(box,field)?!1:field.matches(TICKS)?TICK_CLASS.test(classOf(box)):boxOf(box).width<
MIN_FIELD_WIDTH?!1:field instanceof HTMLTextAreaElement?box.querySelector(`${EDITABLE},iframe,textarea:not([name])`)!==null:LIST_CLASS.test(classOf(box))||box.matches(
LIST_ROLES)?!0:field instanceof HTMLSelectElement?!box.contains(field)&&box.querySelector("ul,dl,[role]")!==null:TEXT_CLASS.test(classOf(box))}function hasOtherField(box,field){
let named=box.querySelectorAll(`select[name],textarea[name],input[name]:not([type=hidden],${TICKS})`),name=field.getAttribute("name");return[...named].some(other=>other!==
field&&other.getAttribute("name")!==name&&isVisible(other))?!0:field.matches(TICKS)?[...box.querySelectorAll(TICKS)].some(other=>other!==field):box.contains(field)&&
[...box.querySelectorAll("label")].some(label=>label.control===field)}function fieldBehind(el){let path=selfAndAncestors(el,MAX_DEPTH),nearby=path.flatMap(box=>[
box.previousElementSibling,box.nextElementSibling,...fewChildren(box)]),behind=[el,...nearby].filter(near=>near?.matches(FIELDS)===!0).filter(field=>field===el||
path.includes(standInOf(field)??field)).filter(field=>standInOf(field)!==null);return behind.find(field=>field instanceof HTMLSelectElement)??behind.at(0)??null}
function fewChildren(box){return box.childElementCount>12?[]:[...box.children].flatMap(child=>[child,child.firstElementChild??child])}function controlInStandIn(standIn,field){
if(field instanceof HTMLTextAreaElement)return presentIn(standIn,`${EDITABLE},iframe`).at(0)??standIn;if(standIn.matches(LIST_ROLES))return standIn;let controls=presentIn(
standIn,`input:not(${TICKS}),[role=combobox],[role=slider]`),isOnFace=control=>distanceBetween(boxOf(control),boxOf(standIn))===0;return controls.find(control=>canBePointedAt(
control)&&isOnFace(control))??standIn}var MAX_SHELL_DEPTH=6,MAX_PICTURE_WIDTH=200,labelsByRoot=keptForThisTurn(()=>new Map);function labelsOf(el){if(!el.matches(`${FIELDS},button`))return[];let root=el.
getRootNode(),byControl=labelsByRoot().get(root);return byControl||(byControl=Map.groupBy(root.querySelectorAll("label"),label=>label.control),labelsByRoot().set(
root,byControl)),byControl.get(el)??[]}function shellOf(el){if(!(el instanceof HTMLInputElement)||!/^(text|search)$/.test(el.type)||!el.hasAttribute("role"))return el;
for(let box of selfAndAncestors(el,MAX_SHELL_DEPTH)){if(box.querySelectorAll(FIELDS).length>1||box.querySelector("label")||box===document.body)break;if(hasOutline(
box))return box}return el}function faceOf(el){if(!el.matches("input[type=checkbox],input[type=radio],input[type=file]"))return shellOf(el);let wrapper=el.parentElement;
if(canBePointedAt(el))return wrapper&&isUnderItsPicture(el,wrapper)?wrapper:el;let drawn=standInOf(el),standIns=[...labelsOf(el).filter(label=>label.contains(el)),
...drawn?[drawn]:[],...labelsOf(el)];return el.hasAttribute("role")&&wrapper?.querySelectorAll(FIELDS).length===1&&isLaidOut(el)&&standIns.push(wrapper),standIns.
find(isVisible)??el}function isUnderItsPicture(el,wrapper){return wrapper.getBoundingClientRect().width<MAX_PICTURE_WIDTH&&el.matches(TICKS)&&getComputedStyle(el).
opacity==="0"&&isVisible(wrapper)&&wrapper.querySelectorAll(FIELDS).length===1}function isShown(el){return isVisible(faceOf(el))}function textOf(el,most=2e3){let text="";return readChildren2(el),tidy(text);function readChildren2(parent){for(let node of childrenOf(parent)){if(text.length>most)
return;if(node instanceof Text&&(text+=node.data.replace(/\s+/g," ")),!(node instanceof Element)||node.matches("script,style,select,textarea,title,desc"))continue;
let style=getComputedStyle(node);if(style.display==="none"||style.visibility!=="visible")continue;let gap=style.display.startsWith("inline")&&node.localName!=="\
br"?"":" ";text+=gap,readChildren2(node),text+=gap}}}function ownTexts(el){return[...el.childNodes].filter(node=>node instanceof Text).map(node=>node.data)}function attributesOf(el,names){
return names.map(name=>el?.getAttribute(name)??"")}var MAX_HEADING_LENGTH=60,MAX_LEVELS=4,MAX_SIBLINGS=30;function headingAbove(field){let own=boxOf(field);if(!own.width)return"";let heading=(tableHeadings(field)??
drawnHeadings(field,own)).find(cell=>isInColumn(own,boxOf(cell))),text=heading?bareLabel(textOf(heading,80)):"";return text.length<=MAX_HEADING_LENGTH?text:""}function isInColumn(field,heading){
let start=field.left+Math.min(field.width/2,12),isUnder=x=>heading.left<=x&&x<=heading.right;return isUnder(start)||isUnder(field.left+field.width/2)}function tableHeadings(field){
let table=field.closest("td")?.closest("table");if(!table)return null;let row=[...table.tHead?.rows??[]].findLast(hasNoField)??table.querySelector("tr");return row&&
!row.contains(field)&&row.cells.length>1&&hasNoField(row)?[...row.cells]:[]}function hasNoField(box){return!box.matches(FIELDS)&&!box.querySelector(`${FIELDS.replace(
"[type=hidden]","[type=hidden],[type=checkbox]")}`)}function drawnHeadings(field,own){for(let part of selfAndAncestors(field,MAX_LEVELS)){let above=siblingsAbove(
part,own);if(!above.length)continue;let cells=above.length>1?above:[...above[0].children],fields=[...(above.length>1?part.parentElement:part)?.querySelectorAll(
FIELDS)??[]].filter(other=>isOnLine(own,boxOf(other)));return cells.length>1&&cells.every(cell=>isOnLine(boxOf(cells[0]),boxOf(cell)))&&fields.length>1?cells:[]}
return[]}function siblingsAbove(part,own){let line=[],sibling=part.previousElementSibling;for(let count2=0;sibling&&count2<MAX_SIBLINGS;count2++,sibling=sibling.
previousElementSibling){let box=sibling.getBoundingClientRect();if(!(!box.height||box.bottom>own.top+1)){if(line.length&&!isOnLine(boxOf(line[0]),box))break;hasNoField(
sibling)&&line.push(sibling)}}return line}function isOnLine(a,b){return a.top<b.bottom&&b.top<a.bottom}var LABELLED_ROLES=new Set(["textbox","searchbox","combobox","listbox","slider","spinbutton","file","canvas"]),CHECKED_ROLES=new Set(["checkbox","radio","switch",
"menuitemcheckbox","menuitemradio"]),USABLE_ROLES=new Set([...LABELLED_ROLES,...CHECKED_ROLES,"button","link","option","tab","menuitem","treeitem","clickable","\
draggable"]),INPUT_ROLES={button:"button",submit:"button",reset:"button",image:"button",checkbox:"checkbox",radio:"radio",range:"slider",number:"spinbutton",search:"\
searchbox",file:"file"},TAG_ROLES={button:"button",summary:"button",textarea:"textbox",option:"option",canvas:"canvas",img:"img",table:"table",tr:"row",td:"cell",
th:"columnheader",ul:"list",ol:"list",li:"listitem",form:"form",dialog:"dialog",nav:"navigation",main:"main",fieldset:"group",iframe:"frame",frame:"frame",h1:"h\
eading",h2:"heading",h3:"heading",h4:"heading",h5:"heading",h6:"heading"},MAX_BUTTON_ELEMENTS=30,MAX_BUTTON_TEXT=600,MAX_CONTROL_DEPTH=6,listening=new WeakSet;function addListening(el){
listening.add(el)}function hasClickListener(el){return listening.has(el)||el.hasAttribute("onclick")}function roleOfTag(el){return Object.hasOwn(TAG_ROLES,el.localName)?
TAG_ROLES[el.localName]:void 0}function roleOf(el){let stated=el.getAttribute("role")?.trim().split(/\s/)[0].toLowerCase()??"";if(USABLE_ROLES.has(stated))return stated;
if(el instanceof HTMLInputElement)return INPUT_ROLES[el.type]??"textbox";if(el instanceof HTMLSelectElement)return el.multiple||el.size>1?"listbox":"combobox";if(el.
matches("a[href],area[href]"))return"link";if(isEditable(el)&&!el.parentElement?.isContentEditable)return"textbox";let role=/^[a-z]{1,20}$/.test(stated)?stated:
roleOfTag(el)??"generic";return USABLE_ROLES.has(role)||role==="row"||!invitesClick(el)?role:isDraggable(el)?"draggable":"clickable"}function isEditable(el){return el instanceof
HTMLElement&&el.isContentEditable}function isDraggable(el){return el.getAttribute("draggable")==="true"}function invitesClick(el){if(el.matches("html,body,form,\
table,tbody,iframe,frame")||el instanceof HTMLLabelElement&&el.control||!hasHandler(el)&&!isDraggable(el)&&!isItemOfListeningList(el)||isListOfItems(el))return!1;
let inner=el.querySelectorAll("*");if(inner.length>MAX_BUTTON_ELEMENTS||el.textContent.length>MAX_BUTTON_TEXT||el.querySelector(`${CONTROLS},iframe`))return!1;let isUsedItself=listening.
has(el)&&getComputedStyle(el).cursor==="pointer";for(let child of inner)if(USABLE_ROLES.has(child.getAttribute("role")??"")||!isUsedItself&&(listening.has(child)||
isHandle(child)))return!1;return!0}function isListOfItems(el){return el.matches("ul,ol,menu")&&el.childElementCount>1}function isItemOfListeningList(el){let list=el.
parentElement;return el.localName==="li"&&list!==null&&isListOfItems(list)&&hasHandler(list)}function isHandle(el){return el.getAttribute("tabindex")==="0"&&!el.
hasChildNodes()}function hasHandler(el){if(hasClickListener(el)||isHandle(el))return!0;let style=getComputedStyle(el);if(style.cursor!=="pointer")return!1;let parent=parentOf(
el),isIcon=!el.hasChildNodes()&&style.content.startsWith("url");return!parent||isIcon||getComputedStyle(parent).cursor!=="pointer"}function isUsable(el){return USABLE_ROLES.
has(roleOf(el))}function usableAround(el){return selfAndAncestors(el,MAX_CONTROL_DEPTH).find(isUsable)??el}function isPartOfUsable(el){return isUsable(usableAround(
el))}function takesText(el){return el instanceof HTMLTextAreaElement?!0:el instanceof HTMLInputElement&&!/^(button|checkbox|radio|file)$/.test(INPUT_ROLES[el.type]??
"")}var MAX_NAME_LENGTH=120,MAX_LABEL_LENGTH=60,MAX_LABEL_DISTANCE=5;function nameOf(el,role=roleOf(el)){return clip(fullName(el,role),MAX_NAME_LENGTH)}function fullName(el,role){
return el instanceof HTMLInputElement&&role==="button"?[el.getAttribute("aria-label"),el.value,el.alt,el.title].map(tidy).find(Boolean)??el.type:role==="canvas"?
statedName(el)||tidy(el.getAttribute("title")):LABELLED_ROLES.has(role)||el.matches(FIELDS)?fieldNames(el)[0]??"":statedName(el)||textOf(captionElement(el)??el,
MAX_NAME_LENGTH)||pictureName(el)||(CHECKED_ROLES.has(role)?nameBeside(el):"")}function captionElement(el){return el instanceof HTMLTableElement?el.caption:el instanceof
HTMLFieldSetElement?el.querySelector("legend"):null}function statedName(el){let name=joinTexts(ariaLabelsOf(el))||tidy(el.getAttribute("aria-label"))||joinTexts(
labelsOf(el));return bareLabel(name)}function ariaLabelsOf(el){let ids2=el.getAttribute("aria-labelledby");return!ids2||!el.isConnected?[]:ids2.split(/\s+/).map(
id=>byIdBeside(el,id)).filter(label=>label!==null&&label!==el)}function joinTexts(labels){return tidy(labels.map(label=>textOf(label)).join(" "))}function fieldNames(el){
let hints=attributesOf(el,["placeholder","aria-placeholder","title"]).map(tidy),stated=statedName(el);if(stated)return[stated,...hints].filter(Boolean);let heading=headingAbove(
el);return[nameBeside(el,heading!==""),heading,...hints].filter(Boolean)}function nameBeside(el,hasHeading=!1){let isCheckable=CHECKED_ROLES.has(roleOf(el));for(let part of selfAndAncestors(
shellOf(el),MAX_LABEL_DISTANCE)){let after=isCheckable&&siblingWords(part,"nextSibling");if(after)return after;if(isEditorsToolbar(part))return"";let previous=part.
previousElementSibling;if(hasHeading&&previous&&boxOf(previous).bottom<=boxOf(el).top+1)return"";let before=siblingWords(part,"previousSibling");if(before===null)
return"";if(before)return before}return""}function isEditorsToolbar(el){let next=el.matches("[role=toolbar],[class*=toolbar]")?el.nextElementSibling:null;return next!==
null&&(next.matches(EDITABLE)||next.querySelector(EDITABLE)!==null)}function siblingWords(from,side){for(let node=from[side];node;node=node[side]){let text=node instanceof
Text?tidy(node.data):"";if(node instanceof Element){if(UNDRAWN_TAGS.has(node.localName)||!isLaidOut(node)||isEditorsToolbar(node))continue;if(node.matches(`${CONTROLS}\
,h1,h2,h3,tr`)||node.querySelector(`${FIELDS},button`))return null;text=textOf(node,80)}let label=bareLabel(text.replace(/\p{Co}/gu,""));if(hasLetterOrDigit(label))
return label.length<=MAX_LABEL_LENGTH?label:null}return""}function pictureName(el){let inner=el.querySelector("[alt],[aria-label],[title],title"),names=[el,inner].
flatMap(part=>attributesOf(part,["alt","aria-label","title"])),svgTitle=inner?.localName==="title"?inner.textContent:"";return tidy(names.find(Boolean)??svgTitle)}var ROW_WORDS_KEPT=3,ROW_WORDS_SOUGHT=30,known=new Map,ids=new WeakMap,workedOn=null;function noteWorkedOn(el){workedOn=el}function isWorkingOnControl(){return workedOn!==
null}function rowWords(el,most=ROW_WORDS_KEPT){let row=el.parentElement?.closest(ROWS);if(!row)return[];if(el.matches(FIELDS)&&!CHECKED_ROLES.has(roleOf(el))&&shellOf(
el)!==el)return[];let words=[],walker=document.createTreeWalker(row,NodeFilter.SHOW_TEXT);for(;words.length<most&&walker.nextNode();){let node=walker.currentNode,
text=tidy(node.nodeValue);text&&!el.contains(node)&&!node.parentElement?.closest(CONTROLS)&&words.push(text)}return words}function meansTheSame(was,el,role,name){
if(!USABLE_ROLES.has(was.role)||el===workedOn)return!0;if(was.name!==name||was.role!==role&&was.role!=="clickable")return!1;if(!was.row.length)return!0;let wordsNow=rowWords(
el,ROW_WORDS_SOUGHT);return was.row.every(word=>wordsNow.includes(word))}function idOf(el,role=roleOf(el),name=nameOf(el,role)){let oldId=ids.get(el)??0,was=known.
get(oldId);if(was&&meansTheSame(was,el,role,name))return oldId;let id=known.size+1,row=USABLE_ROLES.has(role)?rowWords(el):[];return known.set(id,{element:new WeakRef(
el),role,name,row}),ids.set(el,id),id}function knownAs(id){return known.get(id)}function lastElementOf(id){return known.get(id)?.element.deref()}function elementOf(id){
let el=lastElementOf(id);if(el?.isConnected)return el;let was=known.get(id);throw new Refusal("STALE_REF",`${was?.role} ${quote(was?.name??"")} is no longer on \
the page; take a new snapshot`)}function acceptNewCount(el){let was=known.get(ids.get(el)??0);if(!was||was.row.length||!el.isConnected)return;let name=nameOf(el);
/\p{L}/u.test(name)&&withoutNumbers(name)===withoutNumbers(was.name)&&(was.name=name)}function withoutNumbers(text){return text.replace(/\d+/g,"0")}function isDisabled(el){return selfAndAncestors(el).some(part=>part.matches(":disabled:not(fieldset),[aria-disabled=true],[inert]"))}function hasForbiddingCursor(el){
return getComputedStyle(el).cursor==="not-allowed"}function looksDisabled(el){return isMarkedDisabled(el)||isMarkedDisabled(el.parentElement)?!0:el.localName===
"a"&&!el.hasAttribute("href")&&!hasHandler(el)&&!el.closest("li")||isDisabled(el)||hasForbiddingCursor(el)||el.querySelector(":disabled")!==null}function isMarkedDisabled(el){
return el!==null&&(/disabled/i.test(el.getAttribute("class")??"")||el.hasAttribute("disabled"))}function checkedOf(el){let isDrawnSwitch=el.matches("[role=switc\
h][aria-checked]");if(el instanceof HTMLInputElement&&/checkbox|radio/.test(el.type)&&!isDrawnSwitch){let drawn=el.checkVisibility()?null:el.closest("[role=swit\
ch],[role=checkbox],[role=radio]");return drawn&&drawn!==el&&drawn.hasAttribute("aria-checked")?checkedOf(drawn):el.indeterminate?"mixed":el.checked}let stated=el.
getAttribute("aria-checked")??el.getAttribute("aria-pressed");return stated===null||stated==="mixed"?stated:stated==="true"}var MAX_MENTION_LENGTH=60;function describe(el){let role=roleOf(el),name=nameOf(el,role);return{id:idOf(el,role,name),role,name,disabled:isDisabled(el),dimmed:looksDisabled(
el),takesText:takesText(el)}}function mention(el){let{id,role,name}=describe(el),kind=role!=="generic"&&role!=="clickable"?role:`<${clip(tidy(shortSelector(el)),
MAX_MENTION_LENGTH)}>`,words=[refMark(id),kind];return name&&words.push(quote(clip(name,MAX_MENTION_LENGTH))),words.join(" ")}function shortSelector(el){let id=el.
getAttribute("id");return id?`${el.localName}#${id}`:el.classList.length?`${el.localName}.${el.classList[0]}`:el.localName}function unchangedElement(id){let el=elementOf(
id),was=knownAs(id),role=roleOf(el);if(!was||!isShown(el)||meansTheSame(was,el,role,nameOf(el,role)))return el;let row=was.row.length?` in the row ${quote(was.row.
join(" "))}`:"";throw new Refusal("STALE_REF",`what was ${was.role} ${quote(was.name)}${row} has changed, and is now ${mention(el)}; take a new snapshot`)}var spots=new WeakMap;function preferSpot(el,spot){spot?spots.set(el,spot):spots.delete(el)}function spotOn(el){return spots.get(el)}function isAimedAtBareSpot(el){
let spot=spots.get(el);return spot!==void 0&&"dx"in spot}function forgetSpots(){spots=new WeakMap}var SPOTS=[[.5,.5],[.2,.5],[.8,.5],[.5,.15],[.5,.85],[.05,.1],[.95,.9]],MAX_LINES_TRIED=4;function landsOn(el,point){let path=selfAndAncestors(slotAt(point)??elementAt(
point.x,point.y));if(isAimedAtBareSpot(el))return path[0]===el;let faces=[el,faceOf(el),...labelsOf(el)],at=path.findIndex(part=>faces.includes(part));if(at<0)return!1;
let inside=path.slice(0,at);return path[at]===el?!isUsable(el)||!inside.some(isSeparateControl):!inside.some(part=>part.matches("a[href],button"))}function slotAt({
x,y}){let host=elementAt(x,y);return[...(host&&shadowOf(host))?.querySelectorAll("slot")??[]].find(slot=>slot.assignedNodes().some(node=>node instanceof Text&&isOnText(
node,{x,y})))}function isOnText(text,{x,y}){let range=new Range;return range.selectNode(text),[...range.getClientRects()].some(box=>box.left<=x&&x<=box.right&&box.
top<=y&&y<=box.bottom)}function isSeparateControl(el){return el.matches("a[href],button")&&!el.parentElement?.matches("[role=tab],[role=menuitem],[role=option],\
[role=treeitem],[role=button],[role=link],a,button")}function pointsOn(el){if(el instanceof HTMLAreaElement)return[middleOfArea(el)];let lines=[...el.getClientRects()].
filter(box=>box.width&&box.height);return(lines.length?lines.slice(0,MAX_LINES_TRIED):[boxOf(el)]).flatMap(pointsInView)}function pointsOnSpot(el){let spot=spotOn(
el);if(!spot)return null;if("dx"in spot)return[{x:boxOf(el).left+spot.dx,y:boxOf(el).top+spot.dy}];let lines=[...spot.getClientRects()].filter(box=>box.width&&box.
height&&!distanceBetween(box,boxOf(el)));return lines.length?lines.slice(0,MAX_LINES_TRIED).flatMap(pointsInView):null}function pointsInView(box){let left=Math.
max(box.left,0),top2=Math.max(box.top,0),width=Math.min(box.right,innerWidth)-left,height=Math.min(box.bottom,innerHeight)-top2;return width<=0||height<=0?[]:SPOTS.
map(([across,down])=>({x:left+width*across,y:top2+height*down}))}function middleOfArea(area){let{left,top:top2}=boxOf(imageOf(area)??area),numbers=area.coords.split(
/[\s,]+/).map(Number),coordinates=area.shape.startsWith("circ")?numbers.slice(0,2):numbers,sums=[0,0];for(let[at,coordinate]of coordinates.entries())sums[at%2]+=
coordinate;let corners=coordinates.length/2;return{x:left+sums[0]/corners,y:top2+sums[1]/corners}}var MAX_DEFERRED_FRAMES=4,FRAME_LIMIT_MS=500,frameRequests={last:0,byPage:!1};function requestFrame(onDrawn){let number=requestAnimationFrame(onDrawn);return frameRequests.
byPage||=number!==frameRequests.last+1,frameRequests.last=number,number}function pageAskedForFrame(){cancelAnimationFrame(requestFrame(()=>{}));let{byPage}=frameRequests;
return frameRequests.byPage=!1,byPage}function nextFrame(ms=50){return new Promise(resolve=>{requestFrame(()=>resolve(!0)),setTimeout(resolve,ms,!1)})}function nextTurn(){
return new Promise(resolve=>setTimeout(resolve))}async function untilQuiet(ms){let deadline=performance.now()+ms;for(let frames=0;;frames++){let seen;do seen=changeCount(),
await nextTurn();while(seen!==changeCount()&&performance.now()<deadline);if(frames===MAX_DEFERRED_FRAMES||!pageAskedForFrame()||!await nextFrame(FRAME_LIMIT_MS))
return}}var LOOK_MS=25;async function until(find,ms){let deadline=performance.now()+ms;for(;;){let found2=find();if(found2)return found2;if(performance.now()>=deadline)
return;await nextChange(LOOK_MS),await nextTurn()}}var RECENTLY_MS=120,FRAMES_MS=40,MIN_PANEL_HEIGHT=18,STILL_PROPERTIES=/offset|easing|composite|color|shadow|opacity|outline|background/i;async function isMoving(el){
let path=selfAndAncestors(el),isAnimated=path.some(part=>part.getAnimations().some(movesThings));if(!isAnimated&&!path.some(part=>wasRestyledWithin(part,RECENTLY_MS)))
return!1;let before=boxOf(el);for(let frames=isAnimated?3:2;frames>0;frames--)if(await nextFrame(),!isSameBox(before,boxOf(el)))return!0;return!1}function movesThings(animation){
return animation.playState!=="running"||!(animation.effect instanceof KeyframeEffect)?!1:animation.effect.getKeyframes().flatMap(Object.keys).some(property=>!STILL_PROPERTIES.
test(property))}function isAnimating(box){let outer=selfAndAncestors(box,4);return outer.some(part=>part.hasAttribute("style")&&wasRestyledWithin(part,FRAMES_MS))?
!0:[...box.getAnimations({subtree:!0}),...outer.flatMap(part=>part.getAnimations())].some(animation=>{let{effect}=animation;if(!(effect instanceof KeyframeEffect)||
!effect.target||effect.pseudoElement)return!1;let ends=effect.getTiming().iterations!==1/0&&animation.playState==="running",isLarge=outer.includes(effect.target)||
boxOf(effect.target).height>MIN_PANEL_HEIGHT&&!effect.target.closest("button,[class*=ripple i]");return ends&&isLarge&&(movesThings(animation)||effect.getKeyframes().
some(frame=>"opacity"in frame))})}async function aim(id,mustBeEnabled,center){let el=unchangedElement(id),face=faceOf(el);if(!isVisible(face))return{obstacle:"it is hidden"};if(mustBeEnabled&&(isDisabled(
el)||hasForbiddingCursor(face)))return{obstacle:"it is disabled"};if(await isMoving(face))return{obstacle:"it is moving"};let positions=[center?"center":null,"c\
enter","end","start"],cover=null;for(let position of positions){position&&(partMeant(el)??face).scrollIntoView({block:position,inline:position,behavior:"instant"});
let points=pointsOnSpot(el)??pointsOn(face),point=points.find(one=>landsOn(el,one));if(point)return{point};points.length&&(position==="center"||!cover)&&(cover=
elementAt(points[0].x,points[0].y))}return cover?isWithin(face,cover)?{obstacle:"it takes no mouse events"}:{obstacle:`it is covered by ${mention(cover)}`}:{obstacle:"\
it is outside the viewport, and scrolling does not bring it in"}}function partMeant(el){let spot=spotOn(el);return spot instanceof Range?spot.startContainer.parentElement:
spot instanceof Element&&spot.isConnected?spot:null}function announce(el){el.dispatchEvent(new Event("input",{bubbles:!0,composed:!0})),el.dispatchEvent(new Event("change",{bubbles:!0}))}var INPUT_METHOD_KEY_CODE=229;
function sendInputMethodKey(el,type){let key={key:"Unidentified",keyCode:INPUT_METHOD_KEY_CODE,bubbles:!0,composed:!0};el.dispatchEvent(new KeyboardEvent(type,key))}var SECRET_AUTOCOMPLETE=/password|one-time-code|cc-(number|csc)/i,passwordFields=new WeakSet;function isSecret(el){if(isPassword(el))return!0;if(!el.matches("in\
put,textarea"))return!1;if(!(el.getAttribute("role")==="combobox")&&SECRET_AUTOCOMPLETE.test(el.getAttribute("autocomplete")??""))return!0;let names=[...attributesOf(
el,["name","id"]),...fieldNames(el)];return SECRET_FIELD.test(names.join(" ").replaceAll("_"," "))}function isPassword(el){if(passwordFields.has(el))return!0;if(!(el instanceof
HTMLInputElement))return!1;let showsDots=el.type==="password"||getComputedStyle(el).getPropertyValue("-webkit-text-security")!=="none";return showsDots&&el.isConnected&&
passwordFields.add(el),showsDots}function watchPasswords(){new MutationObserver(records=>{for(let{target,oldValue}of records)oldValue?.toLowerCase()==="password"&&
target instanceof Element&&passwordFields.add(target)}).observe(document,{subtree:!0,attributeFilter:["type"],attributeOldValue:!0})}var MAX_DRAWN_VALUE=300;function rawValue(el){if(el instanceof HTMLSelectElement)return[...el.selectedOptions].map(optionText).join(", ");if(el instanceof HTMLInputElement&&
el.type==="file")return[...el.files??[]].map(file=>file.name).join(", ");if(el instanceof HTMLInputElement||el instanceof HTMLTextAreaElement)return el.value;if(el instanceof
HTMLElement&&el.isContentEditable)return el.innerText.replace(/\n$/,"").replace(/\u00a0/g," ");let stated=el.getAttribute("aria-valuetext")??el.getAttribute("ar\
ia-valuenow");return stated!==null?stated:roleOf(el)==="listbox"?"":textOf(el,MAX_DRAWN_VALUE)}function optionText(option){return tidy(option.label)}function shownValue(el){
let value=rawValue(el)||drawnValue(el);return value&&isSecret(el)?"••••":value}function drawnValue(el){let shell=shellOf(el);return shell===el||showsPlaceholder(
shell)&&!isDisabled(el)?"":textOf(shell,MAX_DRAWN_VALUE)}function showsPlaceholder(shell){let hint=shell.querySelector("[class*=placeholder]");if(!hint)return!1;
let channels=getComputedStyle(hint).color.match(/[\d.]+/g)??[],[red,,,alpha=1]=channels.map(Number),isGrey=red>130&&red<200;return alpha<.5||isGrey}function fieldText(el){
return roleOf(el)==="button"?nameOf(el):rawValue(el)?shownValue(el):""}function likeness(text,wanted){return text===tidy(wanted)?0:isLooselyEqual(text,wanted)?1:holdsPart(tidy(text).toLowerCase(),squash(wanted))?2:3}function isLooselyEqual(text,wanted){
let label=bareLabel(wanted);return label?squash(bareLabel(text))===squash(label):squash(text)===squash(wanted)}function holdsPart(whole2,part){if(!squash(whole2).
includes(part))return!1;let spacedOut=[...part].map(letter=>letter.replace(/[\\^$.*+?()[\]{}|]/,"\\$&")).join("[\\s\\u200b]*"),notBefore=/^\d/.test(part)?`${NEGATION.
source}|\\d`:NEGATION.source,notAfter=/\d$/.test(part)?"(?!\\d)":"";return new RegExp(`(?<!${notBefore})${spacedOut}${notAfter}`).test(whole2)}function similarity(a,b){
let[ours,theirs]=[piecesOf(a),piecesOf(b)];return 2*[...ours].filter(piece=>theirs.has(piece)).length/(ours.size+theirs.size||1)}function piecesOf(text){let letters=[
" ",...squash(bareLabel(text))," "],pieces=letters.slice(1).map((letter,at)=>/\p{sc=Han}/u.test(letter)?letter:letters[at]+letter);return new Set(pieces.filter(
piece=>!/\p{sc=Han} /u.test(piece)))}var MAX_OPTIONS_LISTED=50;function noSuchOption(el,wanted,offered){let problem=`${mention(el)} has no option ${quote(wanted)}`;if(!offered.length)return`${problem}\
; it shows no options`;let listed=offered.slice(0,MAX_OPTIONS_LISTED).map(quote).join(", "),unlisted=offered.length-MAX_OPTIONS_LISTED;return`${problem}; its op\
tions are ${listed}${unlisted>0?` and ${unlisted} more`:""}`}var INDENTATION=/^[\s|\-├└│─]+/,MAX_OPTIONS_OFFERED=1e3;async function nativeOptions(id,wanted){let found2=await findOptions(id,wanted);return Array.isArray(
found2)?{chosen:found2.map(toChoice)}:found2}async function chooseNative(id,wanted,expected){let select2=elementOf(id),found2=await findOptions(id,wanted);if(!Array.
isArray(found2))return found2;let chosen=found2.map(toChoice);if(expected&&!areSameChoices(chosen,expected))throw new Refusal("STALE_REF",`the options of ${mention(
select2)} have changed; nothing was chosen`);noteInput();for(let option of[...select2.options])option.selected=found2.includes(option);return{chosen}}function toChoice(option){
return{text:optionText(option),value:option.value}}function areSameChoices(a,b){return a.length===b.length&&a.every(({text,value},at)=>text===b[at].text&&value===
b[at].value)}async function findOptions(id,wanted){let select2=elementOf(id),aimed=await aim(id,!0,!1);if("obstacle"in aimed)return aimed;if(!select2.multiple&&
wanted.length!==1)throw new Refusal("VALUE_REJECTED",`${mention(select2)} takes exactly one option`);select2.focus();let all=[...select2.options],found2=[];for(let one of wanted){
let option=onlyOption(all,one);if(!option)return{missing:noSuchOption(select2,one,all.map(optionText))};found2.push(option)}return found2}function onlyOption(all,wanted){
let matches=matchingOptions(all,wanted),values=matches.map(option2=>option2.value);if(new Set(values).size>1)throw new Refusal("AMBIGUOUS_TARGET",`several optio\
ns read ${quote(wanted)}; give one of their values: ${values.map(quote).join(", ")}`);let option=matches.at(0);if(option?.matches(":disabled"))throw new Refusal(
"VALUE_REJECTED",`the option ${quote(wanted)} is disabled`);return option}function matchingOptions(all,wanted){let byText=all.filter(option=>optionText(option)===
tidy(wanted));if(byText.length)return byText;let byValue=all.filter(option=>option.value===wanted);return byValue.length?byValue:all.filter(option=>likeness(option.
label.replace(INDENTATION,""),wanted)<=1)}function readNative(id,chosen){let values=new Set(chosen.map(choice=>choice.value)),selected=[...lastElementOf(id)?.selectedOptions??
[]];if(!(selected.length===values.size&&selected.every(option=>values.has(option.value))))throw new Refusal("VALUE_REJECTED",`the page changed the choice to ${quote(
selected.map(optionText).join(", "))}`)}function openList(choose2){let select2=focusedElement();if(!(select2 instanceof HTMLSelectElement&&CSS.supports("selecto\
r(:open)")&&select2.matches(":open")))return[];let offered=[...select2.options].filter(option=>!option.matches(":disabled,[hidden]")).slice(0,MAX_OPTIONS_OFFERED);
return choose2===null||!offered[choose2]?offered.map(option=>clip(optionText(option),100)):(select2.blur(),select2.focus(),offered[choose2].selected=!0,announce(
select2),[])}var TYPED_INTO="input:is(:not([type]), [type=text], [type=email], [type=tel], [type=number], [type=password])";function fieldWithPopup(){let field=focusedElement();
return(field instanceof HTMLSelectElement||field instanceof HTMLInputElement)&&CSS.supports("selector(:open)")&&field.matches(":open")?field:null}function boxOf2(el){
let{x,y,width,height}=el.getBoundingClientRect();return{x,y,width,height}}function offstage(){let field=fieldWithPopup();if(field instanceof HTMLSelectElement)return{
popup:{kind:"select",value:field.value,min:"",max:""},box:boxOf2(field)};if(field)return{popup:{kind:field.type,value:field.value,min:field.min,max:field.max},box:boxOf2(
field)};let first=selector=>[...document.querySelectorAll(selector)].find(isVisible),wanted=first("input[type=password]")??first(TYPED_INTO);return{popup:null,box:wanted?
boxOf2(wanted):null}}function closePopup(value){let field=fieldWithPopup();return field?(field.blur(),field.focus(),value!==null&&field instanceof HTMLInputElement&&
(field.value=value,announce(field)),!0):!1}function offerPaste(text){let field=focusedElement();if(!field||field instanceof HTMLIFrameElement||!document.hasFocus())
return null;let clipboardData=new DataTransfer;clipboardData.setData("text/plain",text);let paste=new ClipboardEvent("paste",{clipboardData,bubbles:!0,cancelable:!0,
composed:!0});return field.dispatchEvent(paste)?field instanceof HTMLInputElement&&field.maxLength===1?"byKeys":"whole":"taken"}function pageState(){return{url:location.href,title:document.title,readyState:document.readyState,document:String(performance.timeOrigin),changes:changeCount(),
charset:document.characterSet}}var VIEWS={Uint8Array,Int8Array,Uint16Array,Int16Array,Uint32Array,Int32Array,Float32Array,Float64Array};function textOfBytes(bytes){return btoa(Array.from(bytes,
byte=>String.fromCharCode(byte)).join(""))}function bytesOf(text){return Uint8Array.from(atob(String(text)),character=>character.charCodeAt(0)).buffer}async function tagged(kind,content){
return[kind,...await Promise.all([...content].map(toStorable))]}async function toStorable(value){if(value===null||typeof value=="boolean")return value;if(typeof value==
"string")return value.isWellFormed()?value:["json",JSON.stringify(value)];if(typeof value=="number")return Number.isSafeInteger(value)?value:["number",String(value)];
if(typeof value=="bigint")return["bigint",String(value)];if(value===void 0)return["undefined"];if(value instanceof Date)return tagged("date",[value.getTime()]);
if(value instanceof Map)return tagged("map",value);if(value instanceof Set)return tagged("set",value);if(Array.isArray(value))return tagged("list",value);if(value instanceof
ArrayBuffer)return["buffer",textOfBytes(new Uint8Array(value))];if(value instanceof Blob)return["blob",textOfBytes(new Uint8Array(await value.arrayBuffer())),value.
type];if(ArrayBuffer.isView(value)&&Object.hasOwn(VIEWS,value.constructor.name))return[value.constructor.name,textOfBytes(new Uint8Array(value.buffer,value.byteOffset,
value.byteLength))];if(Object.getPrototypeOf(value)===Object.prototype)return tagged("object",Object.entries(value));throw new Error("it cannot be copied")}function fromStorable(storable){
if(!Array.isArray(storable))return storable;let[tag,...content]=storable,kind=String(tag),[first,second]=content,items=()=>content.map(fromStorable),makers={json:()=>JSON.
parse(String(first)),number:()=>Number(first),bigint:()=>BigInt(String(first)),undefined:()=>{},date:()=>new Date(fromStorable(first)),map:()=>new Map(items()),
set:()=>new Set(items()),list:items,buffer:()=>bytesOf(first),blob:()=>new Blob([bytesOf(first)],{type:String(second)}),object:()=>Object.fromEntries(items())};
return Object.hasOwn(makers,kind)?makers[kind]():new VIEWS[kind](bytesOf(first))}var MAX_RECORDS=2e3,MAX_CHARACTERS=1<<20,READ_MS=1e3;function answerTo(request){return new Promise((resolve,reject)=>{request.onsuccess=()=>resolve(request.result),
request.onerror=()=>reject(request.error)})}async function exportDatabases(){let late=new Promise(resolve=>setTimeout(resolve,READ_MS,null)),names=(await indexedDB.
databases()).flatMap(({name})=>name??[]);return(await Promise.all(names.map(name=>Promise.race([readDatabase(name).catch(()=>null),late])))).flatMap(database=>database&&
JSON.stringify(database).length<=MAX_CHARACTERS?database:[])}async function readDatabase(name){let database=await answerTo(indexedDB.open(name));try{let stores=await Promise.
all([...database.objectStoreNames].map(store=>readStore(database,store)));return{name,version:database.version,stores}}finally{database.close()}}async function readStore(database,name){
let store=database.transaction(name).objectStore(name),indexes=[...store.indexNames].map(index=>{let{keyPath,unique,multiEntry}=store.index(index);return{name:index,
keyPath,unique,multiEntry}});if(await answerTo(store.count())>MAX_RECORDS)throw new Error("it has too many records");let[keys,values]=await Promise.all([answerTo(
store.getAllKeys()),answerTo(store.getAll())]),records=await Promise.all(keys.map((key,at)=>Promise.all([toStorable(key),toStorable(values[at])])));return{name,
keyPath:store.keyPath,autoIncrement:store.autoIncrement,indexes,records}}async function importDatabase({name,version,stores}){let opening=indexedDB.open(name,version);
opening.onupgradeneeded=()=>{for(let store of stores)createStore(opening.result,store)},(await answerTo(opening)).close()}function createStore(database,{name,keyPath,
autoIncrement,indexes,records}){let store=database.createObjectStore(name,{keyPath,autoIncrement});for(let index of indexes)store.createIndex(index.name,index.keyPath,
index);for(let[key,value]of records)store.put(fromStorable(value),keyPath===null?fromStorable(key):void 0)}async function exportStorage(){let databases=await exportDatabases();return{local:Object.entries(localStorage),session:Object.entries(sessionStorage),databases}}
async function importStorage({local,session,databases=[]}){for(let[key,value]of local)localStorage.setItem(key,value);for(let[key,value]of session)sessionStorage.
setItem(key,value);for(let database of databases)await importDatabase(database)}var TIMER_EVENT="agent-node-timer";var timers=new Map,kinds=new Map,causedAt=-1/0;function noteCause(){causedAt=performance.now()}function noteTimer(event){let[id,delay,callback]=String(event.detail).
split(" ").map(Number),now=performance.now();for(let[other,timer3]of timers)(other===id||endOf(timer3,now)<now)&&timers.delete(other);if(!delay)return;let fired=[
...timers.values()].filter(({due})=>due<=now),isDirect=now-causedAt<100,isCaused=(isDirect||fired.length>0)&&now+delay<causedAt+3e3,polls=noteKind(`${delay} ${callback}`,
{id,due:now+delay,byItself:isCaused?0:1}),isOfAction=isDirect||fired.some(({holdsAction:holdsAction2})=>holdsAction2);if(!isCaused)return;let holdsAction=isOfAction&&
!polls&&delay<=1e3,timer2={due:now+delay,ranAt:null,holdsAction};timers.set(id,timer2),setTimeout(()=>timer2.ranAt=performance.now(),delay)}function endOf({due,
ranAt},now){let expected=Math.min(Math.max(due,now),due+3e3);return(ranAt??expected)+40}function noteKind(key,kind){let last=kinds.get(key),renews=last!==void 0&&
last.due>causedAt&&last.due<=performance.now()+1,polls=renews||(last?.byItself??0)>=2;return kinds.size>=200&&kinds.clear(),kinds.set(key,{...kind,byItself:kind.
byItself||renews?(last?.byItself??0)+1:0}),polls}function timeToLast(among){let now=performance.now();return Math.max(0,...among.map(timer2=>endOf(timer2,now)-now))}
function timeToLastTimer(){return timeToLast([...timers.values()])}function timeToActionTimers(){return timeToLast([...timers.values()].filter(({holdsAction})=>holdsAction))}function controlOf(id,selector){let el=elementOf(id),standIn=el.matches(TICKS)?null:standInOf(el);if(standIn)return describe(controlInStandIn(standIn,el));if(el.
matches(selector))return describe(el);let candidates=[el.closest("label")?.control,onlyControlIn(el,selector),el.closest(selector),controlDrawnAround(el,selector)];
return describe(candidates.find(control=>control?.matches(selector))??el)}function onlyControlIn(el,selector){let inner=[...(shadowOf(el)??el).querySelectorAll(
selector)],shown2=inner.filter(isShown);return shown2.length===1?shown2[0]:inner.length===1&&!inner[0].matches("input[type=text],input:not([type]),select")?inner[0]:
void 0}function controlDrawnAround(el,selector){return[...el.parentElement?.parentElement?.querySelectorAll(selector)??[]].find(field=>shellOf(field).contains(el))}var SCROLL_BAR_ROOM=20,MAX_MODAL_TEXT=400;function openModals(){let dialogs=queryAll("dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]").filter(isVisible),
modal=dialogs.filter(el=>el.matches(":modal,[aria-modal=true],[role=alertdialog]")),outermost=modal.filter(el=>!modal.some(outer=>outer!==el&&outer.contains(el)));
if(outermost.length)return outermost;let floating=floatingOnBackdrop();return floating?[floating]:dialogs.filter(el=>el.getAttribute("aria-modal")!=="false")}function modalText(){
let modal=openModals().at(-1);return modal?textOf(modal,MAX_MODAL_TEXT):null}function floatingOnBackdrop(){let stack2=document.elementsFromPoint(innerWidth/2,innerHeight/
2),backdropAt=stack2.findIndex(isBackdrop);if(!(backdropAt<0))return stack2.slice(0,backdropAt).findLast(el=>!el.contains(stack2[backdropAt]))}function isBackdrop(el){
let{position,backgroundColor,opacity}=getComputedStyle(el),box=el.getBoundingClientRect(),isSeeThrough=/, 0\.\d+\)$/.test(backgroundColor)||Number(opacity)<1,coversViewport=box.
width>=innerWidth-SCROLL_BAR_ROOM&&box.height>=innerHeight-SCROLL_BAR_ROOM;return position==="fixed"&&isSeeThrough&&coversViewport}var MAX_COMPARED=3e3,MAX_LISTED=5,MIN_SIMILARITY=.5;function nearMatches(wording){return queryAll(`${CONTROLS},[role],[onclick],[contenteditable]`).slice(0,MAX_COMPARED).
filter(isShown).map(el=>({el,score:similarity(nameOf(el),wording)})).filter(({score})=>score>=MIN_SIMILARITY).sort((a,b)=>b.score-a.score).slice(0,MAX_LISTED).map(
({el})=>describe(el))}function keepsValue(typedText,heldText){let typed=normalize(typedText),held=normalize(heldText);if(runsLinesTogether(typed,held))return!1;if(squash(typed)===squash(
held)||addsOnlyUnit(typed,held))return!0;let typedAmount=canonicalAmount(withDecimalPoint(typed)),heldAmount=canonicalAmount(withDecimalPoint(held));if(typedAmount&&
heldAmount){let losesLeadingZero=/^0\d/.test(typed)&&!held.startsWith("0");return typedAmount===heldAmount&&!losesLeadingZero}let isSignedOrDecimal=/^-|\./.test(
typed);return typedAmount&&isSignedOrDecimal?!1:isSameDate(typed,held)||isMasked(typed,held)}function normalize(text){return text.normalize("NFKC").toLowerCase().
trim()}function countLines(text){return text.split(/\s*\n\s*/).length}function runsLinesTogether(typed,held){return countLines(held)<countLines(typed)&&/\S\n+\S/.
test(typed)&&!/\s/.test(held)}function addsOnlyUnit(typed,held){if(!/\d$/.test(typed)||!held.startsWith(typed))return!1;let added=held.slice(typed.length);return!/[万千百亿km]$/.
test(added)&&/^(\s*[\p{Script=Han}a-z%]{1,3}|[ t]00:00(:00)?)$/u.test(added)}function withDecimalPoint(text){return/^\D*\d[\d.\s']*,(\d{1,2}|\d{4,})\D*$|\d\.\d{3},\d+\D*$/.
test(text)?text.replace(/[.']/g,"").replace(",","."):text}function canonicalAmount(text){let number=text.replace(/[\s,\p{Sc}%元]/gu,""),match=/^(-?)(\d+)(?:\.(\d*))?$/.
exec(number);if(!match)return null;let[,sign,whole2,fraction=""]=match;return`${sign}${whole2.replace(/^0+(?=\d)/,"")}.${fraction.replace(/0+$/,"")}`}function isSameDate(typed,held){
let date=/^\d+([-/.:年月 t]\d+)+日?$/;return date.test(typed)&&date.test(held)&&numbersIn(typed)===numbersIn(held)}function numbersIn(text){return(text.match(
/\d+/g)??[]).map(Number).join()}function isMasked(typed,held){let characters=withoutSeparators(typed);if(!characters||characters!==withoutSeparators(held))return!1;
let mayBeAmount=/\.|^\(.*\)$/.test(typed);return/^\d{7,}$/.test(characters)&&!mayBeAmount?!0:isSubsequence(squash(typed),held)}function withoutSeparators(text){
return text.replace(/[\s\-()/._+]/g,"")}function isSubsequence(part,whole2){let from=0;for(let character of part){let at=whole2.indexOf(character,from);if(at<0)
return!1;from=at+1}return!0}var openRange=null;function leaveField(field,typed){let end=openRange?.isRetyping?null:endOfRange(field);if(!end){field.blur();return}openRange={start:field,end,
typed,isRetyping:!1},end.focus()}function endOfRange(field){for(let box of ancestorsOf(field,4)){let fields=box.querySelectorAll(FIELDS);if(fields.length<2)continue;
let[start,end]=fields,isBareInput=parseFloat(getComputedStyle(field).borderBottomWidth)===0;return hasOutline(box)&&isBareInput&&fields.length===2&&start===field&&
takesText(end)?end:null}return null}function hasLostStart({start,typed}){return start.isConnected&&!keepsValue(typed,rawValue(start))}function droppedStart(filled){
return!openRange||openRange.end!==filled?null:openRange.isRetyping||!hasLostStart(openRange)?(openRange=null,null):(openRange.isRetyping=!0,{field:describe(openRange.
start),typed:openRange.typed})}function takeRangeWarnings(){let range=openRange,focused=focusedElement();return!range||range.isRetyping||focused===range.start||
focused===range.end?[]:(openRange=null,hasLostStart(range)?[`${mention(range.start)} has lost what was typed: fill both ends of the range`]:[])}var TICK_CLASS2=/check|(^|[-_ ])chk|radio|switch(?!er)|toggle/i,TICKED=/(^|[-_ ])(checked|true|on|onswitch|active|selected|clicked)($|[-_ ])/i,UNTICKED=/(^|[-_ ])(unchecked|false|off)($|[-_ ])/i,
PARTLY_TICKED=/indeterminate|undetermined|false_part/i,MAX_TICK_WIDTH=80;function looksLikeTick(el){return TICK_CLASS2.test(classOf(el))&&boxOf(el).width<=MAX_TICK_WIDTH}
function drawnTickState(el){if(!TICK_CLASS2.test(classOf(el)))return null;if(PARTLY_TICKED.test(classOf(el)))return"mixed";if(UNTICKED.test(classOf(el)))return!1;
if(TICKED.test(classOf(el)))return!0;let item=el.parentElement,stated=item?.getAttribute("aria-checked")??item?.getAttribute("aria-selected");return stated?stated===
"true":item&&/checked|clicked/.test(classOf(item))&&!UNTICKED.test(classOf(item))?!0:"unmarked"}var WIDGET_ROLES="[role=combobox],[role=listbox],[role=slider],[role=switch],[role=checkbox],[role=radio]",WIDGET_CLASS=/select|dropdown|combo|cascader|picker|slider|switch|toggle|radio|checkbox|editor|segmented/i,
NOTE_CLASS=/error|feedback|explain|help|tip|extra|message/i,MAX_LEVELS2=4,captions=new WeakMap;function controlCaptionedBy(caption){let control=tickBefore(caption)??
widgetAfter(caption);return control&&captions.set(control,bareLabel(textOf(caption))),control}function tickBefore(caption){let words=squash(caption.textContent),
row=selfAndAncestors(caption,MAX_LEVELS2).filter(part=>squash(part.textContent)===words);return row.flatMap(part=>[part.firstElementChild,part.previousElementSibling]).
filter(box=>box!==null&&!row.includes(box)).filter(box=>looksLikeTick(box)&&isVisible(box)&&!/switch|toggle/.test(classOf(box))).find(box=>!/[\p{L}\p{N}]/u.test(
box.textContent))}function widgetAfter(caption){let named=byIdBeside(caption,caption.closest("label")?.getAttribute("for")??null);if(named&&!named.matches(FIELDS)&&
isVisible(named))return narrowed(named);let words=squash(bareLabel(textOf(caption)));for(let part of selfAndAncestors(caption,MAX_LEVELS2)){if(squash(bareLabel(
textOf(part,200)))!==words)return null;let next=nextDrawn(part);if(next)return holdsWidget(next)?narrowed(widened(next)):null}return null}function nextDrawn(el){
let next=el.nextElementSibling;for(;next&&!isVisible(next)&&!presentIn(next).length;)next=next.nextElementSibling;return next}function widened(first){let isLoneTick=box=>box?.
matches(TICKS)||box?.querySelectorAll(TICKS).length===1,second=nextDrawn(first);return isLoneTick(first)&&isLoneTick(second)&&first.parentElement?first.parentElement:
first}function holdsWidget(box){let parts=[box,...box.querySelectorAll("*")];return parts.length>2e3||presentIn(box,"label").some(label=>isCaptionOfField(label))||
box instanceof HTMLLabelElement&&isCaptionOfField(box)?!1:parts.some(part=>part.matches(`${FIELDS},${WIDGET_ROLES},${EDITABLE}`)||WIDGET_CLASS.test(classOf(part)))}
function isCaptionOfField(label){return label.control!==null&&!label.control.matches(TICKS)&&!label.contains(label.control)}function narrowed(box){let editable=presentIn(
box,EDITABLE).at(0);if(editable)return editable;let controls=presentIn(box,`${FIELDS},${WIDGET_ROLES}`).filter(canBePointedAt),isGroup2=box.querySelectorAll(`${TICKS}\
,[role=radio],[role=checkbox]`).length>1;if(controls.length===1&&!isGroup2)return controls[0];let inner=box;for(;!hasOutline(inner)&&!inner.hasAttribute("tabind\
ex");){let children=[...inner.children].filter(child=>boxOf(child).height>0&&!NOTE_CLASS.test(classOf(child)));if(children.length!==1)break;inner=children[0]}return inner}var MAX_CAPTIONS=200,CROSS=/^\s*[×✕✖]\s*$/;function matchesOf(target,scope=null){return target.selector?select(target.selector,scope).map(el=>[el,0]):target.
label?matchLabel(target.label,scope):target.text?matchText(target.text,scope):matchRole(target.role?.trim().toLowerCase()??"",target.name,scope)}function select(selector,scope){
if(/\[[^\]=]*(value|\\)[^\]=]*[\^$*|~]=/i.test(selector)&&queryAll("input[value]").some(el=>isPassword(el)&&rawValue(el)))throw new Refusal("POLICY_DENIED","a s\
elector cannot test a part of a value while a password is in the page");try{let inside=scope?queryWithin(scope,selector):queryAll(selector);return!inside.length&&
scope?.matches(selector)?[scope]:inside}catch{throw new Refusal("INVALID_PARAMS",`${quote(selector)} is no CSS selector; to find by wording, use text, label or \
role`)}}function matchLabel(label,scope){let all=select(`${FIELDS},[role],[contenteditable],[aria-label],[aria-labelledby],label button`,scope).map(el=>[el,Math.
min(...labelTexts(el).map(text=>likeness(text,label)))]),matches=withStandIns(all.filter(([,like])=>like!==3));return matches.some(([el,like])=>like<=1&&isShown(
el))?firstOfRange(matches):[...matches,...matchCaptions(label,scope)]}function withStandIns(matches){let hidden2=matches.flatMap(([el])=>{let field=el.matches(TICKS)||
!standInOf(el)?null:fieldBehind(el)??el,standIn=field&&standInOf(field);return field&&standIn?{field,standIn}:[]});return matches.map(([el,like])=>{let own=hidden2.
find(({field,standIn})=>el===field||isWithin(el,standIn)||isWithin(standIn,el));return[own?controlInStandIn(own.standIn,own.field):el,like]})}function firstOfRange(matches){
let ends=matches.map(([el,like])=>like<=1&&takesText(el)&&endOfRange(el));return matches.filter(([el])=>!ends.includes(el))}function matchCaptions(label,scope){
let matches=[];for(let caption of holdersOf(squash(bareLabel(label)),scope).slice(0,MAX_CAPTIONS)){let like=likeness(textOf(caption,200),label),control=like<=1&&
isVisible(caption)?controlCaptionedBy(caption):null;control&&matches.push([control,like])}return matches}function labelTexts(el){let role=roleOf(el);return LABELLED_ROLES.
has(role)||CHECKED_ROLES.has(role)?[nameOf(el,role),...fieldNames(el)]:[statedName(el)]}function matchText(text,scope){let matches=[];for(let holder of holdersOf(
squash(text),scope)){let el=usableAround(holder),like=Math.min(...readingsOf(holder).map(reading=>likeness(reading,text)));matches.push([el,like]),(like<=1||!spotOn(
el))&&!/^(button|link)$/.test(roleOf(el))&&preferSpot(el,wordsIn(holder,text)??holder)}for(let named of select("input[type=button],input[type=submit],input[type\
=reset],[alt],[aria-label],[title]",scope)){let el=usableAround(named);!LABELLED_ROLES.has(roleOf(el))&&!el.textContent.trim()&&matches.push([el,likeness(nameOf(
el),text)])}return matches}function readingsOf(holder){let whole2=textOf(holder,2e4);return[...holder.children].some(child=>CROSS.test(child.textContent))?[whole2,
whole2.replace(/^[×✕✖]\s*|\s*[×✕✖]$/,"")]:[whole2]}function wordsIn(holder,words){for(let node of holder.childNodes){let at=node instanceof Text?node.
data.indexOf(words):-1;if(at<0)continue;let range=new Range;return range.setStart(node,at),range.setEnd(node,at+words.length),range}}function holdersOf(wanted,scope){
let holders=[];scope&&squash(scope.textContent).includes(wanted)&&!collectHolders(scope,wanted,holders)&&holders.push(scope);for(let root of allRoots()){if(scope&&
!(root instanceof ShadowRoot&&isWithin(root.host,scope)))continue;!collectHolders(root,wanted,holders)&&root instanceof ShadowRoot&&squash(root.textContent).includes(
wanted)&&holders.push(root.host)}return holders}function collectHolders(parent,wanted,holders){let isInChild=!1;for(let el=parent.firstElementChild;el;el=el.nextElementSibling){
if(!squash(el.textContent).includes(wanted)||(isInChild=!0,UNDRAWN_TAGS.has(el.localName)||el.matches("select,textarea")))continue;(!collectHolders(el,wanted,holders)||
ownTexts(el).some(text=>squash(text).includes(wanted)))&&holders.push(el)}return isInChild}function matchRole(role,name,scope){let inShadows=allRoots().slice(1).
flatMap(root=>[...root.querySelectorAll("*")]),all=scope?queryWithin(scope,"*"):queryAll("body *").concat(inShadows),goesByStyle=/^(clickable|draggable|generic)$/.
test(role),matches=[];for(let el of all)role&&hasRole(el,role,goesByStyle)&&matches.push([el,name?likeness(nameOf(el),name):0]);return matches}function hasRole(el,role,goesByStyle){
return roleOfTag(el)===role?!0:!goesByStyle&&!el.matches(`${CONTROLS},area,[role],[contenteditable]`)?!1:el.getAttribute("role")===role||roleOf(el)===role}var KEPT_SPACE="\0",BLOCK_EDGE="\r",ICON_FONT=/icon|symbols|awesome/i,SORT_MARKS=/[\p{Co}▲▼△▽▴▾↑↓↕⇅⇵⬆⬇]/gu;function cellText(cell){let text=drawnText(
cell,isIconWord);return!cell.firstElementChild&&!text?"":/^\p{Co}*$/u.test(text)?iconNames(cell):drawnSign(cell)+text}function headingText(cell){let words=tidy(
drawnText(cell,isNoPartOfHeading).replace(SORT_MARKS,""));return words||cell.querySelector(`${FIELDS},[role=checkbox],[role=columnheader],[class*=filter i]`)?words:
tidy(cellText(cell).replace(SORT_MARKS,""))}function linkIn(cell){return[cell.closest("a"),...cell.querySelectorAll("a")].filter(link=>link&&/^(https?|mailto):/.
test(link.href)&&!/^#?$/.test(link.getAttribute("href")??""))[0]?.href??""}function lookOf(row,cell){if(!cell)return"";let{fontWeight}=getComputedStyle(cell.querySelector(
"b,strong")??cell);return[fontWeight,getComputedStyle(cell).backgroundColor,getComputedStyle(row).backgroundColor].join()}function isIconWord(el,style){return el.
firstElementChild||!/^[a-z_\d]+$/.test(el.textContent.trim())?!1:ICON_FONT.test(style.fontFamily.split(",")[0])||/material-(icons|symbols)/.test(el.getAttribute(
"class")??"")}function isNoPartOfHeading(el,style){if(isIconWord(el,style)||el.matches("[role=columnheader] [role=columnheader],[role=combobox],[role=tooltip]"))
return!0;if(el.matches(FIELDS))return!el.matches("[type=button],[type=submit]");let isForScreenReader=style.position==="absolute"&&el.clientWidth<=1&&style.overflow!==
"visible",isSortOrder=/sort|badge/i.test(el.getAttribute("class")??"")&&/^\d$/.test(el.textContent.trim());return isForScreenReader||isSortOrder}function iconNames(cell){
if(cell.querySelector(`${FIELDS},[role=checkbox]`))return"";let named=[...cell.querySelectorAll("[alt],[aria-label],[title],svg:has(> title)")].filter(isLaidOut),
names=named.filter(el=>!named.some(other=>other!==el&&other.contains(el))).map(el=>attributesOf(el,["alt","aria-label","title"]).find(Boolean)??el.querySelector(
"title")?.textContent??"");return tidy(names.join(" "))||tidy(cell.getAttribute("title"))||drawnText(cell,()=>!1).replace(/\p{Co}/gu,"")}function drawnText(cell,omits){
return markedText(cell,omits).replace(/ *\r[\r ]*/g,`
`).replace(/ +/g," ").replace(/ ?\n ?/g,`
`).trim().replaceAll(KEPT_SPACE," ")}function markedText(cell,omits){let only=cell.firstChild;return only instanceof Text&&!only.nextSibling?flowText(only,cell):
contentText(cell,omits,!1).trim()||contentText(cell,omits,!0)}function flowText(node,parent){return/\s\s|[\n\t]/.test(node.data.trim())&&getComputedStyle(node.parentElement??
parent).whiteSpace.startsWith("pre")?node.data.replaceAll(" ",KEPT_SPACE):node.data.replace(/[ \t\r\n\f]+/g," ")}function contentText(parent,omits,withInvisible){
let text="";for(let node of childrenOf(parent))node instanceof Text?text+=flowText(node,parent):node instanceof Element&&(text+=elementText(node,parent,omits,withInvisible));
return text}function elementText(el,parent,omits,withInvisible){if(UNDRAWN_TAGS.has(el.localName)||el.localName==="svg")return"";if(el.localName==="br")return`
`;let style=getComputedStyle(el);if(style.display==="none"||!withInvisible&&style.visibility!=="visible"||omits(el,style))return"";if(el.matches(FIELDS)){let checked=checkedOf(
el);return checked===null?fieldText(el):checked?"✓":""}let hasOwnLine=!/^(inline|contents)/.test(style.display)&&!/flex/.test(getComputedStyle(parent).display)&&
style.float==="none",text=contentText(el,omits,withInvisible);return hasOwnLine?BLOCK_EDGE+text+BLOCK_EDGE:text}function drawnSign(cell){for(let el of[cell,cell.
firstElementChild])if(el?.hasAttribute("class")&&/^"[-−]"$/.test(getComputedStyle(el,"::before").content))return"-";return""}var MAX_SPAN={col:1e3,row:65534},CELLS="[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";function isInSection(row,section){return row.parentElement?.
localName===section}function cellsIn(row){if(row instanceof HTMLTableRowElement)return cellsOfTableRow(row).filter(isLaidOut);if(row.matches(CELLS))return[row];
let cells=[...row.querySelectorAll(CELLS)].filter(cell=>isOwnCell(cell,row)).map(cell=>cell.role==="columnheader"?wholeHeading(cell,row):cell);return(cells.length?
cells:[...row.children]).filter(isLaidOut)}function wholeHeading(heading,row){let cell=[...row.children].find(child=>child.contains(heading));return cell&&cell.
querySelectorAll(CELLS).length===1&&!cell.matches(CELLS)?cell:heading}function cellsOfTableRow(row){let cells=[...row.cells];return row.childElementCount>cells.
length&&row.querySelector(":scope > div")!==null?[...row.children].filter(el=>!el.matches("[colspan]:empty")):cells}function isOwnCell(cell,row){let nearestRow=cell.
closest("[role=row]");return nearestRow===row||!row.contains(nearestRow)}function spanOf(cell,axis){let span=parseInt(cell.getAttribute(`${axis}span`)??cell.getAttribute(
`aria-${axis}span`)??"1",10);return span===0&&axis==="row"?1/0:span>0?Math.min(span,MAX_SPAN[axis]):1}function*layOut(rows,cellsOf=cellsIn){let fromAbove=[];for(let[
at,row]of rows.entries()){at>0&&row.parentNode!==rows[at-1].parentNode&&(fromAbove=[]);let places=[];for(let[column2,span]of fromAbove.entries())span&&(span.rowsLeft--,
span.rowsLeft>0&&(places[column2]=span.cell));let column=0;for(let cell of cellsOf(row)){for(;places[column];)column++;let down=spanOf(cell,"row");for(let end=column+
spanOf(cell,"col");column<end;column++)places[column]=cell,down>1&&(fromAbove[column]={cell,rowsLeft:down})}yield Array.from(places)}}var ROWS_UNDER_TITLE=5,HEADING_ROW_NAME=/(?<!group[-_]?)head(er|ing)?([-_]?row)?($| )/i;function headingRows(rows){let titled=titleAndHeadings(rows);if(titled.length)
return titled;let isDeclared=rows.length>0&&isInSection(rows[0],"thead")&&cellsIn(rows[0]).length>1,firstOther=rows.findIndex((row,at)=>isDeclared?!isInSection(
row,"thead"):!goesOnAsHeading(rows,at));return firstOther<0?rows:firstOther>0?rows.slice(0,firstOther):startsWithStyledHeading(rows,cellsIn)?[rows[0]]:[]}function goesOnAsHeading(rows,at){
if(at===0||isInSection(rows[at],"thead"))return isMarkedAsHeading(rows[at]);let cells=cellsIn(rows[at]),isRecord=cells.some(cell=>cell.matches("td:has(input[typ\
e=checkbox],input[type=radio])"));return cells.length>1&&!isRecord&&(isMarkedAsHeading(rows[at])||isFilterRow(rows[at]))}function isFilterRow(row){return/filter|search/i.
test(row.className)&&row.querySelector("input,select")!==null}function titleAndHeadings(rows){let[title,...below]=rows.slice(0,1+ROWS_UNDER_TITLE);if(below.length<
2||!title.matches(":not(thead) > *"))return[];if(cellsIn(title).length!==1||cellsIn(below[0]).length<2)return[];let headings=headingRows(below);return headings.
length?[title,...headings]:[]}function isMarkedAsHeading(row){if(isInSection(row,"thead"))return!0;let cells=cellsIn(row);if((HEADING_ROW_NAME.test(row.className)||
cells.length>1&&cells.every(cell=>HEADING_ROW_NAME.test(cell.className)))&&cells.every(couldBeHeading))return!0;let headings=cells.filter(cell=>cell.matches("th\
:not([scope=row]),[role=columnheader]")),others=cells.filter(cell=>!headings.includes(cell));return headings.length>0&&headings.length>=others.length&&!others.some(
cellText)}function startsWithStyledHeading(rows,cellsOf){if(rows.length<2||!rows[0].textContent.trim()||!cellsOf(rows[0]).every(couldBeHeading))return!1;let[first,
second,third]=rows.slice(0,3).map(row=>lookOf(row,cellsOf(row).at(-1)));return first!==second&&first!==third}function couldBeHeading(cell){return!/^[-\d.,/: ]+$/.
test(cellText(cell))&&!cell.querySelector("input[type=text],select")}var TOLERANCE=12,MAX_HEADING_LENGTH2=40,MAX_GAP=80,MAX_DISTANCE=5,NO_GRID=`${TABLES},nav,[role=navigation],[role=menu],[role=tablist],svg,select`;function plainGrids(){
let pieces=[],taken=new Set;for(let el of queryAll("body :is(div,li,ul,dl,header):has(> * + *)")){if(taken.has(el)||el.closest(NO_GRID))continue;let piece=gridUnder(
el,taken)??flatGrid(el);if(piece){pieces.push(piece);for(let row of piece.rows)taken.add(row)}}return pieces}function childrenDrawn(row){return[...row.children].
filter(isLaidOut)}function areSideBySide(cells){let boxes=cells.map(cell=>cell.getBoundingClientRect());return boxes.length>1&&boxes.slice(1).every((box,at)=>box.
left>=boxes[at].right-2&&box.top<=boxes[at].bottom)}function areHeadings(cells){let lengths=cells.map(cell=>cell.textContent.trim().length),areShort=lengths.every(
length=>length<=MAX_HEADING_LENGTH2),areMostlyNamed=lengths.filter(Boolean).length>=Math.max(2,cells.length-2);return areShort&&areMostlyNamed&&areSideBySide(cells)&&
cells.every(couldBeHeading)}function gridUnder(head,taken){if(head.textContent.trim().length>head.childElementCount*2*MAX_HEADING_LENGTH2)return null;let headings=childrenDrawn(
head);if(!areHeadings(headings)||!isVisible(head))return null;let body=plainRowsUnder(head,headings);if(!body)return null;for(let row of body.rows.slice(1))taken.
add(row);let isNamed=/head/i.test(`${head.localName} ${head.className}`),standsOverNumbers=childrenDrawn(body.rows[0]).some(cell=>!couldBeHeading(cell)&&!cell.querySelector(
"input,select")),isSetOff=isNamed||startsWithStyledHeading([head,...body.rows],childrenDrawn),isPlainlyGrid=headings.length>2&&body.rows.length>2&&standsOverNumbers;
return isSetOff||isPlainlyGrid?{...body,box:ancestorsOf(head).find(box=>box.contains(body.box))??head,head:[head]}:null}function plainRowsUnder(head,headings){let lefts=headings.
map(cell=>cell.getBoundingClientRect().left);for(let wrapper of ancestorsOf(head,MAX_DISTANCE)){let later=[...wrapper.querySelectorAll(":has(> * + *)")].filter(
el=>follows(el,head)&&!head.contains(el)),first=later.find(el=>!el.closest("table")&&fitsUnder(el,lefts));if(!first)continue;let rows=later.filter(el=>el.localName===
first.localName&&fitsUnder(el,lefts)),box=ancestorsOf(first).find(el=>el.contains(rows[rows.length-1]))??wrapper;return Math.min(...rows.slice(0,100).map(row=>boxOf(
row).top))-boxOf(head).bottom>MAX_GAP?null:{box,head:[],rows:withTitles(rows),cellsOf:cellsOfPlainRow(new Set(rows))}}return null}function fitsUnder(row,lefts){
let starts=childrenDrawn(row).map(cell=>cell.getBoundingClientRect().left),aligned=new Set(starts.map(start=>lefts.findIndex(left=>Math.abs(left-start)<=TOLERANCE)));
return aligned.delete(-1),aligned.size>=Math.max(2,starts.length*.7,Math.min(4,lefts.length-1))}function withTitles(rows){let parent=rows[0].parentElement;if(!parent||
rows.some(row=>row.parentElement!==parent))return rows;let all=childrenDrawn(parent);return all.slice(all.indexOf(rows[0]),all.indexOf(rows[rows.length-1])+1)}function cellsOfPlainRow(aligned){
return row=>aligned.has(row)||areSideBySide(childrenDrawn(row))?childrenDrawn(row):[row]}function flatGrid(box){if(box.childElementCount<4||!getComputedStyle(box).
display.endsWith("grid"))return null;let cells=childrenDrawn(box),width=cells.findIndex((cell,at)=>at>0&&boxOf(cell).left<=boxOf(cells[at-1]).left),headings=cells.
slice(0,Math.max(width,0));if(!areHeadings(headings)||cells.length%width)return null;let lastOfRows=cells.filter((_,at)=>at%width===width-1);return startsWithStyledHeading(
lastOfRows,cell=>[cell])?{box,head:headings,rows:cells.slice(width),cellsOf:cell=>[cell]}:null}var FILTERS="input:not([type=checkbox]),select";function bandsOf({head,cellsOf}){return head.length?head.every(row=>row instanceof HTMLTableRowElement)?[bandBySpans(
[...layOut(head,cellsOf)])]:[...Map.groupBy(head,row=>row.parentElement).values()].map(rows=>bandByGeometry(rows.flatMap(cellsOf))).filter(band=>band.length):[]}
function bandBySpans(layers){let width=Math.max(...layers.map(places=>places.length)),naming=layers.length===1||width===1?layers:layers.filter(places=>new Set(places).
size>1),band=[];for(let column=0;column<width;column++){let cells=[...new Set(naming.flatMap(layer=>layer[column]??[]))];band.push({name:joinNames(cells),heading:cells.
at(-1)??null})}return band}function joinNames(cells){return cells.filter((cell,at)=>at===0||![...cell.querySelectorAll(FILTERS)].some(isVisible)).map(headingText).
filter(Boolean).join(" / ")}function bandByGeometry(cells){let named=cells.filter(headingText),naming=cells.filter(cell=>named.includes(cell)||!cells.some(other=>isOver(
other,cell)&&named.includes(other))),leaves=naming.filter(cell=>!naming.some(other=>isOver(cell,other)));return leaves.some(cell=>getComputedStyle(cell).position===
"absolute")&&leaves.sort(fromTheLeft),leaves.map(heading=>{let groups=named.filter(group=>isOver(group,heading));return{name:joinNames([...groups,heading]),heading}})}
function fromTheLeft(a,b){return a.parentElement===b.parentElement?boxOf(a).left-boxOf(b).left:0}function isOver(upper,lower){if(upper===lower)return!1;if(upper.
contains(lower))return!0;let[above,below]=[upper.getBoundingClientRect(),lower.getBoundingClientRect()],middle=below.left+below.width/2;return!(upper.parentElement===
lower.parentElement&&above.left===below.left&&above.width===below.width)&&above.height>0&&above.top+above.height/2<below.top&&above.left<middle&&middle<above.right}var TOLERANCE2=4;function mergeBands(bands){let[main=[],...sides]=bands.toSorted((a,b)=>namedCount(b)-namedCount(a)||b.length-a.length),originals=new Map,left=[],
right=[];for(let side of sides.toSorted((a,b)=>leftOf(a[0])-leftOf(b[0]))){let isApart=leftOf(side[side.length-1])<leftOf(main[0])-TOLERANCE2;for(let[at,column]of side.
entries()){let original=isFullCopy(side,main)?main[at]:originalOf(column,[...left,...right,...isApart?[]:main]);original?(original.name||=column.name,originals.
set(column,original)):isApart||column.name&&isOnLeft(side,main)?left.push(column):column.name&&right.push(column)}}let list=[...left,...main,...right],placeOf2=new Map(
list.map((column,at)=>[column,at]));for(let[copy,original]of originals)placeOf2.set(copy,list.indexOf(original));return{list,placeOf:placeOf2}}function namedCount(band){
return band.filter(column=>column.name).length}function leftOf({heading}){return heading?boxOf(heading).left:0}function isOnLeft(side,main){let wrapper=main[0].
heading?.parentElement;return leftOf(side[0])<=leftOf(main[0])+TOLERANCE2||!!wrapper&&leftOf(side[0])<innerWidth/4}function isFullCopy(side,main){let[fewer,more]=[
side.length,main.length].sort((a,b)=>a-b);return side.every(({name},at)=>!name||at<main.length&&[name,""].includes(main[at].name))&&fewer>1&&more-fewer<=1&&side.
length<=main.length}function originalOf(copy,columns){return(copy.name?columns.find(({name})=>name===copy.name):void 0)??columns.find(column=>!column.name&&Math.
abs(leftOf(column)-leftOf(copy))<TOLERANCE2)}var LEVEL_TOLERANCE=4;function levelRows(lanes){let[main=[],...sides]=lanes.filter(lane=>lane.length);return[main,...sides].every(isInFlow)&&sides.every(side=>side.
length===main.length&&areLevel(side[0],main[0]))?main.map((row,at)=>[row,...sides.map(side=>side[at])]):byTop([main,...sides].flat())}function isInFlow(rows){let[
first,second]=rows;if(!first)return!0;let{position,transform}=getComputedStyle(first),isPlaced=position==="absolute"||transform!=="none",shareTheirBox=first.parentElement===
rows[rows.length-1].parentElement||first instanceof HTMLTableRowElement;return!isPlaced&&shareTheirBox&&!(second&&areLevel(first,second)&&boxOf(first).height>LEVEL_TOLERANCE)}
function areLevel(a,b){return Math.abs(boxOf(a).top-boxOf(b).top)<LEVEL_TOLERANCE}function byTop(rows){let placed=rows.map((el,order)=>({el,order,box:boxOf(el)})).
filter(({box})=>box.height>1);placed.sort((a,b)=>a.box.top-b.box.top);let levels=[];for(let row of placed){let level=levels.at(-1);level&&row.box.top-level[0].box.
top<Math.min(row.box.height,level[0].box.height)/2?level.push(row):levels.push([row])}return levels.map(level=>level.sort((a,b)=>a.order-b.order).map(({el})=>el))}function namesOf(columns){return columns.map(column=>column.name)}function ariaIndexOf({heading}){return heading?.ariaColIndex??heading?.querySelector("[aria-co\
lindex]")?.ariaColIndex??null}function textOfRow(parts){return parts.map(part=>part.textContent.trim()||textOf(part)).join("").replace(/\s+/g,"")}function missingHeading(row,headers){
return row.mayBePartial?headers.find((name,at)=>name&&row.cells[at]===void 0):void 0}var TOLERANCE3=5,Placer=class{bands;byIndex;isWindow;constructor(bands,isWindow){this.bands=bands.map(band=>band.map(slotOf)),this.isWindow=isWindow,this.byIndex=
Map.groupBy(this.bands.flat(),slot=>slot.ariaIndex),this.byIndex.delete(null),[...this.byIndex.values()].some(slots=>new Set(slots.map(slot=>slot.column.name)).
size>1)&&this.byIndex.clear()}place(cells){return this.byAria(cells)??this.byEdges(cells)??this.byOrder(cells)??cells.map(cell=>this.byOverlap(cell))}byAria(cells){
return!cells.every(cell=>this.byIndex.has(cell.ariaColIndex)&&Number(cell.ariaColSpan??1)===1)||cells.length<2?null:cells.map(cell=>this.byIndex.get(cell.ariaColIndex)?.
slice(0,1).map(slot=>slot.column)??[])}byEdges(cells){let boxes=cells.map(cell=>cell.getBoundingClientRect()),nearestFirst2=this.bands.toSorted((a,b)=>Math.abs(
a.length-cells.length)-Math.abs(b.length-cells.length));for(let band of nearestFirst2){let last=-1,placed=[];for(let[at,box]of boxes.entries()){let fitting=band.
filter(slot2=>hasEdges(box,slot2)),slot=at===boxes.length-1&&getComputedStyle(cells[at]).position==="sticky"?fitting.at(-1):fitting.find(one=>band.indexOf(one)>
last)??fitting.at(0);if(!slot&&cells[at].textContent.trim())break;slot&&(last=band.indexOf(slot)),placed.push(slot?[slot.column]:[])}if(placed.length===cells.length&&
last>=0)return placed}return null}byOrder(cells){let fitting=this.bands.filter(band=>band.length===cells.length||withoutFiller(band).length===cells.length);return this.
isWindow||fitting.length!==1||this.bands.length>1&&cells.length<2?null:cells.map((_,at)=>[fitting[0][at].column])}byOverlap(cell){let box=cell.getBoundingClientRect(),
slots=this.bands.flat(),exact=slots.find(slot=>hasEdges(box,slot));if(exact)return[exact.column];let covered=slots.filter(slot=>overlapOf(box,slot)>(slot.right-
slot.left)/2),around=slots.filter(slot=>overlapOf(box,slot)>box.width/2).slice(0,1);return(covered.length?covered:around).map(slot=>slot.column)}};function slotOf(column){
let{left=0,right=0}=column.heading?.getBoundingClientRect()??{};return{column,left,right,ariaIndex:ariaIndexOf(column)}}function hasEdges(box,slot){return Math.
abs(box.left-slot.left)<=TOLERANCE3&&Math.abs(box.right-slot.right)<=TOLERANCE3}function overlapOf(box,slot){return Math.min(box.right,slot.right)-Math.max(box.
left,slot.left)}function withoutFiller(band){return band.at(-1)?.column.name?band:band.slice(0,-1)}var SAMPLED_ROWS=20,FOOT_NAME=/(^|[-_ ])(foot(er)?|summary|calcs|floating-bottom|pinned-bottom|total)($|[-_ ])/i,Grid=class{root;box;shape;isList=!1;headRows;rows;columns;isWindow=!1;panes;bands;merged;footRows;constructor(panes,shape){
this.panes=panes,this.shape=shape,this.root=panes[0].top.box,this.box=commonAncestor(panes.flatMap(pane=>[pane.top,...pane.body.slice(-1),...pane.foot].map(({box})=>box))),
this.headRows=panes.flatMap(pane=>pane.top.head),this.bands=panes.map(bandsOfPane),this.merged=mergeBands(this.bands.flat()),this.columns=this.merged.list,this.
footRows=new Set(panes.flatMap(pane=>rowsOf(pane.foot))),this.rows=[...levelRows(panes.map(pane=>rowsOf(pane.body))),...levelRows(panes.map(pane=>rowsOf(pane.foot)))]}*read(){
let placeCells=this.cellPlacer(),mayBePartial=this.isWindow||this.panes.length>1||!(this.rows[0]?.[0]instanceof HTMLTableRowElement);for(let parts of this.rows){
let row={el:parts[0],cells:[],isFoot:this.isFoot(parts[0]),mayBePartial,stray:""};for(let part of parts)for(let[cell,columns]of placeCells(part))this.put(row,cell,
columns);yield row}}put(row,el,columns){let[first,...spanned]=columns.flatMap(column=>this.merged.placeOf.get(column)??[]);if(columns.length||(row.stray||=cellText(
el)),first===void 0)return;let earlier=row.cells[first],cell=earlier?.text?earlier:{el,text:cellText(el)};earlier&&(cell.copies=[...earlier.copies??[earlier.el],
el]),row.cells[first]=cell;for(let at of spanned)row.cells[at]??=null}cellPlacer(){let placers=new Map;for(let[at,pane]of this.panes.entries()){let bands=this.bands[at],
placer=new Placer(bands,this.isWindow);for(let piece of[...pane.body,...pane.foot]){let layOutRow=lazyLayOut(piece);for(let row of piece.rows){let goesByOrder=!this.
isWindow&&(!pane.top.head.length||piece===pane.top&&row instanceof HTMLTableRowElement);placers.set(row,()=>placeRow(layOutRow(row),bands,goesByOrder?null:placer))}}}
return part=>placers.get(part)?.()??[]}isFoot(row){return this.footRows.has(row)||isInSection(row,"tfoot")?!0:row instanceof HTMLTableRowElement?!1:selfAndAncestors(
row,3).filter(box=>!box.contains(this.rows[0][0])).some(box=>FOOT_NAME.test(box.getAttribute("class")??""))}};function rowsOf(pieces){return pieces.flatMap(piece=>piece.
rows)}function lazyLayOut({rows,cellsOf}){let laidOut=new Map,remaining=layOut(rows,cellsOf);return row=>{if(!(row instanceof HTMLTableRowElement))return[...layOut(
[row],cellsOf)][0];for(;!laidOut.has(row);)laidOut.set(rows[laidOut.size],remaining.next().value);return laidOut.get(row)??[]}}function placeRow(places,bands,placer){
let cells=[...new Set(places)].filter(cell=>cell!==void 0);if(cells.length===1&&places.length>1&&placer)return[[cells[0],bands.flat()]];let fillsBand=cells.length<
places.length&&bands.length===1&&places.length===bands[0].length;return placer&&!fillsBand?placer.place(cells).map((columns,at)=>[cells[at],columns]):cells.map(
cell=>[cell,bands[0].slice(places.indexOf(cell),places.lastIndexOf(cell)+1)])}function bandsOfPane({top:top2,body}){let bands=bandsOf(top2),piece=body.find(({rows})=>rows.
length)??top2;if(bands.length>1||bands.length&&!(piece.rows[0]instanceof HTMLTableRowElement))return bands;let[band=[]]=bands,sample=[...layOut(piece.rows.slice(
0,SAMPLED_ROWS),piece.cellsOf)],ordinary=band.length?sample.filter(places=>new Set(places).size>1):sample,width=Math.max(0,...ordinary.map(places=>places.length));
for(;width&&band.length>width&&!band[band.length-1].name;)band.pop();for(;piece===top2&&band.length<width;)band.push({name:`Column ${band.length+1}`,heading:null});
return band.length?[band]:[]}var LEFT_TOLERANCE=20,WIDTH_TOLERANCE=40,MAX_GAP2=30,SIDE_TOLERANCE=4,MAX_DEPTH2=8;function joinPieces(pieces){let panes=stack(pieces).sort((a,b)=>widthOf(b)-widthOf(
a)||rowCountOf(b)-rowCountOf(a)),grids=[];for(let pane of panes){let grid=grids.find(others=>others.some(other=>standsBeside(pane,other)));grid?grid.push(pane):
grids.push([pane])}return grids}function stack(found2){let pieces=found2.map((piece,at)=>asFoot(piece)??asHeadingsOf(piece,found2[at+1])??piece),panes=pieces.filter(
piece=>piece.head.length).map(paneOf),loose=[];for(let piece of pieces.filter(one=>!one.head.length&&one.rows.length)){let pane=panes.filter(pane2=>continues(pane2,
piece)).sort((a,b)=>misfit(a,piece)-misfit(b,piece)).at(0);pane?isNamedFoot(piece)&&rowCountOf(pane)?pane.foot.push(piece):pane.body.push(piece):loose.push(paneOf(
piece))}let distinct=panes.filter(pane=>!panes.some(other=>isCopyOfHeadings(pane,other)));for(let pane of distinct)rowCountOf(pane)||addPlainRows(pane);return[...distinct,
...loose.filter(({top:top2})=>!top2.isOnlyLayout&&top2.rows.some(row=>textOfRow([row])))]}function asFoot(piece){return piece.head.length&&!piece.rows.length&&isNamedFoot(
piece)?{...piece,head:[],rows:piece.head}:void 0}function asHeadingsOf(piece,below){let[row,...others]=piece.rows;if(!row||others.length||piece.head.length||!below||
below.head.length||below.rows.length<2)return;let cells=piece.cellsOf(row),headings={...piece,head:[row],rows:[]};return cells.length>1&&below.rows.slice(0,3).some(
other=>below.cellsOf(other).length===cells.length)&&cells.every(couldBeHeading)&&continues(paneOf(headings),below)?headings:void 0}function paneOf(top2){return{
top:top2,body:[top2],foot:[]}}function rowCountOf(pane){return pane.body.reduce((count2,piece)=>count2+piece.rows.length,0)}function widthOf({top:top2}){let counts=(top2.
head.length?top2.head:top2.rows.slice(0,3)).map(row=>top2.cellsOf(row).filter(cell=>cell.textContent.trim()).length);return Math.max(0,...counts)}function addPlainRows(pane){
let{box,head,cellsOf}=pane.top,body=plainRowsUnder(box,head.flatMap(cellsOf));body&&pane.body.push(body)}function isNamedFoot({box}){let names=[box,...ancestorsOf(
box,2)].map(el=>el.getAttribute("class")?.split(" ")[0]);return/foot|summary|total|ftable/i.test(names.join(" "))}function edgesOfPair(a,b){let wrapper=commonAncestor(
[a,b]),depths=[a,b].map(el=>ancestorsOf(el).indexOf(wrapper));return Math.max(...depths)>=MAX_DEPTH2||isInCellOf(a,b)||isInCellOf(b,a)?null:[edgesOf(a,wrapper),
edgesOf(b,wrapper)]}function isInCellOf(inner,outer){let cell=inner.parentElement?.closest("td,th,[role=cell],[role=gridcell]")??null;return isWithin(cell,outer)}
function edgesOf(el,wrapper){let{left,right,top:top2,bottom}=boxOf(el);for(let box of el===wrapper?[]:ancestorsOf(el)){if(box===wrapper||isWholePage(box))break;
if(getComputedStyle(box).overflow==="visible")continue;let cut=box.getBoundingClientRect(),isScrolled=box.scrollHeight>box.clientHeight+1;left=box.scrollWidth>box.
clientWidth+1?cut.left:Math.max(left,cut.left),right=Math.min(right,cut.right),top2=isScrolled?cut.top:Math.max(top2,cut.top),bottom=cut.bottom}return{left,right,
top:top2,bottom}}function continues(pane,piece){let upper=pane.body[pane.body.length-1],pair=(!pane.top.rows.length||isNamedFoot(piece))&&!pane.foot.length&&edgesOfPair(
pane.top.box,piece.box);if(!pair)return!1;let[head,body]=pair;if(Math.abs(head.left-body.left)>LEFT_TOLERANCE||body.top<head.top-MAX_GAP2)return!1;let gap=upper===
pane.top?body.top-head.bottom:boxOf(piece.box).top-boxOf(upper.box).bottom,widest=Math.max(...piece.rows.slice(0,3).map(row=>piece.cellsOf(row).length)),headings=Math.
max(...pane.top.head.map(row=>pane.top.cellsOf(row).length)),isAsWide=Math.abs(head.right-body.right)<WIDTH_TOLERANCE;return upper!==pane.top&&!follows(piece.box,
upper.box)||upper!==pane.top&&!isNamedFoot(piece)&&gap<-MAX_GAP2?!1:gap<MAX_GAP2||isNamedFoot(piece)?isAsWide||widest===headings:isAsWide&&widest===headings&&gap<
4*MAX_GAP2}function misfit(pane,piece){return ancestorsOf(piece.box).indexOf(commonAncestor([pane.top.box,piece.box]))*1e5+Math.abs(boxOf(pane.top.box).width-boxOf(
piece.box).width)}function isCopyOfHeadings(copy,pane){if(rowCountOf(copy)||!rowCountOf(pane)||!edgesOfPair(copy.top.box,pane.top.box))return!1;let[copied,own]=[
copy,pane].map(({top:top2})=>tidy(top2.head.map(row=>row.textContent).join("")));return copied===own}function standsBeside(side,main){let pair=edgesOfPair(side.
top.box,main.top.box);if(!pair)return!1;let[a,b]=pair,isLevel=Math.abs(a.top-b.top)<SIDE_TOLERANCE,touches=a.left<b.right+SIDE_TOLERANCE&&a.right>b.left-SIDE_TOLERANCE;
if(!isLevel||!touches)return!1;let[sideRow,mainRow]=[side,main].map(pane=>pane.body.flatMap(piece=>piece.rows.slice(0,1)).at(0));return Math.min(a.right,b.right)-
Math.max(a.left,b.left)>LEFT_TOLERANCE||!sideRow||!mainRow||Math.abs(boxOf(sideRow).height-boxOf(mainRow).height)<SIDE_TOLERANCE}var MARKED_PAGER="[class*=pager i],[class*=pagin i]",MAX_BOX_WIDTH=180,ROOM_BELOW=120,ROOM_ABOVE=80;function isLeftOut(el,rows){return rows.has(el)||UNDRAWN_TAGS.
has(el.localName)||el.matches("aside,body > header,[role=banner]")||!isLaidOut(el)}function wordsIn2(el,rows){if(isLeftOut(el,rows)||el.localName==="select")return"";
if(isNumberBox(el))return el.value;let words="";for(let node of childrenOf(el))node instanceof Element?words+=` ${wordsIn2(node,rows)} `:node instanceof Text&&(words+=
withPlainDigits(node.data));return words}function isNumberBox(el){return!(el instanceof HTMLInputElement)||!/^(text|number|tel)$/.test(el.type)?!1:/^\d*$/.test(
el.value)&&!el.readOnly&&!el.matches("[role=combobox]")&&el.offsetWidth<=MAX_BOX_WIDTH}function pagerParts(el,rows){if(isLeftOut(el,rows))return[];let children=childrenOf(
el).filter(node=>node instanceof Element);return!children.length||el.matches("a,button,input,select,svg,[role=button]")?isVisible(el)?[el]:[]:children.flatMap(child=>pagerParts(
child,rows))}function captionOf(el){return el.localName==="select"?"":tidy(withPlainDigits(textOf(el,40)).replace(/\p{Co}/gu,""))}function isNear(el,table){let[
part,whole2]=[boxOf(el),seenBoxOf(table)];return part.top<whole2.bottom+ROOM_BELOW&&part.bottom>whole2.top-ROOM_ABOVE}function isBelow(el,table){let whole2=seenBoxOf(
table);return boxOf(el).top>=(whole2.top+whole2.bottom)/2}function seenBoxOf(table){let length=table.textContent.trim().length,wrappers=selfAndAncestors(table,6).
filter(box=>!isWholePage(box)&&box.textContent.trim().length<=length);return boxOf(wrappers.at(-1)??table)}var DATE_PARAMETER=/year|month|week|day|quarter|^[ymd]$/i,CURRENT_CLASS=/(^|[-_ ])(active|current|curr?|selected|checked|highlight|on|this-page)($|[-_ ])/i;function pageNumberOf(el){
return el.closest("[role=combobox]")?0:Number(/^\[?(\d+)\]?$/.exec(captionOf(el))?.[1]??0)}function pageNumbersAmong(parts){let numbers=parts.filter(el=>pageNumberOf(
el)&&!DATE_PARAMETER.test(numberedParameterOf(el)));return numbers.every(el=>pageNumberOf(el)>=1990&&pageNumberOf(el)<=2100)?[]:numbers}function numberedParameterOf(el){
let names=[...new URLSearchParams(el.closest("a")?.search)].filter(([,value])=>Number(value)===pageNumberOf(el)).map(([name])=>name);return names.length===1?names[0]:
""}function currentAmong(numbers){let marked=numbers.find((el,at)=>isMarkedCurrent(el,numbers)&&(numbers.length===1||neighboursInRun(numbers,at).length>0)),unusable=numbers.
find((el,at)=>!leadsAnywhere(el)&&neighboursInRun(numbers,at).some(leadsAnywhere));return marked??unusable??setOffByStyle(numbers.filter((_,at)=>neighboursInRun(
numbers,at).length>0))}function leadsAnywhere(el){return isPartOfUsable(el)&&!isDisabled(el)}function setOffByStyle(run){let looks=run.map(el=>{let{color,fontWeight}=getComputedStyle(
el);return[color,fontWeight,getComputedStyle(usableAround(el)).backgroundColor].join()}),unlike=run.filter((el,at)=>isPartOfUsable(el)&&looks.indexOf(looks[at])===
looks.lastIndexOf(looks[at])),candidates=unlike.length>1?unlike.filter(el=>!el.matches(":hover")):unlike;return run.length>2&&candidates.length===1?candidates[0]:
void 0}function hasUsableRun(numbers){return numbers.some((el,at)=>neighboursInRun(numbers,at).length>0&&isPartOfUsable(el)&&!looksDisabled(el))}function neighboursInRun(numbers,at){
let neighbours=[];for(let step of[-1,1]){let neighbour=numbers[at+step];neighbour&&pageNumberOf(neighbour)===pageNumberOf(numbers[at])+step&&neighbours.push(neighbour)}
return neighbours}function isMarkedCurrent(el,numbers){for(let box of selfAndAncestors(el,3))if((box.matches(CURRENT)||CURRENT_CLASS.test(box.getAttribute("clas\
s")??""))&&numbers.every(other=>other===el||!box.contains(other)))return!0;return!1}function lastOfRun(numbers,page){let shown2=new Set(numbers.map(pageNumberOf));
if(page===null||!shown2.has(page)||!hasUsableRun(numbers))return null;let last=page;for(;shown2.has(last+1);)last++;return last}var NEXT_SIGN=/^([>›→❯▶►▸⟩〉＞]|chevron_right|navigate_next|keyboard_arrow_right|arrow_forward(_ios)?)$/,BACK_SIGN=/^([<‹←❮«◀◄◂⟨〈＜]|<<|chevron_left|navigate_before|keyboard_arrow_left|arrow_back(_ios)?)$/,
DOUBLE_ARROW=/^(»|>>)$/,ELLIPSIS=/^(\.\.\.|…)$/,NEXT_NAME=/(?<!jump|quick)(^|[-_ /])next(page)?($|[-_ .])/i,NEXT_ICON=/(angle|chevron|arrow|caret|icon)[-_]right($| )/i,
BACK_ICON=/(^|[-_ /])prev(ious)?(page)?($|[-_ .])|(?<!double[-_])(angle|chevron|arrow|caret|icon)[-_]left($| )/i,LEAP=/jump|quick|more|last|ellipsis|double|d-arrow/i,
DECORATION=/\(.\)$|[<>‹›«»←→[\]….]/g;function readPager(parts,ways){let numbers=pageNumbersAmong(parts),current2=currentAmong(numbers),page=current2?
pageNumberOf(current2):null,next=wayOn(parts,numbers,current2)??ways?.next,wordedBack=next?void 0:parts.find(el=>says(el,BACK)&&!HOME.test(captionOf(el))&&works(
el)),anchor=next??current2??wordedBack??ways?.back[0]??null,found2=anchor!==null&&(anchor!==current2||numbers.length>1),back=page===1?void 0:[...waysBack(parts,
numbers,current2),...ways?.back??[]].find(el=>works(el)&&isBeside(el,anchor));return{anchor,found:found2,page:found2?page:null,next:next&&works(next)?next:null,
back:back??null,numbers}}function isPagerRow(row){return row.querySelector("a,button,input,[class*=pag i]")?readPager(pagerParts(row,new Set)).found:!1}function wayOn(parts,numbers,current2){
let plain=parts.find(el=>says(el,NEXT))??parts.find(el=>NEXT_SIGN.test(captionOf(el)))??parts.find(el=>showsIcon(el,NEXT_NAME))??parts.find(el=>showsIcon(el,NEXT_ICON)&&
!showsIcon(el,LEAP)&&!opensOrSorts(el))??(current2&&linksToPage(pageNumberOf(current2)+1,numbers,current2)[0]);return plain||(current2&&numbers.length>1?parts.find(
el=>ELLIPSIS.test(captionOf(el))&&follows(el,current2)):parts.find(el=>DOUBLE_ARROW.test(captionOf(el))))}function opensOrSorts(el){return usableAround(el).matches(
"[aria-expanded],[aria-haspopup],[role=menuitem],[role=treeitem],[role=tab]")}function waysBack(parts,numbers,current2){return[...current2?linksToPage(1,numbers,
current2):[],...parts.filter(el=>says(el,BACK)),...parts.filter(el=>BACK_SIGN.test(captionOf(el))),...parts.filter(el=>showsIcon(el,BACK_ICON))]}function linksToPage(page,numbers,current2){
let wrappers=ancestorsOf(current2,4);return numbers.filter(el=>el!==current2&&pageNumberOf(el)===page&&wrappers.some(box=>box.contains(el)))}function wordingsOfPart(el){
let wrapper=el.parentElement?.childElementCount===1?el.parentElement:null,stated=[el,wrapper,...el.querySelectorAll("img")].flatMap(part=>attributesOf(part,["ar\
ia-label","title","alt","rel"]));return[el instanceof HTMLInputElement?el.value:captionOf(el),...stated]}function saysBack(el){return says(el,BACK)||BACK_SIGN.test(
captionOf(el))||showsIcon(el,BACK_ICON)}function says(el,words){return wordingsOfPart(el).some(text=>words.test(squash(text).replace(DECORATION,"")))}function showsIcon(el,icon){
if(captionOf(el))return!1;let wrappers=ancestorsOf(el,2).filter((box,at)=>at===0||box.childElementCount===1);return[el,...wrappers,...el.querySelectorAll("*")].
flatMap(piece=>attributesOf(piece,["class","src"])).some(name=>icon.test(name))&&(isPartOfUsable(el)||looksDisabled(el))}function works(el){let control=usableAround(
el),isItem=el.matches("li > a")&&el.closest(MARKED_PAGER)!==null;return!looksDisabled(el)&&!looksDisabled(control)&&(isUsable(control)||isItem)}function isBeside(el,anchor){
let mayBeHome=HOME.test(captionOf(el));return ancestorsOf(anchor,4).some((box,at)=>box.contains(el)&&!(mayBeHome&&(at>2||box===document.body)))}function isOtherAction(part){
return wordingsOfPart(part).some(words=>OTHER_ACTION.test(words))}var PRESENTATION="[role=presentation],[role=none]",BODY_CELLS="[role=cell],[role=gridcell]";function markedPieces(){let pieces=[];for(let box of queryAll(`${TABLES}\
,:has(> [role=rowgroup]),:has(> [role=row])`)){if(!standsForItself(box)||!isVisible(box))continue;let piece=box instanceof HTMLTableElement?htmlPiece(box):ariaPiece(
box);!onlyArrangesTables(piece)&&!onlyLaysOutPager(piece)&&pieces.push(piece)}return pieces}function standsForItself(box){let outer=box.parentElement?.closest(TABLES);
return box.closest("thead,[role=columnheader]")?!1:box instanceof HTMLTableElement?!holdsChildRows(box):box.matches(TABLES)||!outer&&!box.matches("[role=rowgrou\
p]")}function htmlPiece(box){let rows=[...box.rows].filter(isDrawnRow),isMarked=box.tHead!==null||box.querySelector("[role=row]")!==null||!!box.parentElement?.closest(
"[role=grid],[role=treegrid]");if(box.matches(PRESENTATION)&&!isMarked)return{box,head:[],rows,cellsOf:cellsIn,isOnlyLayout:!0};let head=headingRows(rows),body=rows.
slice(head.length).filter(row=>!isInSection(row,"thead"));return{box,head,rows:box.querySelector("table")?body.flatMap(withChildRows):body,cellsOf:cellsIn}}function withChildRows(row){
let inner=row.cells.length===1?row.querySelector("table"):null;return inner&&holdsChildRows(inner)?[...inner.rows].filter(isDrawnRow).flatMap(withChildRows):[row]}
function holdsChildRows(table){let cell=table.parentElement?.closest("td[colspan]"),parent=cell?.parentElement?.previousElementSibling,[first]=table.rows;return!first||
!(parent instanceof HTMLTableRowElement)||cell?.parentElement?.childElementCount!==1?!1:first.cells.length===parent.cells.length&&!first.querySelector("th")&&!isPagerRow(
table)}function ariaPiece(box){function own(selector){return[...box.querySelectorAll(selector)].filter(el=>!isInInnerTable(el,box)&&isDrawnRow(el))}let headings=own(
"[role=columnheader]").filter(cell=>!cell.parentElement?.closest("[role=columnheader]")),holders=new Set(headings.map(cell=>rowAround(cell,box)??cell.parentElement??
box)),marked=own("[role=row]").filter(row=>!row.querySelector("[role=row]")||row.querySelector(TABLES)),looseCells=own(BODY_CELLS).filter(cell=>!rowAround(cell,
box)),all=!marked.length&&!looseCells.length&&!headings.length&&!box.querySelector(TABLES)?[...box.children].filter(isDrawnRow):[...marked,...looseCells],markedHead=headings.
length?[...holders]:headingRows(looseCells.length?[]:all),head=markedHead.length?markedHead:headingsAbove(all,box),headBox=head[0]?.closest("[role=rowgroup]"),sharesItsGroup=all.
some(row=>!head.includes(row)&&headBox?.contains(row)&&!holdsOnlyFilters(row)),rows=all.filter(row=>!head.includes(row)&&!isFilterRow(row)&&(sharesItsGroup||!headBox?.
contains(row))),titles=titlesAmong(rows),isOneCell=new Set([...titles,...markedHead.length?[]:head]);return{box,head,rows:titles.length?inDocumentOrder([...rows,
...titles]):rows,cellsOf:row=>isOneCell.has(row)?[row]:cellsIn(row)}}function titlesAmong(rows){let parent=rows[0]?.parentElement;return!parent||!rows[0].matches(
"[role=row]")||rows.some(row=>row.parentElement!==parent)?[]:[...parent.children].filter(el=>!el.matches("[role=row]")&&!el.querySelector("[role=row],[role=colu\
mnheader]")).filter(el=>textOf(el,1)!==""&&isVisible(el)&&getComputedStyle(el).position===getComputedStyle(rows[0]).position)}function headingsAbove(rows,box){let cells=rows.
slice(0,1).flatMap(cellsIn);if(!cells.length)return[];let top2=Math.min(...rows.slice(0,50).map(row=>boxOf(row).bottom)),headings=[...box.querySelectorAll("*")].
filter(el=>ownTexts(el).join("").trim()&&isVisible(el)&&boxOf(el).bottom<=top2+1).filter(el=>!rows.some(row=>row.contains(el))).map(el=>selfAndAncestors(el).findLast(
outer=>outer.textContent.trim()===el.textContent.trim())??el),isOver2=(heading,cell)=>Math.abs(boxOf(heading).left-boxOf(cell).left)<5;return headings.length>1&&
cells.every(cell=>headings.some(heading=>isOver2(heading,cell)))?headings:[]}function holdsOnlyFilters(row){return!row.textContent.trim()}function rowAround(cell,box){
let row=cell.closest("[role=row]");return row&&box.contains(row)?row:null}function isDrawnRow(row){return row.matches("[role=row]")&&isKeptAside(row)||!isLaidOut(
row)?!1:!(row.ariaHidden==="true"||isInSection(row,"thead")||!row.previousElementSibling||row.childElementCount===1)||row.clientHeight>1||getComputedStyle(row).
display!=="table-row"}function isKeptAside(row){let{opacity,visibility}=getComputedStyle(row);return opacity==="0"||visibility==="hidden"}function isInInnerTable(el,box){
let table=el.parentElement?.closest(TABLES)??null;return table!==box&&box.contains(table)}function onlyArrangesTables({box,head,rows}){if(!box.querySelector(TABLES))
return!1;let all=[...head,...rows],withData=all.filter(row=>!row.querySelector(TABLES)&&cellsIn(row).length>1);return head.some(row=>isInSection(row,"thead")||row.
matches("[role=row]"))?!1:withData.length<=all.length/2}function onlyLaysOutPager({box,head,rows}){let all=[...head,...rows],isInSpanningCell=!!box.parentElement?.
matches("[colspan]"),isNamed=box.parentElement?.closest(MARKED_PAGER)?.querySelector("th")===null;return all.length===1&&(isInSpanningCell||isNamed)&&isPagerRow(
box)}var OLD_AG_GRID={root:".ag-root:not([role])",rows:".ag-row",cells:".ag-cell",headings:".ag-header-cell"};var ADAPTERS=[OLD_AG_GRID];function adaptedPieces(){let pieces=[];for(let adapter of ADAPTERS)for(let root of queryAll(adapter.root).filter(isVisible))pieces.push({...selectedPiece(adapter,
root),box:root});return pieces}function selectedPiece(layout,scope){let headings=layout.headings?select(layout.headings,scope).filter(isLaidOut):[],rows=select(
layout.rows??layout.cells??"tr",scope).filter(isLaidOut).filter(row=>!headings.some(heading=>row.contains(heading)));function cellsOf(row){return!layout.rows||headings.
includes(row)?[row]:(layout.cells?select(layout.cells,row):[...row.children]).filter(isLaidOut)}let ends=[headings.at(0),rows.at(0),rows.at(-1)].filter(el=>el!==
void 0);return{box:ends.length?commonAncestor(ends.map(el=>el.parentElement??el)):scope,head:headings,rows,cellsOf}}var PLAIN="boxes";function allGrids(query2,scope){if(query2.layout){let piece=selectedPiece(query2.layout,scope??document.documentElement);return piece.head.length||
piece.rows.length?[gridOfOne(piece,"")]:[]}let adapted=query2.adapters?adaptedPieces():[],marked=markedPieces().filter(piece=>!adapted.some(({box})=>isWithin(piece.
box,box))),joined=joinPieces(marked).map(panes=>new Grid(panes,"")),grids=[...adapted.map(piece=>gridOfOne(piece,"")),...joined].filter(grid=>grid.columns.length);
if(query2.shape!==null&&!query2.shape.includes(PLAIN))return grids;let plain=plainGrids().filter(({head})=>!grids.some(grid=>isWithin(head[0],grid.box)));return[
...grids,...joinPieces(plain).map(panes=>new Grid(panes,PLAIN))]}function gridOfOne(piece,shape){return new Grid([{top:piece,body:[piece],foot:[]}],shape)}function leavesOf(block){let leaves=[];return collect(block,""),leaves;function collect(el,above){if(UNDRAWN_TAGS.has(el.localName)||!isLaidOut(el))return;let nodes=childrenOf(
el);if(nodes.some(node=>node instanceof Text&&/[^\s|·•,;/–—-]/.test(node.data))||el.matches(FIELDS)){let text=cellText(el);text&&leaves.push({el,path:`${above}${el.
localName}.${el===block?"":el.classList[0]??""}`,text});return}for(let node of nodes)node instanceof Element&&collect(node,`${above}${el.localName} `)}}var NO_LIST="nav,[role=navigation],[role=menu],[role=tablist],select,svg,thead,[class*=pagination i]",SHARE_OF_TEXT=.7;function shapeOf(el){return[...ancestorsOf(
el,3).map(box=>`${box.localName}.${box.classList[0]?.replace(/\d+/g,"")??""}`).reverse(),el.localName].join(" > ")}function blocksShaped(shape,scope){let tag=CSS.
escape(shape.split(" > ").at(-1)??"");return alike(queryAll(tag).filter(el=>shapeOf(el)===shape&&(!scope||isWithin(el,scope))))}function alike(elements){let shown2=elements.
filter(el=>isVisible(el)&&!el.closest(NO_LIST)),paths=shown2.map(el=>new Set(leavesOf(el).map(({path})=>path))),usual=[...Map.groupBy(paths.flatMap(own=>[...own]),
path=>path)].filter(([,uses])=>uses.length*2>shown2.length).map(([path])=>path);if(!usual.length)return shown2.filter((_,at)=>paths[at].size>0&&shown2.length<=2);
let typical=shown2.filter((_,at)=>usual.filter(path=>paths[at].has(path)).length*2>=usual.length),classes=new Set(typical.map(el=>el.classList[0]??el.localName)),
isTypical=new Set(typical),isOfTheirKind=el=>(el.classList.length>0||el.matches("li,article"))&&classes.has(el.classList[0]??el.localName);return shown2.filter(
(el,at)=>isTypical.has(el)||paths[at].size>0&&isOfTheirKind(el))}function repeatsIn(scope){let elements=[...scope.querySelectorAll("*")].filter(el=>!UNDRAWN_TAGS.
has(el.localName)&&el.textContent.trim()),repeats=[...Map.groupBy(elements,shapeOf)].filter(([,members])=>members.length>1).map(([shape,members])=>({shape,blocks:alike(
members)})).filter(({blocks})=>blocks.length>1&&!areLinesOfBlocks(blocks)),innermost2=repeats.filter(outer=>!repeats.some(inner=>standsFor(inner,outer)));return innermost2.
filter(inner=>!innermost2.some(outer=>outer!==inner&&holds(outer,inner)))}function holds(outer,inner){let[first]=inner.blocks;return outer.blocks.some(block=>block!==
first&&block.contains(first))}function standsFor(inner,outer){return!holds(outer,inner)||inner.blocks.length<=outer.blocks.length?!1:(leavesOf(inner.blocks[0]).
length>1||inner.blocks[0].matches("li"))&&lengthOf(inner.blocks)>=SHARE_OF_TEXT*lengthOf(outer.blocks)}function lengthOf(blocks){return blocks.reduce((length,block)=>length+
tidy(block.textContent).length,0)}function areLinesOfBlocks(blocks){let byParent=Map.groupBy(blocks,block=>block.parentElement),mostInOne=Math.max(...[...byParent.
values()].map(siblings=>siblings.length)),starts=new Set(blocks.map(block=>leavesOf(block)[0]?.text.split(/[:：]/)[0]));return byParent.size>1&&mostInOne>1&&starts.
size<=mostInOne+1&&blocks.length>starts.size}var LABEL_WITH_VALUE=/^(\p{L}[^:：\n\d]{0,23})(?::\s|：)\s*(.*)$/su,MAX_LABEL_LENGTH2=24;function inferredValues(blocks,known2){let leaves=blocks.map(block=>leavesOf(
block).flatMap(byLines)),labels=new Set(known2.length?known2:constantLabels(leaves));return leaves.map((own,at)=>valuesOf(own,blocks[at],labels))}function byLines(leaf){
let lines=leaf.text.split(`
`);return lines.slice(1).some(line=>LABEL_WITH_VALUE.test(line))?lines.filter(Boolean).map(text=>({...leaf,text})):[leaf]}function constantLabels(leaves){let firstOfPairs=leaves.
flatMap(own=>own.filter((_,at)=>standsBeforeValue(own,at))),uses=Map.groupBy(firstOfPairs,leaf=>leaf.text),isUsual=count2=>count2>1&&count2>=leaves.length*.9;return[
...uses].filter(([text,all])=>isUsual(all.length)&&text.length<=MAX_LABEL_LENGTH2).map(([text])=>text)}function standsBeforeValue(leaves,at){let[label,value]=[leaves[at],
leaves[at+1]],line=value&&ancestorsOf(label.el,4).find(box=>box.contains(value.el));return!line||label.el.closest("a,button")?!1:![leaves[at-1],leaves[at+2]].some(
other=>other&&line.contains(other.el))}function valuesOf(leaves,block,labels){let values=new Map;function isLabel({el,text}){let isMarked=/[:：]$/.test(text)||
el.closest("dt,th")!==null;return text.length<=MAX_LABEL_LENGTH2+1&&(isMarked||labels.has(text))}function add(name,cell){let free=name;for(let count2=2;values.has(
free);count2++)free=`${name} ${count2}`;values.set(free,cell)}for(let at=0;at<leaves.length;at++){let leaf=leaves[at],inOne=LABEL_WITH_VALUE.exec(leaf.text);if(isLabel(
leaf)){let value=leaves[at+1]&&!isLabel(leaves[at+1])?leaves[++at]:{el:leaf.el,text:""};add(bareLabel(leaf.text),value)}else inOne&&!leaf.el.closest("h1,h2,h3,h\
4,h5,h6,a")?add(inOne[1].trim(),{el:leaf.el,text:inOne[2]}):add(nameByMarkup(leaf.el,block),leaf)}return values}function nameByMarkup(el,block){if(el.closest("h\
1,h2,h3,h4,h5,h6"))return"Title";let path=[el,...ancestorsOf(el)];return path.slice(0,Math.min(path.indexOf(block),2)).map(box=>/[a-z]{2,}$/i.exec(box.classList[0]??
"")?.[0]).find(Boolean)??(el.localName==="time"?"Time":"Text")}function namedValues(blocks,fields,known2){let labels=fields.flatMap(({target})=>target.label??[]),
inferred=labels.length?inferredValues(blocks,[...labels,...known2]):[];return blocks.map((block,at)=>{let values=new Map;for(let field of fields){let{label}=field.
target,labelled=label&&[...inferred[at]].find(([name])=>likeness(name,label)<=1)?.[1],el=labelled?labelled.el:elementIn(block,field);el&&field.attribute?values.
set(field.heading,{el,text:attributeOf(el,field.attribute)}):el&&values.set(field.heading,labelled||{el,text:cellText(el)})}return values})}function elementIn(block,{
heading,target}){let matches=matchesOf(target,block).filter(([,like])=>like!==3),best=Math.min(...matches.map(([,like])=>like)),all=[...new Set(matches.filter(([
,like])=>like===best).map(([el])=>el))],found2=all.some(isShown)?all.filter(isShown):all;if(found2.length>1&&target.nth===void 0)throw new Refusal("AMBIGUOUS_TA\
RGET",`fields: ${quote(heading)} matches ${found2.length} elements in one block; add nth`);return found2[target.nth??0]}function attributeOf(el,name){let value=el.
getAttribute(name)??"";return value&&isSecret(el)?"••••":value}var ANY_TABLE={isList:!1,layout:null,fields:[],selector:null,adapters:!0,like:[],shape:null};function rowsWithCell(text,scope){let wanted=tidy(text),inTables=tableRows(
wanted).filter(({parts})=>!scope||parts.some(part=>isWithin(part,scope))),rows=inTables.length?inTables:cards(wanted,scope),holders=new Set(rows.flatMap(({parts})=>ancestorsOf(
parts[0])));return rows.filter(({parts})=>!holders.has(parts[0]))}function tableRows(wanted){let rows=[];for(let grid of allGrids(ANY_TABLE,null)){let headings=namesOf(
grid.columns),at=0;for(let row of grid.read()){let parts=grid.rows[at++];if(!row.cells.some(cell=>cell&&tidy(cell.text)===wanted))continue;let covered=row.cells.
flatMap(cell=>cell?.copies?.filter(copy=>copy!==seenCopyOf(cell))??[]);rows.push({parts,covered,headings,cellsUnder:heading=>cellsOfRow(row,headings,heading)})}}
return rows}function cellsOfRow(row,headings,heading){return row.cells.filter((_,at)=>headings[at]===tidy(heading)).flatMap(cell=>cell?seenCopyOf(cell):[])}function seenCopyOf({
el,copies}){return copies?.findLast(copy=>isVisible(copy.firstElementChild??copy))??el}function cards(wanted,scope){let holders=holdersOf(squash(wanted),scope).
filter(isVisible);if(!holders.length)return[];let repeats=repeatsIn(document.body),rows=new Map;for(let holder of holders){let blocks=repeats.find(repeat=>repeat.
blocks.some(block2=>block2.contains(holder)))?.blocks,block=blocks?.find(one=>one.contains(holder))??loneBlockAround(holder);if(!block)continue;let values=inferredValues(
blocks??[block],[])[blocks?.indexOf(block)??0];[...values.values(),...leavesOf(block),{text:holder.textContent}].map(cell=>tidy(cell.text)).includes(wanted)&&rows.
set(block,cardOf(block,values))}return[...rows.values()]}function loneBlockAround(el){return ancestorsOf(el).find(box=>box.matches(`${ROWS},article`)||/(^|[-_])(card|item)$/.
test(box.classList[0]??""))}function cardOf(block,values){function cellsUnder(heading){let cell=values.get(tidy(heading));return cell?[cell.el]:[]}return{parts:[
block],covered:[],headings:[...values.keys()],cellsUnder}}function scopesIn(row,column){if(column===void 0)return row.parts;if(row.headings.includes(tidy(column)))
return row.cellsUnder(column);let drawn=row.headings.filter(Boolean).map(quote).join(", ");throw new Refusal("ELEMENT_NOT_FOUND",`that row has no column ${quote(
column)}; those that are drawn are ${drawn.slice(0,500)}`)}var MAX_LISTED2=10,MAX_COMPARED2=50;function findTarget(target,within=null){forgetSpots();let byWording=!target.selector&&target.nth===void 0,scope=within===null?
null:elementOf(within),ranks=rankMatches(target.row?matchesInRow(target,target.row,scope):matchesOf(target,scope),byWording),rank=255;for(let one of ranks.values())
rank=Math.min(rank,one);let best=[...ranks.keys()].filter(el=>ranks.get(el)===rank);target.text&&(best=inDocumentOrder(best)),byWording&&best.length<MAX_COMPARED2&&
(best=innermost(best));let elements=best.slice(0,(target.nth??0)+MAX_LISTED2).map(el=>({...describe(el),near:best.length>1?rowWords(el).join(" "):""})),isPartial=rank!==
255&&!!(rank&32);return{rank,shown:!(rank&16),isPartial,count:best.length,elements}}function matchesInRow(target,text,scope){let rows=rowsWithCell(text,scope);if(!(target.
selector??target.label??target.text??target.role))return rows.flatMap(row2=>scopesIn(row2,target.column).slice(0,target.column?1/0:1)).map(el=>[el,0]);if(rows.length>
1)throw new Refusal("AMBIGUOUS_TARGET",`${rows.length} rows have a cell ${quote(text)}; nothing was done, name the row by another cell, or add within`);let[row]=rows;
return(row?scopesIn(row,target.column).flatMap(part=>matchesOf(target,part)):[]).filter(([el])=>!row.covered.some(cell=>cell.contains(el)))}function rankMatches(matches,byWording){
let modal=openModals().at(-1),ranks=new Map;for(let[match,like]of matches){if(like===3)continue;let el=drawnInsteadOf(match)??match,rank=0;like===2&&(rank+=32),
isShown(el)||(rank+=16),byWording&&modal&&!isWithin(el,modal)&&(rank+=4),byWording&&!isUsable(el)&&(rank+=2),like===1&&(rank+=1),ranks.set(el,Math.min(rank,ranks.
get(el)??rank))}return ranks}function innermost(elements){return elements.filter(el=>!elements.some(inner=>inner!==el&&el.contains(inner)))}function drawnInsteadOf(el){
let standIn=el instanceof HTMLSelectElement?standInOf(el):null;return standIn&&controlInStandIn(standIn,el)}function findAt(x,y){let el=elementAt(x,y);if(!el)throw new Refusal(
"ELEMENT_NOT_FOUND",`nothing is at that point; the viewport is ${innerWidth} by ${innerHeight}`);return describe(el.matches("iframe,frame")?el:usableAround(el))}var ERRORS="[role=alert],[aria-live=assertive],[class*=error i]:not(td,th,tr),[class*=invalid-feedback]",NOTICE_CLASSES=["toast","snackbar","notification","-mes\
sage","messagelist","alert","flash","layer-msg","-notice","feedback","explain","validation"],ANSWERS=[ERRORS,"[role=status]",...NOTICE_CLASSES.map(name=>`[class\
*=${name} i]`)].join(),MAX_CANDIDATES=200,MAX_ALERTS=5,MAX_ANSWERS=20,MAX_ALERT_LENGTH=400,told=new WeakMap,lookedAt=-1;function alertTexts(){let texts=messages(
ERRORS).map(el=>textOf(el));return[...new Set(texts.filter(Boolean))].slice(0,MAX_ALERTS)}function takeNewAnswers(){if(lookedAt===changeCount())return[];lookedAt=
changeCount();let shown2=messages(ANSWERS).filter(el=>el.getBoundingClientRect().width>2),outermost=shown2.filter(el=>!shown2.some(outer=>outer!==el&&outer.contains(
el)&&isOneMessage(outer,shown2))),texts=new Map(outermost.filter(el=>isOneMessage(el,shown2)).map(el=>[el,textOf(el)])),fresh=[...texts].filter(([el,text])=>told.
get(el)!==text&&/\p{L}/u.test(text));return told=new WeakMap(texts),[...new Set(fresh.map(([,text])=>text))].slice(0,MAX_ANSWERS)}function isOneMessage(box,shown2){
let children=[...box.children].filter(child=>shown2.includes(child));return children.length<2||children[0].classList[0]!==children[1].classList[0]}function forgetAnswers(){
told=new WeakMap,lookedAt=-1}function messages(selector){return queryAll(selector).slice(0,MAX_CANDIDATES).filter(isMessage)}function isMessage(el){return isVisible(
el)&&!el.querySelector(FIELDS)&&!el.matches(`${CONTROLS},label[for]:not(.error)`)&&el.textContent.length<MAX_ALERT_LENGTH}var guard=null,typingInto=null,holdsForms=!1;function guardPointer(el,notAfter){let needsClick=el!==null&&actsOnClick(el)&&!isWorkingOnControl();guard={el,box:el&&
boxOf(faceOf(el)),verdict:"unseen",needsClick,hasClicked:!1,notAfter}}function actsOnClick(el){return/^(button|link)$/.test(roleOf(el))&&!el.matches("[aria-hasp\
opup],[aria-expanded],[onmousedown][role]")}function disarm(){if(!guard)return"unseen";let{el,verdict,needsClick}=guard;return guard=null,verdict!=="landed"?verdict:
(el&&acceptNewCount(el),needsClick?"broken":"landed")}function checkPointer(event){if(!guard||!event.isTrusted||!(event instanceof MouseEvent))return;if(Date.now()>
guard.notAfter){guard.hasClicked||(guard.verdict="missed"),cancel(event);return}let{el,box,verdict}=guard;verdict==="unseen"&&(guard.verdict=isOnTarget(el,event)?
"landed":"missed"),verdict==="landed"&&event.type==="pointerup"&&hasShifted(el,box)&&!isOnTarget(el,event)&&(guard.verdict="missed"),event.type==="click"&&(guard.
box=null),/click|contextmenu/.test(event.type)&&(guard.hasClicked=!0,el?.isConnected&&isOnTarget(el,event)&&(guard.needsClick=!1)),guard.verdict==="missed"&&cancel(
event)}function isOnTarget(el,event){return el!==null&&landsOn(el,{x:event.clientX,y:event.clientY})}function hasShifted(el,box){return el!==null&&box!==null&&isLaidOut(
faceOf(el))&&!isSameBox(box,boxOf(faceOf(el)))}function guardTyping(field){typingInto=field}function checkTyping(event){typingInto&&event.isTrusted&&!isWithin(typingInto,
focusedElement())&&cancel(event)}function holdForms(isHeld){holdsForms=isHeld}function checkSubmit(event){holdsForms&&cancel(event)}function cancel(event){event.
preventDefault(),event.stopImmediatePropagation()}function recordRowsAround(el){return selfAndAncestors(el).filter(part=>part.matches(ROWS)&&!isLayoutRow(part,el))}function isLayoutRow(row,control){let table=row instanceof
HTMLTableRowElement?row.closest("table"):null;return table?table.matches("[role=presentation],[role=none]")||row.parentElement?.localName==="tfoot"?!0:hasColumnHeadings(
table)?!1:![row.previousElementSibling,row.nextElementSibling].some(neighbour=>neighbour&&holdsTwin(neighbour,control)):!1}function hasColumnHeadings(table){return[
...table.rows.item(0)?.cells??[]].filter(cell=>cell.localName==="th"||cell.parentElement?.parentElement===table.tHead).length>1}function holdsTwin(row,control){
let name=nameOf(control);return[...row.getElementsByTagName(control.localName)].some(other=>nameOf(other)===name)}function siblingRowsOf(row){let siblings=[];for(let el=row.
parentNode?.firstElementChild;el;el=el.nextElementSibling)el!==row&&el.matches(ROWS)&&siblings.push(el);return siblings}var MAX_CLICKS=20,MAX_ROW_LENGTH=300,POPUPS="[role=tooltip],[class*=popconfirm i],[class*=popover i]",clicked=[];function noteClick(event){let[el]=event.composedPath();
!event.isTrusted||!(el instanceof Element)||(clicked.unshift(new WeakRef(el)),clicked.splice(MAX_CLICKS))}function openerRowOf(control){let box=openModals().find(
modal=>isWithin(control,modal))??control.closest(POPUPS);if(!box)return null;for(let ref of clicked){let el=ref.deref();if(!el?.isConnected)return null;if(isWithin(
el,box))continue;let[row]=recordRowsAround(el);return row&&!isWithin(control,row)?textOf(row,MAX_ROW_LENGTH):null}return null}function formOwnerOf(el){let{form}=el;return form instanceof HTMLFormElement?form:null}function formOrDialogOf(el){return formOwnerOf(el)??selfAndAncestors(el).
find(part=>part.matches("form,dialog,[role=form],[role=dialog]"))??null}function isInForm(el){return formOwnerOf(el)!==null||selfAndAncestors(el).some(part=>part instanceof
HTMLFormElement)}function membersOf(form){let all=queryAll("input,select,textarea,button,[role=button],[contenteditable]");return form?all.filter(el=>formOwnerOf(
el)===form||isWithin(el,form)):all}function isSubmitButton(el){return(el instanceof HTMLButtonElement||el instanceof HTMLInputElement)&&/^(submit|image)$/.test(
el.type)}var MAX_WARNINGS=5,warnings=[],submitting=null;function noteSubmitting(event){let path=event.composedPath().filter(part=>part instanceof Element),control=event instanceof
KeyboardEvent&&event.key==="Enter"?path[0]:path.find(isSubmitButton),form=control&&formOwnerOf(control);submitting=form&&!form.noValidate&&!control.hasAttribute(
"formnovalidate")?{event,form}:null}function stopsForm(field){return!submitting||submitting.form!==formOwnerOf(field)?!1:submitting.event.eventPhase===Event.NONE&&
!submitting.event.defaultPrevented}function noteInvalidField({target}){if(target instanceof Element&&!stopsForm(target)||!(target instanceof Element&&"validatio\
nMessage"in target)||warnings.length>=MAX_WARNINGS)return;let why=isSecret(target)?"":`: ${clip(tidy(String(target.validationMessage)),200)}`;warnings.push(`the\
 form is not valid, so the browser does not send it; see ${mention(target)}${why}`)}function takeValidationWarnings(){return submitting=null,warnings.splice(0)}var POINTER_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","auxclick","dblclick","contextmenu"],LISTENERS=[...POINTER_EVENTS.map(type=>[type,checkPointer]),
...["pointerdown","keydown","input"].map(type=>[type,noteInput]),...["pointerover","pointerdown","pointerup","keydown","keyup","input","change"].map(type=>[type,
noteCause]),[TIMER_EVENT,noteTimer],["beforeinput",checkTyping],...["keypress","keyup","submit"].map(type=>[type,checkSubmit]),["submit",forgetAnswers],["click",
noteClick],["click",noteSubmitting],["keydown",noteSubmitting],["input",reportPassword],["invalid",noteInvalidField]];function addListeners(){for(let[type,listener]of LISTENERS)
addEventListener(type,listener,!0)}function removeListeners(){for(let[type,listener]of LISTENERS)removeEventListener(type,listener,!0)}function reportPassword(){
let el=focusedElement();el&&isPassword(el)&&agentNodePassword(JSON.stringify([idOf(el),rawValue(el).toWellFormed()]))}function arm(id,notAfter){let el=id===null?null:elementOf(id);addListeners(),guardPointer(el,notAfter??1/0)}async function aimAndArm(id,mustBeEnabled,center,guarded,notAfter){
let aimed=await aim(id,mustBeEnabled,center);return guarded&&"point"in aimed&&arm(id,notAfter),aimed}async function settle(ms){await untilQuiet(ms);let refused=[
...takeValidationWarnings(),...takeRangeWarnings()];return{verdict:disarm(),page:pageState(),refused,alerts:takeNewAnswers(),timers:timeToActionTimers()}}function fileField(id){let el=elementOf(id);return!(el instanceof HTMLInputElement)||el.type!=="file"?null:{many:el.multiple,disabled:isDisabled(el)}}var lastFilled=null;function noteFilled(field){lastFilled=new WeakRef(field)}function keyTarget(){let focused=focusedElement();if(focused&&focused!==document.body)
return describe(focused);let filled=lastFilled?.deref();return filled?.isConnected&&isShown(filled)?describe(filled):describe(focused??document.documentElement)}
function takeFocus(id){let el=unchangedElement(id);if(isWithin(focusedElement(),el)||el.focus(),isWholePage(el))window.focus();else if(!isWithin(focusedElement(),
el))throw new Refusal("NOT_ACTIONABLE",`${mention(el)} does not take the focus; click it, then press with no target`);lastFilled=null}function nextKeyTarget(secret){
let focused=focusedElement()??document.documentElement;return focused.matches("iframe,frame")||!document.hasFocus()?null:(secret&&passwordFields.add(focused),describe(
focused))}function typedValue(id){let el=elementOf(id);return(takesText(el)||isEditable(el))&&!isSecret(el)?rawValue(el):null}function readBack(id,typed){let filled=lastElementOf(id),el=filled&&successorOf(filled,knownAs(id)?.name??"");if(!el)throw new Refusal("STALE_REF","the field wa\
s removed before it could be read back");let held=rawValue(el),secret=isSecret(el);if(isPassword(el)?held===typed:keepsValue(typed,held))return{value:secret?null:
held,dropped:droppedStart(filled)};let holds2=secret?"does not hold what was typed":`holds ${JSON.stringify(clip(held,500))}, not what was typed`,limit=takesText(
el)&&el.maxLength>=0&&typed.length>el.maxLength?`; it takes ${el.maxLength} characters`:"";throw new Refusal("VALUE_REJECTED",`${mention(el)} ${holds2}${limit}`)}
function successorOf(field,name){if(field.isConnected)return field;let twins=queryAll(CSS.escape(field.localName)).filter(other=>hasSameIdAndName(field,other)&&
nameOf(other)===name);if(twins.length===1)return passwordFields.has(field)&&passwordFields.add(twins[0]),twins[0]}function hasSameIdAndName(a,b){return a.getAttribute(
"id")===b.getAttribute("id")&&a.getAttribute("name")===b.getAttribute("name")}var PICKED_TYPES={date:"2026-01-31",time:"13:45","datetime-local":"2026-01-31T13:45",month:"2026-01",week:"2026-W05",color:"#ff8800",range:"a number between its\
 ends"},DISABLED_BY_FOCUS="the page disables it when it gets the focus",disabledByFocus=new WeakSet;async function beginFill(id,text,secret){let el=unchangedElement(
id);if(!takesText(el)&&!isEditable(el))throw new Refusal("NOT_ACTIONABLE",`${mention(el)} takes no text; use ${opThatUses(el)}`);if(el.matches(READ_ONLY)&&!isDisabled(
el)&&isShown(el)&&(el.focus(),el.matches(READ_ONLY)))return{obstacle:"it is read-only"};let aimed=await aim(id,!0,!1);return"obstacle"in aimed?disabledByFocus.has(
el)&&isDisabled(el)?{obstacle:DISABLED_BY_FOCUS}:aimed:(secret&&passwordFields.add(el),addListeners(),el.focus(),el instanceof HTMLInputElement&&Object.hasOwn(PICKED_TYPES,
el.type)?(setWholeValue(el,text),{how:"set"}):(await Promise.resolve(),isDisabled(el)?(disabledByFocus.add(el),{obstacle:DISABLED_BY_FOCUS}):isWithin(el,focusedElement())?
(takesText(el)?el.select():getSelection()?.selectAllChildren(el),guardTyping(el),sendInputMethodKey(el,"keydown"),{how:takesText(el)?"type":"insert"}):{obstacle:"\
it does not take the focus"}))}function opThatUses(el){let role=roleOf(el);return el instanceof HTMLSelectElement||role==="combobox"?"select":CHECKED_ROLES.has(
role)?"check":role==="file"?"upload":"click"}function setWholeValue(field,text){let trial=field.cloneNode();if(trial.value=text,!keepsValue(text,trial.value)){let example=PICKED_TYPES[field.
type];throw new Refusal("VALUE_REJECTED",`${mention(field)} is a ${field.type} field, and takes a value such as ${example}; it was left as it was`)}field.value=
text,announce(field)}async function endFill(id,commit,typed){guardTyping(null);let el=elementOf(id);sendInputMethodKey(el,"keyup");let early=!isSecret(el)&&keepsValue(
typed,rawValue(el))?rawValue(el):null;commit&&!offersSuggestions(el)&&(await Promise.resolve(),leaveField(el,typed),noteFilled(el)),await untilQuiet(200);let held=commit?
tryReadBack(id,typed):null;return{early,held,page:pageState(),alerts:takeNewAnswers(),timers:timeToActionTimers()}}function offersSuggestions(el){return el.matches(
"[list],[aria-autocomplete=list],[aria-autocomplete=both]")?!0:el.matches("[autocomplete=off]")&&/autocomplete|typeahead/i.test(el.className)}function tryReadBack(id,typed){
try{return readBack(id,typed)}catch{return null}}function framePlace(id){let frame=elementOf(id),box=frame.getBoundingClientRect(),style=getComputedStyle(frame),scale=Math.abs(box.width-frame.offsetWidth)<1?1:
box.width/frame.offsetWidth,insetLeft=frame.clientLeft+(parseFloat(style.paddingLeft)||0),insetTop=frame.clientTop+(parseFloat(style.paddingTop)||0);return{x:box.
left+insetLeft*scale,y:box.top+insetTop*scale,scale,shown:isVisible(frame)}}async function aimThrough(id,inner){let frame=elementOf(id);if(await nextFrame(),await nextFrame(),
await isMoving(frame))return{obstacle:"its frame is moving"};let{x,y,scale}=framePlace(id),point={x:x+inner.x*scale,y:y+inner.y*scale},hit=elementAt(point.x,point.
y);return hit===frame?{point}:{obstacle:hit?`its frame is covered by ${mention(hit)}`:"its frame is out of view"}}function pageScroller(){return document.scrollingElement??document.documentElement}function overflowOf(box,axis){return axis==="vertical"?box.scrollHeight-box.clientHeight:
box.scrollWidth-box.clientWidth}function canScroll(box,axis){if(overflowOf(box,axis)<2||!box.clientHeight||box===document.body&&getComputedStyle(document.documentElement).
overflow==="visible")return!1;let style=getComputedStyle(box);return/auto|scroll|hidden/.test(axis==="vertical"?style.overflowY:style.overflowX)}function scrollerOf(el,axis){
return selfAndAncestors(el).find(box=>box!==document.documentElement&&canScroll(box,axis))}async function scrollBox(box,to){let redrawn=nextChange(50);noteCause(),
box.scrollTo({...to,behavior:"instant"}),(box===document.scrollingElement?document:box).dispatchEvent(new Event("scroll",{bubbles:!0})),await redrawn,await untilQuiet(
100)}var STEP=.8;async function scrollAround(id,direction,amount){let el=id===null?null:elementOf(id),axis=direction==="left"||direction==="right"?"horizontal":"vert\
ical",isVertical=axis==="vertical",isBackward=direction==="up"||direction==="left",box=boxToScroll(el,direction,axis)??pageScroller(),{scrollLeft,scrollTop}=box;
if(direction){let distance=amount??STEP*(isVertical?box.clientHeight:box.clientWidth);box.scrollBy({[isVertical?"top":"left"]:isBackward?-distance:distance,behavior:"\
instant"})}else el?.scrollIntoView({block:"center",inline:"nearest",behavior:"instant"});await nextFrame();let position=isVertical?box.scrollTop:box.scrollLeft;
return{x:Math.round(box.scrollLeft),y:Math.round(box.scrollTop),moved:scrollLeft!==box.scrollLeft||scrollTop!==box.scrollTop,atEnd:isBackward?position<=0:position>=
overflowOf(box,axis)-1}}function boxToScroll(el,direction,axis){if(el)return(direction?largestScrollerIn(el,axis):void 0)??scrollerOf(el,axis);let page=pageScroller();
return overflowOf(page,axis)>1?page:largestScrollerIn(page,axis)}function largestScrollerIn(outer,axis){let page=pageScroller(),boxes=[outer,...outer.querySelectorAll(
"*")].filter(box=>box!==page&&canScroll(box,axis));return boxes.sort((a,b)=>b.clientHeight*b.clientWidth-a.clientHeight*a.clientWidth),boxes[0]}var FETCHES=/search|query|find|filter|show|view|refresh|export|download|print|^go$|such|查询|查詢|搜索|检索|查找|筛选|查看|刷新|导出|匯出|下载|下載|打印|统计|詳情|详情/,
COMMITS=/submit|save|send|pay|confirm|approve|reject|decline|delete|remove|cancel|void|reset|clear|order|sign|transfer|提交|保存|发送|支付|付款|确认|同意|批准|通过|拒绝|驳回|删除|移除|取消|作废|撤销|重置|清空|申报|签/g,
LOGS_IN=/log-?(in|on)|sign-?(in|on)|anmelden|登录|登陆|登入|ログイン/,USER_FIELD=/user|login|account|e-?mail|用户|账号|帐号|账户|手机号|工号/,
SIDES=[/start|begin|from|min|起|始|最小|最低/,/end|until|^to|to$|max|止|结束|至|最大|最高/];var IDENTITIES=["data-testid","data-test","name","href"],ATTRIBUTES=["data-testid","data-test","name","id","href","placeholder","title","alt"],STATE_CLASS=/^(is|has|ng|js)-|active|hover|focus|open|select(ed)$|checked|disabled|current|valid|empty|dirty|filled|error/i,
MAX_VALUE_LENGTH=100;function looksGenerated(word){let own=word.replace(/ctl\d\d/g,""),changesOfCase=own.match(/[a-z][A-Z]/g)?.length??0;return/[\d:«]/.test(own)||
/[b-df-hj-np-tv-xz]{6}/.test(own)||changesOfCase>own.length/4}function lasts(attribute,value){return value.length>MAX_VALUE_LENGTH?!1:attribute==="id"?!looksGenerated(
value):attribute==="href"?!/\d|^#$|^javascript:/.test(value):!/\d{3}|^[«:]/.test(value)}function attributeSelector(el,attribute){let value=el.getAttribute(attribute);
return!value||!lasts(attribute,value)?null:`${el.localName}[${attribute}="${value.replace(/["\\]/g,"\\$&").replace(/\n/g,"\\a ")}"]`}function attributeSelectors(el){
let selectors=ATTRIBUTES.flatMap(attribute=>attributeSelector(el,attribute)??[]),[name,value]=[attributeSelector(el,"name"),attributeSelector(el,"value")];return el.
matches("button,[type=radio],[type=checkbox]")&&name&&value?[...selectors,name+value.slice(el.localName.length)]:selectors}function lookSelectors(el){let classes=[
...el.classList].filter(name=>!looksGenerated(name)&&!STATE_CLASS.test(name)),type=attributeSelector(el,"type");return[...classes.map(name=>`${el.localName}.${CSS.
escape(name)}`),...type?[type]:[]]}function matchesOnly(selector,el){let all=queryAll(selector);return all.length===1&&all[0]===el}var MAX_LEVELS3=10,MAX_CAPTION_LENGTH=60;function goesByLabel(el){let role=roleOf(el);return LABELLED_ROLES.has(role)&&role!=="canvas"}function labelsFor(el){let role=roleOf(
el),isTick=CHECKED_ROLES.has(role)||looksLikeTick(el),behind=fieldBehind(el),byRole=CHECKED_ROLES.has(role)?[nameOf(el)]:[],own=goesByLabel(el)||el.matches(FIELDS)?
fieldNames(el):byRole,stated=[...behind?fieldNames(behind).slice(0,1):[],...own],captions2=[...isTick?captionsBeside(el,"nextElementSibling"):[],...captionsBeside(
el,"previousElementSibling")],shown2=isTick?"":textOf(el,MAX_CAPTION_LENGTH),isPassing=label=>shown2!==""&&label.includes(shown2)||label===el.getAttribute("plac\
eholder");return[...new Set([...stated.filter(label=>!isPassing(label)),...captions2,...stated])].filter(Boolean)}function captionsBeside(el,side){let captions2=[];
for(let box of selfAndAncestors(el,MAX_LEVELS3)){let beside=box[side];for(;beside&&!isVisible(beside);)beside=beside[side];if(!beside||beside.matches(FIELDS)||beside.
querySelector(FIELDS))continue;let text=bareLabel(textOf(beside,MAX_CAPTION_LENGTH+1));hasLetterOrDigit(text)&&text.length<=MAX_CAPTION_LENGTH&&captions2.push(text)}
return captions2.slice(0,2)}function wordingOf(el,isField2){return isField2||goesByLabel(el)?labelsFor(el)[0]??"":nameOf(el)}var MAX_OTHERS_A_SIDE=4,MAX_CONTROLS_A_SIDE=20;function hintsFor(el,isField2){let role=roleOf(el),wording=wordingOf(el,isField2),selectors=attributeSelectors(el).
filter(selector=>matchesOnly(selector,el)),looks=lookSelectors(el).find(selector=>matchesOnly(selector,el)),sides=sidesOf(el,queryAll(CONTROLS)),[after,before]=namesBeside(
sides),alike2=sides.flatMap(side=>side.filter(other=>roleOf(other)===role).slice(0,MAX_OTHERS_A_SIDE)),others=new Set(alike2.map(other=>wordingOf(other,!1)));for(let known2 of[
"",wording,after,before])others.delete(known2);return{role,tag:el.localName,...wording&&{wording},...isField2&&wording!==wordingOf(el,!1)&&{drawn:!0},...selectors.
length&&{selectors},...looks&&{looks},...after&&{after},...before&&{before},...others.size&&{others:[...others]}}}function findWithHints(target,within){let found2=findTarget(
target,within);if(found2.count!==1||!found2.shown)return found2;try{return{...found2,hints:hintsFor(elementOf(found2.elements[0].id),!1)}}catch{return found2}}function sidesOf(el,controls){
let own=controls.indexOf(el),at=own>=0?own:placeAmong(controls,el);return[controls.slice(Math.max(0,at-MAX_CONTROLS_A_SIDE),at).reverse(),controls.slice(at,at+MAX_CONTROLS_A_SIDE)].
map(side=>side.filter(other=>!isWithin(other,el)&&!isWithin(el,other)&&isShown(other)))}function placeAmong(controls,el){let root=el.getRootNode(),ofItsRoot=controls.
filter(control=>control.getRootNode()===root),[from,to]=[0,ofItsRoot.length];for(;from<to;){let middle=from+to>>1;follows(ofItsRoot[middle],el)?to=middle:from=middle+
1}return from<ofItsRoot.length?controls.indexOf(ofItsRoot[from]):from?controls.indexOf(ofItsRoot[from-1])+1:controls.length}function namesBeside(sides){return sides.
map(([nearest])=>nearest?nameOf(nearest):"")}var MAX_CANDIDATES2=2e3;function findByHints(target,hints,within){let candidates=candidatesFor(target,hints,within===null?null:elementOf(within));if(candidates.
length>MAX_CANDIDATES2)return null;let wordings=new Map(candidates.map(el=>[el,wordingOf(el,!!hints.drawn)])),bySelectors=(hints.selectors??[]).map(selector=>select(
selector,null)),isIdentity=selector=>IDENTITIES.some(attribute=>selector.includes(`[${attribute}=`)),hasIdentity=(hints.selectors??[]).some((selector,at)=>isIdentity(
selector)&&bySelectors[at].length>0),votes=[...bySelectors.map(elements=>({elements,isTelling:!0})),{elements:candidates.filter(el=>isRewording(hints,wordings.get(
el)??"")),isTelling:!0},{elements:hasIdentity?candidates.filter(el=>isNew(hints,wordings.get(el)??"")):[],isTelling:!1},{elements:hints.looks?select(hints.looks,
null):[],isTelling:!1},{elements:target.row?candidates.filter(el=>roleOf(el)===hints.role):inItsPlace(hints,candidates),isTelling:!1}],votesFor=el=>votes.filter(
({elements})=>elements.includes(el)&&elements.every(other=>areNested(el,other))),agreed=candidates.filter(el=>votesFor(el).length>1&&votesFor(el).some(vote=>vote.
isTelling)),[best]=agreed.toSorted((a,b)=>votesFor(b).length-votesFor(a).length);return!best||agreed.some(other=>!areNested(best,other))||bySelectors.some(elements=>elements.
length>0&&!elements.includes(best))||isAnother(best,hints)||meansOtherwise(hints,wordings.get(best)??"")?null:describe(best)}function candidatesFor(target,hints,scope){
let rows=target.row?rowsWithCell(target.row,scope):[];if(target.row&&rows.length!==1)return[];let ofItsTag=(target.row?scopesIn(rows[0],target.column):[scope??openModals().
at(-1)??null]).flatMap(part=>select(hints.tag,part)),kindOf2=role=>role==="clickable"?"generic":role;return ofItsTag.filter(el=>kindOf2(roleOf(el))===kindOf2(hints.
role)&&isShown(el))}function areNested(one,other){return isWithin(one,other)||isWithin(other,one)}function wasAnothers(hints,wording){return wording!==hints.wording&&
[hints.after,hints.before,...hints.others??[]].includes(wording)}function isNew(hints,wording){return wording!==""&&!wasAnothers(hints,wording)}function isRewording(hints,wording){
let[was,now]=[squash(hints.wording??""),squash(wording)];return was!==""&&now.length>1&&!wasAnothers(hints,wording)&&(now.includes(was)||was.includes(now))}function inItsPlace({
after="",before=""},candidates){if(!after&&!before)return[];let controls=queryAll(CONTROLS);return candidates.filter(el=>namesBeside(sidesOf(el,controls)).join(
`
`)===`${after}
${before}`)}function isAnother(el,{selectors=[]}){let differs=attribute=>el.hasAttribute(attribute)&&selectors.some(noted=>noted.includes(`[${attribute}=`)&&!el.
matches(noted));return IDENTITIES.some(differs)}function meansOtherwise(hints,wording){let[was,now]=[squash(hints.wording??""),squash(wording)],sideOf=text=>SIDES.
findIndex(side=>side.test(text)),hasChangedSides=sideOf(was)>=0&&sideOf(now)>=0&&sideOf(was)!==sideOf(now),commitsAnew=(now.match(COMMITS)??[]).some(word=>!was.
includes(word)),numbersIn2=text=>text.match(/\d+/g)?.join()??"";return wasAnothers(hints,wording)||hasChangedSides||commitsAnew&&hints.role!=="textbox"||numbersIn2(
was)!==numbersIn2(now)||NEGATION.test(hints.wording??"")!==NEGATION.test(wording)}var Stopped=class extends Error{};async function tried(attempt){try{return await attempt,!0}catch(error){if(error instanceof Refusal)return!1;throw error}}var Hands=class{outcome=null;#send;constructor(send){
this.#send=send}async click(el,spot,name){preferSpot(el,spot??null);let element=describe(el);await this.#make({move:"click",element:{...element,name:name??element.
name}})}async hover(el){await this.#make({move:"hover",element:describe(el)})}async press(el,key,count2=1){await this.#make({move:"press",element:describe(el),key,
count:count2})}async type(el,text){await this.#make({move:"type",element:describe(el),text})}async insert(el,text){await this.#make({move:"insert",element:describe(
el),text})}async fill(el,text){return this.#make({move:"fill",element:describe(el),text})}async choose(select2,options){return this.#make({move:"choose",element:describe(
select2),options})}async drag(el,by){await this.#make({move:"drag",element:describe(el),by})}async inFrame(frame,job){return this.#make({move:"inFrame",element:describe(
frame),job})}async settle(){await this.#make({move:"settle"})}async#make(move){let{error,isFinal,outcome}=await this.#send({...move,outcome:this.outcome});if(isFinal)
throw new Stopped;if(error)throw new Refusal(error.code,error.message);return outcome??{}}};var CONFIRM=/^(ok|apply|confirm|done|set|确定|確定|确认|確認|完成|应用|決定|適用|확인|적용|übernehmen|anwenden|valider|appliquer|aceptar|aplicar|применить|ок)$/,
SHOW_CLOCK=/^(selecttime|picktime|time|选择时间|選擇時間|时间|時間|時間を選択)$/,BEFORE_NOON=/^(a\.?m\.?|上午|午前|오전)$/i,AFTER_NOON=/^(p\.?m\.?|下午|午後|오후)$/i,
MONTH_LANGUAGES="en zh ja ko de fr es pt it nl pl ru uk tr cs sv da nb fi ro hu el id vi th ar".split(" "),months;function namesOfMonths(){let names=new Map;for(let language of MONTH_LANGUAGES)
for(let style of["long","short"]){let format=new Intl.DateTimeFormat(language,{month:style,calendar:"gregory"});for(let month=1;month<=12;month++){let name=monthKey(
format.format(new Date(2001,month-1,15)));!names.has(name)&&/\D/.test(name)&&names.set(name,month)}}for(let[name,month]of[...names]){let isWord=/^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]+$/u.
test(name);for(let start of isWord?[name.slice(0,3),name.slice(0,4)]:[])names.has(start)||names.set(start,month)}return names}function monthKey(text){return squash(
text).replace(/[.,]+$/,"").replace(/^0/,"")}function monthNamed(word){return months??=namesOfMonths(),months.get(monthKey(word))??(word==="十一"||word==="十二"?
months.get(`${word}月`):void 0)}var LISTS="ul,ol,dl,[role=listbox],[role=menu],[role=tree]",NOTES=/error|feedback|explain|toast|notif|tooltip|ripple|invalid/i,MAX_DISTANCE2=60,MIN_DIALOG_HEIGHT=100,
ANIMATION_MS=700;function floats(el){return/absolute|fixed/.test(getComputedStyle(el).position)}function possiblePopups(){return[...presentNodes(document.documentElement)].
filter(node=>node instanceof Element).filter(el=>(floats(el)||el.matches(LISTS))&&isInSight(el))}var Popups=class{#widget;#before;constructor(widget){this.#widget=
widget,this.#before=new Set(possiblePopups());for(let box of this.#openAlready())this.#before.delete(box)}#openAlready(){let{shell}=this.#widget;if(!(isWithin(focusedElement(),
shell)||this.#saysOpen()))return[];let own=boxOf(shell);return[...this.#before].filter(box=>{let rect=boxOf(box);return(rect.top>=own.bottom-4||rect.bottom<=own.
top+4)&&distanceBetween(rect,own)<20&&rect.left<own.right&&rect.right>own.left&&floats(box)&&rect.height>own.height&&!isWithin(shell,box)})}#saysOpen(){let{el,shell}=this.#widget;
return el.matches("[aria-expanded=true]")||shell.querySelector("[aria-expanded=true]")!==null}forgetClosed(){let now=new Set(possiblePopups()),closed=[...this.#before].
filter(box=>!now.has(box)&&boxOf(box).height!==1);for(let box of closed)this.#before.delete(box);return closed.length>0}open(){let fresh=possiblePopups().filter(
box=>!this.#before.has(box)&&this.#couldBePopup(box)),outermost=fresh.filter(box=>!fresh.some(outer=>outer!==box&&isWithin(box,outer))),floating=this.#belonging(
outermost.filter(box=>selfAndAncestors(box).some(part=>this.#floatsApart(part))));if(floating.length)return floating;let stated=this.#statedList();return stated?
[stated]:outermost.filter(box=>this.#isNear(box,this.#widget.shell)).slice(0,1)}#floatsApart(box){return!isWithin(this.#widget.shell,box)&&floats(box)}#couldBePopup(box){
let{shell}=this.#widget,[own,rect]=[boxOf(shell),boxOf(box)];return!(rect.top<own.top-12||rect.bottom>own.bottom+12||rect.right>own.right+30)||isWithin(shell,box)||
rect.width<20||rect.height<14||(box.matches("[role=alert],label,legend")||NOTES.test(classOf(box)))&&rect.height<60?!1:box.matches("iframe")||[...presentNodes(box)].
some(hasContent)}#isNear(box,other){return distanceBetween(boxOf(box),boxOf(other))<MAX_DISTANCE2}#belonging(boxes){let near=boxes.filter(box=>this.#isNear(box,
this.#widget.shell));if(!near.length)return boxes.filter(box=>boxOf(box).height>=MIN_DIALOG_HEIGHT);for(let found2 of near)near.push(...boxes.filter(box=>!near.
includes(box)&&this.#isNear(box,found2)));return boxes.filter(box=>near.includes(box))}#statedList(){let{el}=this.#widget;if(el.matches("[aria-expanded=false]"))
return;let stated=byIdBeside(el,el.getAttribute("aria-controls")??el.getAttribute("aria-owns"));if(stated?.checkVisibility({opacityProperty:!0,visibilityProperty:!0}))
return selfAndAncestors(stated,3).find(box=>isInSight(box)&&!box.contains(el))}async appear(ms){let hasOpened=await until(()=>this.open().length>0,ms);return hasOpened&&
await this.still(),!!hasOpened}async still(){await until(()=>!this.open().some(isAnimating),ANIMATION_MS)}};function hasContent(node){return node instanceof Element?
node.matches(`${FIELDS},iframe`):/\S/.test(node.textContent??"")}var MAX_SHELL_DEPTH2=7,SAME_BOX_SLACK=6,MAX_FIELD_HEIGHT=160,OPENER=/calendar|date|time|picker|trigger|arrow|caret|chevron|addon|\bevent\b|suffix|append|dropdown/i,
CLEARER=/clear|close|remove|delete|cancel/i,MAX_OPENER_DISTANCE=24;function widgetOf(el){let native=fieldBehind(el),standIn=native&&standInOf(native);return{el,
native,shell:grown(standIn??outlined(el))}}function outlined(el){for(let box of selfAndAncestors(el,MAX_SHELL_DEPTH2)){if(box!==el&&!couldBeShell(box))break;if(hasOutline(
box)||[...box.children].some(child=>isFrameOf(child,box)))return box}return ancestorsOf(el,MAX_SHELL_DEPTH2).findLast(box=>couldBeShell(box)&&/field|select|picker/i.
test(classOf(box)))??el}function couldBeShell(box){return isWholePage(box)||box.matches("form,td,tr")||boxOf(box).height>MAX_FIELD_HEIGHT?!1:presentIn(box,FIELDS).
length<=2}function isFrameOf(child,box){return!child.matches(FIELDS)&&!child.querySelector(FIELDS)&&hasOutline(child)&&isAboutSame(child,box)}function isAboutSame(a,b){
let[one,other]=[boxOf(a),boxOf(b)];return Math.abs(one.width-other.width)<=SAME_BOX_SLACK&&Math.abs(one.height-other.height)<=SAME_BOX_SLACK}function grown(box){
let shell=box;for(let outer of ancestorsOf(box,3)){if(isWholePage(outer)||!isAboutSame(outer,box))break;shell=outer}return shell}function fieldsOf({el,shell}){let onFace=[
shell,...presentIn(shell,"input,textarea")].filter(takesText).filter(field=>distanceBetween(boxOf(field),boxOf(shell))===0);return onFace.length||!takesText(el)?
onFace:[el]}function shownTexts(widget,popups){let values=fieldsOf(widget).map(field=>field.value),texts=[...presentNodes(widget.shell,el=>popups.includes(el))].
filter(node=>node instanceof Text&&isVisibleText(node)&&!isIconText(node));return[...values,...texts.map(text=>text.textContent)].map(tidy).filter(Boolean)}function isIconText(text){
let parent=parentOf(text);return/[^\s\p{Co}]/u.test(text.textContent??"")?parent!==null&&parent.matches("i[class*=icon],.material-icons,[class*=material-symbols\
]"):!0}function hiddenValues({shell}){return queryWithin(shell,"input[type=hidden]").map(field=>field.value)}function openersOf({shell}){let around=parentOf(shell)??
shell,openers2=presentIn(around,`:not(${FIELDS})`).filter(el=>isSmall(el)&&isBeside2(el,shell)).filter(el=>OPENER.test(hintsOf(el))&&!selfAndAncestors(el,2).some(
clears));return openers2.filter(el=>!openers2.some(inner=>inner!==el&&el.contains(inner)&&canBePointedAt(inner)))}function isSmall(el){return boxOf(el).width<60&&
!el.querySelector(`${FIELDS},${TICKS}`)}function isBeside2(el,shell){let[own,field]=[boxOf(el),boxOf(shell)];return own.top<field.bottom&&own.bottom>field.top&&
distanceBetween(own,field)<MAX_OPENER_DISTANCE}function clears(el){return boxOf(el).width<60&&CLEARER.test(hintsOf(el))||/^[×✕✖x]$/.test(tidy(el.textContent))}
function hintsOf(el){let attributes=["class","id","title","aria-label","name","data-icon","data-action","data-handler","data-testid","alt"],ligature=el.matches(
"i")?el.textContent:"";return[...attributes.map(name=>el.getAttribute(name)??""),ligature].join(" ")}var OPEN_MS=300,CLOSE_MS=450;async function workOn(hands,el,job){let widget=widgetOf(el),work={hands,widget,popups:new Popups(widget)};try{return await job(work)}catch(error){
throw hands.outcome=null,await leave(work).catch(()=>{}),error}}async function openByClick(work){let{popups}=work;return popups.open().length||(await clickFace(
work),await popups.appear(OPEN_MS))?!0:popups.forgetClosed()?(await clickFace(work),popups.appear(OPEN_MS)):!1}async function open(work){if(await openByClick(work)||
(await work.hands.settle(),await work.popups.appear(0)))return!0;for(let opener of openersOf(work.widget).slice(0,2))if(await tried(work.hands.click(opener))&&await work.
popups.appear(OPEN_MS))return!0;return!1}async function clickFace({hands,widget}){let{shell}=widget,fields=fieldsOf(widget),el=fields.length===2&&fields.every(field=>isWithin(
field,widget.el))?fields[0]:widget.el,clicked2=el.isConnected&&isShown(el)&&!isCoveredWithin(el,shell)?el:shell;await hands.click(clicked2,freeSpot(clicked2))}function isCoveredWithin(el,shell){
let hits=pointsOn(el).map(({x,y})=>elementAt(x,y));return!hits.some(hit=>isWithin(hit,el))&&(hits.some(hit=>isWithin(hit,shell))||boxOf(el).width<3)}function freeSpot(box){
let inner=presentIn(box);if(inner.some(clears))return inner.find(takesText)??inner.findLast(el=>/arrow|caret|suffix|dropdown/i.test(classOf(el))&&!clears(el))}async function confirm({
hands,popups}){let button=popups.open().flatMap(popup=>presentIn(popup,"button,a,span,div,input[type=button]")).findLast(el=>CONFIRM.test(squash(captionOf2(el)))&&
!looksDisabled(el));return button?(await hands.click(button.closest("button,a")??button),await popups.still(),!0):!1}function captionOf2(el){return el instanceof
HTMLInputElement?el.value:textOf(el,20)}async function pressEnter(hands,field){holdForms(!0);try{await hands.press(field,"Enter")}finally{holdForms(!1)}}async function leave(work){
let{popups}=work;await popups.still(),work.widget.el.matches("[aria-expanded=false]")&&await until(()=>!popups.open().length,CLOSE_MS);for(let close of[clickBeside,
clickToShut,pressEscape]){if(!popups.open().length)break;await triedToClose(close(work))&&await until(()=>!popups.open().length,CLOSE_MS)}let focused=focusedElement();
focused instanceof HTMLElement&&isWithin(focused,work.widget.shell)&&focused.blur(),await untilQuiet(200)}async function triedToClose(attempt){return attempt.catch(
error=>{if(error instanceof Stopped)throw error;return!1})}async function clickBeside({hands,widget,popups}){let open2=popups.open();if(!open2.some(popup=>selfAndAncestors(
popup).some(floats)))return!1;for(let box of ancestorsOf(widget.shell)){for(let{x,y}of pointsOn(box)){let hit=elementAt(x,y);if(!hit||[widget.shell,...open2].some(
own=>isWithin(hit,own))||!isWithin(hit,box)||!isInert(hit))continue;let{left,top:top2}=boxOf(hit);return await hands.click(hit,{dx:x-left,dy:y-top2},""),!0}if(box.
matches("dialog,[role=dialog]")||floats(box))break}return!1}function isInert(el){return el.closest(`${CONTROLS},label,summary,iframe,[onclick]`)||isPartOfUsable(
el)||hasHandler(el)?!1:/^(auto|default)$/.test(getComputedStyle(el).cursor)&&!/select|picker|input/i.test(el.classList[0]??"x")}async function clickToShut(work){
let{shell}=work.widget,isInReach=pointsOn(shell).some(({x,y})=>isWithin(elementAt(x,y),shell));return isInReach&&await clickFace(work),isInReach}async function pressEscape({
hands,widget}){let isInDialog=ancestorsOf(widget.shell).some(box=>box.matches("dialog,[role=dialog],[aria-modal=true]"));return await hands.press(focusedElement()??
document.body,isInDialog?"Tab":"Escape"),!0}var CHANGE_MS=500;function ticksOf(el){let shown2=(el instanceof HTMLInputElement&&el.type==="radio"&&el.name!==""?[...(el.form??document).querySelectorAll(`inp\
ut[type=radio][name="${CSS.escape(el.name)}"]`)]:descendantsOf(el).filter(part=>part.matches(`${TICKS},[role=radio],[role=checkbox]`))).filter(isShown);return shown2.
filter(tick=>!shown2.some(inner=>inner!==tick&&tick.contains(inner)))}async function chooseInGroup(hands,group,wanted){let ticks=ticksOf(group),takesOne=ticks.every(
tick=>roleOf(tick)==="radio");if(takesOne&&wanted.length!==1)throw new Refusal("VALUE_REJECTED",`${mention(group)} takes exactly one option`);let kept=wanted.map(
text=>tickNamed(group,ticks,text)),chosen=kept.map(tick=>({text:nameOf(tick),value:tick.getAttribute("value")??nameOf(tick)})),isWrong=tick=>checkedOf(tick)===!0!==
kept.includes(tick),changed=(takesOne?kept:ticks).filter(isWrong);for(let tick of changed)tick===changed.at(-1)&&(hands.outcome={chosen}),isWrong(tick)&&await hands.
click(tick);await until(()=>!ticks.some(isWrong),CHANGE_MS);let wrong=ticks.find(tick=>tick.isConnected&&isWrong(tick));if(wrong)throw new Refusal("VALUE_REJECT\
ED",`${mention(wrong)} is ${kept.includes(wrong)?"not":"still"} checked`);return chosen}function tickNamed(group,ticks,wanted){let byText=ticks.filter(tick=>likeness(
nameOf(tick),wanted)<=1),named=byText.length?byText:ticks.filter(tick=>tick.getAttribute("value")===wanted);if(!named.length)throw new Refusal("VALUE_REJECTED",
noSuchOption(group,wanted,ticks.map(tick=>nameOf(tick))));if(named.length>1)throw new Refusal("AMBIGUOUS_TARGET",`several options read ${quote(wanted)}; check o\
ne: ${named.map(mention).join(", ")}`);if(isDisabled(named[0]))throw new Refusal("VALUE_REJECTED",`the option ${quote(wanted)} is disabled`);return named[0]}var OPTION_ROLES="[role=option],[role^=menuitem],[role=treeitem],[role=radio]",ROWS2=`${OPTION_ROLES},li,dd,tr,label`,ROW_CLASS=/(^|[-_ ])(option|item|node|result)($| )/i,
PATH_SEPARATOR=/\s*[/>›»→\\|]\s*/;function optionsIn(popups){let options=new Map,lastBlock=null;for(let popup of popups)for(let node of presentNodes(popup)){
let words=parentOf(node);if(!(node instanceof Text)||!words||!isReadable(node))continue;let path=selfAndAncestors(words),inside=path.slice(0,path.indexOf(popup)+
1),block=inside.find(el=>!/^(inline|contents)$/.test(getComputedStyle(el).display))??words,row=rowAmong(inside.filter(el=>el!==popup))??block,option=options.get(
row)??{row,words,text:"",parts:[]};block===lastBlock&&option.parts.length?option.parts[option.parts.length-1]+=node.data:option.parts.push(node.data),/\S/.test(
node.data)&&options.set(row,option),lastBlock=block}return[...options.values()].map(withTidyText)}function isReadable(text){return!/\S/.test(text.data)||!isIconText(
text)&&isVisibleText(text)}function rowAmong(path){let byTag=path.find(el=>el.matches(ROWS2)),byClass=path.find(el=>ROW_CLASS.test(classOf(el)));return byTag&&byClass&&
!byTag.matches(OPTION_ROLES)&&boxOf(byTag).height>2*boxOf(byClass).height?byClass:byTag??byClass}function withTidyText(option){let parts=option.parts.map(tidy).
filter(Boolean);return{...option,parts,text:parts.join(" ")}}function optionsNamed(options,wanted){let tests=[({text})=>text===tidy(wanted),({row})=>["value","d\
ata-value","data-key"].some(name=>row.getAttribute(name)===wanted),({text})=>likeness(text,wanted)<=1,({text})=>asPath(text)===asPath(wanted),({parts})=>likeness(
parts[0],wanted)<=1,({row,parts})=>row.matches("tr")&&parts.includes(tidy(wanted))];for(let test of tests){let choosable=options.filter(test).filter(option=>!isGroupTitle(
option));if(choosable.length)return choosable}return[]}function asPath(text){return text.split(PATH_SEPARATOR).map(squash).join("/")}function isGroupTitle({row,
words}){return row.matches("[role=option],[role=treeitem]")?!1:words.matches("dt")||/group[-_]*(title|label|header|heading|result)|optgroup|dropdown-header|__group$/i.
test(classOf(words))}function isOptionDisabled({row,words}){return isDisabled(words)||hasForbiddingCursor(words)||/(^|[-_ ])disabled($| )/.test(classOf(row))}function tickOf({
row,words}){let line=boxOf(words),isOnLine3=el=>boxOf(el).top<line.bottom&&boxOf(el).bottom>line.top;return presentIn(row).find(el=>isOnLine3(el)&&(el.matches(TICKS)||
isTickBox(el,words)))}function isTickBox(el,words){return looksLikeTick(el)&&/checkbox|radio|chk/i.test(classOf(el))&&!isWithin(words,el)}function isChosen(option){
let{row,words}=option,tick=queryWithin(row,TICKS).at(0);if(tick&&tick.closest(ROWS2)===row)return checkedOf(tick)===!0;let stated=row.getAttribute("aria-checked")??
row.getAttribute("aria-selected");return stated?stated==="true":[...selfAndAncestors(words,4).filter(el=>isWithin(el,row)),row,tickOf(option)??row].some(part=>/(^|[-_ ])(selected|checked)($| )/.
test(classOf(part)))}var OPTION_MS=1500,SHORT_LIST_SCREENS=15,MAX_SCROLL_STEPS=2e3,MAX_UNFOLDED=60,REDRAW_MS=300,FOLDER=/switcher|expand|toggle|arrow|caret|tree-hit|tree__icon|ocl|(^| )switch( |$)|collapsed/i,
OF_LEAF=/leaf|noop|hide|hidden|docu/i,LEAF_ROW=/(?<!last-)leaf(?!-last)/,Seeker=class{offered=new Set;#work;#lists;#searched=null;constructor(work,lists){this.#work=
work,this.#lists=lists}options(){let options=optionsIn(this.#lists());for(let{text}of options)this.offered.add(text);return options}drawn(wanted,fits=()=>!0){let named=optionsNamed(
this.options().filter(fits),wanted);if(named.length<=1)return named.at(0);let listed=named.slice(0,10).map(({row})=>mention(row));throw new Refusal("AMBIGUOUS_T\
ARGET",`several options read ${quote(wanted)}; click one: ${listed.join(", ")}`)}async seek(wanted){let ways=[()=>this.scrolled(()=>this.drawn(wanted),SHORT_LIST_SCREENS),
()=>this.#unfolded(wanted),()=>this.#searchedFor(wanted),()=>this.#awaited(wanted),()=>this.scrolled(()=>this.drawn(wanted),1/0)];for(let way of ways){let option=await way();
if(option)return option}}async scrolled(look2,maxScreens,among){let found2=look2(),options=among??this.options(),box=scrollerOf(options.at(-1)?.row,"vertical"),
isOwn=box&&this.#lists().some(list=>isWithin(box,list));if(found2||!isOwn||box.scrollHeight>maxScreens*box.clientHeight)return found2;let drawsAll=boxOf(options[options.
length-1].row).bottom-boxOf(options[0].row).top>box.scrollHeight-box.clientHeight/2;if(drawsAll&&maxScreens!==1/0)return;let top2=drawsAll?box.scrollHeight-box.
clientHeight:0;for(let steps=0;!found2&&steps<MAX_SCROLL_STEPS&&top2<box.scrollHeight;steps++)await scrollBox(box,{top:top2}),await until(()=>this.#fills(box),REDRAW_MS),
top2+=box.clientHeight,top2>=box.scrollHeight&&maxScreens===1/0&&await this.#work.hands.settle(),found2=look2();return found2}#fills(box){let rows=this.options().
map(({row})=>boxOf(row)),{top:top2,bottom}=boxOf(box);return rows.some(row=>row.top<top2+row.height)&&rows.some(row=>row.bottom>bottom-row.height)}async#awaited(wanted){
let wasSearched=this.#searched!==null;return await this.undoSearch(),await this.#work.hands.settle(),until(()=>this.drawn(wanted),wasSearched?0:OPTION_MS)}searchField(){
let{widget}=this.#work,inLists=this.#lists().flatMap(list=>presentIn(list,"input")),focused=focusedElement();return[...[widget.shell,...this.#lists()].some(box=>isWithin(
focused,box))&&focused?[focused]:[],...inLists,...fieldsOf(widget)].filter(takesText).find(field=>!field.readOnly&&!field.disabled)}async#searchedFor(wanted){let field=this.
searchField();if(field&&(this.#searched??={field,before:field.value},!!await this.#replace(field,wanted)))return await this.#work.hands.settle(),await this.#work.
popups.still(),until(()=>this.drawn(wanted),OPTION_MS)}async undoSearch(){let searched=this.#searched;this.#searched=null,searched?.field.isConnected&&searched.
field.value&&await this.#replace(searched.field,searched.before)}keepSearch(){this.#searched=null}async#replace(field,text){return field.focus(),field.select(),
tried(this.#work.hands.insert(field,text))}async#unfolded(wanted){let wasSeen=!1;for(let stopsAtFind of[!1,!0]){let done=new Set;for(let count2=0;count2<MAX_UNFOLDED;count2++){
let branch=this.options().find((option,at,all)=>!done.has(placeOf(option))&&isFolded(option,all[at+1]));if(!branch||(done.add(placeOf(branch)),await this.unfold(
branch),wasSeen||=this.drawn(wanted)!==void 0,stopsAtFind&&this.drawn(wanted)))break}let found2=done.size?await this.scrolled(()=>this.drawn(wanted),1/0):void 0;
if(found2||!wasSeen)return found2}}async unfold(branch){let all=this.options(),next=all.at(all.findIndex(({row})=>row===branch.row)+1),folder=isFolded(branch,next)?
folderOf(branch):void 0,texts=()=>this.options().map(({text})=>text).join(),before=texts();!folder||!await tried(this.#work.hands.click(folder))||(await until(()=>texts()!==
before,REDRAW_MS),await this.#work.hands.settle(),await this.#work.popups.still())}};function placeOf({text,words}){return`${Math.round(boxOf(words).left/8)} ${text}`}
function isFolded(option,next){return!(next!==void 0&&boxOf(next.words).left>boxOf(option.words).left+4)&&folderOf(option)!==void 0}function folderOf(option){let{
words}=option,row=option.row.closest("[role=treeitem]")??option.row,line=boxOf(words),tick=tickOf(option),folder=presentIn(row).filter(el=>{let box=boxOf(el);return box.
right<=line.left+1&&box.top<line.bottom&&box.bottom>line.top&&!(tick&&isWithin(el,tick))}).find(el=>FOLDER.test(classOf(el)));return!folder||OF_LEAF.test(classOf(
folder))||LEAF_ROW.test(classOf(row))||!folder.checkVisibility({visibilityProperty:!0})||!folder.childElementCount&&folder.matches("[class*=tree__icon],[class*=\
switcher]")?void 0:folder}var MAX_LEVELS4=4;function tagsOf({widget,popups}){let open2=popups.open();return optionsIn([widget.shell]).filter(({words})=>!open2.some(popup=>isWithin(words,
popup))).map(option=>toTag(option,widget.shell)).filter(({text})=>text&&!/^\+ ?\d+( ?\.\.\.)?$/.test(text))}function toTag({words,text},shell){let bare=text.replace(
/^[×✕✖]\s*|\s*([×✕✖]|Remove item)$/g,""),cross=selfAndAncestors(words,MAX_LEVELS4).filter(box=>box!==shell&&isWithin(box,shell)).filter(box=>/tag|chip|choice|token|item|label|value/i.
test(box.className)&&optionsIn([box]).length<=2).flatMap(box=>presentIn(box)).find(el=>clears(el)&&!isWithin(words,el));return{text:bare,words,cross:clears(words)?
words:cross}}async function removeTag({hands,widget},{words,cross}){if(cross){await tried(hands.click(cross));return}await tried(hands.click(words))&&await tried(
hands.press(fieldsOf(widget).at(0)??words,"Backspace"))}function selectBehind({native}){return native instanceof HTMLSelectElement?native:null}function chosenIn(select2){let chosen=[...select2.selectedOptions].map(option=>({
text:optionText(option),value:option.value}));return select2.multiple?chosen.filter(({value})=>value!==""):chosen}function shownBy({widget,popups}){return shownTexts(
widget,popups.open())}function isAmong(shown2,text){let items=shown2.flatMap(one=>[one,...one.split(/[,，、;；/×>]+/),...one.split(/\s+/)]);return[shown2.join(
""),...items].some(item=>squash(item)===squash(text))}function isSameOption(choice,option){return[option.text,...option.parts].some(text=>squash(text)===squash(
choice.text))}function whyNotTaken(work,options,before){let select2=selectBehind(work.widget),shown2=select2?chosenIn(select2).map(({text})=>text):shownBy(work),
hasChanged=shown2.join()!==before.join();function isTaken(option){return select2&&chosenIn(select2).some(choice=>isSameOption(choice,option))||!select2&&[option.
text,option.parts[0]].some(text=>isAmong(shown2,text))||hasChanged&&shown2.some(text=>overlap(text,option.text))?!0:!select2&&isChosen(option)&&(hasChanged||work.
widget.el.matches("[role=listbox]")||!shown2.length)}let missing=options.find(option=>!isTaken(option)),says2=`${mention(work.widget.el)} shows ${quote(shown2.join(
", "))}`;return missing?`${says2} after ${quote(missing.text)} was clicked`:select2&&shown2.length>options.length?`${says2}: an option that was chosen before co\
uld not be taken out`:null}function overlap(a,b){return a!==""&&(likeness(a,b)!==3||likeness(b,a)!==3)}var MAX_SURPLUS_OPTIONS=100,SINGLE_LISTBOX="[role=listbox]:not([aria-multiselectable=true])",DROPS_DOWN=/select|dropdown|combo|cascader|picker|chosen|choices/i;
async function choose(hands,el,wanted){return isGroup(el)?{chosen:await chooseInGroup(hands,el,wanted)}:workOn(hands,el,work=>new Choosing(work).choose(wanted))}
function isGroup(el){return!el.matches("[role=combobox],[role=listbox]")&&ticksOf(el).length>1}function liesOpen(widget){let{el,shell,native}=widget;return roleOf(
el)==="listbox"?!native:native||fieldsOf(widget).length||el.matches("[role=combobox],[aria-haspopup],button")?!1:![shell,...presentIn(shell)].some(part=>DROPS_DOWN.
test(classOf(part).replace(/selected/g,"")))&&optionsIn([el]).length>1}var Choosing=class{#work;#seeker;#select;#liesOpen;#shownBefore;#picked=[];#wentByPath=!1;constructor(work){
let{widget,popups}=work;this.#work=work,this.#select=selectBehind(widget),this.#liesOpen=liesOpen(widget),this.#seeker=new Seeker(work,()=>this.#liesOpen?[widget.
el]:popups.open()),this.#shownBefore=this.#select?chosenIn(this.#select).map(({text})=>text):shownBy(work)}async choose(wanted){let{widget,hands}=this.#work;if(this.#select&&
isDisabled(this.#select))throw new Refusal("NOT_ACTIONABLE",`${mention(widget.el)} is disabled`);if(this.#select&&!this.#select.multiple&&wanted.length!==1)throw new Refusal(
"VALUE_REJECTED",`${mention(widget.el)} takes exactly one option`);await this.#open();for(let path of this.#pathsIn(wanted))await this.#pickPath(path);this.#wentByPath||
await this.#removeSurplus(),await this.#work.popups.still(),this.#liesOpen||await confirm(this.#work),await leave(this.#work),await hands.settle();let whyNot=()=>whyNotTaken(
this.#work,this.#picked,this.#shownBefore);await until(()=>!whyNot(),OPTION_MS);let why=widget.shell.isConnected?whyNot():null;if(why)throw new Refusal("VALUE_R\
EJECTED",why);return{chosen:this.#picked.map(option=>this.#toChoice(option))}}#toChoice(option){return(this.#select&&chosenIn(this.#select).find(choice=>isSameOption(
choice,option)))??{text:option.text,value:option.text}}async#open(){if(!this.#liesOpen&&(await this.#work.popups.still(),!await openByClick(this.#work)&&!(this.#seeker.
searchField()||await open(this.#work)||await this.#work.popups.appear(OPTION_MS))))throw new Refusal("VALUE_REJECTED",`${mention(this.#work.widget.el)} opened n\
o list of options`)}#pathsIn(wanted){return[this.#work.widget.shell,...this.#work.popups.open()].some(box=>box.matches("[class*=cascade i]")||box.querySelector(
"[class*=cascade i]"))&&wanted.length>1&&!wanted.some(one=>PATH_SEPARATOR.test(one))?[wanted]:wanted.map(one=>[this.#textOf(one)])}#textOf(wanted){let options=[
...this.#select?.options??[]],byValue=options.find(option=>option.value===wanted);return byValue&&!options.some(option=>optionText(option)===wanted)?optionText(
byValue):wanted}async#pickPath(given){if(this.#isKept(given[0]))return;this.#picked.length&&await this.#open();let path=given.length>1?given:this.#split(given[0]);
this.#wentByPath||=path.length>1;let option=await this.#seeker.seek(path[0]);for(let[at,step]of path.entries()){if(option&&at>0&&(option=await this.#descend(option,
step)),option)continue;let offered=[...this.#seeker.offered];throw await this.#seeker.undoSearch(),new Refusal("VALUE_REJECTED",noSuchOption(this.#work.widget.el,
step,offered))}option&&await this.#pick(option)}#isKept(text){let isInSelect=this.#select?.multiple&&chosenIn(this.#select).some(choice=>choice.text===text),tag=tagsOf(
this.#work).find(one=>one.text===text&&(isInSelect||one.cross));return tag?(this.#picked.push({row:tag.words,words:tag.words,text,parts:[text]}),!0):!1}#split(wanted){
let steps=wanted.split(PATH_SEPARATOR).filter(Boolean);return steps.length>1&&!this.#seeker.drawn(wanted)&&this.#seeker.drawn(steps[0])?steps:[wanted]}async#descend(branch,step){
let{hands,popups}=this.#work,isBelow2=option=>!branch.words.checkVisibility()||boxOf(option.words).left>boxOf(branch.words).left+4,look2=()=>this.#seeker.drawn(
step,isBelow2);return this.#seeker.offered.clear(),folderOf(branch)?await this.#seeker.unfold(branch):await this.#click(branch),await popups.still(),look2()||await hands.
settle(),await until(look2,OPTION_MS)??this.#seeker.scrolled(look2,1/0,this.#seeker.options().filter(isBelow2))}async#pick(option){let{hands}=this.#work;if(isOptionDisabled(
option))throw new Refusal("VALUE_REJECTED",`the option ${quote(option.text)} is disabled`);this.#picked.push(option);let wasMarked=isChosen(option);if(wasMarked&&
(this.#liesOpen||isAmong(this.#shownBefore,option.text)))return this.#seeker.undoSearch();this.#seeker.keepSearch(),hands.outcome={chosen:this.#picked.map(one=>this.#toChoice(
one))};let shown2=shownBy(this.#work).join();await this.#click(option);let now=this.#seeker.options().find(({text,words})=>text===option.text&&isNear2(words,option.
words));if(now&&this.#liesOpen&&(this.#picked[this.#picked.length-1]=now),!now||isChosen(now))return;let tick=tickOf(now);tick&&shownBy(this.#work).join()===shown2?
await tried(hands.click(tick,void 0,now.text)):wasMarked&&await tried(this.#click(now))}async#click({row,words,text}){words.scrollIntoView({block:"nearest",behavior:"\
instant"}),await untilQuiet(100);let now=this.#seeker.options().filter(option=>option.text===text),fresh=now.find(option=>option.row===row)??now.at(0)??{row,words},
usable=usableAround(fresh.words),clicked2=isWithin(usable,fresh.row)&&usable!==fresh.words?usable:fresh.row;await this.#work.hands.click(clicked2,fresh.words,text)}async#removeSurplus(){
let done=new Set(this.#picked.flatMap(({text,parts})=>[text,parts[0]])),isSurplus=text=>!done.has(text)&&(!this.#select||chosenIn(this.#select).some(choice=>choice.
text===text));if(!(this.#select?!this.#select.multiple:this.#liesOpen&&this.#work.widget.el.matches(SINGLE_LISTBOX)))for(let count2=0;count2<MAX_SURPLUS_OPTIONS;count2++){
await this.#work.popups.still();let tag=(this.#liesOpen?[]:tagsOf(this.#work)).find(({text})=>isSurplus(text)&&isAmong(this.#shownBefore,text));tag&&!tag.cross&&
await this.#open();let look2=()=>this.#seeker.options().find(one=>isSurplus(one.text)&&isChosen(one)&&!one.row.matches("[aria-expanded]")),marked=tag?.cross?void 0:
await this.#seeker.scrolled(look2,200);if(marked)await this.#click(marked);else if(tag&&(tag.cross||this.#select))await removeTag(this.#work,tag);else if(!tag)return;
done.add(marked?.text??tag?.text??"")}}};function isNear2(a,b){return a===b||!b.isConnected}function labelsIn(popups){let labels=[];for(let node of popups.flatMap(popup=>[...presentNodes(popup)])){let label=node instanceof Text?labelOfText(node):labelOfField(
node);if(!label)continue;let last=labels.at(-1);last?.el===label.el&&!isField(label)?last.text=tidy(ownTexts(label.el).join("")):labels.push(label)}return labels}
function labelOfText(text){let el=parentOf(text);if(!el||isIconText(text)||!isVisibleText(text))return null;let overlay2=el.querySelector(":scope > select");if(overlay2&&
getComputedStyle(overlay2).opacity==="0")return labelOfField(overlay2);let range=new Range;return range.selectNode(text),{el,text:tidy(text.data),box:(el.childElementCount?
range:el).getBoundingClientRect()}}function labelOfField(el){return!(takesText(el)||el instanceof HTMLSelectElement)||!isVisible(el)?null:{el,text:tidy(rawValue(
el)),box:el.getBoundingClientRect()}}function isField({el}){return el.matches("input,select")}function boxAround(labels){let boxes=labels.map(({box})=>box),left=Math.
min(...boxes.map(box=>box.left)),top2=Math.min(...boxes.map(box=>box.top)),right=Math.max(...boxes.map(box=>box.right)),bottom=Math.max(...boxes.map(box=>box.bottom));
return new DOMRect(left,top2,right-left,bottom-top2)}function isCovered(el){let{x,y}=middleOf(el.getBoundingClientRect()),hit=elementAt(x,y);if(!hit||isWithin(hit,
el)||isWithin(el,hit))return!1;let common=commonAncestor([el,hit]);return!(selfAndAncestors(el,3).includes(common)&&boxOf(common).height<60)&&!isWholePage(common)}var BACK2=/prev|back|left|上|前|[<‹«←◀]/i,FORWARD=/next|forward|right|下|后|後|[>›»→▶]/i,BY_YEAR=/year|super|double|[-_]d-arrow|[-_]y\b|fast|年|[«»]|<<|>>/i,
NO_ARROW=/close|clear|today|\bnow\b|current|clock|time(?!picker)|switch|title/i,MAX_ARROW_WIDTH=70;function arrowsOver(sheets,popups){let likely=popups.flatMap(
popup=>presentIn(popup,`:not(${FIELDS})`)).filter(el=>sheets.some(sheet=>standsOver(el,sheet))&&looksLikeArrow(el)&&!isCovered(el));return likely.filter(el=>!likely.
some(outer=>outer!==el&&isWithin(el,outer)&&holdsOne(outer,likely))).filter(el=>holdsOne(el,likely)&&!NO_ARROW.test(hintsOf(el))&&!isDisabled(el)&&!/disabled/i.
test(classOf(el))).map(el=>guess(el,sheets))}function standsOver(el,sheet){let{x,y}=middleOf(boxOf(el)),title=(sheet.month??sheet.year)?.label.box;return(title?
Math.abs(y-middleOf(title).y)<24:y<sheet.box.top&&y>sheet.box.top-90)&&x>sheet.box.left-60&&x<sheet.box.right+60}function looksLikeArrow(el){if(boxOf(el).width>
MAX_ARROW_WIDTH||el.querySelector(FIELDS)||isPartOfField(el))return!1;let text=el.matches("i")||el.querySelector("i")?"":textOf(el,30),isNamed=BACK2.test(hintsOf(
el))||FORWARD.test(hintsOf(el));return/\d/.test(text)||/\p{L}/u.test(text)&&!isNamed?!1:isNamed||el.matches("button,a,[role=button]")||hasHandler(el)}function isPartOfField(el){
return ancestorsOf(el,2).some(box=>hasOutline(box)&&boxOf(box).width<130&&box.querySelector(FIELDS))}function holdsOne(box,likely){let inner=likely.filter(el=>el!==
box&&isWithin(el,box)).map(el=>middleOf(boxOf(el)));return inner.every(({x,y})=>Math.hypot(x-inner[0].x,y-inner[0].y)<9)}function guess(el,sheets){let box=boxOf(
el),distances=sheets.map(sheet2=>distanceBetween(box,sheet2.box)),at=distances.indexOf(Math.min(...distances)),sheet=sheets[at],hints=[hintsOf(el),el.textContent,
...[...el.querySelectorAll("*")].map(hintsOf)].join(" "),isLeft=middleOf(box).x<middleOf((sheet.year??sheet.month)?.label.box??sheet.box).x,goesBack=BACK2.test(
hints)===FORWARD.test(hints)?isLeft:BACK2.test(hints),size={day:BY_YEAR.test(hints)?12:1,month:12,year:120}[sheet.unit],twins=[...el.parentElement?.children??[]].
filter(other=>other.localName===el.localName),key=[sheet.unit,at,goesBack,size,twins.indexOf(el),Math.round((box.left-sheet.box.left)/60)].join();return{el,key,
sheet:at,months:goesBack?-size:size}}var ISO=/^(?:((?:19|20|21)\d\d)-(\d\d)(?:-(\d\d))?)?(?:(?:^|[T ])(\d\d):(\d\d)(?::(\d\d))?)?$/,BETWEEN_ENDS=/\s*(?:\/|~|～|至|,| to | - | – )\s*/,TIME_SHOWN=/(?<![\d:])(\d{1,2}):(\d\d)(?::(\d\d))?/g,
FORMAT=/(?<![a-z])(?:(?:y{2,4}|j{4}|a{4}|m{1,2}|d{1,2}|t{2}|j{2})[-/.年月日]?){2,3}(?![a-z])/i,FORMAT_PART=/y{2,4}|j{4}|a{4}|m{1,2}|d{1,2}|t{2}|j{2}/gi;function parseMoments(text){
let moments=text.trim().split(BETWEEN_ENDS).map(parseMoment);return moments.length<=2&&moments.every(moment=>moment!==null)?moments:null}function parseMoment(text){
let match=text?ISO.exec(text):null;if(!match)return null;let[year,month,day,hour,minute,second]=match.slice(1).map(part=>part?Number(part):null),date=year===null||
month===null?null:{year,month,day},time=hour===null||minute===null?null:{hour,minute,second};return date&&(new Date(date.year,date.month-1,date.day??1).getMonth()!==
date.month-1||date.day===0)||time&&(time.hour>23||time.minute>59||(time.second??0)>59)?null:{date,time}}function looksLikeDate(text){return/^\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?([ T]\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?)?$/i.
test(text.trim())}function two(number){return String(number).padStart(2,"0")}function timeText({hour,minute,second},withSeconds){return[hour,minute,...withSeconds?
[second??0]:[]].map(two).join(":")}function timesIn(text){return[...text.matchAll(TIME_SHOWN)].map(match=>{let after=/^\s*([a-z.]{2,4})/i.exec(text.slice(match.
index+match[0].length))?.[1]??"",before=text.slice(0,match.index).trimEnd().slice(-2),hour=Number(match[1]);return[before,after].some(word=>AFTER_NOON.test(word))&&
(hour=hour%12+12),[before,after].some(word=>BEFORE_NOON.test(word))&&(hour%=12),{hour,minute:Number(match[2]),second:match[3]?Number(match[3]):null}})}function isSameTime(shown2,wanted){
let hasSecond=wanted.second===null||(shown2.second??0)===wanted.second;return shown2.hour===wanted.hour&&shown2.minute===wanted.minute&&hasSecond}function dateNumbers(text){
return(text.replace(TIME_SHOWN," ").match(/\d+|[一二三四五六七八九十]+月|\p{L}+\.?/gu)??[]).flatMap(word=>/^\d{8}$/.test(word)?[word.slice(0,4),word.
slice(4,6),word.slice(6)]:word).flatMap(word=>/^\d/.test(word)?Number(word):monthNamed(word)??[])}function numbersOf({year,month,day}){return day===null?[year,month]:
[year,month,day]}function showsMoments(text,moments){let numbers=dateNumbers(text),times=timesIn(text),each=Math.floor(numbers.length/moments.length);return moments.
every(({date,time},at)=>{let shownTime=times.at(at);return time&&!(shownTime&&isSameTime(shownTime,time))?!1:!date||holdsDay(numbers.slice(at*each,at===moments.
length-1?void 0:(at+1)*each),date)})}function holdsDay(numbers,date){let left=[...numbers];return numbersOf(date).every(wanted=>{let at=left.includes(wanted)||wanted<
100?left.indexOf(wanted):left.lastIndexOf(wanted%100);return at>=0&&left.splice(at,1)})}function formatIn(hints){return hints.map(hint=>FORMAT.exec(hint)?.[0]??
"").find(format=>/m/i.test(format)&&/yy|jjjj|aaaa/i.test(format)&&/[^a-z]|^.{6,}$/i.test(format))??null}function formatOf(text,day){let format=(/^\d+\D\d+\D\d+日?/.
exec(text)?.[0]??"").replace(/\d+/g,digits=>digits.length===4?"yyyy":Number(digits)===day?"dd":Number(digits)>12?"yy":"mm");return["yy","mm","dd"].every(part=>format.
includes(part))?format:null}function inFormat(format,{year,month,day}){return format.replace(FORMAT_PART,part=>{if(/yy|jjjj|aaaa/i.test(part))return part.length===
2?two(year%100):String(year);let number=/m/i.test(part)?month:day??1;return part.length===1?String(number):two(number)})}function withTimes(text,times){let at=0;
return text.replace(TIME_SHOWN,(shown2,_hour,_minute,second)=>{let time=times.at(at++);return time?timeText(time,second!==void 0):shown2})}function keepsMoment(typed,held){
let[time]=timesIn(typed);return!time||keepsValue(typed,held)?keepsValue(typed,held):timesIn(held).some(shown2=>isSameTime(shown2,time))&&dateNumbers(typed).join()===
dateNumbers(held).join()}var MIN_DAYS=28,MIN_YEARS=6,MAX_TITLE_DISTANCE=130;function sheetsAmong(labels){let plain=labels.filter(label=>!isField(label)),days=runsIn(plain,dayNumber,1).filter(
run=>run.size>=MIN_DAYS&&run.size<=31&&hasWeeks(run)),months2=runsIn(plain,monthNumber,1).filter(run=>run.size===12&&!isPlainNumbers(run,days.length)),sheets=[[
"year",runsIn(plain,yearNumber,null).filter(run=>run.size>=MIN_YEARS)],["month",months2],["day",days]].flatMap(([unit,all])=>all.map(cells2=>untitled(unit,cells2))),
cells=new Set(sheets.flatMap(sheet=>[...sheet.cells.values()])),others=labels.filter(label=>!cells.has(label)),onTop=sheets.filter(sheet=>sheets.length===1||!liesUnderAnother(
sheet,sheets));return onTop.map(sheet=>withTitle(sheet,others,onTop))}function liesUnderAnother(sheet,all){return all.some(other=>other!==sheet&&distanceBetween(
other.box,sheet.box)===0)&&[...sheet.cells.values()].every(({el})=>isCovered(el))}function untitled(unit,cells){return{unit,cells,box:boxAround([...cells.values()]),
year:null,month:null}}function dayNumber(text){return/^\d\d?日?$/.test(text)?parseInt(text):void 0}function monthNumber(text){return monthNamed(text)??(/^\d\d?$/.
test(text)?Number(text):void 0)}function yearNumber(text){return/^(19|20|21)\d\d ?年?$/.test(text)?parseInt(text):void 0}function runsIn(labels,numberOf,first){
let numbered=labels.flatMap(label=>{let number=numberOf(label.text);return number===void 0?[]:{number,label}}),runs=[];for(let at=0;at<numbered.length;at++){if(first!==
null&&numbered[at].number!==first||numbered[at+1]?.number===numbered[at].number)continue;let run=new Map([[numbered[at].number,numbered[at].label]]);for(let next=nextInRun(
numbered,at);next;next=nextInRun(numbered,at))at=next,run.set(numbered[at].number,numbered[at].label);runs.push(run)}return runs}function nextInRun(numbered,at){
let wanted=numbered[at].number+1;return numbered[at+2]?.number===wanted?at+2:numbered[at+1]?.number===wanted?at+1:void 0}function hasWeeks(run){let[first,second,
eighth]=[1,2,8].map(day=>middleOf(run.get(day)?.box??new DOMRect));return Math.abs(first.x-eighth.x)<8&&Math.abs(first.x-second.x)>8}function isPlainNumbers(run,daySheets){
return daySheets>0&&/^\d+$/.test(run.get(1)?.text??"")}function withTitle(sheet,labels,all){let twins=all.filter(({unit})=>unit===sheet.unit),above=labels.filter(
({box})=>{let{x,y}=middleOf(box),distance=distanceBetween(box,sheet.box),isNearest=twins.every(other=>other.box.top<y||distance<=distanceBetween(box,other.box));
return y<sheet.box.top&&distance<MAX_TITLE_DISTANCE&&isNearest&&x>sheet.box.left-40&&x<sheet.box.right+40}),titles=above.filter(label=>above.filter(other=>isOnLine2(
label,other)).length<7&&!isWeekLine(label,sheet)&&!isCovered(label.el));titles.sort((a,b)=>b.box.bottom-a.box.bottom);let year=titles.flatMap(label=>yearIn(label)??
[]).at(0)??null,sameLineFirst=year?titles.toSorted((a,b)=>Number(isOnLine2(b,year.label))-Number(isOnLine2(a,year.label))):titles,month=sheet.unit==="day"?sameLineFirst.
flatMap(label=>monthIn(label)??[]).at(0):null;return{...sheet,year,month:month??null}}function isOnLine2(a,b){return Math.abs(middleOf(a.box).y-middleOf(b.box).
y)<8}function isWeekLine(label,sheet){return sheet.unit==="day"&&label.box.bottom>sheet.box.top+4}function yearIn(label){let year=/(?<!\d)(19|20|21)\d\d(?!\d)/.
exec(label.text);return year&&{number:Number(year[0]),label}}function monthIn(label){let rest=label.text.replace(/\d{4} ?[年년]?/," "),words=rest.match(/\d\d? ?[月월]|[一二三四五六七八九十]+月?|\p{L}+/gu)??
[],number=[rest,...words].map(word=>monthNamed(word)??monthNamed(`${word}月`)).find(Boolean)??Number(/^\D*(\d\d?)\D*$/.exec(rest)?.[1]);return number>=1&&number<=
12?{number,label}:null}var MAX_STEPS=700,MAX_CLOSINGS=3,FAR_MONTHS=30,TURN_MS=400,DISABLED=/disabled|unselectable|invalid/i,NoWay=class extends Refusal{constructor(message){super("VAL\
UE_REJECTED",message)}};function sheetsOf({popups}){return sheetsAmong(labelsIn(popups.open()))}function startOf(sheet){return sheet.unit==="year"?Math.min(...sheet.
cells.keys())*12:(sheet.year?.number??NaN)*12+(sheet.unit==="day"?(sheet.month?.number??NaN)-1:0)}function monthsTo(date,sheet,turn=0){let length={day:1,month:12,
year:sheet.cells.size*12}[sheet.unit],offset=date.year*12+date.month-1-(startOf(sheet)+turn);return offset<0?-offset:Math.max(0,offset-length+1)}var Calendar=class{#picker;#learnt=new Map;#tried=new Set;#only=null;constructor(picker){
this.#picker=picker}async pick(date,end,beforeClick){let sheets=await this.#sheets(date),arrows=arrowsOver(sheets,this.#picker.popups.open()),areApart=sheets.length===
2&&arrows.some(({sheet,months:months2})=>sheet===1&&months2<0);this.#only=areApart?end:null;try{await this.#pickThoughItCloses(date,beforeClick)}catch(error){if(!(error instanceof
NoWay)||this.#only===null)throw error;this.#only=null,await this.#pickThoughItCloses(date,beforeClick)}}#mayUse(sheets){return this.#only!==null&&sheets.length===
2?[sheets[this.#only]]:sheets}async#pickThoughItCloses(date,beforeClick){for(let closings=0;;closings++)try{return await this.#pick(date,beforeClick)}catch(error){
let hasClosed=this.#picker.reopen!==void 0&&!this.#picker.popups.open().length;if(!(error instanceof NoWay)||!hasClosed||closings===MAX_CLOSINGS)throw error}}async#pick(date,beforeClick){
this.#tried.clear();for(let steps=0;steps<MAX_STEPS;steps++){let sheets=await this.#sheets(date),sheet=this.#mayUse(sheets).find(one=>monthsTo(date,one)===0||isOfPickedYear(
one));if(!sheet){await this.#turn(date,sheets);continue}let cell=sheet.cells.get({day:date.day??1,month:date.month,year:date.year}[sheet.unit]);if(!cell)break;let isLast=sheet.
unit===(date.day===null?"month":"day");if(sheet.unit==="day"&&!isLast)throw new NoWay("its calendar takes a day, and not a month");if(isLast&&beforeClick(),await this.#clickCell(
cell,date),isLast)return;this.#tried.add(sheet.unit)}throw new NoWay(`its calendar does not lead to ${isoOf(date)}`)}async#sheets(date){await this.#picker.popups.
still(),this.#picker.popups.open().length||await this.#picker.reopen?.();let all=await until(()=>nonEmpty(sheetsOf(this.#picker)),TURN_MS)??[],isPassed=sheet=>this.#tried.
has(sheet.unit)&&all.some(({unit})=>unit!==sheet.unit),left=all.filter(sheet=>!isPassed(sheet)||sheet.unit==="day"||sheet.unit==="month"&&date.day===null),sheets=left.
filter(({unit})=>unit===left[0].unit);if(!sheets.length)throw new NoWay(`its calendar does not lead to ${isoOf(date)}`);if(sheets[0].unit==="day"&&sheets.some(sheet=>Number.
isNaN(startOf(sheet))))throw new NoWay("the month that its calendar shows cannot be read");return sheets}async#clickCell({el},date){let own=selfAndAncestors(el,
3).filter(part=>part.textContent.length<=el.textContent.length+40).filter(part=>part===el||part.matches("td,li,button,[role=gridcell]")||part.childElementCount===
1);if(isDisabled(el)||hasForbiddingCursor(el)||own.some(part=>DISABLED.test(classOf(part))))throw new Refusal("VALUE_REJECTED",`the calendar does not allow ${isoOf(
date)}`);await this.#picker.hands.click(own.findLast(part=>part.matches("td,li,button,a"))??el,el)}async#turn(date,sheets){let nearest=this.#mayUse(sheets).toSorted(
(a,b)=>monthsTo(date,a)-monthsTo(date,b))[0];if(await this.#setTitle(nearest.year,date.year,"year")||nearest.year?.number===date.year&&await this.#setTitle(nearest.
month,date.month,"month"))return;let arrow=this.#bestArrow(date,sheets);if(!((arrow?monthsTo(date,nearest)/Math.abs(arrow.months):1/0)>FAR_MONTHS/2&&nearest.unit!==
"year"&&await this.#zoomOut(nearest))){if(arrow)return this.#clickArrow(arrow,sheets);if(!(nearest.unit==="year"&&await this.#scrollYears(date,nearest)))throw new NoWay(
`its calendar does not lead to ${isoOf(date)}`)}}async#setTitle(title,wanted,unit){let attempt=`${unit} from ${title?.number}`;if(!title||title.number===wanted||
this.#tried.has(attempt))return!1;this.#tried.add(attempt);let{el,text}=title.label,{hands}=this.#picker;if(el instanceof HTMLSelectElement){let distance=name=>Math.
abs((monthNamed(name)??parseInt(name))-wanted),[nearest]=[...el.options].map(optionText).sort((a,b)=>distance(a)-distance(b)),wasChosen=nearest!==text&&await tried(
hands.choose(el,[nearest]));return await hands.settle(),wasChosen}if(!takesText(el)||el.readOnly||!/^\d+$/.test(text))return!1;el.focus(),el.select();let wasTyped=await tried(
hands.type(el,String(wanted)));return el.blur(),wasTyped}async#zoomOut({year,unit}){let attempt=`out of ${unit}`;return!year||year.label.el.matches("select")||this.#tried.
has(attempt)?!1:(this.#tried.add(attempt),tried(this.#picker.hands.click(year.label.el)))}#bestArrow(date,sheets){let best,bestGain=0,usable=this.#mayUse(sheets),
now=Math.min(...usable.map(sheet=>monthsTo(date,sheet)));for(let arrow of arrowsOver(sheets,this.#picker.popups.open())){let turns=this.#learnt.get(arrow.key)??
sheets.map((_,at)=>this.#only===null||at===arrow.sheet?arrow.months:0),gains=sheets.map((sheet,at)=>turns[at]&&usable.includes(sheet)?monthsTo(date,sheet)-monthsTo(
date,sheet,turns[at]):0),isNearest=at=>monthsTo(date,sheets[at])===now,gain=Math.max(...gains.map((one,at)=>isNearest(at)?one:one/100));gain<=bestGain||(bestGain=
gain,best={...arrow,months:turns.find(Boolean)??arrow.months})}return best}async#clickArrow(arrow,sheets){let turnsOf=()=>{let now=sheetsOf(this.#picker).filter(
({unit})=>unit===sheets[0].unit);return sheets.map((sheet,at)=>now.length===sheets.length?startOf(now[at])-startOf(sheet):0)};await tried(this.#picker.hands.click(
arrow.el))&&(await this.#picker.popups.still(),await until(()=>turnsOf().some(Boolean),TURN_MS));let closing=`closed at ${arrow.key}`;!this.#picker.popups.open().
length&&!this.#tried.has(closing)?this.#tried.add(closing):this.#learnt.set(arrow.key,turnsOf())}async#scrollYears(date,{cells}){let[[year,first],[,second]]=cells,
box=scrollerOf(first.el,"vertical");if(!box||!this.#picker.popups.open().some(popup=>isWithin(box,popup)))return!1;let before=box.scrollTop,rows=(date.year-year)*
(second.box.top-first.box.top);return await scrollBox(box,{top:before+rows+first.box.top-box.getBoundingClientRect().top}),box.scrollTop!==before}};function isOfPickedYear(sheet){
return sheet.unit==="month"&&!sheet.year}function nonEmpty(all){return all.length?all:void 0}function isoOf({year,month,day}){return[year,two(month),...day===null?
[]:[two(day)]].join("-")}var WAYS=[bySelects,byColumns,byList,byTimeField,byNumberFields],MIN_COLUMN_LENGTH=4;async function setTime(picker,time,end){for(let isHidden2 of[!1,!0]){if(isHidden2&&
!await showClock(picker))return!1;await picker.popups.still();for(let way of WAYS)if(await way(picker,time,end))return!0}return!1}async function showClock({hands,
popups}){let open2=popups.open(),labels=labelsIn(open2),worded=labels.find(({text})=>SHOW_CLOCK.test(squash(text)))??labels.find(({text})=>timesIn(text).length),
icons=open2.flatMap(popup=>presentIn(popup,"a,button,i,span,svg")),button=worded?.el??icons.find(el=>/clock|togglepicker|[-_]time\b/i.test(hintsOf(el)));return button!==
void 0&&tried(hands.click(button))}function ofEnd(all,{at,count:count2}){let each=all.length/count2;return Number.isInteger(each)&&each>=1&&count2>1?all.slice(at*
each,(at+1)*each):all}function numbersFor({hour,minute,second},hasHalves){return[hasHalves?hour%12||12:hour,minute,second??0]}function namesHalf(text,{hour}){return(hour<
12?BEFORE_NOON:AFTER_NOON).test(text)}function isHalf(text){return BEFORE_NOON.test(text)||AFTER_NOON.test(text)}async function bySelects({hands,popups},time,end){
let textsOf=select2=>[...select2.options].map(optionText),isOfClock=select2=>!/month/i.test(hintsOf(select2))&&textsOf(select2).every(text=>/^\d\d?$/.test(text)||
isHalf(text)),selects=()=>ofEnd(popups.open().flatMap(popup=>presentIn(popup,"select")).filter(isOfClock),end);if(selects().length<2)return!1;let numbers=numbersFor(
time,selects().some(select2=>textsOf(select2).some(isHalf)));for(let at of selects().keys()){let select2=selects()[at],option=textsOf(select2).find(text=>namesHalf(
text,time)||Number(text)===numbers[at]);await hands.choose(select2,[option??two(numbers[at])])}return!0}function columnsIn(popups){let columns=[];for(let label of labelsIn(
popups).filter(one=>!isField(one)&&/^\d\d?[时時分秒]?$/.test(one.text))){let last=columns.at(-1)?.at(-1);last&&Math.abs(middleOf(last.box).x-middleOf(label.
box).x)<6&&label.box.top>last.box.top?columns[columns.length-1].push(label):columns.push([label])}return columns.filter(column=>column.length>=12||column.length>=
MIN_COLUMN_LENGTH&&!parseInt(column[0].text))}async function byColumns({hands,popups},time,end){let columns=()=>ofEnd(columnsIn(popups.open()),end);if(columns().
length<2)return!1;let half=()=>ofEnd(labelsIn(popups.open()).filter(({text})=>namesHalf(text,time)),end).at(0),numbers=numbersFor(time,half()!==void 0);for(let at of columns().
slice(0,3).keys()){let cell=columns().at(at)?.find(({text})=>parseInt(text)===numbers[at]);if(!cell)return!1;await clickInList(hands,cell),await hands.settle(),
await popups.still()}let halfOfDay=half();return halfOfDay&&await clickInList(hands,halfOfDay),!0}async function clickInList(hands,{el}){await hands.click(selfAndAncestors(
el,2).find(part=>part.matches("li"))??el)}async function byList({hands,popups},time){let times=labelsIn(popups.open()).filter(label=>!isField(label)&&label.text.
length<=11&&timesIn(label.text).length),item=times.find(({text})=>isSameTime(timesIn(text)[0],time));return times.length<MIN_COLUMN_LENGTH||!item?!1:(await clickInList(
hands,item),!0)}function writableIn(popups){return popups.flatMap(popup=>presentIn(popup,"input")).filter(takesText).filter(field=>!field.readOnly&&!field.disabled)}
async function typeOver({hands},field,text){field.focus(),field.select(),await hands.insert(field,text)}async function byTimeField(picker,time,end){let fields=writableIn(
picker.popups.open()).filter(field2=>/^\d\d?:\d\d(:\d\d)?$/.test(field2.value)),field=ofEnd(fields,end).at(0);return field?(await typeOver(picker,field,timeText(
time,field.value.length>5)),field.closest("[class*=spinner]")?await pressEnter(picker.hands,field):field.blur(),!0):!1}async function byNumberFields(picker,time,end){
let{hands,popups}=picker,fields=ofEnd(writableIn(popups.open()).filter(field=>/^\d\d?$/.test(field.value)),end);if(fields.length<2)return!1;let half=()=>labelsIn(
popups.open()).find(({text})=>isHalf(text)),numbers=numbersFor(time,half()!==void 0);for(let[at,field]of fields.slice(0,3).entries())await typeOver(picker,field,
two(numbers[at])),field.blur();let shownHalf=half();return shownHalf&&!namesHalf(shownHalf.text,time)&&await hands.click(shownHalf.el),!0}var PICKER=/date|time(?!out)|calendar|picke?r/i,SHOW_MS=600,TELLING_DAY=23,APPEAR_MS=250;function fillDate(hands,el,text){return workOn(hands,el,work=>new Dating(
work,text).fill())}async function pickInFrame(hands,moments){let popups={open:()=>[document.body],still:()=>untilQuiet(100)};hands.outcome={};let[{date,time}]=moments;
return time&&await setTime({hands,popups},time,{at:0,count:1}),date&&await new Calendar({hands,popups}).pick(date,null,()=>{}),document.body.checkVisibility()&&
innerHeight>0&&await tried(confirm({hands,popups})),{}}var Dating=class{#work;#text;#moments;#fields;constructor(work,text){this.#work=work,this.#text=text,this.#moments=
parseMoments(text),this.#fields=fieldsOf(work.widget)}async fill(){let{hands,widget}=this.#work;if(this.#fields.length===2&&this.#moments?.length!==2)return this.#fillOneEnd();
let hasPicker=await this.#openPicker();if(!hasPicker&&!this.#isWritable())throw new Refusal("NOT_ACTIONABLE",`${mention(widget.el)} is read-only, and opens no p\
icker; nothing was done`);if(!hasPicker&&!hiddenValues(widget).length&&this.#fields.length===1){let outcome=await hands.fill(this.#fields[0],this.#typedTexts()[0]);
return await leave(this.#work),outcome}return hasPicker&&this.#moments!==null&&await this.#pick(this.#moments)||await this.#type(this.#typedTexts(hasPicker&&this.#moments?
await this.#learnFormat():null)),{value:this.#shown()}}async#fillOneEnd(){let{hands,widget}=this.#work;if(!this.#isWritable()){let message=`${mention(widget.el)}\
 is one end of a read-only range; give both, as in 2026-01-01/2026-01-31`;throw new Refusal("NOT_ACTIONABLE",message)}let field=this.#fields.find(one=>one===widget.
el)??this.#fields[0],outcome=await hands.fill(field,this.#typedTexts()[0]);return field===this.#fields[1]&&await leave(this.#work),outcome}#isWritable(){return this.#fields.
length>0&&this.#fields.every(field=>!field.matches(READ_ONLY))}async#openPicker(){let{widget,popups,hands}=this.#work,field=this.#fields.at(0),hints=[...selfAndAncestors(
field,4).map(classOf),...attributesOf(field,["onclick","onfocus"])],isMarked=PICKER.test(hints.join(" "))||field?.matches("[aria-haspopup],[role=combobox]");if(!field||
!this.#isWritable()||isMarked||openersOf(widget).some(icon=>PICKER.test(hintsOf(icon))))await(this.#isWritable()&&!openersOf(widget).length?openByClick(this.#work):
open(this.#work));else if(!popups.open().length){let changes2=changeCount();await hands.click(field),await popups.appear(changes2===changeCount()&&!timeToActionTimers()?
0:APPEAR_MS)}return labelsIn(popups.open()).some(({text})=>/\d/.test(text))||sheetsOf(this.#work).length>0||this.#frame()!==void 0}#frame(){let frames=this.#work.
popups.open().flatMap(popup=>popup.matches("iframe")?popup:presentIn(popup,"iframe"));return labelsIn(this.#work.popups.open()).length?void 0:frames.at(0)}#shown(){
let{widget,popups}=this.#work,values=this.#fields.filter(field=>field.isConnected).map(field=>field.value);return(values.some(Boolean)?values:shownTexts(widget,
popups.open())).join(" – ")}async#pick(moments){let{hands,widget}=this.#work,shows=()=>showsMoments(this.#shown(),moments);try{let frame=this.#frame();frame?await hands.
inFrame(frame,{kind:"fill",text:this.#text}):await this.#pickInPopup(moments)}catch(error){if(!(error instanceof NoWay))throw error;if(this.#isWritable())return!1;
throw new Refusal("VALUE_REJECTED",`${mention(widget.el)} is read-only, and ${error.message}`)}if(await leave(this.#work),await hands.settle(),await until(shows,
SHOW_MS))return!0;let times=moments.flatMap(({time})=>time??[]);if(showsMoments(this.#shown(),moments.map(({date})=>({date,time:null})))&&this.#isWritable()&&timesIn(
this.#shown()).length===times.length)return await this.#type(this.#fields.map((field,at)=>withTimes(field.value,times.slice(at)))),!0;throw new Refusal("VALUE_R\
EJECTED",`${mention(widget.el)} shows ${quote(this.#shown())} after ${this.#text} was picked`)}async#pickInPopup(moments){let{hands,popups}=this.#work,picker={hands,
popups,reopen:()=>open(this.#work)},calendar=new Calendar(picker);for(let[at,{date}]of moments.entries())date&&(await popups.still(),await open(this.#work),await calendar.
pick(date,moments.length===2?at:null,()=>hands.outcome=at===moments.length-1?{value:null}:null));for(let[at,{time}]of moments.entries()){if(!time)continue;if(await popups.
still(),await open(this.#work),!await setTime(picker,time,{at,count:moments.length})&&!moments[at].date)throw new NoWay("its clock is not understood")}await popups.
still(),!(!await confirm(this.#work)||await until(()=>!popups.open().length,SHOW_MS))&&await tried(confirm(this.#work))}async#learnFormat(){let cell=sheetsOf(this.#work).
find(({unit})=>unit==="day")?.cells.get(TELLING_DAY);return!cell||!await tried(this.#work.hands.click(cell.el))?null:formatOf(this.#fields[0].value,TELLING_DAY)}#typedTexts(known2=null){
let field=this.#fields[0],hints=[...attributesOf(field,["data-date-format","data-format"]),...fieldNames(field),field.value],format=known2??formatIn(hints),texts=this.#moments?.
map(({date,time})=>{let iso=date?.day===null?"yyyy-mm":"yyyy-mm-dd";return[date&&inFormat(format??iso,date),time&&timeText(time,time.second!==null)].filter(Boolean).
join(" ")}),isOneForEach=texts?.length===this.#fields.length;return texts&&(this.#fields.length===2?isOneForEach:isOneForEach&&format)?texts:[this.#text]}async#type(texts){
let{hands,widget}=this.#work,isKept=()=>texts.every((text,at)=>keepsMoment(text,this.#fields[at].value)),wasThere=isKept(),hiddenBefore=hiddenValues(widget).join(),
isTaken=()=>wasThere||!hiddenValues(widget).length||hiddenValues(widget).join()!==hiddenBefore;for(let withEnter of[!1,!0]){for(let[at,text]of texts.entries()){
let field=this.#fields[at];field.focus(),await untilQuiet(100),field.select(),hands.outcome={value:null},await hands.insert(field,text),withEnter&&await hands.settle(),
withEnter&&await pressEnter(hands,field)}if(await leave(this.#work),await hands.settle(),isKept()&&isTaken())return}let why=isKept()?"shows what was typed, but \
has not handed it to its form":`holds ${quote(this.#shown())}, not what was typed`;throw new Refusal("VALUE_REJECTED",`${mention(widget.el)} ${why}`)}};var SLIDER=/slider|(^| )irs( |$)|noUi-target/i,HANDLE=/handle|thumb|knob|slider.*(button|btn)/i,MAX_HANDLE_SIZE=48,MAX_KEYS=120,MAX_DRAGS=14,PROBE_PIXELS=40,ANSWER_MS=300;
function sliderAround(el){if(el.matches("input,textarea,select"))return;let sliders=selfAndAncestors(el,5).filter(part=>SLIDER.test(classOf(part))&&boxOf(part).
height<120);return sliders.length||el.matches("[role=slider]")?sliders.at(-1)??parentOf(el)??el:presentIn(el).find(part=>SLIDER.test(classOf(part)))}function handleOf(el,slider){
let isSmall2=part=>Math.max(boxOf(part).width,boxOf(part).height)<=MAX_HANDLE_SIZE,parts=[el,...presentIn(slider)].filter(isSmall2);return parts.find(part=>part.
matches("[role=slider]"))??parts.find(part=>HANDLE.test(classOf(part)))}function numberIn(text){let digits=/^\D{0,12}?(-?\d[\d, ]*(\.\d+)?)\D{0,12}$/.exec(text?.
trim()??"")?.[1];return digits?Number(digits.replace(/[, ]/g,"")):NaN}function gaugesOf(el,slider){let stated=[el,slider,...queryWithin(slider,"*")].filter(part=>part.
hasAttribute("aria-valuenow"));if(stated.length)return[()=>numberIn(stated[0].getAttribute("aria-valuenow"))];let around=ancestorsOf(slider,2).findLast(box=>box.
querySelectorAll("*").length<200)??slider,fields=[fieldBehind(el)??[],...queryWithin(around,"input")].flat(),holders=[...around.querySelectorAll("*")].filter(part=>!part.
childElementCount),tips=()=>[...document.querySelectorAll("[class*=tooltip],[class*=popover],[class*=tips]")].flatMap(box=>box.checkVisibility()?[...presentNodes(
box)]:[]).map(node=>numberIn(node.textContent)).filter(number=>!Number.isNaN(number));return[...fields.map(field=>()=>numberIn(field.value)),...holders.map(holder=>()=>numberIn(
holder.textContent)),()=>tips().at(-1)??NaN]}async function slide(hands,el,slider,text){let wanted=numberIn(text),handle=handleOf(el,slider);if(Number.isNaN(wanted))
throw new Refusal("VALUE_REJECTED",`${mention(el)} is a slider, and takes a number`);if(!handle)throw new Refusal("NOT_ACTIONABLE",`${mention(el)} is a slider w\
hose handle cannot be found; use drag`);let reached=await new Sliding(hands,el,slider,handle).moveTo(wanted);if(focusedElement()?.blur(),reached!==wanted)throw new Refusal(
"VALUE_REJECTED",`${mention(el)} stands at ${reached}, and does not stop at ${wanted}`);return{value:String(reached)}}var Sliding=class{#hands;#el;#slider;#handle;#isUpright;#gauges;constructor(hands,el,slider,handle){
this.#hands=hands,this.#el=el,this.#slider=slider,this.#handle=handle,this.#isUpright=boxOf(slider).height>boxOf(slider).width,this.#gauges=gaugesOf(el,slider)}async moveTo(wanted){
if(this.#checkRange(wanted),this.#gauges.length===1&&this.#value()===wanted)return wanted;let step=await this.#probe(sign=>this.#press(sign,1));(!step||Math.abs(
wanted-this.#value())>MAX_KEYS*step)&&await this.#dragTo(wanted,step);for(let rounds=0;step&&rounds<3;rounds++){let keys=Math.round((wanted-this.#value())/step);
keys&&await this.#moved(()=>this.#press(Math.sign(keys),Math.min(Math.abs(keys),1e3)))}return await this.#hands.settle(),this.#value()}#checkRange(wanted){let stated=[
this.#el,this.#slider,this.#handle].find(part=>part.hasAttribute("aria-valuemax")),[least,most]=["min","max"].map(end=>numberIn(stated?.getAttribute(`aria-value${end}`)));
if(wanted<least||wanted>most)throw new Refusal("VALUE_REJECTED",`${mention(this.#el)} goes from ${least} to ${most}; it was left as it was`)}#value(){return Number(
this.#gauges[0]().toFixed(9))}async#probe(nudge){for(let sign of[1,-1,1]){let before=this.#gauges.map(gauge2=>gauge2()),moved=()=>this.#gauges.filter((gauge2,at)=>Math.
abs(gauge2()-before[at])>0);if(!await nudge(sign))return 0;if(!await until(()=>moved().length,ANSWER_MS))continue;let[gauge]=moved(),change=Math.abs(gauge()-before[this.#gauges.
indexOf(gauge)]);return this.#gauges=[gauge],change}return 0}async#moved(move){let before=this.#value();return await move()&&!!await until(()=>this.#value()!==before,
ANSWER_MS)}async#press(sign,count2){let focusable=[...selfAndAncestors(this.#handle,6),...queryWithin(this.#slider,"[tabindex]")].find(part=>part.matches("[tabi\
ndex],a[href],button")&&this.#slider.contains(part)),keys=this.#isUpright?["ArrowDown","ArrowUp"]:["ArrowLeft","ArrowRight"];return focusable!==void 0&&tried(this.#hands.
press(focusable,keys[sign>0?1:0],count2))}async#drag(pixels){let handle=this.#handle.isConnected?this.#handle:handleOf(this.#slider,this.#slider);await until(()=>!isAnimating(
this.#slider),600);let by=this.#isUpright?{x:0,y:-pixels}:{x:pixels,y:0};return handle!==void 0&&tried(this.#hands.drag(handle,by))}async#dragTo(wanted,tolerance){
let perPixel=await this.#probe(sign=>this.#drag(sign*PROBE_PIXELS))/PROBE_PIXELS;if(!perPixel)throw new Refusal("NOT_ACTIONABLE",`${mention(this.#el)} is a slid\
er that shows no number, or does not move; use drag`);let{width,height}=boxOf(this.#slider),length=Math.max(width,height);for(let drags=0;drags<MAX_DRAGS&&Math.
abs(wanted-this.#value())>tolerance;drags++){let before=this.#value(),pixels=Math.max(-length,Math.min(length,(wanted-before)/perPixel)),hasMoved=await this.#moved(
()=>this.#drag(pixels));if(!hasMoved&&Math.abs(pixels)>PROBE_PIXELS)return;hasMoved?Math.abs(pixels)>PROBE_PIXELS&&(perPixel=Math.abs((this.#value()-before)/pixels)):
perPixel/=1.5}}};var MAX_RETYPED_LENGTH=64;function needsJob(el,text,commit){return el.matches("iframe")||sliderAround(el)?!0:!commit||el.matches("textarea,select")||isEditable(
el)||isSecret(el)||el instanceof HTMLInputElement&&!/^(text|search|tel)$/.test(el.type)?!1:parseMoments(text)!==null||takesText(el)&&looksLikeDate(text)}function fillWidget(hands,el,text){
if(el.matches("iframe"))return hands.inFrame(el,{kind:"fill",text});if(isWholePage(el))return fillFrame(hands,text);let slider=sliderAround(el);return slider?slide(
hands,el,slider,text):fillDate(hands,el,text)}async function fillFrame(hands,text){let editable=isEditable(document.body)?document.body:presentIn(document.body,
EDITABLE).at(0);if(editable)return hands.fill(editable,text);let moments=parseMoments(text);if(moments)return pickInFrame(hands,moments);throw new Refusal("NOT_\
ACTIONABLE","that frame is no editor; name the field in it")}function mayNeedKeys(id,text){let el=elementOf(id);return!(el instanceof HTMLInputElement)||!/^(text|tel|search|password)$/.
test(el.type)?!1:(el.maxLength<0||text.length<=el.maxLength)&&text.length<=MAX_RETYPED_LENGTH&&/^\P{Cc}+$/u.test(text)}function retype(hands,el,text,commit){let spellings=/^-?\d+\.\d+$/.
test(text)?[text,text.replace(".",",")]:[text];return workOn(hands,el,async work=>{let refusal;for(let spelling of spellings){el.focus(),await hands.settle(),await untilQuiet(
100),el.select(),el.value&&await hands.press(el,"Backspace");for(let key of spelling)await hands.type(el,key),await hands.settle();commit&&await leave(work),await hands.
settle();try{return{value:readBack(idOf(el),text).value}}catch(error){refusal??=error}}throw refusal})}var running=null;function doJob(hands,el,job){return job.kind==="choose"?choose(hands,el,job.options):job.kind==="fill"?fillWidget(hands,el,job.text):retype(hands,
el,job.text,job.commit)}function beginJob(id,job){noteWorkedOn(null);let el=unchangedElement(id);noteWorkedOn(el);let own={turn:Promise.withResolvers(),report:Promise.
withResolvers()};running=own,addListeners();function send(turn){return own.report=Promise.withResolvers(),own.turn.resolve(turn),own.report.promise}function end(outcome){
own.turn.resolve({move:"done",outcome})}function fail(error){error instanceof Stopped?end(null):error instanceof Refusal&&error.code==="STALE_REF"?own.turn.reject(
new Refusal("NOT_ACTIONABLE",error.message)):own.turn.reject(error)}return doJob(new Hands(send),el,job).then(end,fail),own.turn.promise}function nextMove(report){
if(!running)throw new Error("no job is running");return running.turn=Promise.withResolvers(),running.report.resolve(report),running.turn.promise}function endJob(){
running=null,noteWorkedOn(null),holdForms(!1)}function webAddress(address){if(address===null)return null;try{let url=new URL(address,document.baseURI);return/^https?:$/.test(url.protocol)?url.href:null}catch{
return null}}function actionOf(form,submitter){if((submitter?.getAttribute("formmethod")??form.getAttribute("method"))?.toLowerCase()==="dialog")return null;let action=submitter?.
getAttribute("formaction")??form.getAttribute("action");return webAddress(action||location.href)}function addressLoadedBy(el){if(el.matches("a,area"))return webAddress(
el.getAttribute("href"));let form=isSubmitButton(el)?formOwnerOf(el):null;return form&&actionOf(form,el)}function clickLoads(activated){let addresses=activated.
map(addressLoadedBy).filter(address=>address!==null);return[...new Set(addresses)]}function enterLoads(el,members){let form=formOwnerOf(el);if(!form||!el.matches(
"input,select"))return[];if(roleOf(el)==="button")return clickLoads([el]);let defaultButton=members.find(member=>isSubmitButton(member)&&formOwnerOf(member)===form),
action=actionOf(form,defaultButton);return action?[action]:[]}function isPlainLink(el){let link=usableAround(el);if(link.localName!=="a"||link.hasAttribute("onc\
lick"))return!1;let address=webAddress(link.getAttribute("href"));return address!==null&&withoutFragment(address)!==withoutFragment(location.href)}function withoutFragment(address){
return address.split("#")[0]}var PAGER_NAME=/[pP]ager|[pP]agin(g|at)|PAGER|PAGIN(G|AT)|分页/;function isPagerProven({table,pager,parts,texts,showsPosition,isOnlyPage,drawn}){if(showsPosition||
!isOnlyPage&&texts.some(text=>speaksOfPages(text,drawn)))return!0;let{anchor}=pager;if(!pager.found||!anchor)return!1;if(hasUsableRun(numbersBeside(pager))||isInMarkedPager(
anchor,table)||isCodedToTurnPages(anchor))return!0;let hasCompany=parts.some(part=>usableAround(part)!==usableAround(anchor)&&saysThatItTurnsPages(part));return saysThatItTurnsPages(
anchor)&&(hasCompany||!postsAForm(usableAround(anchor)))}function speaksOfPages(text,drawn){return NUMBERED_PAGE.test(text)?!0:COUNT_OF_ROWS.some(pattern2=>(parseCount(
pattern2.exec(text)?.[1])??0)>drawn)}function numbersBeside({anchor,numbers}){let wrapper=ancestorsOf(anchor,4).at(-1);return numbers.filter(el=>isWithin(el,wrapper??
null))}function saysThatItTurnsPages(part){return wordingsOfPart(part).some(wording=>TURNS_PAGES.test(wording))}function isCodedToTurnPages(part){let control=usableAround(
part);if(control.matches("[rel~=next i],[rel~=prev i]"))return!0;let names=["name","href","onclick","id","class",...control instanceof HTMLInputElement?[]:["val\
ue"]];return[...attributesOf(part,names),...attributesOf(control,names)].some(clue=>TURNS_PAGES.test(clue))}function postsAForm(control){return!(control instanceof
HTMLButtonElement||control instanceof HTMLInputElement)||!control.form?!1:(control.getAttribute("formmethod")??control.form.getAttribute("method"))?.toLowerCase()===
"post"}function isInMarkedPager(part,table){for(let box of selfAndAncestors(part)){if(isWithin(table,box))break;let names=[box.localName,...attributesOf(box,["c\
lass","id","aria-label","data-testid"])];if(PAGER_NAME.test(names.join(" ")))return!0}return!1}function countsUp(el){return!(el instanceof HTMLSelectElement)||el.length<2?!1:[...el.options].every((option,at)=>option.label.replace(AROUND_PAGE_NUMBER,"")===
String(at+1))}function offersRanges(el,drawn){if(!(el instanceof HTMLSelectElement)||el.length<2)return!1;let ranges=[...el.options].map(option=>/(\d+)\D{1,5}(\d+)/.
exec(option.label)?.slice(1).map(Number)??[]),[from,to]=ranges[el.selectedIndex]??[];return to-from+1===drawn&&ranges.every(([first],at)=>first===(at?ranges[at-
1][1]+1:1))}function pageFieldAmong(parts,drawn){let ranges=parts.find(part=>offersRanges(part,drawn));return ranges||parts.filter(el=>countsUp(el)||isNumberBox(
el)).find(field=>{let own=attributesOf(field,["aria-label","title","name","id"]).join(" "),beside=ancestorsOf(field,3).filter(box=>box.querySelectorAll("input,s\
elect").length===1&&textOf(box,60).length<60).map(box=>box.textContent).find(text=>text.trim())??field.parentElement?.textContent??"";return([own,beside].some(words=>PAGE.
test(words))||GO.test(squash(beside))&&field.closest(MARKED_PAGER)!==null)&&!(isNumberBox(field)&&[own,beside].some(words=>PAGE_SIZE.test(words)))})}function pageIn(field){
return field instanceof HTMLSelectElement?field.selectedIndex+1:Number(field.value)||null}function jumpBy(field,parts){if(isDisabled(field))return null;let following=parts.
find(part=>follows(part,field)&&isUsable(usableAround(part))),saysGo=following&&wordingsOfPart(following).some(words=>GO.test(squash(words)));return{field:describe(
field),options:field instanceof HTMLSelectElement?[...field.options].map(option=>option.label):[],go:saysGo?describe(usableAround(following)):null,takesEnter:!field.
form||!membersOf(field.form).some(isSubmitButton)}}function statedPosition(texts){let pages=firstMatch(texts,PAGE_OF_PAGES),[first,last,ofTotal]=(firstMatch(texts,RANGE_OF_TOTAL)??[]).slice(1).map(parseCount),isRange=typeof first==
"number"&&typeof last=="number"&&first<=last+1,isOpenEnded=isRange&&ofTotal===null;return{page:parseCount(pages?.[1]),pageCount:parseCount(pages?.[2]??firstMatch(
texts,PAGE_COUNT)?.[1]),range:isRange?[first,last]:null,total:(isRange?ofTotal:null)??(isOpenEnded?null:totalIn(texts))}}function totalIn(texts){return parseCount(
firstMatch(texts,STATED_TOTAL)?.[1])}function guessedPosition(text,drawn){THREE_NUMBERS.lastIndex=0;for(let match;match=THREE_NUMBERS.exec(text);THREE_NUMBERS.lastIndex=
match.index+match[1].length){let[a,b,c]=[match[1],match[3],match[5]].map(digits=>parseCount(digits)??0),areWorded=match[2].trim()!==""&&match[4].trim()!=="";if(areWorded&&
b-a+1===drawn&&b<=c)return{range:[a,b],total:c};if(areWorded&&c-b+1===drawn&&c<=a)return{range:[b,c],total:a}}let[first,second]=(TWO_NUMBERS.exec(text)??[]).slice(
1).map(digits=>parseCount(digits)??0);return first>0&&first<=second?first===drawn&&first>1&&second>2*drawn?{total:second}:{page:first,pageCount:second}:{}}function firstMatch(texts,patterns){
for(let text of texts)for(let pattern2 of patterns){let match=pattern2.exec(text);if(match)return match}return null}var PAGE_PARAMETER=/^(p|pg|pn|.*page(?!_?(size|len|count)).*)$/i,OFFSET_PARAMETER=/offset|start(?!_?(date|time))|skip|from$/i;function stepsOf(part){let link=usableAround(
part);if(!(link instanceof HTMLAnchorElement)||!URL.canParse(link.href))return[];let[here,there]=[new URL(location.href),new URL(link.href)];return here.origin+
here.pathname!==there.origin+there.pathname?[]:[...there.searchParams].map(([name,to])=>({name,from:here.searchParams.get(name),to})).filter(({from,to})=>from!==
to)}function pagesAhead(part,drawn){for(let{name,from,to}of stepsOf(part))if(/^\d+$/.test(to)){if(PAGE_PARAMETER.test(name))return Number(to)-Number(from??1);if(OFFSET_PARAMETER.
test(name)&&drawn>1)return(Number(to)-Number(from??0))/drawn}return 0}function waysByLinks(parts,drawn){let next=parts.find(part=>pagesAhead(part,drawn)===1),back=parts.
filter(part=>pagesAhead(part,drawn)<0&&isOnLaterPage(part));return next||back.length?{next,back}:void 0}function isOnLaterPage(part){return stepsOf(part).some(({
from})=>from!==null)}function waysBySymmetry(parts,isFirst,isLast){let controls=[...new Set(parts.filter(part=>isWordOrIcon(part)&&!isOtherAction(part)&&!part.closest(
"th,[role=columnheader]")).map(usableAround))];for(let control of controls){let group=ancestorsOf(control,3).map(box=>controls.filter(other=>box.contains(other))).
find(members=>members.length>1)??[];if(group.length!==2&&group.length!==4)continue;let half=group.length/2;if(group.every((member,at)=>works(member)===(at<half?
!isFirst:!isLast))&&follows(group[half],group[0]))return{next:group[half],back:group.slice(0,half)}}}function isWordOrIcon(part){let control=usableAround(part);
return(isUsable(control)||looksDisabled(part))&&!control.matches("input:not([type=button],[type=submit],[type=image]),select,[role=combobox]")&&!pageNumberOf(part)&&
!/\d/.test(captionOf(part))}var PAGE_SIZES=[10,12,15,20,25,30,40,50,100,200,250,500,1e3],MIN_PAGE_SIZE=5,CURSOR_PARAMETER=/page|offset|start(?!_?(date|time))|skip|cursor|next|after|marker|^p$/i,
SIZE_PARAMETER=/size|per_?page|limit|len/i;function doubtsAbout(table,parts,drawn){if(!drawn)return[];let near=parts.filter(part=>isNear(part,table)),controls=near.
filter(part=>works(part)&&!isOtherAction(part)),numbers=pageNumbersAmong(near),suspect=parts.find(part=>works(part)&&isInMarkedPager(part,table)&&near.includes(
part)&&mayLeadOn(part))??(hasUsableRun(numbers)?numbers[0]:void 0)??controls.find(part=>countsUp(part)&&isBelow(part,table))??controls.find(part=>stepsOf(part).
some(({name})=>isCursor(name))&&mayLeadOn(part))??controls.find(part=>standsBesideCount(part,table,drawn))??waysBySymmetry(near.filter(part=>isBelow(part,table)&&
drawn>=MIN_PAGE_SIZE),!0,!1)?.next??near.find(part=>works(part)&&TO_ALL_ROWS.test(captionOf(part))&&isBelow(part,table)&&!opensMenu(part))??controls.find(part=>isBelow(
part,table)&&isUnexplained(part)&&mayBeForMore(part,drawn));return suspect?[doubtOf(suspect)]:[]}function doubtsAboutStart(pager){if(!pager.next||pager.back||pager.
page!==null)return[];let step=stepsOf(pager.next).find(({name,from})=>isCursor(name)&&from&&!/^[01]$/.test(from));return step?[{name:"start",detail:`the address\
 has ${step.name}=${step.from?.slice(0,40)}, so this may not be the first page`}]:[]}function doubtsAboutEnd({anchor,next,back},parts,position,drawn){let isCounted=position.
pageCount!==null||position.total!==null;if(next||!anchor||isCounted||looksDisabled(anchor)&&!pageNumberOf(anchor))return[];if(!back&&!pageNumberOf(anchor)&&!saysBack(
anchor)&&PAGE_SIZES.includes(drawn))return[doubtOf(anchor)];let wrapper=ancestorsOf(anchor,3).find(box=>parts.some(part=>part!==anchor&&box.contains(part))),suspect=parts.
filter(part=>wrapper?.contains(part)&&follows(part,anchor)&&works(part)).find(part=>pageNumberOf(part)?pageNumberOf(part)>(position.page??1/0):mayLeadOn(part)&&
!saysBack(part));return suspect?[doubtOf(suspect)]:[]}function doubtOf(part){return{name:"pager",detail:`${mention(usableAround(part))} may lead to more rows`}}
function isCursor(name){return CURSOR_PARAMETER.test(name)&&!SIZE_PARAMETER.test(name)}function mayLeadOn(part){let control=usableAround(part);if(control.matches(
"input:not([type=button],[type=image]),select,[role=combobox],[aria-haspopup]"))return!1;if(pageNumberOf(part))return pageNumberOf(part)===2;let names=[control,
part,...part.querySelectorAll("*")].map(el=>el.getAttribute("class")).join(" ");return!isOtherAction(part)&&!/\d/.test(captionOf(part))&&!/load|refresh|select|size|down|caret/i.
test(names)}function standsBesideCount(part,table,drawn){let wrappers=ancestorsOf(part,3).filter(box=>!box.contains(table)),beside=[part.previousSibling,part.nextSibling].
map(node=>node?.textContent??"");return[...wrappers.map(box=>textOf(box,100)),...beside].some(text=>{let{page,pageCount,total}=text.length<100?guessedPosition(text,
drawn):{};return page===1&&(pageCount??0)>1&&isBelow(part,table)||(total??0)>drawn})}function opensMenu(part){return usableAround(part).matches("[aria-haspopup]\
,[aria-expanded],[class*=dropdown]")}function mayBeForMore(part,drawn){let code=attributesOf(usableAround(part),["id","class","onclick"]).join(" ");return PAGE_SIZES.
includes(drawn)||drawn>=MIN_PAGE_SIZE&&/more|next/i.test(code)||drawn===MIN_PAGE_SIZE&&/[^\p{ASCII}\P{L}]/u.test(captionOf(part))}function doubtsAboutCut(texts,drawn){
let notice=texts.flatMap(text=>CUT_SHORT.map(pattern2=>pattern2.exec(text))).find(match=>parseCount(match?.[1])===drawn);return notice?[{name:"rows",detail:`the\
 page says ${quote(notice[0])}, so there may be more`}]:[]}function isUnexplained(part){let control=usableAround(part);return control.matches("input:not([type=b\
utton],[type=submit]),select,textarea,summary,[role=checkbox],[role=tab]")?!1:!(isPlainLink(control)&&!/\D2\D*$/.test(control.getAttribute("href")??""))&&wordingsOfPart(
part).some(words=>/\p{L}/u.test(words))}var MAX_DISTANCE3=12,MAX_TEXT_LENGTH=1500,MAX_GUESSED_LENGTH=120,MIN_PAGED_ROWS=4,MAX_GAP_TO_TOTALS=40;function pagingOf(paged){let rivals=paged.rivals.filter(({
rows,box})=>rows.length>=MIN_PAGED_ROWS||paged.drawn<=MIN_PAGED_ROWS||!standsUnder(box,paged.table)),areas=areasAround(paged.table,rivals);for(let small of paged.
rivals.filter(rival=>!rivals.includes(rival)))paged.rows.add(small.box);let{pager,parts,position,field,isProven,texts}=nearestPager(paged,areas),hasPager=pager.
found||field!==void 0||position.page!==null,isOnlyPage=position.pageCount===1||position.total===paged.drawn,doubts=!pager.found&&!field&&!isOnlyPage?doubtsAbout(
paged.table,parts,paged.drawn):[...doubtsAboutStart(pager),...doubtsAboutEnd(pager,parts,position,paged.drawn)],isFirstPage=position.page===0||position.page===1;
return{hasPager,pagerProven:isProven,statedTotal:position.total,page:position.page,pageCount:position.pageCount,lastNumber:lastOfRun(numbersBeside(pager),position.
page),range:position.range,next:pager.next&&describe(usableAround(pager.next)),back:pager.back&&!isFirstPage?describe(usableAround(pager.back)):null,jump:field?
jumpBy(field,parts):null,signs:[...doubts,...hasPager?[]:doubtsAboutCut(texts,paged.drawn)]}}function countStatedBy(id){let el=elementOf(id),own=textOf(el);if(/\d/.
test(own))return statedPosition([own]).total??totalIn([own]);let wrapper=ancestorsOf(el,2).find(box=>/\d/.test(textOf(box))),after=wrapper?textOf(wrapper).split(
own)[1]:"";return parseCount(/^[\s:：]*(\d{1,3}(?:[,.]\d{3})+|\d+)(?![.,]?\d)/.exec(after??"")?.[1])}function nearestPager(paged,areas){let seen=new Set,others=new Set;
for(let area of areas){let parts=area.flatMap(box=>pagerParts(box,paged.rows));if(!parts.every(part=>seen.has(part))){for(let part of parts)seen.add(part);for(;;){
let reading=read(paged,parts.filter(part=>!others.has(part)),areas),{anchor,found:found2}=reading.pager;if(!found2||!anchor)break;if(!belongsElsewhere(reading,anchor,
paged.table))return reading;others.add(anchor)}}}return read(paged,[...seen].filter(part=>!others.has(part)),areas,!0)}function belongsElsewhere({isProven},anchor,table){
return isProven?!1:!isNear(anchor,table)||!isBelow(anchor,table)&&!/\p{L}/u.test(captionOf(anchor).replace(/\w+_\w+/,""))}function read(paged,parts,areas,mayGoBySymmetry=!1){
let{table,drawn}=paged,near=parts.filter(part=>isNear(part,table)),pager=readPager(parts,waysByLinks(near,drawn)),field=pageFieldAmong(pager.found?parts:near,drawn),
texts=textsNear(pager.anchor??field??null,paged,areas),stated=statedPosition(texts),mayGuess=stated.page===null&&!stated.range&&!(pager.page&&hasUsableRun(pager.
numbers)),guessed=withGuesses(stated,mayGuess?guessNear(pager.anchor??field,near,paged):{});!pager.found&&mayGoBySymmetry&&(pager=readPager(parts,waysAt(guessed,
near)));let position=withControls(pager.found||field?guessed:stated,pager,field),{pageCount,total,range}=position,isOnlyPage=pageCount===null?total!==null&&total<=
drawn:pageCount===1,isProven=isPagerProven({table,pager,parts,texts,showsPosition:field!==void 0||!isOnlyPage&&range!==null,isOnlyPage,drawn});return{pager,parts,
position,field,isProven,texts}}function withGuesses(stated,guessed){return{page:stated.page??guessed.page??null,pageCount:stated.pageCount??guessed.pageCount??null,
range:stated.range??guessed.range??null,total:stated.total??guessed.total??null}}function waysAt({page,pageCount,range,total},near){return page?waysBySymmetry(near,
page===1,page===pageCount):range?waysBySymmetry(near,range[0]<=1,range[1]===total):void 0}function withControls(position,pager,field){let shown2=[position.range&&
!hasUsableRun(pager.numbers)?null:pager.page,field&&pageIn(field)].find(page=>page&&fitsRange(page,position.range)),pageCount=field instanceof HTMLSelectElement?
field.length:null;return withGuesses(position,{page:shown2,pageCount,total:djangoCount(pager)})}function fitsRange(page,range){if(!range)return!0;let[first,last]=range;
return first<=1?page===1:page>1&&(page-1)*(last-first+1)<first}function guessNear(anchor,near,{table,rows,drawn}){let starts=anchor?[anchor]:near.filter(part=>isBelow(
part,table)),boxes=new Set(starts.flatMap(start=>selfAndAncestors(start,5)));for(let box of[...boxes].filter(one=>!isWithin(table,one))){let text=tidy(wordsIn2(
box,rows)),guessed=text.length<MAX_GUESSED_LENGTH?guessedPosition(text,drawn):{};if(guessed.page??guessed.total)return guessed}return{}}function areasAround(table,others){
let rivals=others.map(({box})=>box),path=selfAndAncestors(table),sharedAt=path.findIndex(box=>holdsAny(box,rivals)),boxes=path.slice(0,sharedAt<0?MAX_DISTANCE3:
Math.min(sharedAt,MAX_DISTANCE3)),areas=boxes.map(box=>[box]);if(sharedAt<=0)return areas;let outermost=boxes[boxes.length-1];return areas.push(siblingsUpToRival(
outermost,"nextElementSibling",rivals)),others.every(({rows})=>rows.length<MIN_PAGED_ROWS)&&areas.push(siblingsUpToRival(outermost,"previousElementSibling",rivals)),
areas}function standsUnder(small,table){let[lower,upper]=[boxOf(small),boxOf(table)];return lower.left<upper.right&&lower.right>upper.left&&Math.abs(lower.top-upper.
bottom)<MAX_GAP_TO_TOTALS}function holdsAny(box,tables){return tables.some(table=>box.contains(table))}function siblingsUpToRival(from,side,rivals){let siblings=[];
for(let el=from[side];el&&!holdsAny(el,rivals);el=el[side])siblings.push(el);return siblings}function textsNear(anchor,{table,rows},areas){let wrappers=ancestorsOf(
anchor,4).filter(box=>!box.contains(table)),texts=[];for(let area of[...wrappers.map(box=>[box]),...areas]){let text=tidy(area.map(box=>wordsIn2(box,rows)).join(
" "));text.length<MAX_TEXT_LENGTH&&texts.push(text)}return texts}function djangoCount(pager){let paginator=pager.anchor?.closest("p.paginator,nav.paginator");return parseCount(
paginator?/(\d+) (?!Show)\p{L}[\p{L} ]*$/u.exec(textOf(paginator))?.[1]:void 0)}function digestOf(text){let high=2166136261,low=text.length;for(let at=0;at<text.length;at++){let code=text.charCodeAt(at);high=Math.imul(high^code,16777619),low=
Math.imul(low<<5^low>>>27^code,2654435761)}return`${(high>>>0).toString(16)}-${(low>>>0).toString(16)}`}var SKIPPED_TAGS=new Set([...UNDRAWN_TAGS,"select","iframe","title","desc"]),Outline=class{pieces=[];spans=new Map;visibleTexts=new Map;constructor(placed){for(let el of placed)
this.spans.set(el,{start:0,end:0});this.add(document.documentElement)}add(el){let start=this.pieces.length,tag=el.localName;if(tag==="img"||tag==="input"||tag===
"textarea")(tag==="img"||el.matches(`${READ_ONLY},:disabled`))&&this.pieces.push(el);else if(!SKIPPED_TAGS.has(tag))for(let node of childrenOf(el))node instanceof
Element?this.add(node):node instanceof Text&&/\S/.test(node.data)&&this.pieces.push(node);this.spans.has(el)&&this.spans.set(el,{start,end:this.pieces.length})}spanOf(el){
return this.spans.get(el)??{start:0,end:0}}textAt(at){let piece=this.pieces[at];return piece instanceof Text?piece.data:piece instanceof HTMLImageElement?piece.
alt:takesText(piece)?shownValue(piece):""}visibleTextAt(at){let piece=this.pieces[at],text=this.visibleTexts.get(piece);return text===void 0&&(text=(piece instanceof
Text?isVisibleText(piece):isVisible(piece))?tidy(this.textAt(at)):"",this.visibleTexts.set(piece,text)),text}};function spanHolds(span,at){return at>=span.start&&
at<span.end}function*nearestFirst(span,origin){let after=Math.min(Math.max(origin,span.start),span.end),before=after-1;for(;before>=span.start||after<span.end;)
after<span.end&&(yield after++),before>=span.start&&(yield before--)}var MAX_AROUND=400,MAX_AMOUNTS=500,TEXTS_BEFORE_FORM=8,MIN_SECTION_LETTERS=6;function contextOf(control){let rows=recordRowsAround(control),form=formOrDialogOf(
control),otherRows=new Map(rows.map(row2=>[row2,siblingRowsOf(row2)])),placed=[selfAndAncestors(control),form??[],...otherRows.values()].flat(),outline=new Outline(
placed),scene={control,outline,origin:outline.spanOf(control).start},row=rows.find(candidate=>hasOtherText(scene,candidate,1)),around=row?visiblePlaces(scene,outline.
spanOf(row),MAX_AROUND):placesOutsideRows(scene,form),passedOver=new Set(around);for(let other of(row&&otherRows.get(row))??[]){let{start,end}=outline.spanOf(other);
for(let at=start;at<end;at++)passedOver.add(at)}return{around:seenTexts(outline,around),amounts:seenTexts(outline,amountPlaces(scene,passedOver)),inRow:row!==void 0}}
function placesOutsideRows(scene,form){if(!form)return sectionPlaces(scene);let span=scene.outline.spanOf(form),before=visiblePlaces(scene,{start:0,end:span.start},
TEXTS_BEFORE_FORM,span.start),inside=visiblePlaces(scene,span,MAX_AROUND),section=isWithin(scene.control,form)&&hasOtherText(scene,form,MIN_SECTION_LETTERS)?[]:
sectionPlaces(scene);return[...new Set([...before,...inside,...section])].slice(0,MAX_AROUND)}function sectionPlaces(scene){let section=ancestorsOf(scene.control).
filter(box=>!box.matches("td,th,tr")).find(box=>hasOtherText(scene,box,MIN_SECTION_LETTERS));return visiblePlaces(scene,scene.outline.spanOf(section??document.documentElement),
MAX_AROUND)}function visiblePlaces(scene,span,most,origin=scene.origin){let places=[];for(let at of nearestFirst(span,origin)){if(places.length===most)break;scene.
outline.visibleTextAt(at)&&places.push(at)}return places}function hasOtherText(scene,box,fewestLetters){let{control,outline}=scene,letters=0;for(let at of visiblePlaces(
scene,outline.spanOf(box),MAX_AROUND))if(!(box!==control&&spanHolds(outline.spanOf(control),at)||isCaption(outline.pieces[at],box))&&(letters+=outline.visibleTextAt(
at).replace(/[^\p{L}\p{N}]/gu,"").length,letters>=fewestLetters))return!0;return!1}function isCaption(piece,box){for(let el=parentOf(piece);el&&el!==box;el=parentOf(
el))if(isUsable(el)||el instanceof HTMLLabelElement&&el.control)return!0;return!1}function amountPlaces({outline,origin},passedOver){let places=[];for(let at of nearestFirst(
{start:0,end:outline.pieces.length},origin)){if(places.length===MAX_AMOUNTS)break;!passedOver.has(at)&&isAmountAt(outline,at)&&outline.visibleTextAt(at)&&places.
push(at)}return places}function isAmountAt(outline,at){let text=outline.textAt(at);if(looksLikeAmount(text))return!0;if(!/^\s*-?[\d.,]+\s*$/.test(text))return!1;
let before=at>0?outline.textAt(at-1):"",after=at+1<outline.pieces.length?outline.textAt(at+1):"";return hasCurrencyBeside(before,after)}function seenTexts(outline,places){
return places.toSorted((a,b)=>a-b).map(at=>({text:outline.visibleTextAt(at),motion:motionOf(outline.pieces[at])}))}var MAX_INNER_ELEMENTS=5e3,MAX_FIELDS_SHOWN=40;function reachOf(id){let el=unchangedElement(id),form=formOrDialogOf(el),members=membersOf(form),buttons=members.
filter(member=>roleOf(member)==="button"),fields=members.filter(member=>roleOf(member)!=="button"),clicked2=activatedByClick(el),entered=activatedByEnter(el,form,
buttons);return{clicks:clicked2.flatMap(wordingsOf),submits:entered.flatMap(wordingsOf),loads:clickLoads(clicked2),enterLoads:enterLoads(el,members),inForm:isInForm(
el),plainLink:isPlainLink(el),showsValue:el.matches("input,textarea,[contenteditable]")&&!isSecret(el),openedFrom:openerRowOf(el),form:fields.filter(isShown).slice(
0,MAX_FIELDS_SHOWN).map(nameAndValue),digest:digestOfRequest([...clicked2,...entered.filter(isSubmitButton)],form,fields),...contextOf(el)}}function activatedByClick(el){
let path=selfAndAncestors(el),labelled=path.filter(part=>part instanceof HTMLLabelElement).flatMap(label=>label.control??[]),inner=isUsable(el)||isAimedAtBareSpot(
el)?[]:[...el.querySelectorAll("*")].slice(0,MAX_INNER_ELEMENTS);return[...isAimedAtBareSpot(el)?[]:[el,fieldBehind(el)??[]].flat(),...path.filter(isUsable),...labelled,
...inner.filter(isUsable)]}function activatedByEnter(el,form,buttons){if(!el.matches(FIELDS))return[];let submit=form instanceof HTMLFormElement?buttons.find(isSubmitButton):
void 0;if(submit)return[submit];for(let box of selfAndAncestors(el)){let near=buttons.filter(button=>box.contains(button));if(near.length)return near}return[]}function wordingsOf(el){
let showsCaption=isUsable(el)&&!LABELLED_ROLES.has(roleOf(el));return[nameOf(el),showsCaption?textOf(el,600):"",captions.get(el)??""].filter(Boolean)}function nameAndValue(field){
let checked=checkedOf(field),value=checked===null?shownValue(field):String(checked);return[nameOf(field)||tidy(field.getAttribute("name")),clip(value,200)]}function digestOfRequest(activated,form,fields){
let controls=activated.map(el=>attributesOf(el,["href","formaction","formmethod","name","value"])),values=fields.map(field=>[field.getAttribute("name"),sentValue(
field),checkedOf(field)]);return digestOf(JSON.stringify([location.href,attributesOf(form,["action","method"]),controls,values]))}function sentValue(field){return field instanceof
HTMLSelectElement?[...field.selectedOptions].map(option=>option.value):rawValue(field)}function pageBoxes(){let{scrollWidth,scrollHeight}=pageScroller();return{shown:new DOMRect(scrollX,scrollY,innerWidth,innerHeight).toJSON(),whole:new DOMRect(0,
0,scrollWidth,scrollHeight).toJSON()}}function elementBox(id,reveal){let face=faceOf(elementOf(id));if(!isVisible(face))throw new Refusal("NOT_ACTIONABLE",`${mention(
face)} is hidden`);return reveal&&face.scrollIntoView({block:"nearest",inline:"nearest",behavior:"instant"}),boxOf(face).toJSON()}var MAX_ICON_SIZE=48,MIN_SWATCH_SIZE=6,ICON_CLASS=/(?:^| )(?:[\w]+-)*?(?:fa|bi|mdi|ri|icon|anticon|glyphicon|lucide)-(?!(?:solid|regular|fw|lg|sm|\dx|wrapper)\b)([a-z][\w-]*)/i;
function pictureNote(el,style){if(!(el.localName==="svg"||!el.hasChildNodes())||el.matches("br,hr,td,th,input,img[alt='']"))return"";let{width,height}=el.getBoundingClientRect();
if(Math.max(width,height)>MAX_ICON_SIZE||Math.min(width,height)<MIN_SWATCH_SIZE)return"";let colour=swatchColour(el,style);if(colour)return` (colour: ${[statedName2(
el),colour].filter(Boolean).join(" ")}) `;let name=statedName2(el)||(isAmongWords(el)?iconName(el):"");return name?` (icon: ${name}) `:""}function statedName2(el){
let names=[...attributesOf(el,["aria-label","title"]),el.querySelector("title")?.textContent];return escapeRefs(clip(names.map(tidy).find(Boolean)??"",60))}function isAmongWords(el){
return(node=>node instanceof Text&&/\S/.test(node.data))(el.previousSibling)||el.parentElement?.matches("td,p")===!0}function iconName(el){let file=/([\w-]+)\.\w+(\?|$)/.
exec(el.getAttribute("src")??"")?.[1],symbol=el.querySelector("use")?.href.baseVal.split("#").at(-1),name=el.getAttribute("data-icon")??ICON_CLASS.exec(classOf(
el))?.[1]??symbol??file;return escapeRefs(clip(tidy(name),40))}function swatchColour(el,style=getComputedStyle(el)){let channels=/^rgb\((\d+), (\d+), (\d+)\)$/.
exec(style.backgroundColor)?.slice(1),isOwn=/background/.test(el.getAttribute("style")??"")||/swatch|colou?r|legend|dot|status/i.test(classOf(el));return!channels||
!isOwn||el.hasChildNodes()||style.backgroundImage!=="none"?"":`#${channels.map(channel=>Number(channel).toString(16).padStart(2,"0")).join("")}`}var MAX_OPTIONS_SHOWN=20;function controlLine(el,role){let name=nameOf(el,role),words=[refMark(idOf(el,role,name)),role];name&&words.push(quote(name)),words.push(
...contentWords(el,role,name),...stateWords(el,role));let colour=name?"":swatchColour(el);colour&&words.push(`colour=${colour}`);let hint=name?"":authorsName(el);
return hint&&words.push(`hint=${quote(clip(hint,40))}`),words.join(" ")}function contentWords(el,role,name){let words=[];el instanceof HTMLInputElement&&role===
"textbox"&&el.type!=="text"&&words.push(`type=${el.type}`);let value=LABELLED_ROLES.has(role)&&role!=="canvas"?shownValue(el):"",placeholder=value?"":placeholderOf(
el);return value&&words.push(`value=${quote(clip(value,500))}`),placeholder&&placeholder!==name&&words.push(`placeholder=${quote(clip(placeholder,80))}`),el instanceof
HTMLSelectElement&&words.push(`options=(${optionList(el)})`),words}function placeholderOf(el){let shell=shellOf(el);return tidy(el.getAttribute("placeholder"))||
(shell===el?"":textOf(shell,80))}function optionList(select2){let shown2=[...select2.options].slice(0,MAX_OPTIONS_SHOWN),list=shown2.map(option=>quote(optionText(
option)));return select2.length>shown2.length&&list.push(`${select2.length-shown2.length} more`),list.join(", ")}function stateWords(el,role){let words=[],checked=checkedOf(
el);checked==="mixed"&&words.push("mixed"),checked===!0&&words.push("checked"),checked===!1&&words.push("unchecked");let expanded=el.localName==="summary"?String(
el.parentElement?.hasAttribute("open")):el.getAttribute("aria-expanded");return expanded==="true"&&words.push("expanded"),expanded==="false"&&role!=="combobox"&&
words.push("collapsed"),el.matches("[aria-selected=true]")&&words.push("selected"),el.matches(CURRENT)&&words.push("current"),el.matches("[required],[aria-requi\
red=true]")&&words.push("required"),el.matches("[aria-invalid=true],:user-invalid")&&words.push("invalid"),role!=="combobox"&&el.matches(READ_ONLY)&&words.push(
"readonly"),isDisabled(el)&&words.push("disabled"),words}function authorsName(el){let neighbours=[el.previousElementSibling,el.nextElementSibling],ownClasses=[...el.
classList].filter(one=>!neighbours.some(other=>other?.classList.contains(one)));return tidy(el.getAttribute("id")||el.getAttribute("name")||ownClasses.join(" ")||
el.getAttribute("class"))}function staleCursor(){return new Refusal("STALE_REF","the page has changed since this cursor was given; read it again from the start")}function*endLine(reading){
let line=reading.line.replace(/ +/g," ").trim();reading.line="",line&&line!=="#"&&(yield line)}function*readElement(el,reading,muted){if(UNDRAWN_TAGS.has(el.localName)||
reading.skip.has(el)||el.matches("title,desc,defs"))return;let style=getComputedStyle(el),isField2=el.matches(FIELDS);if(isField2?!isShown(el):hidesContent(el,style))
return;if(el.matches("iframe,frame")){yield*endLine(reading),isVisible(el)&&(yield el);return}let role=reading.plain?"":roleOf(el);if(USABLE_ROLES.has(role)&&isShown(
el))return yield*readControl(el,role,reading,style);if(isField2){reading.plain&&!CHECKED_ROLES.has(roleOf(el))&&(reading.line+=` ${tidy(fieldText(el))} `);return}
reading.plain||(reading.line+=mediaNote(el,muted)||(muted?"":pictureNote(el,style)));let isBlock=el.localName==="br"||!/^(inline|contents|ruby)/.test(style.display);
if(isBlock&&(yield*endLine(reading)),el.matches("tr,[role=row]")&&!el.querySelector("table,iframe,[role=row]"))return yield*readRow(el,reading);role==="heading"&&
(reading.line+="# "),yield*readChildren(el,reading,style,muted||!reading.plain&&isToldByControl(el)),isBlock?yield*endLine(reading):style.display!=="inline"&&style.
display!=="contents"&&(reading.line+=" ")}function hidesContent(el,style){return!el.checkVisibility()&&style.display!=="contents"&&!el.matches("map,area")?!0:style.
overflow==="hidden"&&!el.clientHeight&&!style.display.startsWith("inline")&&!isWholePage(el)}function mediaNote(el,muted){return!muted&&el.matches("img[alt]:not\
([alt=''])")?` (image: ${escapeRefs(tidy(el.getAttribute("alt")))}) `:el.matches("embed,object,video")?` (${el.localName}: its content cannot be read) `:""}function isToldByControl(el){
let labelled=el instanceof HTMLLabelElement?el.control:null;if(labelled&&isShown(labelled)&&nameOf(labelled)===bareLabel(textOf(el)))return!0;let input=el.childElementCount>
6?null:el.querySelector("input[role]");return input!==null&&shellOf(input)===el}function*readControl(el,role,reading,style){if(yield*endLine(reading),yield controlLine(
el,role),el.matches(FIELDS))return;let isTold=LABELLED_ROLES.has(role)?role!=="listbox":squash(nameOf(el,role)).includes(squash(textOf(el,200)));(!isTold||holdsControls(
el,role))&&(yield*readChildren(el,reading,style,isTold)),yield*endLine(reading)}function holdsControls(el,role){return el.querySelector(`${CONTROLS},[role]`)?!0:
role==="clickable"&&[...el.querySelectorAll("*")].some(hasHandler)}function*readChildren(el,reading,style,muted){let isClosed=el instanceof HTMLDetailsElement&&
!el.open,showsText=!muted&&style.visibility==="visible"&&!isClosed;for(let node of childrenOf(el)){if(!node.isConnected)throw staleCursor();if(node instanceof Element&&
(yield*readElement(node,reading,muted)),!(node instanceof Text)||!showsText)continue;let text=node.data.replace(/(?![\n\t])\p{Cc}/gu,""),lines=style.whiteSpace.
startsWith("pre")?text.split(`
`):[text.replace(/[\n\t]/g," ")];for(let[at,line]of lines.entries())at>0&&(yield*endLine(reading)),reading.line+=reading.plain?line:escapeRefs(line)}}function*readRow(row,reading){
let cells=[];for(let cell=row.firstElementChild;cell;cell=cell.nextElementSibling)isLaidOut(cell)&&cells.push(readCell(cell,reading));if(!cells.some(Boolean))return;
if(reading.plain){yield cells.join("	");return}yield`${hasHandler(row)?`${refMark(idOf(row))} `:""}| ${cells.join(" | ")} |`}function readCell(cell,reading){let only=cell.
firstChild;if(only instanceof Text&&!only.nextSibling&&!hasClickListener(cell))return reading.plain?tidy(only.data):escapeRefs(tidy(only.data));let inner={...reading,
line:""};return[...readElement(cell,inner,!1),...endLine(inner)].filter(line=>typeof line=="string").join(" ")}var cursor=null;function beginReading(id,plain,find,most){let scope=id===null?null:elementOf(id);if(scope&&!isShown(scope))throw new Refusal("ELEMENT_NOT_FOUND",
`${mention(scope)} is hidden`);return cursor={lines:readAll(scope,plain),find:find&&squash(find)},readOn(most)}function readOn(most){if(!cursor)throw staleCursor();
let page=pageState(),text="";for(;text.length<most;){let{value:line,done}=cursor.lines.next();if(done)return{text,page,done:!0};if(typeof line!="string")return{
text,page,done:!1,frame:idOf(line)};(!cursor.find||squash(line).includes(cursor.find))&&(text+=`${line}
`)}return{text,page,done:!1}}function*readAll(scope,plain){let reading={plain,skip:new Set,line:""};!scope&&!plain&&(yield*readUrgent(reading));let root=scope??
document.documentElement;root&&(yield*readElement(root,reading,!1)),yield*endLine(reading)}function*readUrgent(reading){for(let modal of openModals().reverse()){
let name=statedName(modal);yield name?`dialog ${quote(name)}:`:"dialog:",yield*readElement(modal,reading,!1),yield*endLine(reading),yield"end of dialog",reading.
skip.add(modal)}for(let text of alertTexts())yield`alert: ${escapeRefs(text)}`}var MAX_SPOTS=1e3,COLOUR="#e11d48",LABEL_HEIGHT=14,overlay=null;function labelSpots(wholePage){return queryAll("*").filter(el=>isUsable(el)&&isShown(el)&&(wholePage||
isInView(el))).slice(0,MAX_SPOTS).map(el=>({id:idOf(el),box:boxOf(faceOf(el)).toJSON()}))}function isInView(el){return pointsOn(faceOf(el)).some(point=>landsOn(
el,point))}function drawMarks(marks){if(overlay?.remove(),overlay=null,!marks.length)return;overlay=document.createElement("div"),overlay.style.cssText="all:ini\
tial;position:absolute;left:0;top:0;overflow:visible;pointer-events:none";let root=overlay.attachShadow({mode:"closed"});for(let{label,box}of marks)root.append(
markFor(label,box));overlay.popover="manual",document.documentElement.append(overlay),overlay.showPopover()}function markFor(label,box){let frame=document.createElement(
"div"),place=`left:${box.x+scrollX}px;top:${box.y+scrollY}px;width:${box.width}px;height:${box.height}px`;frame.style.cssText=`position:absolute;outline:2px sol\
id ${COLOUR};${place}`;let tag=frame.appendChild(document.createElement("span")),top2=box.y<LABEL_HEIGHT?0:-LABEL_HEIGHT,look2=`background:${COLOUR};color:#fff;\
font:bold 12px/${LABEL_HEIGHT}px sans-serif;white-space:pre`;return tag.style.cssText=`position:absolute;left:-2px;top:${top2}px;${look2}`,tag.textContent=label&&
` ${label} `,frame}function saveAs(url,name){let link=document.createElementNS("http://www.w3.org/1999/xhtml","a");link.href=url,link.download=name,link.click()}var FILE_URL=/^(blob:|data:application\/)|\.(pdf|ofd)([?#]|$)/i,passed=new Set;function urlOf(el){if(!el.matches("embed,object"))return null;let url=el instanceof
HTMLObjectElement?el.data:el.src;return url&&(FILE_URL.test(url)||/pdf|ofd/.test(el.getAttribute("type")??""))?url:null}function shownFiles(){return window===top&&
!/html/.test(document.contentType)?[location.href]:queryAll("embed,object").flatMap(el=>isVisible(el)&&urlOf(el)||[])}function embeddedFile(id){return urlOf(elementOf(
id))}function passShownFiles(){for(let url of shownFiles())passed.add(url)}function newShownFiles(){return[...new Set(shownFiles())].filter(url=>!passed.has(url))}
function saveShownFile(url){passed.add(url),saveAs(url,"")}async function readyToPrint(){for(;document.readyState!=="complete";)await nextChange(20);for(let image of document.
images)image.loading="eager";await Promise.allSettled([...document.images].map(image=>image.decode())),await document.fonts.ready}var MAX_PLACE=500;function matchesOf2(target){try{let outer=target.within&&findTarget(target.within);if(outer&&outer.count!==1)return{count:0,elements:[]};let{count:count2,
elements,isPartial}=findTarget(target,outer?.elements[0].id);return isPartial&&target.exact?{count:0,elements:[]}:{count:count2,elements:elements.map(({id})=>elementOf(
id))}}catch(error){if(!(error instanceof Refusal))throw error;return{count:0,elements:[]}}}function onlyMatchOf(target){let{count:count2,elements}=matchesOf2(target);
return count2===1?elements[0]:null}function firstUnique(targets,el){for(let target of targets)if(onlyMatchOf(target)===el)return target}function firstByPlace(targets,el){
for(let target of targets){let nth=matchesOf2({...target,nth:MAX_PLACE}).elements.indexOf(el);if(nth>=0)return{...target,nth}}}var MAX_LEVELS5=8,MAX_TRIES=6,MAX_CELLS=60,MAX_ROW_LENGTH2=3e3;function textsIn(box){let leaves=[...box.querySelectorAll("*")].filter(el=>!el.childElementCount||
el.matches("td,th,[role$=cell]"));return[...new Set(leaves.map(el=>textOf(el,200)))].filter(Boolean).slice(0,MAX_CELLS)}function rowAround2(el,leavesOutOwn){let boxes=selfAndAncestors(
el,MAX_LEVELS5).filter(box2=>box2.textContent.length<MAX_ROW_LENGTH2),box=boxes.find(one=>one.matches("tr,[role=row]"))??boxes.find(one=>textsIn(one).length>2),
texts=box?textsIn(box).filter(text=>!leavesOutOwn||text!==textOf(el,200)):[],isNumber=text=>Number(/^\d{1,3}$/.test(text));for(let text of texts.toSorted((a,b)=>isNumber(
a)-isNumber(b)).slice(0,MAX_TRIES)){let rows=rowsWithCell(text,null);if(rows.length===1&&rows[0].parts.some(part=>isWithin(el,part)))return[rows[0],text]}return null}
function inRowOf(el,isRead){let found2=rowAround2(el,isRead);if(!found2)return null;let[row,text]=found2,[role,name]=[roleOf(el),nameOf(el)],column=row.headings.
find(heading=>heading&&row.cellsUnder(heading).some(cell=>isWithin(el,cell))),isData2=isRead||rowsWithCell(name,null).length===1||/\d/.test(name),worded=USABLE_ROLES.
has(role)?{role,name,exact:!0}:{text:name,exact:!0},targets=[...name&&!isData2?[worded]:[],...column?[{column},{column,role},{column,selector:el.localName}]:[],
{role},...[...attributeSelectors(el),...lookSelectors(el),el.localName].map(selector=>({selector}))].map(part=>({row:text,...part})),target=(column&&row.cellsUnder(
column).some(cell=>tidy(cell.textContent)===tidy(el.textContent))&&!USABLE_ROLES.has(role)?{row:text,column}:void 0)??firstUnique(targets,el);return target?{target,
cells:row.parts.flatMap(textsIn)}:null}var MAX_ANCHORS=3,MAX_PARTS=12;function lastingTarget(el){if(el.matches(TABLES))return tableTarget(el);let worded=wordedTargets(el);return firstUnique(worded,el)??
unwordedTarget(el,worded,!1)}function valueTarget(el){let unworded=(goesByLabel(el)?firstUnique(wordedTargets(el),el):void 0)??unwordedTarget(el,[],!0);return unworded&&
unworded.nth===void 0?unworded:afterCaption(el)??unworded}function afterCaption(el){let text=el.previousSibling instanceof Text?el.previousSibling.data.trim():"";
if(!(!/\p{L}/u.test(text)||/\d/.test(text)))return firstUnique([{selector:el.localName,within:{text,exact:!1}}],el)}function wordedTargets(el){if(goesByLabel(el))
return labelsFor(el).map(label=>({label,exact:!0}));let[role,name]=[roleOf(el),nameOf(el)],holdsThings=!USABLE_ROLES.has(role)&&(el.querySelectorAll("*").length>
MAX_PARTS||el.querySelector(CONTROLS));if(!name||holdsThings)return[];let wording=el.textContent.includes(name)?name:name.replace(/…$/,""),exact=wording===name,
byText={text:wording,exact};if(!USABLE_ROLES.has(role))return[byText];let byRole={role,name:wording,exact};return role==="clickable"?[byText,byRole]:CHECKED_ROLES.
has(role)?[byRole,{label:wording,exact}]:[byRole,byText]}function unwordedTarget(el,worded,isRead){let bySelector=selector=>({selector}),stated=attributeSelectors(
el).map(bySelector),unique=firstUnique(stated,el)??inRowOf(el,isRead)?.target;if(unique)return unique;let looks=lookSelectors(el).map(bySelector),isEditor=isWholePage(
el)&&el.hasAttribute("contenteditable"),ofItsKind=bySelector(isEditor?"body[contenteditable]":el.localName),anchors=anchorsOf(el),anchored=targets=>anchors.flatMap(
within=>targets.map(one=>({...one,within}))),isRare=isEditor||el.matches("canvas,iframe,textarea,select,h1,main,form"),lastResorts=[...anchored(worded),...looks,
...anchored([...stated,...looks,ofItsKind]),...isRare?[ofItsKind]:[]];return firstUnique(lastResorts,el)??firstByPlace([...worded,...stated,...anchored([ofItsKind])],
el)??null}function anchorsOf(el){let anchors=[];for(let box of ancestorsOf(el).filter(one=>!isWholePage(one))){let[role,isNamed]=[roleOf(box),statedName(box)||box.
matches("fieldset:has(> legend)")],byRole=role!=="generic"&&isNamed?[{role,name:nameOf(box),exact:!0}]:[],selectors=[...attributeSelectors(box),...lookSelectors(
box)].map(selector=>({selector})),asLandmark=/^(dialog|navigation|main|form)$/.test(role)?[{role}]:[],anchor=[...byRole,...selectors,...asLandmark].find(target=>onlyMatchOf(
target)===box);if(anchor&&anchors.push(anchor)===MAX_ANCHORS)break}return anchors}function tableTarget(table){let hasOwnName=statedName(table)||table instanceof
HTMLTableElement&&table.caption?.textContent.trim(),targets=["data-testid","id","name"].flatMap(attribute=>attributeSelector(table,attribute)??[]).map(selector=>({
selector})),name=hasOwnName?nameOf(table).replace(/…$/,""):"";name&&targets.unshift({role:"table",name});let ofItsKind={selector:table instanceof HTMLTableElement?
"table":attributeSelector(table,"role")??"table"};return firstUnique(targets,table)??firstByPlace([ofItsKind],table)??ofItsKind}var DROPS_DOWN2=/select(?!ed|ion|able)|dropdown|combo|cascader|picker|chosen|choices/i,GROUPS="form,fieldset,[role=form],[role=radiogroup],:has(> [role=radio] ~\
 [role=radio])",MAX_LEVELS6=6,MAX_FIELD_HEIGHT2=120;function fieldAround(touched){let el=touched.closest("a[href]")?touched:touched.closest("label")?.control??touched,
path=selfAndAncestors(el,MAX_LEVELS6).filter(part=>!isWholePage(part)),tick=tickAround(el,path);if(tick)return{kind:"tick",el:tick};if(el.matches("input[type=fi\
le]"))return null;if(el.matches("input[type=range]"))return{kind:"text",el};if(isEditable(el))return{kind:"text",el:selfAndAncestors(el).findLast(isEditable)??el};
if(!el.matches(FIELDS)&&isWithin(el,sliderAround(el)??null))return{kind:"slider",el:presentIn(sliderAround(el)??el,"[role=slider]").at(0)??sliderAround(el)??el};
let select2=el.closest("select");if(select2)return{kind:"list",el:select2};let behind=fieldBehind(el),standIn=behind&&standInOf(behind);if(behind instanceof HTMLSelectElement&&
standIn)return{kind:"list",el:controlInStandIn(standIn,behind)};let input=takesText(el)?el:inputDrawnAround(el,path);if(input)return{kind:"text",el:startOfRange(
input)??input};let stated=path.find(part=>part.matches("[role=combobox],[aria-haspopup=listbox]"));if(stated)return{kind:"list",el:stated};let drawn=path.findLast(
part=>DROPS_DOWN2.test(classOf(part))&&boxOf(part).height<MAX_FIELD_HEIGHT2);return drawn&&!path.some(floats)?{kind:"menu",el:drawn}:null}function tickAround(el,path){
let byRole=path.find(part=>CHECKED_ROLES.has(roleOf(part)));if(byRole)return byRole;let behind=fieldBehind(el);if(behind?.matches(TICKS))return behind;let drawn=path.
slice(0,3).filter(part=>looksLikeTick(part)&&drawnTickState(part)!==null);return drawn.flatMap(box=>[...box.querySelectorAll(TICKS)]).at(0)??drawn.findLast(box=>!/toggle/i.
test(classOf(box))&&!box.matches("a[href],button"))}function inputDrawnAround(el,path){let box=path.find(part=>part.querySelector("input")&&boxOf(part).height<MAX_FIELD_HEIGHT2),
inputs=box?[...box.querySelectorAll("input")].filter(input=>takesText(input)&&input.checkVisibility()):[],isOwnButton=usableAround(el).matches("button,a[href]");
return inputs.find(input=>{let widget=widgetOf(input);return openersOf(widget).some(opener=>isWithin(el,opener)||isWithin(opener,el))||!isOwnButton&&isWithin(el,
widget.shell)})}function startOfRange(input){return ancestorsOf(input,4).flatMap(box=>box.querySelector(FIELDS)??[]).find(other=>endOfRange(other)===input)}function isSameField({
el,kind},found2){return found2===el?!0:found2.matches(GROUPS)&&isWithin(el,found2)&&kind!=="text"&&kind!=="list"?!1:kind==="tick"?isWithin(el,found2)?found2.querySelectorAll(
TICKS).length<2:fieldBehind(found2)===el:takesText(found2)&&takesText(el)?!1:isWithin(found2,widgetOf(el).shell)||isWithin(el,widgetOf(found2).shell)}function aimAt(el){return aimWith(lastingTarget(el),el,!1)}function isLabelledBy(el,words){return[...widgetOf(el).shell.querySelectorAll("label,legend,[class*=l\
abel i]")].some(label=>!label.closest("[class*=tag i],[class*=chip i],[class*=select i]:not(:has(input))")&&bareLabel(label.textContent)===words)}function aimAtField(field){
let shown2=field.kind==="tick"?[]:shownTexts(widgetOf(field.el),[]),isChosen2=label=>shown2.includes(label)&&!isLabelledBy(field.el,label);for(let label of[...labelsFor(
field.el),...labelsFor(widgetOf(field.el).shell)].filter(one=>!isChosen2(one))){let found2=onlyMatchOf({label,exact:!0});if(found2&&isSameField(field,found2))return{
...aimWith({label,exact:!0},found2,!0),wording:label}}return aimWith(lastingTarget(field.el),field.el,!0)}function hintsInRow({role,tag,wording}){return{role,tag,
wording}}function aimWith(target,el,isField2){let hints=hintsFor(el,isField2),row=inRowOf(el,!1),inRow=row&&{...row.target,hints:hintsInRow(hints)};return{target:target?.
row?inRow:target&&{...target,hints},inRow,cells:row?.cells??[],wording:wordingOf(el,isField2)}}function aimFor(id,purpose){let el=elementOf(id);if(purpose==="cl\
ick")return aimAt(usableAround(el));if(purpose==="field"){let field=fieldAround(el);return field?aimAtField(field):aimAt(el)}let row=inRowOf(el,!0),wording=isSecret(
el)?"":textOf(el,200);return{target:valueTarget(el),inRow:row?.target??null,cells:row?.cells??[],wording}}function targetWithHints(el){let target=lastingTarget(
el);if(!target)return firstByPlace([{selector:el.localName}],el)??{selector:el.localName,nth:0};if(el.matches(TABLES))return target;let hints=hintsFor(el,!1);return{
...target,hints:target.row?hintsInRow(hints):hints}}function intentOf(el){let wording=squash(nameOf(el));if(LOGS_IN.test(wording))return"logsIn";let pager=el.closest(MARKED_PAGER);return wordingsOfPart(el).some(text=>NEXT.
test(squash(text)))&&/page|页|頁/i.test(wording)||pager&&!isWholePage(pager)&&!pager.querySelector("table table,tr + tr")?"turnsPage":wording.search(COMMITS)>=
0&&!FETCHES.test(wording)?"commits":FETCHES.test(wording)?"fetches":roleOf(el)==="button"?"plain":void 0}function clickOn(el){return{op:"click",aim:aimAt(el),intent:intentOf(
el)}}var DOUBLE_CLICK_MS=400,ANSWER_MS2=600,MAX_WORDS_LENGTH=60,Clicking=class{#el;#hovers;#began=performance.now();#changesBefore=changeCount();#click;#isInDoubt;constructor(touched,hovers,mayOnlyLeave){
this.#el=usableAround(touched),this.#hovers=hovers;let rowListens=selfAndAncestors(touched,4).some(part=>part.matches("tr,li,[role=row]")&&hasClickListener(part));
this.#isInDoubt=!isUsable(this.#el)&&!rowListens&&getComputedStyle(touched).cursor!=="pointer";let isBlank2=isWholePage(touched)||textOf(touched,MAX_WORDS_LENGTH+
1).length>MAX_WORDS_LENGTH||touched.childElementCount>2;this.#click=this.#isInDoubt&&(mayOnlyLeave||isBlank2)?null:clickOn(this.#el)}acts(){return performance.now()-
this.#began<ANSWER_MS2&&changeCount()!==this.#changesBefore&&(this.#isInDoubt=!1),this.#click&&!this.#isInDoubt?[...this.#hovers,this.#click]:[]}noteLeaving(){performance.
now()-this.#began<ANSWER_MS2&&(this.#isInDoubt=!1)}noteDrop(onto){this.#click&&(this.#click={op:"drag",aim:this.#click.aim,to:aimAt(usableAround(onto))}),this.#isInDoubt=
!1}takesPress(el){let isSecond=usableAround(el)===this.#el&&performance.now()-this.#began<DOUBLE_CLICK_MS;return isSecond&&this.#click&&(this.#click={...this.#click,
parameters:{count:2}}),isSecond}takesKeysIn(){return!1}};var BETWEEN_ENDS2=/\s*(?:~|～|至| to | - | – |→|,(?=\s*\d{4}\D\d)|,(?=\s*\d\d?\D\d\d?\D\d{4}))\s*/;function isoFrom(text,format,clicked2){let ends=text.split(
BETWEEN_ENDS2).map(end=>isoOfEnd(end,format,clicked2.map(Number))),iso=ends.join("/");return!ends.includes(null)&&parseMoments(iso)?iso:null}function isoOfEnd(text,format,clicked2){
let[time]=timesIn(text),clock=time?timeText(time,time.second!==null):null,numbers=dateNumbers(text);if(!numbers.length)return clock;let yearAt=numbers.findIndex(
number=>number>1e3),rest=numbers.filter((_,at)=>at!==yearAt);if(yearAt<0||rest.length<1||rest.length>2)return null;let inOrder2=yearAt===0||rest.length===1?rest:
monthAndDay(rest,text,format,clicked2);return inOrder2&&[numbers[yearAt],...inOrder2.map(two)].join("-")+(clock?`T${clock}`:"")}function monthAndDay([first,second],text,format,clicked2){
let named=(text.match(/\p{L}+/gu)??[]).map(monthNamed).find(Boolean);return named?[named,first===named?second:first]:first>12||first===second?[second,first]:second>
12?[first,second]:format?/^m/i.test(format)?[first,second]:[second,first]:clicked2.includes(first)===clicked2.includes(second)?null:clicked2.includes(first)?[second,
first]:[first,second]}var MAX_CLICKS2=60,MAX_PAIR_LEVELS=7;function fieldAfter(el){let pair=ancestorsOf(el,MAX_PAIR_LEVELS).map(box=>[...box.querySelectorAll(FIELDS)]).find(found2=>found2.
length>1);return pair?.length===2&&pair[0]===el&&takesText(pair[1])?pair[1]:void 0}var Entering=class{aim;#field;#widget;#popups;#select;#end;#neighbour;#before;#hovers;#clicks;#picks=[];#offered=new Set;#hasUsedPopup=!1;#hasUsedArrows=!1;#hasTyped=!1;#isCascader=!1;#last=[];constructor(field,hovers,click){
let{el}=field;this.#field=field,this.aim=aimAtField(field),this.#widget=widgetOf(el),this.#popups=new Popups(this.#widget);let select2=el instanceof HTMLSelectElement?
el:selectBehind(this.#widget);this.#select=select2;let end=takesText(el)?endOfRange(el):null;this.#end=end&&{el:end,aim:aimAtField({kind:"text",el:end}),before:rawValue(
end)};let neighbour=fieldAfter(el);this.#neighbour=neighbour&&{el:neighbour,before:rawValue(neighbour)},this.#before={value:rawValue(el),shown:shownTexts(this.#widget,
[]),chosen:this.#chosen()},this.#hovers=hovers,this.#clicks=click?[click]:[]}get hasPopup(){return this.#popups.open().length>0||this.#field.el.matches("select:\
open")}#isOnFace(el){let isOther=takesText(el)&&takesText(this.#field.el)&&el!==this.#field.el&&el!==this.#end?.el,isOnOpener=openersOf(this.#widget).some(opener=>isWithin(
el,opener)||isWithin(opener,usableAround(el))&&!el.contains(this.#field.el)),isOwnButton=usableAround(el).matches("[type=submit]:is(input,form button:not([tabin\
dex='-1']))")&&this.#field.kind==="text";return!isOther&&(isOnOpener||isWithin(el,this.#widget.shell)&&!isOwnButton)}takesPress(el){let popups=this.#popups.open();
if(!popups.some(popup=>isWithin(el,popup)))return this.#field.kind!=="menu"&&this.#isOnFace(el);this.#hasUsedPopup=!0,this.#isCascader||=el.closest("[class*=cas\
cade i]")!==null;let options=optionsIn(popups);for(let{text}of options)this.#offered.add(text);let option=options.findLast(({row})=>isWithin(el,row)),onlyUnfolds=el.
closest("[class*=switcher i],[class*=expand-icon i]")!==null;return option&&!onlyUnfolds&&this.#picks.push(option.row.matches("tr")&&/^\d\d?$/.test(el.textContent.
trim())?el.textContent.trim():option.text),!takesText(el)&&this.#clicks.length<MAX_CLICKS2&&this.#clicks.push(clickOn(usableAround(el))),!0}noteArrow(){for(let{
text}of optionsIn(this.#popups.open()))this.#offered.add(text);this.#hasUsedArrows||=this.#offered.size>0}takesKeysIn(el){let takes=el===this.#field.el||this.#isOnFace(
el)||this.#popups.open().some(popup=>isWithin(el,popup));return this.#hasTyped||=takes,takes}acts(){if(this.#widget.shell.isConnected){let entered=this.#entered(),
clicksCount=this.#hasUsedPopup||this.#field.kind==="menu";this.#last=entered.length||!clicksCount?entered:this.#clicks}return this.#last.length?[...this.#hovers,
...this.#last]:[]}#chosen(){return this.#select?chosenIn(this.#select).map(({text})=>text):[]}#entered(){let{el,kind}=this.#field,aim2=this.aim,act=(op,value)=>[
{op,aim:aim2,parameters:{value}}];if(this.#select){let chosen=this.#chosen();return chosen.join()!==this.#before.chosen.join()||this.#picks.some(pick=>chosen.includes(
pick))?act("select",this.#select.multiple?chosen:chosen[0]??""):[]}if(isSecret(el))return rawValue(el)===this.#before.value?[]:[{op:"fill",aim:aim2,isSecret:!0}];
let shown2=isEditable(el)?[]:shownTexts(this.#widget,this.#popups.open()),isByPicker=el.matches(`input:is(${READ_ONLY}):not([role=combobox]:not([aria-haspopup=d\
ialog]))`)&&rawValue(el)!==this.#before.value,moment=this.#hasUsedPopup||isByPicker?this.#pickedMoment(shown2):null;if(moment)return act("fill",moment);let choice=this.#choice(
shown2);if(choice)return act("select",choice);let isSearch=this.#hasUsedPopup&&!rawValue(el);return kind!=="text"||isSearch||el.matches(READ_ONLY)&&this.#hasUsedPopup?
[]:this.#typed()}#typed(){return[{el:this.#field.el,aim:this.aim,before:this.#before.value},...this.#end?[this.#end]:[]].filter(({el,before})=>rawValue(el)!==before||
this.#hasTyped&&!this.#end&&before!=="").map(({el,aim:aim2})=>({op:"fill",aim:aim2,parameters:{value:rawValue(el)}}))}#pickedMoment(shown2){let{el}=this.#field,
neighbour=this.#neighbour,end=this.#end??(neighbour&&rawValue(neighbour.el)!==neighbour.before?neighbour:null),texts=takesText(el)?[el,end?.el??[]].flat().map(rawValue):
[shown2.join(" ")];if(this.#picks.some(pick=>pick.length>4&&texts.includes(pick))||texts.includes(""))return null;let format=formatIn(attributesOf(el,["placehol\
der","data-date-format","data-format","title"]));return isoFrom(texts.join(" ~ "),format,this.#picks)}#isChoice(text){let isCode=fieldsOf(this.#widget).filter(field=>field.
matches("[aria-hidden=true]")).some(field=>field.value.split(",").includes(text)&&!this.#field.el.textContent.includes(text));return this.#offered.has(text)||!(isLabelledBy(
this.#field.el,text)||isCode||/^\+? ?\d+$/.test(text))}#choice(shown2){let words=shown2.filter(hasLetterOrDigit),last=this.#picks.at(-1),path=words.join("/").split(
PATH_SEPARATOR).filter(Boolean);if(last&&this.#isCascader&&squash(path.at(-1)??"")===squash(last))return(path.length>1?path:[...new Set(this.#picks)]).join("/");
let own=takesText(this.#field.el)?rawValue(this.#field.el):"";if(this.#hasUsedArrows&&!last&&this.#offered.has(own))return own;let picked=this.#picks.filter(pick=>isAmong(
shown2,pick)),kept=this.#before.shown.flatMap(text=>text.split(/\s*[,，、]\s*/)).filter(text=>hasLetterOrDigit(text)&&isAmong(shown2,text));if(picked.length){
let chosen=[...new Set([...kept.filter(text=>this.#isChoice(text)),...picked])];return chosen.length>1?chosen:chosen[0]}let isList=this.#field.kind==="list"||this.#field.
el.matches(`[role=combobox],${READ_ONLY}`),isNew2=words.join()!==this.#before.shown.filter(hasLetterOrDigit).join(),isOwnTyping=takesText(this.#field.el)&&!this.#field.
el.matches(READ_ONLY)&&rawValue(this.#field.el)!=="";return!isList||!isNew2||isOwnTyping||!words.length||this.hasPopup||this.#hasUsedPopup&&this.#field.kind==="\
text"&&!last?null:words.length>1?words:words[0]}};var MAX_TRAIL=12,MAX_GAP3=30,MAX_OPENER_HEIGHT=100,MAX_DEPTH3=3,trail=[],openers=new WeakMap,shown=null,hidden=new Set,pressed=null;function noteOver(el){trail.
unshift(el),trail.splice(MAX_TRAIL)}function notePress(el){pressed=usableAround(el)}function lookForOpened(){let now=new Set(possiblePopups()),fresh=[...now].filter(
box=>shown&&!shown.has(box));for(let box of fresh){let opener=openerOf(box,fresh);opener?openers.set(box,opener):openers.delete(box)}shown=now;for(let control of hidden){
let row=control.closest(ROWS);row?.matches(":hover")&&!isWithin(pressed,row)&&isVisible(control)&&!openers.has(control)&&openers.set(control,row.querySelector("\
td:not(:empty),[role=gridcell]")??row)}hidden=new Set(queryAll(`:is(${ROWS}) :is(${CONTROLS})`).filter(isHiddenInItsRow))}function isHiddenInItsRow(control){let row=control.
parentElement?.closest(ROWS);return!isVisible(control)&&!!(row&&isVisible(row))&&!control.closest("ul ul")}function openerOf(box,fresh){if(fresh.some(outer=>outer!==
box&&isWithin(box,outer)))return null;let outside=trail.filter(el=>el.isConnected&&!isWithin(el,box)).map(usableAround),isBeside3=el=>boxOf(el).height<MAX_OPENER_HEIGHT&&
distanceBetween(boxOf(el),boxOf(box))<MAX_GAP3,opener=outside.find(el=>isBeside3(el)&&(isUsable(el)||textOf(el,1)!=="")),isByPress=pressed&&opener&&(isWithin(pressed,
opener)||isWithin(opener,pressed)||isBeside3(pressed)&&!isInOpened(opener));return opener&&!isByPress?opener:null}function isInOpened(el){return selfAndAncestors(
el).some(box=>shown?.has(box)&&getComputedStyle(box).position==="absolute")}function hoversBefore(el){let hovers=[],inner=el;for(;hovers.length<MAX_DEPTH3;){let box=selfAndAncestors(
inner).find(part=>openers.has(part));if(inner=box&&openers.get(box),!inner?.isConnected)break;hovers.unshift({op:"hover",aim:aimAt(inner)})}return hovers}var MAX_FIELDS=5;function isInLogin(el){let form=formOrDialogOf(el),members=membersOf(form).filter(isVisible),fields=members.filter(takesText);if(!fields.length||
fields.length>MAX_FIELDS)return!1;let buttons=[...members.filter(member=>!takesText(member)),...form?form.querySelectorAll("a"):queryAll("a")],saysLogin=LOGS_IN.
test(squash(document.title+location.pathname+location.hash))||buttons.some(button=>LOGS_IN.test(squash(nameOf(button)))),secrets=fields.filter(isSecret);return saysLogin?
secrets.length>0||fields.length<3&&fields.some(takesAccount):fields.length<4&&secrets.length===1&&fields.some(takesAccount)}function takesAccount(field){let names=[
...attributesOf(field,["name","id","autocomplete"]),...fieldNames(field)];return!isSecret(field)&&USER_FIELD.test(squash(names.join()))}var Switching=class{#field;#aim;#gauges;#before;#hovers;#act;#believed=1/0;constructor(field,hovers,click){let{el,kind}=field;this.#field=field,this.#aim=aimAtField(
field),this.#gauges=kind==="slider"?gaugesOf(el,sliderAround(el)??el):[()=>(checkedOf(el)??drawnTickState(el))===!0],this.#before=this.#gauges.map(gauge=>gauge()),
this.#hovers=hovers;let isChosenAlready=el.matches("[type=radio],[role=radio]")&&this.#before[0]===!0;this.#act=isChosenAlready?this.#actFor(!0):click}#actFor(state){
let aim2=this.#aim;return typeof state=="boolean"?{op:"check",aim:aim2,parameters:{checked:state}}:{op:"fill",aim:aim2,parameters:{value:String(state)}}}acts(){
let states=this.#field.el.isConnected?this.#gauges.map(gauge=>gauge()):[],moved=states.findIndex((state,at)=>!Number.isNaN(state)&&(state!==this.#before[at]||at===
this.#believed));return moved>=0&&moved<=this.#believed&&(this.#believed=moved,this.#act=this.#actFor(states[moved])),this.#act?[...this.#hovers,this.#act]:[]}takesPress(el){
return this.#believed<1/0&&fieldAround(el)?.el===this.#field.el}takesKeysIn(el){return isWithin(el,sliderAround(this.#field.el)??this.#field.el)}};var LOOK_MS2=120,LINGER_MS=600,entries=[],count=0,timer=0,nextLookAt=0,isKeyTold=!1;function tell(entry){let acts=entry.doing.acts(),told2=JSON.stringify(entry.
isLogin?acts.map(({op,aim:aim2})=>({op,aim:aim2})):acts);told2!==entry.told&&(entry.told=told2,agentNodeSaw(`{"type":"acts","group":"${entry.number}","isLogin":${entry.
isLogin},"acts":${told2.toWellFormed()}}`))}function look(){entries.forEach(tell),entries=entries.filter(entry=>entry.endsAt>performance.now())}function current(){
return entries.find(entry=>entry.endsAt===1/0)?.doing}function begin(doing,el){look();for(let entry of entries)entry.endsAt=Math.min(entry.endsAt,performance.now()+
LINGER_MS);entries.push({number:++count,doing,isLogin:isInLogin(el),told:"",endsAt:1/0}),look()}function endEarlier(){look(),entries=entries.slice(-1)}function workOn2(field,hovers,click){
return field.kind==="tick"||field.kind==="slider"?new Switching(field,hovers,click):new Entering(field,hovers,click)}function targetOf(event){let[first]=event.composedPath();
return(event instanceof PointerEvent&&event.type!=="click"?elementAt(event.clientX,event.clientY):null)??(first instanceof Element?first:null)}function onPress(event){
let el=targetOf(event);if(!el||event.button!==0)return;isKeyTold=!1,lookForOpened();let doing=current();if(!doing?.takesPress(el)){let[field,hovers]=[fieldAround(
el),hoversBefore(el)],leavesField=doing instanceof Entering||doing instanceof Switching;begin(field?workOn2(field,hovers,clickOn(usableAround(el))):new Clicking(
el,hovers,leavesField),el)}notePress(el)}function onClick(event){let el=targetOf(event);event.pointerType===""&&el!==null&&!isKeyTold&&!fieldAround(el)&&!current()?.
takesKeysIn(el)&&begin(new Clicking(el,[],!1),el),current()instanceof Clicking&&current()?.acts().length&&endEarlier()}function turnToFocus(){let el=focusedElement();
if(!el||isWholePage(el)&&!isEditable(el)||current()?.takesKeysIn(el))return;let field=fieldAround(el);if(!field||field.kind==="menu")return;let doing=workOn2(field,
[],null);doing.takesKeysIn(el),begin(doing,el)}function onKey(event){let{key,isComposing}=event;if(isKeyTold=!1,/^(Tab|Shift|Control|Alt|Meta|Escape)$/.test(key))
return;turnToFocus();let[el,doing]=[focusedElement(),current()];if(/^Arrow(Down|Up)$/.test(key)&&doing instanceof Entering&&doing.noteArrow(),key!=="Enter"||isComposing||
!(el instanceof HTMLInputElement)||!takesText(el)||!(doing instanceof Entering)||doing.hasPopup)return;let submit=membersOf(formOrDialogOf(el)).find(isSubmitButton),
press={op:"press",aim:doing.aim,parameters:{key},intent:submit?intentOf(submit):"plain"};begin({acts:()=>[press],takesPress:()=>!1,takesKeysIn:()=>!1},el),endEarlier(),
isKeyTold=!0}function onBeforeInput(event){(!isKeyTold||event.inputType!=="insertLineBreak")&&turnToFocus()}function onChange(event){let el=targetOf(event);el instanceof
HTMLInputElement&&el.type==="file"&&el.files?.length&&agentNodeSaw('{"type":"files"}'),look()}function onOver(event){let el=targetOf(event);el&&noteOver(el),lookAround()}
function lookAround(){let began=performance.now();began<nextLookAt||(lookForOpened(),nextLookAt=performance.now()+5*(performance.now()-began))}function onDrop(event){
let[doing,el]=[current(),targetOf(event)];doing instanceof Clicking&&el&&doing.noteDrop(el)}function onLeaving(){let doing=current();doing instanceof Clicking&&
doing.noteLeaving(),look()}var HANDLERS={pointerdown:onPress,pointerover:onOver,click:onClick,keydown:onKey,beforeinput:onBeforeInput,input:look,change:onChange,
drop:onDrop,beforeunload:onLeaving};function listen(event){(event.isTrusted||event.type==="input")&&HANDLERS[event.type](event)}function watch(){for(let type of Object.
keys(HANDLERS))addEventListener(type,listen,!0);timer||=setInterval(()=>{look(),document.documentElement&&lookAround()},LOOK_MS2)}function unwatch(){look();for(let type of Object.
keys(HANDLERS))removeEventListener(type,listen,!0);clearInterval(timer),timer=0,entries=[]}var HOST_TAGS=/^(div|span|p|section|article|aside|main|nav|header|footer|blockquote|body|h[1-6])$/,LARGE_PAGE=1e3;function possibleHosts(){let roots=allRoots(),
size=roots.reduce((sum,root)=>sum+root.querySelectorAll("*").length,0);return roots.flatMap(hostCandidatesIn).filter(el=>mayBeHost(el,size>=LARGE_PAGE)&&!shadowOf(
el))}function mayBeHost(el,mustBeEmpty){let tag=el.localName;return tag.includes("-")?!0:HOST_TAGS.test(tag)?!mustBeEmpty||!el.firstElementChild&&!el.textContent.
trim():!1}var FORM="<h1>Form</h1><label>Name <input id=name></label><button>Save</button><table><tr><td>1</table>";async function rehearse(){if(location.href==="about:bla\
nk"){document.body.innerHTML=FORM;try{possibleHosts(),beginReading(null,!1,null,FORM.length);let[field]=findWithHints({label:"Name"},null).elements;needsJob(elementOf(
field.id),"",!0),await beginFill(field.id,"",!1),await endFill(field.id,!0,"");let[button]=findWithHints({text:"Save"},null).elements;await aimAndArm(button.id,
!0,!1,!0),await settle(0)}finally{document.body.replaceChildren()}}}var SELECTED="selected";function allLists(query2,scope){return repeatsFor(query2,scope?.isConnected?scope:null).filter(({blocks})=>blocks.length).map(repeat=>listingOf(
repeat,query2))}function repeatsFor({shape,selector},scope){let outer=selector&&scope&&!scope.matches(selector)?scope:null,selected=selector?select(selector,outer).
filter(isVisible):[];if(shape===SELECTED||shape===null&&selected.length>(outer?0:1))return[{shape:SELECTED,blocks:selected}];if(shape!==null){let inScope=scope?
blocksShaped(shape,scope).filter(block=>block!==scope):[];return[{shape,blocks:inScope.length?inScope:blocksShaped(shape,null)}]}let onPage=repeatsIn(document.body);
if(!scope)return onPage;let around=onPage.find(({blocks})=>blocks.some(block=>isWithin(scope,block))),inside=repeatsIn(scope).filter(({blocks})=>lengthOf(blocks)*
2>lengthOf([scope])),isContainer=inside.some(({blocks})=>blocks.length>2&&blocks.every(block=>block.firstElementChild));if(around&&!(isContainer&&around.blocks.
length<inside[0].blocks.length&&around.blocks.length<3))return[around];if(inside.length)return inside;let only=scope.childElementCount===1?scope.children[0]:scope;
return scope.textContent.trim()?[{shape:shapeOf(only),blocks:[only]}]:[]}function listingOf({shape,blocks},query2){let ordered=getComputedStyle(blocks[0]).position===
"absolute"?levelRows([blocks]).flat():blocks,values=query2.fields.length?namedValues(ordered,query2.fields,query2.like):inferredValues(ordered,query2.like),shown2=query2.
fields.length?query2.fields.map(({heading})=>heading):values.flatMap(own=>[...own.keys()]),names=[...new Set([...query2.like,...shown2])],box=commonAncestor([blocks[0],
blocks[blocks.length-1]].map(block=>selfAndAncestors(block,2).at(-1)??block));function*read2(){for(let[at,el]of ordered.entries()){let cells=names.map(name=>values[at].
get(name)??{el:document.createElement("span"),text:""});yield{el,cells,isFoot:!1,mayBePartial:!1,stray:""}}}let columns=names.map(name=>({name,heading:null}));return{
root:box,box,shape,isList:!0,headRows:[],rows:ordered.map(block=>[block]),columns,read:read2}}var ASIDE="aside,nav,[role=navigation],[role=complementary],[role=menu]",ASIDE_NAME=/^([a-z]+[-_])?(side[-_]?(bar|nav|menu)|sider|aside|date-?picker)$/i,MAX_WIDTH=.34,
MIN_FRAME_WIDTH=300;function isAside(el){if(window!==top&&innerWidth<MIN_FRAME_WIDTH)return!0;let narrow=selfAndAncestors(el).filter(box=>!isWholePage(box)&&boxOf(
box).width<innerWidth/2);return el.closest(ASIDE)!==null&&narrow.includes(el)?!0:narrow.some(box=>isNamedAside(box)||isNarrowColumn(box))}function isNamedAside(box){
return[box.id,...box.classList].some(name=>ASIDE_NAME.test(name))}function isNarrowColumn(box){let own=boxOf(box);return own.width>=innerWidth*MAX_WIDTH||box.matches(
"main,[role=main]")?!1:[...box.parentElement?.children??[]].some(sibling=>{let other=boxOf(sibling);return(other.left>=own.right-2||other.right<=own.left+2)&&other.
top<own.bottom&&other.bottom>own.top&&other.width>=2*own.width&&sibling.textContent.trim()!==""})}var WRAPPER_LEVELS=3,NOTCH=120;function viewportOf(listing){let viewport=scrolledViewportOf(listing),isScripted=viewport.box!==pageScroller()&&isMovedByScript(viewport.
box,listing);return isScripted?{...viewport,isVirtual:!1,isScripted,origin:0}:viewport}function scrolledViewportOf(listing){let first=listing.rows.find(textOfRow)?.[0],
ownScroller=first&&scrollerAround(listing.rows.find(textOfRow)??[]),lastParts=listing.rows.findLast(parts=>(!ownScroller||textOfRow(parts))&&!isPinned(parts[0],
first)),box=ownScroller??pageScroller();if(!first||!lastParts)return{box,isVirtual:!1,roomBelow:0,origin:0};let origin=(ownScroller?boxOf(ownScroller).top:0)-box.
scrollTop,scrolled=listing.rows.find(textOfRow)?.find(part=>isWithin(part,box))??first,wrapper=wrapperOfRows(listing,scrolled,box),room=wrapper===ownScroller?{top:origin,
bottom:origin+wrapper.scrollHeight}:boxOf(wrapper),top2=boxOf(first),last=boxOf(lastParts[0]),roomBelow=room.bottom-last.bottom-2*last.height,roomForHeadings=(Math.
min(listing.headRows.length,3)+2)*Math.max(last.height,top2.height),hasSpareRoom=roomBelow>0||top2.top-room.top>roomForHeadings;return{box,origin,roomBelow,isVirtual:overflowOf(
box,"vertical")>1&&hasSpareRoom}}function isMovedByScript(box,listing){if(getComputedStyle(box).overflowY!=="hidden")return!1;let[first,last]=[listing.rows[0],listing.
rows[listing.rows.length-1]].map(([row])=>boxOf(row));return box.scrollHeight<last.bottom-first.top+3*first.height||scrollBarOf(listing,"vertical")!==void 0}function isPinned(row,first){
let scroller=scrollerOf(first?.parentElement,"vertical");return scroller!==void 0&&!isWithin(row,scroller)}function scrollerAround(parts){let all=parts.flatMap(
part=>ancestorsOf(part)).filter(box=>box!==document.documentElement&&canScroll(box,"vertical")),nearest=scrollerOf(ancestorsOf(parts[0],1)[0],"vertical");return(nearest&&
getComputedStyle(nearest).overflowY==="hidden"?all.find(box=>getComputedStyle(box).overflowY!=="hidden"&&box.scrollHeight>=nearest.scrollHeight-40):void 0)??nearest}
function wrapperOfRows(listing,row,scroller){let ancestors=ancestorsOf(row),wrappers=ancestors.slice(0,ancestors.indexOf(scroller)+1),ownLength=listing.box.textContent.
trim().length;return wrappers.findLast(el=>el.textContent.trim().length<=ownLength&&!isWholePage(el))??wrappers[0]??row}function boxesAround(listing){let path=ancestorsOf(
listing.rows[0]?.[0]);return path.slice(0,path.indexOf(listing.box)+1+WRAPPER_LEVELS).filter(box=>!isWholePage(box))}function bottomOfView(listing){let cutting=boxesAround(
listing).filter(box=>getComputedStyle(box).overflowY!=="visible");return Math.min(...cutting.map(box=>boxOf(box).bottom))}function scrollBarOf(listing,axis){return boxesAround(
listing).flatMap(box=>[...box.children]).filter(el=>!el.textContent.trim()&&!el.matches("textarea,select")&&!isWithin(listing.rows[0][0],el)).flatMap(el=>[el,...el.
querySelectorAll("div")]).find(el=>canScroll(el,axis)&&getComputedStyle(el)[axis==="vertical"?"overflowY":"overflowX"]!=="hidden")}function sendWheel(listing,{deltaX=0,
deltaY=0}){let row=listing.rows[listing.rows.length>>1]?.[0],notches={wheelDeltaX:-Math.sign(deltaX)*NOTCH,wheelDeltaY:-Math.sign(deltaY)*NOTCH},turn={deltaX,deltaY,
...notches,bubbles:!0,cancelable:!0,composed:!0};return movesRows(row,()=>row.dispatchEvent(new WheelEvent("wheel",turn))&&row.dispatchEvent(new WheelEvent("mou\
sewheel",turn)))}async function movesRows(row,move){if(!row)return!1;let[changes2,place]=[changeCount(),boxOf(row)],redrawn=nextChange(120);return noteCause(),move(),
await redrawn,await untilQuiet(100),changeCount()!==changes2||!isSameBox(boxOf(row),place)}function canScrollBarGoOn(listing){let bar=listing.rows.length?scrollBarOf(
listing,"vertical"):void 0;return bar!==void 0&&bar.scrollTop<overflowOf(bar,"vertical")-2}async function wheelList(listing,heights,probe){let last=listing.rows.
at(-1)?.[0];if(!last)return!1;let scrollBar=scrollBarOf(listing,"vertical");if(scrollBar)return movesRows(last,()=>scrollBar.scrollBy({top:heights*scrollBar.clientHeight,
behavior:"instant"}));let frame=selfAndAncestors(last).filter(box=>boxesAround(listing).includes(box)&&getComputedStyle(box).overflowY==="hidden").sort((a,b)=>a.
clientHeight-b.clientHeight).at(0);if(!frame)return!1;let edges=boxOf(frame),areRowsCutOff=boxOf(last).bottom>edges.bottom+2||boxOf(listing.rows[0][0]).top<edges.
top-2;return(probe||areRowsCutOff)&&sendWheel(listing,{deltaY:heights*frame.clientHeight})}var FAR=1e6,SAME_PLACE=40,MAX_STEPS2=400,STEP2=.6,MAX_LOOKS=8,REDRAW_DELAY_MS=400,MIN_SPACER_WIDTH=400,MAX_NAMELESS_WIDTH=100;async function drawsColumnsInView(look2){
if(!reachesOutOfView(look2()))return null;await slide2(look2,-FAR);let atLeft=drawingOf(look2()),moved=await slide2(look2,FAR);drawingOf(look2())===atLeft&&hasUndrawnRoom(
look2())&&await untilRedrawn();let atRight=drawingOf(look2());return await slide2(look2,-FAR),atLeft!==atRight?!0:moved?!1:null}function hasUndrawnRoom({columns,
box}){let view=boxOf(box);return columns.some(({name,heading})=>!name&&heading&&boxOf(heading).width>Math.max(MIN_SPACER_WIDTH,Math.min(view.width,innerWidth)))}
function hasGapInSight({columns,box}){let view=boxOf(box);return columns.flatMap(({name,heading})=>!name&&heading?[boxOf(heading)]:[]).some(({left,right})=>Math.
min(right,view.right)-Math.max(left,view.left)>MAX_NAMELESS_WIDTH)}async function untilRedrawn(){let before=changeCount();return await nextChange(REDRAW_DELAY_MS),
await untilQuiet(100),changeCount()!==before}function drawingOf({columns,rows}){return[...namesOf(columns),...rows.slice(0,3).map(textOfRow)].join(`
`)}function reachesOutOfView(listing){if(!listing.rows.length)return!1;let right=Math.min(...boxesAround(listing).filter(cutsOff).map(box=>boxOf(box).right));return!!sideScroller(
listing)||listing.columns.some(({heading})=>heading&&boxOf(heading).right>right+2)}function cutsOff(box){return getComputedStyle(box).overflowX!=="visible"}function sideScroller(listing){
return(listing.rows[0]??[]).flatMap(part=>selfAndAncestors(part,8)).filter(box=>box!==document.documentElement).find(box=>canScroll(box,"horizontal")&&getComputedStyle(
box).overflowX!=="hidden")??scrollBarOf(listing,"horizontal")}async function slide2(look2,distance){let listing=look2(),scroller=sideScroller(listing);if(scroller)
return scrollSideways(scroller,distance);let before=leftsByName(listing);await sendWheel(listing,{deltaX:distance});let shift=[...leftsByName(look2())].map(([name,
left])=>(before.get(name)??left)-left).find(one=>Math.abs(one)>=1);if(shift!==void 0||namesOf(look2().columns).join()!==namesOf(listing.columns).join())return shift??
0;let cutting=boxesAround(listing).find(box=>canScroll(box,"horizontal"));return cutting?scrollSideways(cutting,distance):0}async function scrollSideways(box,distance){
let from=box.scrollLeft,to=Math.max(0,Math.min(from+distance,overflowOf(box,"horizontal")));return Math.abs(to-from)>=1&&await scrollBox(box,{left:to}),box.scrollLeft-
from}function leftsByName({columns}){let unique=columns.filter(({name})=>name&&columns.filter(other=>other.name===name).length===1);return new Map(unique.map(({
name,heading})=>[name,heading?boxOf(heading).left:0]))}async function eachView(look2,visit){await slide2(look2,-FAR);let moved=0;for(let step=0;step<MAX_STEPS2;step++){
hasGapInSight(look2())&&await untilRedrawn(),await visit(moved);let listing=look2(),view=sideScroller(listing)??listing.box,distance=await slide2(look2,STEP2*Math.
min(view.clientWidth,innerWidth));if(distance<1)break;moved+=distance}await slide2(look2,-FAR)}async function allColumns(look2){let all=[];await eachView(look2,
moved=>{for(let{name,heading}of look2().columns){if(!name||!heading)continue;let{left:left2}=boxOf(heading),known2=all[placeAmong2(all,name,left2,moved)];known2?
moved>known2.moved+SAME_PLACE&&isNear3(left2,known2.left)&&(known2.isFrozen=!0):all.push({name,left:left2,moved,isFrozen:!1})}});let{left,width}=boxOf(look2().box),
middle=left+Math.min(width,innerWidth)/2;return all.filter(column=>!isLeftOver(column,all)).sort((a,b)=>orderOf(a,middle)-orderOf(b,middle))}function isLeftOver(column,all){
let others=all.filter(other=>other!==column);return others.some(other=>!other.isFrozen&&Math.abs(other.left+other.moved-column.left-column.moved)<SAME_PLACE)&&others.
some(({name})=>name===column.name)}function orderOf({left,moved,isFrozen},middle){return isFrozen?left>middle?left+FAR:left-FAR:left+moved}function isNear3(a,b){
return Math.abs(a-b)<2*LEVEL_TOLERANCE}function placeAmong2(all,name,left,moved){let distances=all.map(column=>column.name!==name?1/0:Math.min(Math.abs(column.left-
left),Math.abs(column.left+column.moved-left-moved))),least=Math.min(...distances);return least<SAME_PLACE?distances.indexOf(least):-1}async function widen(look2,columns,rows){
let wide=rows.map(row=>({...row,cells:[],stray:""})),places=rows.map(({el})=>({index:el.ariaRowIndex,top:boxOf(el).top}));function take(moved){let listing=look2(),
view=boxOf(listing.box),drawn=[...listing.read()],twins=places.map(({index,top:top2})=>drawn.find(({el})=>index===null?isNear3(boxOf(el).top,top2):el.ariaRowIndex===
index)),isWhole=!0;for(let[from,{name,heading}]of listing.columns.entries()){let{left=0,right=0}=heading?boxOf(heading):{},to=placeAmong2(columns,name,left,moved),
isInSight2=right>view.left+1&&left<Math.min(view.right,innerWidth)-20;for(let[at,row]of to<0?[]:wide.entries()){let cell=twins[at]?.cells[from];cell!==void 0&&!row.
cells[to]?.text&&(row.cells[to]=cell),isInSight2&&row.cells[to]===void 0&&(isWhole=!1)}}return isWhole}await eachView(look2,async moved=>{for(let looks=1;!take(
moved)&&looks<MAX_LOOKS&&await untilRedrawn();looks++);});for(let[at,row]of rows.entries())wide[at].stray=lostText(row,wide[at],look2());return wide}function lostText(narrow,wide,{
columns}){let first=narrow.cells.find((cell,at)=>cell?.text&&columns[at]?.name)?.text??"";return wide.cells.some(cell=>cell?.text===first)?"":first}var CONTROL_NAME=/(?<![a-z])(tree|expand|unfold|toggler|group-toggle)|展开/i,OTHER_NAME=/del(ete)?(?![a-z])|remove|trash|edit|(?<![a-z])add|drag|check|删除|编辑|新增|添加/i,
OPEN_NAME=/expanded|(^|[-_ ])(is-)?open($|[-_ ])/i,FOLDED_NAME=/plus|collapsed|closed/i,MIN_INDENT=2.5,OTHER_CONTROLS="[aria-haspopup],[role=switch],[role=check\
box],[role=combobox],input,[class*=dropdown],[data-bs-toggle=dropdown]",TREE_COLUMNS=4,tried2=new Set;function forgetTried(){tried2.clear()}function markTried({
row},rows){tried2.add(keyOf(row,rows))}function keyOf(row,rows){let text=row.texts.join();return`${rows.slice(0,rows.indexOf(row)).filter(other=>other.texts[0]===
row.texts[0]&&other.texts.join()===text).length} ${text}`}function branchOf(row){let{el,cells}=row.drawn;for(let[column,cell]of cells.slice(0,TREE_COLUMNS).entries()){
let control=cell?.text&&cell.el.firstElementChild?controlBeforeText(cell.el):void 0;if(control)return{row,control,column}}return el.ariaExpanded!==null&&el.ariaLevel!==
null?{row,control:null,column:0}:null}function controlBeforeText(cell){return[...cell.querySelectorAll("*")].filter(el=>{let names=attributesOf(el,["class","ari\
a-label","title"]).join(" ");return(el.ariaExpanded!==null||CONTROL_NAME.test(names))&&!OTHER_NAME.test(names)}).find(el=>{let isBare=!hasLetterOrDigit(el.textContent)||
el.matches("[class*=material-]"),invitesClick2=hasHandler(el)||el.matches("button,a,[role=button]");return isBare&&invitesClick2&&!el.closest(OTHER_CONTROLS)&&isVisible(
el)&&boxOf(el).left<textStartOf(cell)})}function textStartOf(cell){let walker=document.createTreeWalker(cell,NodeFilter.SHOW_TEXT);for(;walker.nextNode();){if(!hasLetterOrDigit(
walker.currentNode.nodeValue??""))continue;let range=new Range;return range.selectNode(walker.currentNode),range.getBoundingClientRect().left}return-1/0}function indentOf(row,column){
let cell=row?.drawn.cells[column];return cell?textStartOf(cell.el)-boxOf(cell.el).left:-1/0}function isOpen({row,control,column},next){let stated=control?.ariaExpanded??
row.drawn.el.ariaExpanded;if(stated!==null)return stated==="true";if(row.kind==="note")return next?.kind!=="note"&&next!==void 0;let names=(control?[control,...control.
querySelectorAll("*")]:[]).map(part=>part.getAttribute("class")).join(" ");return FOLDED_NAME.test(names)?!1:OPEN_NAME.test(names)||indentOf(next,column)>indentOf(
row,column)+MIN_INDENT}function*foldedAmong(rows){for(let[at,row]of rows.entries()){let branch=branchOf(row);branch&&!isOpen(branch,rows[at+1])&&(yield branch)}}
function firstUntried(rows){return foldedAmong(rows).find(({row})=>!tried2.has(keyOf(row,rows)))}function hidesRows({row,control},rows){return(control?.ariaExpanded??
row.drawn.el.ariaExpanded)==="false"&&row.drawn.el.ariaLevel!==null||!tried2.has(keyOf(row,rows))}var TreeReader=class{top=null;read(rows){let nested=0;for(let row of rows.
filter(({kind})=>kind==="data")){let branch=this.top?null:branchOf(row);branch&&(this.top={column:branch.column,indent:indentOf(row,branch.column)}),this.top&&indentOf(
row,this.top.column)>this.top.indent+MIN_INDENT&&nested++}let name=foldedAmong(rows).find(branch=>hidesRows(branch,rows))?.row.texts.find(Boolean),signs=name?[{
name:"collapsed",detail:`the row ${quote(name)} is folded, and may hide others`}]:[];return{nested,signs}}};var SCORE_OF_TARGET=1e12,BONUS_ROWS=3,WEIGHT_WITHOUT_HEADINGS=.2,WEIGHT_OF_FORM=.01,WIDE=" wide",Found=class{wide=null;wasMoved=!1;listing;seenAt=changeCount();query;scope;constructor(listing,query2,scope){
this.listing=listing,this.query={...query2,like:namesOf(listing.columns),shape:listing.shape},this.scope=scope}look=()=>{if(this.seenAt!==changeCount()||!this.listing.
root.isConnected){let all=allListings(this.query,this.scope),same=all.find(({root})=>root===this.listing.root)??all.find(({box})=>box===this.listing.box);if(!same)
throw new Refusal("STALE_REF","the table was replaced while it was read");this.listing=same,this.seenAt=changeCount()}return this.listing instanceof Grid&&(this.
listing.isWindow=this.wide!==null),this.listing};lastSeen(){return this.listing}async measure(earlier){if(earlier?.wide){this.wide=earlier.wide;return}let drawsInView=await drawsColumnsInView(
this.look);this.wasMoved=drawsInView!==null,drawsInView&&(this.wide=await allColumns(this.look))}},found=new Map;function allListings(query2,scope){return query2.
isList?allLists(query2,scope):allGrids(query2,scope)}async function findTables(id,query2){let scope=id===null?null:elementOf(id),all=allListings(query2,scope),before=found;
query2.shape===null&&forgetTried(),found=new Map(all.map(listing=>[idOfListing(listing),new Found(listing,query2,scope)]));let candidates=[];for(let listing of scope&&
!query2.isList&&!query2.layout?listingsAt(scope,all):all){let table=foundAs(idOfListing(listing)),isLaterPage=query2.shape!==null;!query2.isList&&(!isLaterPage||
query2.shape?.endsWith(WIDE))&&await table.measure(isLaterPage?before.get(idOfListing(listing)):void 0),candidates.push(toCandidate(listing,table,scope))}return candidates}
function idOfListing(listing){return idOf(listing.root,"table","")}function listingsAt(scope,all){let inside=all.filter(({root,rows})=>isWithin(root,scope)||rows.
length>1&&[rows[0],rows[1]].every(parts=>parts.some(part=>isWithin(part,scope))));if(inside.length)return inside;let around=all.filter(({box})=>isWithin(scope,box));
return around.filter(({box})=>!around.some(inner=>inner.box!==box&&isWithin(inner.box,box)))}function toCandidate(listing,table,scope){let{root,rows,shape}=listing,
headers=(table.wide??listing.columns).map(({name})=>name),isTarget=scope!==null&&(scope===root||scope===rows[0]?.[0].closest("table")),size=listing.isList?lengthOf(
rows.flat()):(rows.length+BONUS_ROWS)*headers.length;return{id:idOfListing(listing),name:statedName(root)||tidy(root.querySelector("caption")?.textContent),headers,
shape:table.wide?shape+WIDE:shape,rows:rows.length,score:isTarget?SCORE_OF_TARGET:size*weightOf(listing),isAside:!scope&&isAside(listing.box)}}function weightOf({
isList,headRows,rows,columns}){if(isList)return columns.length>1?1:WEIGHT_WITHOUT_HEADINGS;if(headRows.length)return 1;let sample=rows.slice(0,10);return sample.
filter(([row])=>row.querySelector("input:not([type=checkbox],[type=radio],[type=hidden]),select")).length>sample.length/2?WEIGHT_OF_FORM:WEIGHT_WITHOUT_HEADINGS}
function foundAs(id){let table=found.get(id);if(!table)throw new Refusal("STALE_REF","the table was replaced while it was read");return table}function rivalsOf(table){
let{box}=table.look();return[...found.values()].filter(other=>other!==table).map(other=>other.lastSeen()).filter(other=>other.headRows.length&&!isWithin(other.box,
box)&&!isWithin(box,other.box)&&!isAside(other.box))}var MAY_BE_SPINNER="[aria-busy=true],[class*=loading i],[class*=spinning i],[id*=loading i],[id*=processing i]",SPINNER_NAME=/(^|[^a-z])(loading|spinning|processing)|[a-z](Loading|Processing)/,
ROOM_BELOW2=60,MAX_ANIMATED_ROWS=2e3;function isBusy({root,box,rows}){if(document.readyState==="loading"||selfAndAncestors(root,6).filter(el=>el!==document.documentElement).
some(el=>el.matches("[aria-busy=true]")))return!0;for(let el of document.querySelectorAll(MAY_BE_SPINNER))if(!el.contains(root)&&isShownSpinner(el)&&liesOver(boxOf(
el),boxOf(box)))return!0;let drawn=new Set(rows.length<MAX_ANIMATED_ROWS?rows.flat():[]);if(document.getAnimations().some(animation=>movesOrFades(animation,drawn)))
return!0;let last=rows.at(-1)?.[0];return last!==void 0&&last.childElementCount<=1&&LOADING.test(textOf(last,40))}function movesOrFades(animation,rows){let target=animation.
effect instanceof KeyframeEffect?animation.effect.target:null;return animation instanceof CSSTransition&&/^(opacity|transform|top)$/.test(animation.transitionProperty)&&
target!==null&&rows.has(target)}function isShownSpinner(el){if(!(SPINNER_NAME.test(attributesOf(el,["class","id"]).join(" "))||el.ariaBusy==="true")||el.closest(
"td,[role=cell],[role=gridcell]")||!isVisible(el)||el.closest("a,button")&&!el.getAnimations({subtree:!0}).length)return!1;let isFadingOut=/leave/.test(el.className),
isEmpty=boxOf(el).height<2;return el.checkVisibility({opacityProperty:!0})&&!isFadingOut&&!isEmpty}function liesOver(box,table){return box.left<table.right&&box.
right>table.left&&box.top<table.bottom+ROOM_BELOW2&&box.bottom>table.top}var SAMPLED_ROWS2=3;function unreadColumns(table){let detail=whyColumnsAreUnread(table);return detail?[{name:"columns",detail}]:[]}function whyColumnsAreUnread(table){
let listing=table.look();if(!listing.rows.length||listing.isList)return null;if((table.wide??listing.columns).every(({name})=>!name))return"none of the grid's h\
eadings was read";if(listing.shape&&hasCellsBeside(listing))return"cells stand beside the rows that were read";if(table.wide)return null;if(hasUndrawnRoom(listing))
return"the grid has room for columns that it does not draw";let count2=ariaCount(listing,"aria-colcount"),last=Math.max(listing.columns.length,...listing.columns.
map(column=>Number(ariaIndexOf(column))));return!table.wasMoved&&count2>last?`the grid announces ${count2} columns, and draws ${listing.columns.length}`:null}function ariaCount({
root},attribute){let holder=selfAndAncestors(root,6).find(el=>el.hasAttribute(attribute));return Number(holder?.getAttribute(attribute))}function hasCellsBeside({
box,rows}){let wrapper=ancestorsOf(box,3).findLast(el=>!isWholePage(el))??box,own=new Set(rows.flat()),others=[...wrapper.querySelectorAll("div")].filter(el=>el.
textContent.trim()&&!selfAndAncestors(el,5).some(part=>own.has(part)));return rows.length>=SAMPLED_ROWS2&&rows.slice(0,SAMPLED_ROWS2).every(([row])=>others.some(
el=>!el.contains(row)&&isLevelWith(el,row)))}function isLevelWith(el,row){let[a,b]=[boxOf(el),boxOf(row)];return Math.abs(a.top-b.top)<LEVEL_TOLERANCE&&Math.abs(
a.height-b.height)<LEVEL_TOLERANCE&&isVisible(el)}var MAX_LABEL_LENGTH3=30,AMOUNT=/^[^\p{L}\d]{0,3}\d[\d.,'’\s]*[^\d]{0,4}$/u;function totalKindOf(texts){let word=wordOf(labelIn(texts));return TOTAL.test(word)?
PART_TOTAL.test(word)?"part":"grand":"other"}function labelIn(texts){return texts.find(text=>/\p{L}/u.test(text))??""}function wordOf(label){return label.length<
MAX_LABEL_LENGTH3?squash(bareLabel(label)):""}var TotalFinder=class{records=0;sums=[];isAlwaysFilled=[];lastRecords=[];note(row,texts,isRecord){if(!isRecord){this.
sums=[];return}this.records++,this.lastRecords=[...this.lastRecords.slice(-1),row];for(let[at,text]of texts.entries())this.sums[at]=(this.sums[at]??0)+unitsIn(text),
this.isAlwaysFilled[at]=(this.isAlwaysFilled[at]??!0)&&!isBlank(text)}isTotal(row,texts,isLast){let label=labelIn(texts),word=wordOf(label),isLabelled=TOTAL.test(
word);if(!isLabelled&&!isLast)return!1;let spans=row.cells[texts.indexOf(label)+1]===null,lacksCells=spans||texts.some((text,at)=>isBlank(text)&&this.isAlwaysFilled[at]),
amounts=[...texts.keys()].filter(at=>unitsIn(texts[at])!==0&&!(at===0&&unitsIn(texts[at])===this.records+1)),met=amounts.filter(at=>this.records>1&&unitsIn(texts[at])===
this.sums[at]),addsUp=met.length>0&&(lacksCells||met.length===amounts.length);if(!isLabelled)return addsUp&&lacksCells&&this.records>2&&(spans||!label||this.isSetOff(
row));if(!ALSO_A_NAME.test(word))return isLast||texts.some(isBlank);if(spans||addsUp)return!0;let hasOnlyAmounts=texts.filter(text=>text!==label&&!isBlank(text)).
every(text=>AMOUNT.test(text));if(row.el.querySelector("a[href]")||!(hasOnlyAmounts||lacksCells))return!1;let exceedsSum=texts.some((text,at)=>unitsIn(text)>=this.
sums[at]&&this.sums[at]>0);return this.isSetOff(row)||isLast&&hasOnlyAmounts&&(exceedsSum||lacksCells&&this.records>2)}isSetOff(row){let[look2,...others]=[row,...this.
lastRecords].map(one=>lookOf(one.el,one.cells.findLast(Boolean)?.el));return others.length>1&&!others.includes(look2)&&!row.el.matches(":hover,[class*=hover]")}};
function isBlank(text){return/^[-—/]*$/.test(text)}function unitsIn(text){if(!AMOUNT.test(text))return 0;let units=Number(text.replace(/\D/g,""));return/[-−(]/.
test(text)?-units:units}function*readRows(listing){let headers=namesOf(listing.columns),totals=new TotalFinder,left=listing.rows.length;for(let drawn of listing.read()){left--;let texts=headers.
map((_,at)=>drawn.cells[at]?.text??"");if(listing.isList){yield{drawn,texts,kind:"data"};continue}let isAtEdge=left===0||left===listing.rows.length-1,kind=kindOf(
drawn,texts,headers,listing.rows.length===1);kind!=="blank"&&isPager(drawn,headers.length,isAtEdge)&&(kind="blank");let isWhole=missingHeading(drawn,headers)===
void 0;kind==="data"&&(drawn.isFoot||isWhole&&totals.isTotal(drawn,texts,left===0))&&(kind="total"),totals.note(drawn,texts,kind==="data"),yield{drawn,texts,kind}}}
function kindOf(drawn,texts,headers,isOnly){let filled=texts.filter(Boolean),cellCount=drawn.cells.filter(Boolean).length,isOneCell=cellCount<=1&&(drawn.cells.includes(
null)||!drawn.mayBePartial)&&(headers.length>1||isOnly),spansTable=isOneCell&&headers.length>1,saysLoading=filled.length>0&&filled.every(text=>LOADING.test(text));
if((drawn.mayBePartial?drawn.el.ariaBusy==="true"||saysLoading:saysLoading&&filled.length>1)&&!isOneCell)return"pending";if(!filled.length&&(spansTable||!showsPictureOrField(
drawn.el)))return cellCount>1&&drawn.el.clientHeight>0&&!drawn.isFoot?"pending":"blank";let saysNoData2=filled.length===1&&(isOnly||isOneCell)&&NO_DATA.test(filled[0]),
repeatsHead=headers.length>1&&headers.every((header,column)=>header===tidy(texts[column]));return saysNoData2||repeatsHead||isOneCell&&saysLoading?"blank":drawn.
isFoot?"data":spansTable?"note":"data"}function isPager(drawn,width,isAtEdge){let cellCount=drawn.cells.filter(Boolean).length;return(drawn.isFoot||cellCount===
1&&width>1||isAtEdge&&cellCount<width)&&isPagerRow(drawn.el)}function showsPictureOrField(row){return row.clientHeight>0&&!row.matches("[aria-hidden=true]")&&row.
querySelector("img,input:not([type=checkbox],[type=radio],[type=hidden])")!==null}function toBatch(rows,headers,then){let batch={headers,rows:[],links:[],totals:[],notes:[],totalPlaces:[],notePlaces:[],nested:0,signs:[],then};for(let{kind,drawn}of rows){
let texts=headers.map((_,at)=>drawn.cells[at]?.text??"");kind==="data"?(batch.rows.push(texts),batch.links.push(linksIn(drawn,headers)),batch.signs.length||batch.
signs.push(...gapsIn(drawn,headers))):kind==="total"?(batch.totals.push(texts),batch.totalPlaces.push([batch.rows.length,totalKindOf(texts)])):kind==="note"&&(batch.
notes.push(texts.find(Boolean)??drawn.stray),batch.notePlaces.push(batch.rows.length))}return batch}function linksIn({cells},headers){let links=headers.map((_,at)=>cells[at]?
linkIn(cells[at].el):"");return links.some(Boolean)?links:[]}function gapsIn(row,headers){let missing=missingHeading(row,headers);return missing?[{name:"columns",
detail:`a row has no cell drawn under ${quote(missing)}`}]:row.stray?[{name:"columns",detail:`the cell ${quote(row.stray.slice(0,80))} stands under no heading`}]:
[]}var TAIL_LENGTH=30,KEY_CELLS_IF_WIDE=3,Bookmark=class{lastRow=null;offset=0;tail=[];lastStart="";isWide;constructor(isWide){this.isWide=isWide}advance(rows,origin){
let data=rows.filter(isData).slice(-TAIL_LENGTH),last=data.at(-1);last&&(this.tail=[...this.tail,...data.map(row=>this.keyOf(row))].slice(-TAIL_LENGTH),this.lastRow=
last.drawn.el,this.lastStart=last.texts.filter(Boolean).slice(0,2).join("").replace(/\s+/g,""),this.offset=boxOf(last.drawn.el).top-origin)}isAtEndOf({rows}){let last=rows.
at(-1);return last?.[0]===this.lastRow&&textOfRow(last).startsWith(this.lastStart)}rowsAfter(all,origin){let data=all.filter(isData),last=this.findLastRead(data,
origin);return last?(this.lastRow=last.drawn.el,all.slice(all.indexOf(last)+1)):data.length&&data.slice(-3).every(row=>this.tail.includes(this.keyOf(row)))?[]:null}findLastRead(data,origin){
let keys=data.map(row=>this.keyOf(row)),nearest=null,nearestDistance=1/0;for(let[at,row]of data.entries()){if(keys[at]!==this.tail.at(-1))continue;let distance=Math.
abs(boxOf(row.drawn.el).top-origin-this.offset),isInPlace=origin!==0&&distance<2;distance>=nearestDistance||!(isInPlace||this.tailEndsAt(keys,at))||(nearest=row,
nearestDistance=distance)}return nearest}tailEndsAt(keys,at){let compared=Math.min(this.tail.length,at+1);for(let back=0;back<compared;back++)if(keys[at-back]!==
this.tail.at(-1-back))return!1;return!0}keyOf({texts,drawn}){if(!this.isWide)return texts.filter(Boolean).join("	");let cells=drawn.cells.flatMap(cell=>cell?.text?
[cell]:[]);return cells.sort((a,b)=>boxOf(a.el).left-boxOf(b.el).left),cells.slice(0,KEY_CELLS_IF_WIDE).map(cell=>cell.text).join("	")}};function isData(row){return row.
kind==="data"}var BATCH_SIZE=2e3,MAX_MISSES=40,FEW_MISSES=10,MISSES_BEFORE_WHEEL=4,MAX_EMPTY_ROWS=2,HEIGHTS_TO_TOP=-1e4,MAX_TURNS_TO_TOP=500,Walk=class{look;wide;bookmark;tree=new TreeReader;unread=null;trailing=[];misses=0;hasBegun=!1;isWheeled=!1;followsBox=!1;hasGrown=!1;probe=!1;constructor(look2,wide){
this.look=look2,this.wide=wide,this.bookmark=new Bookmark(wide!==null)}async next(probe){return this.probe=probe,!this.hasBegun&&(this.hasBegun=!0,await this.goToTop())?
this.batchOf([],"scrolled"):this.isWheeled?this.endOrWheelOn():(this.bookmark.lastRow||(this.unread??=readRows(this.look())),this.unread?this.firstRows(this.unread):
this.laterRows())}async goToTop(){let{box,isVirtual}=viewportOf(this.look());return isVirtual?box.scrollTop<=0?!1:(await scrollBox(box,{top:0}),await nextFrame(),
!0):this.wheelToTop()}async wheelToTop(){let turns=0,first;do if(first=textOfRow(this.look().rows[0]??[]),!await wheelList(this.look(),HEIGHTS_TO_TOP,this.probe))
break;while(++turns<MAX_TURNS_TO_TOP&&first!==textOfRow(this.look().rows[0]??[]));return turns>0}async firstRows(unread){let viewport=viewportOf(this.look()),drawn=[];
for(;drawn.length<BATCH_SIZE;){let{value:row,done}=unread.next();if(done)break;drawn.push(row)}let isLast=drawn.length<BATCH_SIZE,batch=await this.take(viewport.
isVirtual&&isLast?this.readyAmong(drawn):drawn,viewport.origin);if(!isLast)return{...batch,then:"more"};this.unread=null;let mayHaveMore=viewport.isVirtual||this.
probe&&!viewport.isScripted&&overflowOf(viewport.box,"vertical")>1;return this.isWheeled=!this.bookmark.lastRow||!mayHaveMore,this.isWheeled?{...batch,then:"mor\
e"}:(await this.scrollOn(viewport),batch)}async laterRows(){let viewport=scrolledViewportOf(this.look()),rows=this.freshRows(viewport.origin);if(!rows?.some(isData))
return this.waitForRows(viewport,rows===null);this.misses=0,this.followsBox=!0;let batch=await this.take(rows,viewport.origin);for(let frames=0;frames<2&&!viewport.
isVirtual;frames++)await nextFrame();return await this.scrollOn(viewport),batch}freshRows(origin){let{isVirtual,isScripted}=viewportOf(this.look());if(!isVirtual&&
!isScripted&&!canScrollBarGoOn(this.look())&&!this.hasGrown&&this.bookmark.isAtEndOf(this.look()))return[];let rows=this.bookmark.rowsAfter([...readRows(this.look())],
origin);return rows?(rows.length&&!rows.some(isData)&&!this.wide&&(this.trailing=rows),this.readyAmong(rows)):null}readyAmong(rows){if(this.misses>FEW_MISSES)return rows;
let headers=this.wide?[]:namesOf(this.look().columns),at=rows.findIndex(row=>row.kind==="pending"||isData(row)&&missingHeading(row.drawn,headers));return at<0||
at===0&&!this.bookmark.lastRow?rows:rows.slice(0,at)}async take(rows,origin){let carried=this.unread?this.trailing:[],isScrolled=this.unread===null;this.hasGrown||=
isScrolled;let tree=this.tree.read(rows),end=rows.findLastIndex(isData)+1;this.bookmark.advance(rows,origin);let empty=rows.slice(0,end).filter(({kind})=>kind===
"pending").length,gaps=isScrolled&&empty>MAX_EMPTY_ROWS?[{name:"scroll",detail:`${empty} rows stayed empty`}]:[],headers=this.headers(),whole2=await this.widened(
rows);this.trailing=whole2.slice(end);let batch=toBatch([...carried,...whole2.slice(0,end)],headers,"scrolled");return{...batch,isScrolled,nested:tree.nested,signs:[
...batch.signs,...tree.signs,...gaps]}}async widened(rows){if(!this.wide||!rows.length)return rows;let drawn=await widen(this.look,this.wide,rows.map(row=>row.drawn));
return rows.map((row,at)=>row.kind==="note"?row:{...row,drawn:drawn[at]})}headers(){return(this.wide??this.look().columns).map(({name})=>name)}batchOf(rows,then){
return toBatch(rows,this.headers(),then)}scrollOn({box,isVirtual}){let margin=Math.min(box.clientHeight/3,80);return scrollBox(box,{top:isVirtual?this.bookmark.
offset-margin:box.scrollHeight})}async waitForRows(viewport,hasLostPlace){let{box,isVirtual,roomBelow}=viewport,isAtBottom=box.scrollTop+box.clientHeight>=box.scrollHeight-
2,expectsMore=hasLostPlace||isVirtual&&roomBelow>0||isBusy(this.look()),seemsEnded=isAtBottom&&!expectsMore,timer2=this.probe?timeToLastTimer():0;if(seemsEnded&&
this.misses>0&&!timer2)return isVirtual?this.end():this.endOrWheelOn();if(this.misses++,!this.followsBox&&getComputedStyle(box).overflowY==="hidden"&&this.misses>
MISSES_BEFORE_WHEEL)return this.changeToWheel(box);if(this.misses>MAX_MISSES)return this.giveUp("scrolling did not draw the next rows of the list");let before=changeCount(),
lastLookMs=this.probe?Math.max(500,timer2):50;if(await nextChange(seemsEnded?lastLookMs:300),hasLostPlace){let hasWaitedEnough=this.misses%4===0;isVirtual&&hasWaitedEnough&&
await scrollBox(box,{top:this.bookmark.offset-box.clientHeight/2})}else!isAtBottom&&(changeCount()===before||this.misses>1)&&await scrollBox(box,{top:box.scrollTop+
(isVirtual?box.clientHeight/4:box.scrollHeight)});return this.batchOf([],"scrolled")}async changeToWheel(box){await scrollBox(box,{top:0}),this.misses=0;let hasMoved=await wheelList(
this.look(),.5,!0);return this.isWheeled=hasMoved,this.followsBox=!hasMoved,this.batchOf([],"scrolled")}async endOrWheelOn(){let wasRedrawn=this.bookmark.lastRow!==
null&&await wheelList(this.look(),.5,this.probe),bottom=bottomOfView(this.look()),fresh=wasRedrawn?this.freshRows(0)?.filter(({drawn})=>boxOf(drawn.el).top<bottom-
2):[];return fresh?(this.isWheeled=!0,fresh.some(isData)?(this.misses=0,this.take(fresh,0)):(this.misses++,!canScrollBarGoOn(this.look())||!this.bookmark.lastRow?
wasRedrawn&&this.misses<FEW_MISSES?this.batchOf([],"scrolled"):this.end():this.misses<MAX_MISSES?this.batchOf([],"scrolled"):this.giveUp("the list's scroll bar \
goes on, and no rows come"))):this.findPlaceAgain()}async findPlaceAgain(){return++this.misses>FEW_MISSES?this.giveUp("scrolling skipped some rows of the list"):
(await wheelList(this.look(),-.75,!0),this.batchOf([],"scrolled"))}async end(){let batch=this.batchOf(this.trailing,"end");return this.probe||await this.goToTop(),
batch}giveUp(detail){return{...this.batchOf([],"end"),signs:[{name:"scroll",detail}]}}};var SAMPLE_COUNT=20,FOLDING="[aria-expanded],[class*=tree i],[class*=expand i],[class*=toggle i],[class*=unfold i],[title*=展开]",serials=new WeakMap,lastSerial=0,
walk=null,unfolding=null;function tableState(id){let table=foundAs(id),listing=table.look(),data=listing.rows.filter((parts,at)=>mayBeRecord(parts,at===0||at===
listing.rows.length-1)),inner=listing.rows.slice(1,-1).filter(([row])=>!isInSection(row,"tfoot")&&!(isSpanningRow(row)&&isPagerRow(row))),title=listing.rows.slice(
0,1).filter(([row])=>listing.rows.length>1&&!isPagerRow(row)),ownRows=new Set([...listing.headRows.filter(row=>!isPagerHead(row)),...[...data,...inner,...title].
flat()]),paging=pagingOf({table:listing.box,rivals:rivalsOf(table),rows:ownRows,drawn:data.length}),texts=data.map(textOfRow),notice=data.length?"":noticeIn(listing.
rows.flat());return walk=null,{...paging,signs:[...paging.signs,...unreadColumns(table)],drawn:data.length,digest:digestOf(texts.join(`
`)),samples:texts.slice(0,SAMPLE_COUNT).map(digestOf),saysEmpty:!data.length&&saysNoData(listing,notice),notice,drawing:`${performance.timeOrigin} ${data.length?
serialOf(data[0][0]):0}`,busy:isBusy(listing),announcedRows:announcedRows(listing),mayBeFolded:listing.rows.some(parts=>parts.some(part=>part.querySelector(FOLDING)))}}
function nextRows(id,probe){let table=foundAs(id);return walk??=new Walk(table.look,table.wide),walk.next(probe)}function nextFolded(id,isFirst){isFirst&&forgetTried();
let rows=[...readRows(foundAs(id).look())],last=isFirst?null:unfolding;if(unfolding=null,last?.branch.control?.isConnected&&rows.length<last.rows)return describe(
last.branch.control);let branch=firstUntried(rows);return branch?.control?(markTried(branch,rows),unfolding={branch,rows:rows.length},describe(branch.control)):
null}function pagerAround(id,drawn,query2){let rivals=allGrids({...query2,layout:null,shape:""},null).filter(grid=>grid.headRows.length);return pagingOf({table:elementOf(
id),rivals,rows:new Set,drawn})}function mayBeRecord(parts,isAtEdge){let[row]=parts;return isSpanningRow(row)||isInSection(row,"tfoot")||!textOfRow(parts)?!1:!(isAtEdge&&
row.querySelector(":scope > [colspan]")&&isPagerRow(row))}function isPagerHead(row){return isSpanningRow(row)&&isPagerRow(row)}function isSpanningRow(row){return row.
childElementCount===1&&spanOf(row.children[0],"col")>1}function noticeIn(rows){let notices=rows.filter(row=>isSpanningRow(row)&&!isPagerRow(row));return tidy(notices.
map(row=>textOf(row,200)).join(" "))}function saysNoData({box},notice){return notice?NO_DATA.test(notice):selfAndAncestors(box,3).some(el=>NO_DATA.test(textOf(el,
500)))}function announcedRows(listing){let count2=ariaCount(listing,"aria-rowcount"),headLevels=new Set(listing.headRows.map(row=>row.ariaRowIndex??Math.round(row.
getBoundingClientRect().top))),firstIndex=Number(listing.rows[0]?.[0].ariaRowIndex),above=firstIndex>0&&firstIndex<=headLevels.size+2?firstIndex-1:headLevels.size;
return count2>0?Math.max(0,count2-above):null}function serialOf(row){let serial=serials.get(row)??++lastSerial;return serials.set(row,serial),serial}var API={changed:nextChange,exportStorage,importStorage,pageState,rehearse,settle,timeToLastTimer,controlOf,findAt,findTarget,nearMatches,reachOf,checked:id=>checkedOf(
elementOf(id))??drawnTickState(elementOf(id)),describe:id=>(forgetSpots(),describe(unchangedElement(id))),shown:id=>isShown(elementOf(id)),aimFor,findByHints,findWithHints,
hintsFor:id=>hintsFor(elementOf(id),!1),lastingTarget:id=>targetWithHints(elementOf(id)),unwatch,watch,aim:aimAndArm,aimThrough,arm,disarm,framePlace,keyTarget,
nextKeyTarget,scrollAround,takeFocus,typedValue,beginFill:(id,text,secret,commit,mayBeJob)=>mayBeJob&&!secret&&needsJob(unchangedElement(id),text,commit)?{how:"\
job"}:beginFill(id,text,secret),endFill,fileField,mayNeedKeys,readBack,announce:id=>announce(elementOf(id)),chooseNative,nativeOptions,openList,offstage,modalText,
closePopup,offerPaste,readNative,isNativeList:id=>elementOf(id)instanceof HTMLSelectElement,body:()=>describe(document.body),beginJob,endJob,nextMove,beginReading,
box:elementBox,drawMarks,labelSpots,readOn,view:pageBoxes,embeddedFile,newShownFiles,passShownFiles,readyToPrint,saveShownFile,countStatedBy,findTables,nextFolded,
nextRows,pagerAround,tableState};var begunOn=null;function begin2(){begunOn!==document&&(begunOn=document,watchChanges(document),watchPasswords(),removeListeners(),addListeners())}async function call(name,args){
try{return begin2(),{value:await API[name](...args)??null}}catch(error){if(!(error instanceof Refusal))throw error;return{code:error.code,message:error.message}}}
begin2();globalThis.agentNode={begin:begin2,call,elementOf,idOf,possibleHosts,addListening,addRoot:addClosedRoot};
})()
