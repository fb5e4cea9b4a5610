/* Built from ../src by `npm run build`. */
globalThis.agentNode?agentNode.begin():(()=>{"use strict";
var pattern=String.raw;function anywhere(words){return new RegExp(Object.values(words).flat().join("|"),"i")}function whole(words,suffix=""){return new RegExp(`\
^(?:${Object.values(words).flat().join("|")})${suffix}$`)}function inOrder(entries){return entries.map(([,source])=>new RegExp(source,"i"))}var NEGATION=anywhere(
{en:[pattern`\b(?:not |don't |un|dis)`],zh:["(?:[不未非无]|取消) ?"]}),SECRET_FIELD=anywhere({en:["passw(or)?d",pattern`\bpwd\b`,pattern`\bpin\b`,pattern`\bt?otp\b`,
pattern`\b[2m]fa\b`,pattern`\bcv[vc]2?\b`,pattern`card.?(number|num|no\b)`,pattern`(sms|verif\w*|security|one.time|auth\w*).?code`],zh:["密码","口令","(短信|手\
机|动态|邮箱)(验证|校验)?码","卡号"]}),CURRENCY=anywhere({en:[pattern`(?<![a-z])(usd|eur|gbp|cny|rmb|jpy|hkd|twd|sgd|chf|cad|aud|nzd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|aed|rub) ?-?\d`,
pattern`\d ?(usd|eur|gbp|cny|rmb|jpy|hkd|twd|sgd|chf|cad|aud|nzd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|aed|rub|dollars?|euros?|yuan)\b`],zh:[pattern`\d ?[万亿]?[美欧港日]?[元圆円]`,
pattern`人民币 ?\d`]}),REMARK_IN_BRACKETS="([(（].*[)）])?",TOTAL=whole({en:["(grand|page|sub)?totals?","sum"],zh:[".{0,8}[合总總小累][计計]","总和",
"汇总","总额"]},REMARK_IN_BRACKETS),NO_DATA=anywhere({en:[pattern`\bno (\w+ )?(data|records?|results?|rows|entries|items)`,"nothing (found|to)","^empty$"],zh:[
"暂无","无(相关|符合.*|匹配.*)?(数据|记录|结果)","没有.*(数据|记录|结果)","未(查询|找)到"]}),LOADING=anywhere({en:[pattern`^(loading|processing|please wait)\W*$`],
zh:["^(正在|数据)?(加载|查询|处理)中","^正在(加载|查询)"]}),NEXT=whole({en:["(goto)?next(page)?","(load|show)more"],zh:["[下后後]一?[页頁]",
"(点击)?加载更多"]}),BACK=whole({en:["(goto)?(first|prev(ious)?)(page)?"],zh:["首[页頁]","第一[页頁]","[上前]一?[页頁]"]}),HOME=anywhere({zh:[
"^首"]}),PAGE=anywhere({en:["page"],zh:["页"]}),AROUND_PAGE_NUMBER=new RegExp(anywhere({zh:["第","页"]}).source+pattern`|\s`,"g"),COUNT=pattern`(\d{1,3}(?:,\d{3})+|\d+)`,
IN_ALL=pattern`(?:共|总|總|合计)(?:计|有|共|找到|查询到)?\s*[:：]?\s*`,STATED_TOTAL=inOrder([["zh",pattern`${IN_ALL}${COUNT}\s*(?:条|條|记录)`],
["zh",pattern`(?:总记录数?|总条数|记录总?数|总数)\s*[:：]?\s*${COUNT}`],["en",pattern`\btotal (?:records|rows|items|results)\s*[:：]?\s*${COUNT}`],
["en",pattern`\d\s*(?:-|–|to)\s*[\d,]+\s+of\s+${COUNT}`],["zh",pattern`${IN_ALL}${COUNT}\s*(?:项|笔|筆|行|张|人|个(?![月工]))`],["zh",pattern`共\s*\d+\s*页\s*[/,，]?\s*${COUNT}\s*条(?!\s*\/)`],
["zh",pattern`(?<!(?:每页|显示|选择?|选中|第|[-–到至])\s*|[\d,.])${COUNT}\s*条记录(?!\s*\/)`],["en",pattern`\btotal:?\s*${COUNT}(?![\d.,]|\s*(?:pages?|usd|eur|gbp|cny|rmb|[元$€£¥%]))`],
["en",pattern`(?<!(?:show|showing|selected|of \d)\s*|[\d,.])${COUNT}\s+(?:results?|records?|rows|items|entries)\b(?!\s*(?:per|\/|selected))`]]),BEFORE_PAGE_NUMBER=anywhere(
{en:["page"],zh:["第","页次[:：]?"]}).source,BEFORE_PAGE_COUNT=anywhere({en:["/","of"],zh:[pattern`[,，]?\s*共`]}).source,PAGE_OF_PAGES=[new RegExp(pattern`(?:${BEFORE_PAGE_NUMBER})\s*(\d+)\s*页?\s*(?:${BEFORE_PAGE_COUNT})\s*(\d+)(?!\d|\s*[条项笔行张])`,
"i"),...inOrder([["zh",pattern`(\d+)\s*\/\s*(\d+)\s*页`]])],PAGE_COUNT=inOrder([["zh",pattern`共\s*(\d+)\s*页`]]),NUMBERED_PAGE=anywhere({en:[pattern`\bpages?:?\s*\d`,
pattern`\d\s*pages\b`],zh:[pattern`\d\s*[页頁]`,pattern`[页頁][次码碼数數]\s*[:：]?\s*\d`]}),RANGE_OF_ROWS=anywhere({en:[pattern`\d\s*(?:-|–|to|\.\.)\s*[\d,]+\s+(?:out )?of\s+\d`],
zh:[pattern`\d\s*[-–到至]\s*第?\s*\d+\s*[条條]`]}),COUNT_OF_ROWS=inOrder([["en",pattern`${COUNT}\s+(?:records|rows|entries|results)\b`],["en",pattern`\b(?:total (?:records|rows|entries|results)|(?:record|row) count|records|rows)\s*:\s*${COUNT}`],
["en",pattern`\btotal (?:records|rows|entries|results)\s+${COUNT}`],["zh",pattern`${COUNT}\s*(?:条|條|记录)`],["zh",pattern`(?:总记录数?|总条数|记录总?数)\s*[:：]?\s*${COUNT}`]]),
TURNS_PAGES=anywhere({en:["(?<!home.?)page(?![-_ ]?(content|body|main|holder|wrap|client|valid)|=[a-z])","(load|show).?more"],zh:["[页頁](?!面)","加载更多"]});function tidy(text){return(text??"").replace(/[\s\p{Cc}]+/gu," ").trim()}function clip(text,most){return text.length>most?`${text.slice(0,most-1).toWellFormed()}\
…`:text}function squash(text){return text.replace(/[\s\u200b]+/g,"").toLowerCase()}function bareLabel(text){return text.replace(/^[*＊\s]+|[*＊:：\s]+$/g,"")}
function escapeRefs(text){return text.replace(/\[(\d+)\](?= [a-z|])/g,"［$1］")}function quote(text){return JSON.stringify(escapeRefs(text))}function refMark(id){
return`[${id}]`}function hasLetterOrDigit(text){return/[\p{L}\p{N}]/u.test(text)}var TIME=/\d{1,2}:\d\d(:\d\d)?([.,]\d+)?/g,DOTTED_DATE=/\d{1,4}\.\d\d\.\d{1,4}/g,CURRENCY_SIGN=/\p{Sc} ?[-−]?\d|\d ?\p{Sc}/u,TWO_DECIMALS=/\d[.,]\d\d(?!\d)/,GROUPED_DIGITS=/(?<![\d.])\d{1,3}([,.'’]\d{3})+(?!\d|\.\d{1,3}\.)/;
function looksLikeAmount(text){if(!/\d/.test(text))return!1;let rest=tidy(text).replace(TIME," ").replace(DOTTED_DATE," ");return[CURRENCY_SIGN,CURRENCY,TWO_DECIMALS,
GROUPED_DIGITS].some(sign=>sign.test(rest))}var NUMBER=/(\d+(?:[.,]\d+)*)/;function isCountingStep(before,after){let oldParts=before.split(NUMBER),newParts=after.
split(NUMBER);if(oldParts.length!==newParts.length)return!1;let changedAt=[...oldParts.keys()].filter(at=>oldParts[at]!==newParts[at]);if(changedAt.length!==1)return!1;
let from=oldParts[changedAt[0]],to=newParts[changedAt[0]];return/^\d+$/.test(from)&&/^\d+$/.test(to)&&Math.abs(Number(from)-Number(to))===1}function hasCurrencyBeside(before,after){
let prefix=/\D{0,4}$/.exec(before.trim().slice(-4))?.[0],suffix=/\d/.test(after)?"":after.trim();return[`${prefix}1`,`1${suffix}`].some(text=>CURRENCY_SIGN.test(
text)||CURRENCY.test(text))}function parseCount(digits){return digits?Number(digits.replaceAll(",","")):null}var CHANGES_FOR_MOTION=3,MAX_FOLLOWED_LENGTH=100,RECORDS_AT_EACH_END=100,PAUSES_FOR_REST=3,REST_SLACK_MS=500,histories=new WeakMap,lastInputAt=-1/0;function noteInput(){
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
return(attributesChangedAt.get(el)??-1/0)>performance.now()-ms}function nextChange(ms){return new Promise(resolve=>{let timer=setTimeout(finish,ms);changeListeners.
add(finish);function finish(){changeListeners.delete(finish),clearTimeout(timer),resolve()}})}var closedRoots=new WeakMap;function addClosedRoot(root){closedRoots.set(root.host,root)}function shadowOf(el){let root=el.shadowRoot??closedRoots.get(el);return root&&
watchChanges(root),root}function childrenOf(el){let assigned=el instanceof HTMLSlotElement?el.assignedNodes():[];if(assigned.length)return assigned;let children=[];
for(let node=(shadowOf(el)??el).firstChild;node;node=node.nextSibling)children.push(node);return children}function parentOf(node){let parent=node.parentNode;if(parent instanceof
ShadowRoot)return parent.host;if(!(parent instanceof Element))return null;for(let slot of shadowOf(parent)?.querySelectorAll("slot")??[])if(slot.assignedNodes().
includes(node))return slot;return parent}function selfAndAncestors(el,most=1/0){let path=[];for(let part=el;part&&path.length<most;part=parentOf(part))path.push(
part);return path}function ancestorsOf(el,most=1/0){return selfAndAncestors(el&&parentOf(el),most)}function isWithin(el,outer){return outer!==null&&selfAndAncestors(
el).includes(outer)}function follows(later,earlier){return!!(earlier.compareDocumentPosition(later)&Node.DOCUMENT_POSITION_FOLLOWING)}function isWholePage(el){return el===
document.body||el===document.documentElement}function byIdBeside(el,id){return el.getRootNode().getElementById(id??"")}var foundRoots=null;function allRoots(){if(foundRoots)
return foundRoots;let roots=[document];for(let root of roots){let walker=document.createTreeWalker(root,NodeFilter.SHOW_ELEMENT);for(let el=walker.nextNode();el;el=
walker.nextNode()){let shadow=shadowOf(el);shadow&&roots.push(shadow)}}return foundRoots=roots,queueMicrotask(()=>foundRoots=null),roots}function queryAll(selector){
let all=[];for(let root of allRoots()){let found=root.querySelectorAll(selector);for(let at=0,count=found.length;at<count;at++)all.push(found[at])}return all}function elementAt(x,y){
let el=document.elementFromPoint(x,y);for(;el;){let inner=shadowOf(el)?.elementFromPoint(x,y);if(!inner||inner.getRootNode()===el.getRootNode())break;el=inner}return el}
function focusedElement(){let el=document.activeElement;for(;el;){let inner=shadowOf(el)?.activeElement;if(!inner)break;el=inner}return el}var MAX_DEFERRED_FRAMES=4,FRAME_LIMIT_MS=500,frameRequests={last:0,byPage:!1};function requestFrame(onDrawn){let number=requestAnimationFrame(onDrawn);return frameRequests.
byPage||=number!==frameRequests.last+1,frameRequests.last=number,number}function pageAskedForFrame(){cancelAnimationFrame(requestFrame(()=>{}));let{byPage}=frameRequests;
return frameRequests.byPage=!1,byPage}function nextFrame(ms=50){return new Promise(resolve=>{requestFrame(()=>resolve(!0)),setTimeout(resolve,ms,!1)})}function nextTurn(){
return new Promise(resolve=>setTimeout(resolve))}async function untilQuiet(ms){let deadline=performance.now()+ms;for(let frames=0;;frames++){let seen;do seen=changeCount(),
await nextTurn();while(seen!==changeCount()&&performance.now()<deadline);if(frames===MAX_DEFERRED_FRAMES||!pageAskedForFrame()||!await nextFrame(FRAME_LIMIT_MS))
return}}var Refusal=class extends Error{code;constructor(code,message){super(message),this.code=code}};var FIELDS="input:not([type=hidden]),select,textarea",CONTROLS=`${FIELDS},button,a[href],[role=button],[role=combobox],[role=textbox]`,ROWS="tr,li,[role=row],[r\
ole=listitem]",TABLES="table,[role=table],[role=grid],[role=treegrid]",READ_ONLY="[readonly],[aria-readonly=true]",CURRENT="[aria-current]:not([aria-current=fal\
se])",UNDRAWN_TAGS=new Set(["script","style","noscript","template","head","datalist"]);function boxOf(el){let box=el.getBoundingClientRect();if(box.width&&box.height||!/^(visible)?$/.test(getComputedStyle(el).overflow))return box;let range=new Range;
return range.selectNodeContents(shadowOf(el)??el),range.getBoundingClientRect()}function isSameBox(a,b){let moved=Math.abs(a.x-b.x)+Math.abs(a.y-b.y),resized=Math.
abs(a.width-b.width)+Math.abs(a.height-b.height);return moved+resized<.1}function isLaidOut(el){return el.checkVisibility()||el.isConnected&&getComputedStyle(el).
display==="contents"}function isVisible(el){if(el instanceof HTMLAreaElement){let image=imageOf(el);return image!==void 0&&isVisible(image)}if(!isPainted(el))return!1;
let box=boxOf(el);return box.width>0&&box.height>0&&!isFoldedAway(el)}function isVisibleText(text){let parent=parentOf(text);if(!parent||!isPainted(parent)||isFoldedAway(
parent))return!1;let range=new Range;return range.selectNode(text),range.getClientRects().length>0}function isPainted(el){return el.checkVisibility({visibilityProperty:!0})?
!0:isLaidOut(el)&&getComputedStyle(el).visibility==="visible"}function isFoldedAway(el){for(let box=el.parentElement;box&&!isWholePage(box);box=box.parentElement){
if(box.clientHeight&&box.clientWidth)continue;let{overflow,display,position}=getComputedStyle(box);if(overflow==="visible"||/^(inline|contents)$/.test(display))
continue;let escapingPositions=position==="static"?/fixed|absolute/:/fixed/,path=selfAndAncestors(el);return!path.slice(0,path.indexOf(box)).some(part=>escapingPositions.
test(getComputedStyle(part).position))}return!1}function imageOf(area){let useMap=`#${area.closest("map")?.name}`;return[...document.images].find(image=>image.useMap===
useMap)}function hasOutline(el){let style=getComputedStyle(el);return parseFloat(style.borderBottomWidth)>0||style.boxShadow!=="none"}var MAX_SHELL_DEPTH=6;function labelsOf(el){return el.matches(`${FIELDS},button`)?[...el.labels??[]]:[]}function shellOf(el){if(!(el instanceof HTMLInputElement)||
!/^(text|search)$/.test(el.type)||!el.hasAttribute("role"))return el;for(let box of selfAndAncestors(el,MAX_SHELL_DEPTH)){if(box.querySelectorAll(FIELDS).length>
1||box.querySelector("label")||box===document.body)break;if(hasOutline(box))return box}return el}function faceOf(el){if(!el.matches("input[type=checkbox],input[\
type=radio],input[type=file]"))return shellOf(el);if(canBePointedAt(el))return el;let standIns=labelsOf(el),wrapper=el.parentElement;return el.hasAttribute("rol\
e")&&wrapper?.querySelectorAll(FIELDS).length===1&&isLaidOut(el)&&standIns.push(wrapper),standIns.find(isVisible)??el}function canBePointedAt(el){let box=el.getBoundingClientRect(),
isOnPage=box.right+scrollX>0&&box.bottom+scrollY>0;if(!isVisible(el)||box.width<=2||box.height<=2||!isOnPage)return!1;let style=getComputedStyle(el);return style.
pointerEvents!=="none"&&style.clip==="auto"&&style.clipPath==="none"}function isShown(el){return isVisible(faceOf(el))}function textOf(el,most=2e3){let text="";return readChildren2(el),tidy(text);function readChildren2(parent){for(let node of childrenOf(parent)){if(text.length>most)
return;if(node instanceof Text&&(text+=node.data.replace(/\s+/g," ")),!(node instanceof Element)||node.matches("script,style,select,textarea,title,desc"))continue;
let style=getComputedStyle(node);if(style.display==="none"||style.visibility!=="visible")continue;let gap=style.display.startsWith("inline")&&node.localName!=="\
br"?"":" ";text+=gap,readChildren2(node),text+=gap}}}function ownTexts(el){return[...el.childNodes].filter(node=>node instanceof Text).map(node=>node.data)}function attributesOf(el,names){
return names.map(name=>el?.getAttribute(name)??"")}var LABELLED_ROLES=new Set(["textbox","searchbox","combobox","listbox","slider","spinbutton","file","canvas"]),CHECKED_ROLES=new Set(["checkbox","radio","switch",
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
table,tbody,iframe,frame")||el instanceof HTMLLabelElement&&el.control||!hasHandler(el)&&!isDraggable(el))return!1;let inner=el.querySelectorAll("*");if(inner.length>
MAX_BUTTON_ELEMENTS||el.textContent.length>MAX_BUTTON_TEXT||el.querySelector(`${CONTROLS},iframe`))return!1;let isUsedItself=listening.has(el)&&getComputedStyle(
el).cursor==="pointer";for(let child of inner)if(USABLE_ROLES.has(child.getAttribute("role")??"")||!isUsedItself&&(listening.has(child)||isHandle(child)))return!1;
return!0}function isHandle(el){return el.getAttribute("tabindex")==="0"&&!el.hasChildNodes()}function hasHandler(el){if(hasClickListener(el)||isHandle(el))return!0;
let style=getComputedStyle(el);if(style.cursor!=="pointer")return!1;let parent=parentOf(el),isIcon=!el.hasChildNodes()&&style.content.startsWith("url");return!parent||
isIcon||getComputedStyle(parent).cursor!=="pointer"}function isUsable(el){return USABLE_ROLES.has(roleOf(el))}function usableAround(el){return selfAndAncestors(
el,MAX_CONTROL_DEPTH).find(isUsable)??el}function isPartOfUsable(el){return isUsable(usableAround(el))}function takesText(el){return el instanceof HTMLTextAreaElement?
!0:el instanceof HTMLInputElement&&!/^(button|checkbox|radio|file)$/.test(INPUT_ROLES[el.type]??"")}var MAX_NAME_LENGTH=120,MAX_LABEL_LENGTH=60,MAX_LABEL_DISTANCE=5;function nameOf(el,role=roleOf(el)){return clip(fullName(el,role),MAX_NAME_LENGTH)}function fullName(el,role){
return el instanceof HTMLInputElement&&role==="button"?[el.getAttribute("aria-label"),el.value,el.alt,el.title].map(tidy).find(Boolean)??el.type:role==="canvas"?
statedName(el)||tidy(el.getAttribute("title")):LABELLED_ROLES.has(role)||el.matches(FIELDS)?fieldNames(el)[0]??"":statedName(el)||textOf(captionElement(el)??el,
MAX_NAME_LENGTH)||pictureName(el)||(CHECKED_ROLES.has(role)?nameBeside(el):"")}function captionElement(el){return el instanceof HTMLTableElement?el.caption:el instanceof
HTMLFieldSetElement?el.querySelector("legend"):null}function statedName(el){let name=joinTexts(ariaLabelsOf(el))||tidy(el.getAttribute("aria-label"))||joinTexts(
labelsOf(el));return bareLabel(name)}function ariaLabelsOf(el){let ids2=el.getAttribute("aria-labelledby");return!ids2||!el.isConnected?[]:ids2.split(/\s+/).map(
id=>byIdBeside(el,id)).filter(label=>label!==null&&label!==el)}function joinTexts(labels){return tidy(labels.map(label=>textOf(label)).join(" "))}function fieldNames(el){
let hints=attributesOf(el,["placeholder","aria-placeholder","title"]).map(tidy);return[statedName(el)||nameBeside(el),...hints].filter(Boolean)}function nameBeside(el){
let isCheckable=CHECKED_ROLES.has(roleOf(el));for(let part of selfAndAncestors(shellOf(el),MAX_LABEL_DISTANCE)){let after=isCheckable&&siblingWords(part,"nextSi\
bling");if(after)return after;let before=siblingWords(part,"previousSibling");if(before===null)return"";if(before)return before}return""}function siblingWords(from,side){
for(let node=from[side];node;node=node[side]){let text=node instanceof Text?tidy(node.data):"";if(node instanceof Element){if(UNDRAWN_TAGS.has(node.localName)||
!isLaidOut(node))continue;if(node.matches(`${CONTROLS},h1,h2,h3,tr`)||node.querySelector(`${FIELDS},button`))return null;text=textOf(node,80)}let label=bareLabel(
text);if(hasLetterOrDigit(label))return label.length<=MAX_LABEL_LENGTH?label:null}return""}function pictureName(el){let inner=el.querySelector("[alt],[aria-labe\
l],[title],title"),names=[el,inner].flatMap(part=>attributesOf(part,["alt","aria-label","title"])),svgTitle=inner?.localName==="title"?inner.textContent:"";return tidy(
names.find(Boolean)??svgTitle)}var ROW_WORDS_KEPT=3,ROW_WORDS_SOUGHT=30,known=new Map,ids=new WeakMap;function rowWords(el,most=ROW_WORDS_KEPT){let row=el.parentElement?.closest(ROWS);if(!row)
return[];if(el.matches(FIELDS)&&!CHECKED_ROLES.has(roleOf(el))&&shellOf(el)!==el)return[];let words=[],walker=document.createTreeWalker(row,NodeFilter.SHOW_TEXT);
for(;words.length<most&&walker.nextNode();){let node=walker.currentNode,text=tidy(node.nodeValue);text&&!el.contains(node)&&!node.parentElement?.closest(CONTROLS)&&
words.push(text)}return words}function meansTheSame(was,el,role,name){if(!USABLE_ROLES.has(was.role))return!0;if(was.name!==name||was.role!==role&&was.role!=="c\
lickable")return!1;if(!was.row.length)return!0;let wordsNow=rowWords(el,ROW_WORDS_SOUGHT);return was.row.every(word=>wordsNow.includes(word))}function idOf(el,role=roleOf(
el),name=nameOf(el,role)){let oldId=ids.get(el)??0,was=known.get(oldId);if(was&&meansTheSame(was,el,role,name))return oldId;let id=known.size+1,row=USABLE_ROLES.
has(role)?rowWords(el):[];return known.set(id,{element:new WeakRef(el),role,name,row}),ids.set(el,id),id}function knownAs(id){return known.get(id)}function lastElementOf(id){
return known.get(id)?.element.deref()}function elementOf(id){let el=lastElementOf(id);if(el?.isConnected)return el;let was=known.get(id);throw new Refusal("STAL\
E_REF",`${was?.role} ${quote(was?.name??"")} is no longer on the page; take a new snapshot`)}function acceptNewCount(el){let was=known.get(ids.get(el)??0);if(!was||
was.row.length||!el.isConnected)return;let name=nameOf(el);/\p{L}/u.test(name)&&withoutNumbers(name)===withoutNumbers(was.name)&&(was.name=name)}function withoutNumbers(text){
return text.replace(/\d+/g,"0")}function isDisabled(el){return selfAndAncestors(el).some(part=>part.matches(":disabled:not(fieldset),[aria-disabled=true],[inert]"))}function hasForbiddingCursor(el){
return getComputedStyle(el).cursor==="not-allowed"}function looksDisabled(el){return isMarkedDisabled(el)||isMarkedDisabled(el.parentElement)?!0:el.localName===
"a"&&!el.hasAttribute("href")&&!hasHandler(el)&&!el.closest("li")||isDisabled(el)||hasForbiddingCursor(el)||el.querySelector(":disabled")!==null}function isMarkedDisabled(el){
return el!==null&&(/disabled/i.test(el.getAttribute("class")??"")||el.hasAttribute("disabled"))}function checkedOf(el){let isDrawnSwitch=el.matches("[role=switc\
h][aria-checked]");if(el instanceof HTMLInputElement&&/checkbox|radio/.test(el.type)&&!isDrawnSwitch)return el.indeterminate?"mixed":el.checked;let stated=el.getAttribute(
"aria-checked")??el.getAttribute("aria-pressed");return stated===null||stated==="mixed"?stated:stated==="true"}var MAX_MENTION_LENGTH=60;function describe(el){let role=roleOf(el),name=nameOf(el,role);return{id:idOf(el,role,name),role,name,disabled:isDisabled(el),dimmed:looksDisabled(
el),takesText:takesText(el)}}function mention(el){let{id,role,name}=describe(el),kind=role!=="generic"&&role!=="clickable"?role:`<${clip(tidy(shortSelector(el)),
MAX_MENTION_LENGTH)}>`,words=[refMark(id),kind];return name&&words.push(quote(clip(name,MAX_MENTION_LENGTH))),words.join(" ")}function shortSelector(el){let id=el.
getAttribute("id");return id?`${el.localName}#${id}`:el.classList.length?`${el.localName}.${el.classList[0]}`:el.localName}function unchangedElement(id){let el=elementOf(
id),was=knownAs(id),role=roleOf(el);if(!was||!isShown(el)||meansTheSame(was,el,role,nameOf(el,role)))return el;let row=was.row.length?` in the row ${quote(was.row.
join(" "))}`:"";throw new Refusal("STALE_REF",`what was ${was.role} ${quote(was.name)}${row} has changed, and is now ${mention(el)}; take a new snapshot`)}var SECRET_AUTOCOMPLETE=/password|one-time-code|cc-(number|csc)/i,passwordFields=new WeakSet;function isSecret(el){if(isPassword(el))return!0;if(!el.matches("in\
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
source}|\\d`:NEGATION.source,notAfter=/\d$/.test(part)?"(?!\\d)":"";return new RegExp(`(?<!${notBefore})${spacedOut}${notAfter}`).test(whole2)}var MAX_OPTIONS_LISTED=50;function noSuchOption(el,wanted,offered){let problem=`${mention(el)} has no option ${quote(wanted)}`;if(!offered.length)return`${problem}\
; it shows no options`;let listed=offered.slice(0,MAX_OPTIONS_LISTED).map(quote).join(", "),unlisted=offered.length-MAX_OPTIONS_LISTED;return`${problem}; its op\
tions are ${listed}${unlisted>0?` and ${unlisted} more`:""}`}function pageScroller(){return document.scrollingElement??document.documentElement}function overflowOf(box,axis){return axis==="vertical"?box.scrollHeight-box.clientHeight:
box.scrollWidth-box.clientWidth}function canScroll(box,axis){if(overflowOf(box,axis)<2||!box.clientHeight||box===document.body&&getComputedStyle(document.documentElement).
overflow==="visible")return!1;let style=getComputedStyle(box);return/auto|scroll|hidden/.test(axis==="vertical"?style.overflowY:style.overflowX)}function scrollerOf(el,axis){
return selfAndAncestors(el).find(box=>box!==document.documentElement&&canScroll(box,axis))}async function scrollBox(box,top){let redrawn=nextChange(50);box.scrollTo(
{top,behavior:"instant"}),(box===document.scrollingElement?document:box).dispatchEvent(new Event("scroll",{bubbles:!0})),await redrawn,await untilQuiet(100)}var OPTIONS="[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]",MAX_SCROLL_STEPS=2e3;function optionsIn(popup){for(let selector of[
OPTIONS,"[role=radio],[aria-selected]","li,dd"]){let innermost2=[...popup.querySelectorAll(selector)].filter(el=>isVisible(el)&&!el.querySelector(selector));if(innermost2.
length)return innermost2}return[...popup.querySelectorAll("*")].filter(el=>ownTexts(el).some(text=>text.trim())&&isVisible(el))}function drawnOptionText(option){
return textOf(option,300)}function isChosen(option){let tickBox=option.querySelector("input[type=checkbox],input[type=radio]");if(tickBox)return checkedOf(tickBox)===
!0;let stated=option.closest("[aria-selected]")?.getAttribute("aria-selected")??checkedOf(option)?.toString();return stated?stated==="true":[option,option.parentElement].
some(part=>/(^|[-_ ])selected($| )/.test(part?.getAttribute("class")??""))}async function seekOption(popup,fits){let drawn=optionsIn(popup),found=drawn.find(fits),
box=scrollerOf(drawn[0],"vertical");if(found||!box)return found;if(!popup.contains(box)&&box.clientHeight>=innerHeight*.8)return;let top=0;for(let steps=0;!found&&
steps<MAX_SCROLL_STEPS&&top<box.scrollHeight;steps++)await scrollBox(box,top),found=optionsIn(popup).find(fits),top+=box.clientHeight;return found}var MAX_CHANGED=2e3,MAX_SEARCHED_ELEMENTS=500,MAX_POPUP_DISTANCE=60,changedElements=new Set;function noteChangedElements(records){for(let record of records)for(let node of[
record.target,...record.addedNodes])node instanceof Element&&changedElements.size<MAX_CHANGED&&changedElements.add(node)}function isWatchingForPopup(){return changeListeners.
has(noteChangedElements)}function watchForPopup(){changedElements.clear(),changeListeners.add(noteChangedElements)}function stopWatchingForPopup(){changeListeners.
delete(noteChangedElements)}function popupOf(el){if(roleOf(el)==="listbox"||el.getAttribute("role")==="radiogroup")return el;let stated=byIdBeside(el,el.getAttribute(
"aria-controls")??el.getAttribute("aria-owns"));if(!stated)return popupThatAppeared(el);if(isLaidOut(stated))return selfAndAncestors(stated,3).find(box=>isVisible(
box)&&!box.contains(el))}function popupThatAppeared(el){let shell=shellOf(el),fieldBox=boxOf(shell);for(let box of changedBoxes(el)){if(!box.isConnected||box.contains(
el)||!isVisible(box)||!looksLikePopup(box))continue;let isInField=shell!==el&&shell.contains(box);if(distanceBetween(boxOf(box),fieldBox)<MAX_POPUP_DISTANCE&&!isInField&&
optionsIn(box).length>0)return box}}function*changedBoxes(dropDown){for(let box of changedElements){if(isWholePage(box))continue;yield box,box.contains(dropDown)&&
box.querySelectorAll("*").length>MAX_SEARCHED_ELEMENTS||(yield*box.querySelectorAll("ul,ol,dl,div"))}}function looksLikePopup(box){return box.matches("ul,ol,dl,\
[role=listbox],[role=menu]")||/absolute|fixed/.test(getComputedStyle(box).position)}function distanceBetween(a,b){let across=Math.max(0,a.left-b.right,b.left-a.
right),down=Math.max(0,a.top-b.bottom,b.top-a.bottom);return across+down}var shownBefore="";function beginChoice(id){let el=elementOf(id);return el instanceof HTMLSelectElement?{native:!0,open:!1,searches:!1}:(isWatchingForPopup()||(shownBefore=
shownValue(el),watchForPopup()),{native:!1,open:openPopupOf(el)!==void 0,searches:takesText(el)&&!el.readOnly})}function openPopupOf(el){return el.getAttribute(
"aria-expanded")==="false"?void 0:popupOf(el)}async function findOption(id,wanted){let el=elementOf(id),popup=popupOf(el);if(!popup)return{obstacle:`${mention(el)}\
 opened no list of options`};let offered=new Set;function matches(option2,worst){let text=drawnOptionText(option2);return offered.add(text),likeness(text,wanted)<=
worst||hasValue(option2,wanted)}let byTextOrValue=optionsIn(popup).filter(one=>matches(one,0)),byText=byTextOrValue.filter(one=>drawnOptionText(one)===tidy(wanted)),
exact=byText.length?byText:byTextOrValue;if(exact.length>1){let listed=exact.slice(0,10).map(mention).join(", ");throw new Refusal("AMBIGUOUS_TARGET",`several o\
ptions read ${quote(wanted)}; click one: ${listed}`)}let option=exact[0]??await seekOption(popup,one=>matches(one,1));if(!option)return{obstacle:noSuchOption(el,
wanted,[...offered])};if(isDisabled(option)||hasForbiddingCursor(option))throw new Refusal("VALUE_REJECTED",`the option ${quote(wanted)} is disabled`);return{option:{
...describe(option),name:drawnOptionText(option)},chosen:isChosen(option)}}function hasValue(option,value){return["value","data-value","data-key"].some(attribute=>option.
getAttribute(attribute)===value)}async function surplusOption(id,keep){let el=elementOf(id),popup=openPopupOf(el);if(!popup||!(el.hasAttribute("aria-expanded")||
popup===el||popup.querySelector("[type=checkbox]")))return null;let option=await seekOption(popup,one=>isChosen(one)&&!keep.includes(drawnOptionText(one)));return option?
describe(option):null}async function endChoice(id,isGivenUp=!1){stopWatchingForPopup();let el=elementOf(id);if(el.getAttribute("aria-expanded")==="true"){let tab=new KeyboardEvent(
"keydown",{key:"Tab",code:"Tab",keyCode:9,composed:!0});isGivenUp||el.dispatchEvent(tab),el instanceof HTMLElement&&el.blur()}await untilQuiet(200)}function unchosen(id,texts){
let el=elementOf(id),list=roleOf(el)==="listbox"?el:byIdBeside(el,el.getAttribute("aria-controls")),marked=[...list?.querySelectorAll(OPTIONS)??[]].filter(isChosen),
shown=list===el?"":shownValue(el),tags=shown.split(/[\s,，、;；/×]+/),chosenTexts=[shown,...tags,...marked.map(option=>option.textContent)].map(squash),showsSomethingNew=shown!==
""&&shown!==shownBefore;for(let text of texts)if(!(chosenTexts.includes(squash(text))||showsSomethingNew&&overlap(shown,text)))return`${mention(el)} shows ${quote(
shown)} after ${quote(text)} was clicked`;return null}function overlap(a,b){return likeness(a,b)!==3||likeness(b,a)!==3}var SPOTS=[[.5,.5],[.2,.5],[.8,.5],[.5,.15],[.5,.85],[.05,.1],[.95,.9]],MAX_LINES_TRIED=4;function landsOn(el,point){let path=selfAndAncestors(elementAt(point.x,
point.y)),faces=[el,faceOf(el),...labelsOf(el)],at=path.findIndex(part=>faces.includes(part));if(at<0)return!1;let inside=path.slice(0,at);return path[at]===el?
!isUsable(el)||!inside.some(isSeparateControl):!inside.some(part=>part.matches("a[href],button"))}function isSeparateControl(el){return el.matches("a[href],butt\
on")&&!el.parentElement?.matches("[role=tab],[role=menuitem],[role=option],[role=treeitem],[role=button],[role=link],a,button")}function pointsOn(el){if(el instanceof
HTMLAreaElement)return[middleOfArea(el)];let lines=[...el.getClientRects()].filter(box=>box.width&&box.height);return(lines.length?lines.slice(0,MAX_LINES_TRIED):
[boxOf(el)]).flatMap(pointsInView)}function pointsInView(box){let left=Math.max(box.left,0),top=Math.max(box.top,0),width=Math.min(box.right,innerWidth)-left,height=Math.
min(box.bottom,innerHeight)-top;return width<=0||height<=0?[]:SPOTS.map(([across,down])=>({x:left+width*across,y:top+height*down}))}function middleOfArea(area){
let{left,top}=boxOf(imageOf(area)??area),numbers=area.coords.split(/[\s,]+/).map(Number),coordinates=area.shape.startsWith("circ")?numbers.slice(0,2):numbers,sums=[
0,0];for(let[at,coordinate]of coordinates.entries())sums[at%2]+=coordinate;let corners=coordinates.length/2;return{x:left+sums[0]/corners,y:top+sums[1]/corners}}var RECENTLY_MS=120,STILL_PROPERTIES=/offset|easing|composite|color|shadow|opacity|outline|background/i;async function isMoving(el){let path=selfAndAncestors(el),
isAnimated=path.some(part=>part.getAnimations().some(movesThings));if(!isAnimated&&!path.some(part=>wasRestyledWithin(part,RECENTLY_MS)))return!1;let before=boxOf(
el);for(let frames=isAnimated?3:2;frames>0;frames--)if(await nextFrame(),!isSameBox(before,boxOf(el)))return!0;return!1}function movesThings(animation){return animation.
playState!=="running"||!(animation.effect instanceof KeyframeEffect)?!1:animation.effect.getKeyframes().flatMap(Object.keys).some(property=>!STILL_PROPERTIES.test(
property))}async function aim(id,mustBeEnabled,center){let el=unchangedElement(id),face=faceOf(el);if(!isVisible(face))return{obstacle:"it is hidden"};if(mustBeEnabled&&(isDisabled(
el)||hasForbiddingCursor(face)))return{obstacle:"it is disabled"};if(await isMoving(face))return{obstacle:"it is moving"};let positions=[center?"center":null,"c\
enter","end","start"],cover=null;for(let position of positions){position&&face.scrollIntoView({block:position,inline:position,behavior:"instant"});let points=pointsOn(
face),point=points.find(one=>landsOn(el,one));if(point)return{point};points.length&&(position==="center"||!cover)&&(cover=elementAt(points[0].x,points[0].y))}return cover?
isWithin(face,cover)?{obstacle:"it takes no mouse events"}:{obstacle:`it is covered by ${mention(cover)}`}:{obstacle:"it is outside the viewport, and scrolling \
does not bring it in"}}function announce(el){el.dispatchEvent(new Event("input",{bubbles:!0,composed:!0})),el.dispatchEvent(new Event("change",{bubbles:!0}))}var INPUT_METHOD_KEY_CODE=229;
function sendInputMethodKey(el,type){let key={key:"Unidentified",keyCode:INPUT_METHOD_KEY_CODE,bubbles:!0,composed:!0};el.dispatchEvent(new KeyboardEvent(type,key))}var INDENTATION=/^[\s|\-├└│─]+/,MAX_OPTIONS_OFFERED=1e3;async function nativeOptions(id,wanted){let found=await findOptions(id,wanted);return Array.isArray(
found)?{chosen:found.map(toChoice)}:found}async function chooseNative(id,wanted,expected){let select=elementOf(id),found=await findOptions(id,wanted);if(!Array.
isArray(found))return found;let chosen=found.map(toChoice);if(expected&&!areSameChoices(chosen,expected))throw new Refusal("STALE_REF",`the options of ${mention(
select)} have changed; nothing was chosen`);noteInput();for(let option of[...select.options])option.selected=found.includes(option);return{chosen}}function toChoice(option){
return{text:optionText(option),value:option.value}}function areSameChoices(a,b){return a.length===b.length&&a.every(({text,value},at)=>text===b[at].text&&value===
b[at].value)}async function findOptions(id,wanted){let select=elementOf(id),aimed=await aim(id,!0,!1);if("obstacle"in aimed)return aimed;if(!select.multiple&&wanted.
length!==1)throw new Refusal("VALUE_REJECTED",`${mention(select)} takes exactly one option`);select.focus();let all=[...select.options],found=[];for(let one of wanted){
let option=onlyOption(all,one);if(!option)return{missing:noSuchOption(select,one,all.map(optionText))};found.push(option)}return found}function onlyOption(all,wanted){
let matches=matchingOptions(all,wanted),values=matches.map(option2=>option2.value);if(new Set(values).size>1)throw new Refusal("AMBIGUOUS_TARGET",`several optio\
ns read ${quote(wanted)}; give one of their values: ${values.map(quote).join(", ")}`);let option=matches.at(0);if(option?.matches(":disabled"))throw new Refusal(
"VALUE_REJECTED",`the option ${quote(wanted)} is disabled`);return option}function matchingOptions(all,wanted){let byText=all.filter(option=>optionText(option)===
tidy(wanted));if(byText.length)return byText;let byValue=all.filter(option=>option.value===wanted);return byValue.length?byValue:all.filter(option=>likeness(option.
label.replace(INDENTATION,""),wanted)<=1)}function readNative(id,chosen){let values=new Set(chosen.map(choice=>choice.value)),selected=[...lastElementOf(id)?.selectedOptions??
[]];if(!(selected.length===values.size&&selected.every(option=>values.has(option.value))))throw new Refusal("VALUE_REJECTED",`the page changed the choice to ${quote(
selected.map(optionText).join(", "))}`)}function openList(choose){let select=focusedElement();if(!(select instanceof HTMLSelectElement&&CSS.supports("selector(:\
open)")&&select.matches(":open")))return[];let offered=[...select.options].filter(option=>!option.matches(":disabled,[hidden]")).slice(0,MAX_OPTIONS_OFFERED);return choose===
null||!offered[choose]?offered.map(option=>clip(optionText(option),100)):(select.blur(),select.focus(),offered[choose].selected=!0,announce(select),[])}function pageState(){return{url:location.href,title:document.title,readyState:document.readyState,document:String(performance.timeOrigin),changes:changeCount()}}function exportStorage(){return{local:Object.entries(localStorage),session:Object.entries(sessionStorage)}}function importStorage({local,session}){for(let[key,value]of local)
localStorage.setItem(key,value);for(let[key,value]of session)sessionStorage.setItem(key,value)}function controlOf(id,selector){let el=elementOf(id);if(el.matches(selector))return describe(el);let candidates=[el.closest("label")?.control,onlyControlIn(el,selector),
el.closest(selector),controlDrawnAround(el,selector)];return describe(candidates.find(control=>control?.matches(selector))??el)}function onlyControlIn(el,selector){
let inner=[...(shadowOf(el)??el).querySelectorAll(selector)],shown=inner.filter(isShown);return shown.length===1?shown[0]:inner.length===1?inner[0]:void 0}function controlDrawnAround(el,selector){
return[...el.parentElement?.parentElement?.querySelectorAll(selector)??[]].find(field=>shellOf(field).contains(el))}function matchesOf(target){return target.selector?matchSelector(target.selector):target.label?matchLabel(target.label):target.text?matchText(target.text):matchRole(
target.role?.trim().toLowerCase()??"",target.name)}function matchSelector(selector){if(/\[[^\]=]*(value|\\)[^\]=]*[\^$*|~]=/i.test(selector)&&queryAll("input[va\
lue]").some(el=>isPassword(el)&&rawValue(el)))throw new Refusal("POLICY_DENIED","a selector cannot test a part of a value while a password is in the page");try{
return queryAll(selector).map(el=>[el,0])}catch{throw new Refusal("INVALID_PARAMS",`${quote(selector)} is no CSS selector; to find by wording, use text, label o\
r role`)}}function matchLabel(label){return queryAll(`${FIELDS},[role],[contenteditable],[aria-label],[aria-labelledby],label button`).map(el=>{let likenesses=labelTexts(
el).map(text=>likeness(text,label));return[el,Math.min(...likenesses)]})}function labelTexts(el){let role=roleOf(el);return LABELLED_ROLES.has(role)||CHECKED_ROLES.
has(role)?[nameOf(el,role),...fieldNames(el)]:[statedName(el)]}function matchText(text){let matches=[];for(let el of holdersOf(squash(text)))matches.push([usableAround(
el),likeness(textOf(el,2e4),text)]);for(let named of queryAll("input[type=button],input[type=submit],input[type=reset],[alt],[aria-label],[title]")){let el=usableAround(
named);!LABELLED_ROLES.has(roleOf(el))&&!el.textContent.trim()&&matches.push([el,likeness(nameOf(el),text)])}return matches}function holdersOf(wanted){let holders=[];
for(let root of allRoots())!collectHolders(root,wanted,holders)&&root instanceof ShadowRoot&&squash(root.textContent).includes(wanted)&&holders.push(root.host);
return holders}function collectHolders(parent,wanted,holders){let isInChild=!1;for(let el=parent.firstElementChild;el;el=el.nextElementSibling){if(!squash(el.textContent).
includes(wanted)||(isInChild=!0,UNDRAWN_TAGS.has(el.localName)||el.matches("select,textarea")))continue;(!collectHolders(el,wanted,holders)||ownTexts(el).some(text=>squash(
text).includes(wanted)))&&holders.push(el)}return isInChild}function matchRole(role,name){let inShadows=allRoots().slice(1).flatMap(root=>[...root.querySelectorAll(
"*")]),all=queryAll("body *").concat(inShadows),goesByStyle=/^(clickable|draggable|generic)$/.test(role),matches=[];for(let el of all)role&&hasRole(el,role,goesByStyle)&&
matches.push([el,name?likeness(nameOf(el),name):0]);return matches}function hasRole(el,role,goesByStyle){return roleOfTag(el)===role?!0:!goesByStyle&&!el.matches(
`${CONTROLS},area,[role],[contenteditable]`)?!1:el.getAttribute("role")===role||roleOf(el)===role}var SCROLL_BAR_ROOM=20;function openModals(){let dialogs=queryAll("dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]").filter(isVisible),modal=dialogs.
filter(el=>el.matches(":modal,[aria-modal=true],[role=alertdialog]")),outermost=modal.filter(el=>!modal.some(outer=>outer!==el&&outer.contains(el)));if(outermost.
length)return outermost;let floating=floatingOnBackdrop();return floating?[floating]:dialogs.filter(el=>el.getAttribute("aria-modal")!=="false")}function floatingOnBackdrop(){
let stack=document.elementsFromPoint(innerWidth/2,innerHeight/2),backdropAt=stack.findIndex(isBackdrop);if(!(backdropAt<0))return stack.slice(0,backdropAt).findLast(
el=>!el.contains(stack[backdropAt]))}function isBackdrop(el){let{position,backgroundColor,opacity}=getComputedStyle(el),box=el.getBoundingClientRect(),isSeeThrough=/, 0\.\d+\)$/.
test(backgroundColor)||Number(opacity)<1,coversViewport=box.width>=innerWidth-SCROLL_BAR_ROOM&&box.height>=innerHeight-SCROLL_BAR_ROOM;return position==="fixed"&&
isSeeThrough&&coversViewport}var MAX_LISTED=10,MAX_COMPARED=50;function findTarget(target){let byWording=!target.selector&&target.nth===void 0,ranks=rankMatches(target,byWording),rank=255;for(let one of ranks.
values())rank=Math.min(rank,one);let best=[...ranks.keys()].filter(el=>ranks.get(el)===rank);target.text&&best.sort((a,b)=>follows(b,a)?-1:1),byWording&&best.length<
MAX_COMPARED&&(best=innermost(best));let elements=best.slice(0,(target.nth??0)+MAX_LISTED).map(el=>({...describe(el),near:best.length>1?rowWords(el).join(" "):""}));
return{rank,shown:!(rank&16),count:best.length,elements}}function rankMatches(target,byWording){let modal=openModals().at(-1),ranks=new Map;for(let[match,like]of matchesOf(
target)){if(like===3)continue;let el=drawnInsteadOf(match)??match,rank=0;like===2&&(rank+=32),isShown(el)||(rank+=16),byWording&&modal&&!isWithin(el,modal)&&(rank+=
4),byWording&&!isUsable(el)&&(rank+=2),like===1&&(rank+=1),ranks.set(el,Math.min(rank,ranks.get(el)??rank))}return ranks}function innermost(elements){return elements.
filter(el=>!elements.some(inner=>inner!==el&&el.contains(inner)))}function drawnInsteadOf(el){if(!(el instanceof HTMLSelectElement)||isLaidOut(el))return null;let drawn=el.
nextElementSibling;if(!drawn||!isVisible(drawn)||!drawn.querySelector("ul,dl,[role]"))return null;let field=drawn.querySelector("input")??drawn;return squash(rawValue(
field)).includes(squash(rawValue(el)))?field:null}function findAt(x,y){let el=elementAt(x,y);if(!el)throw new Refusal("ELEMENT_NOT_FOUND",`nothing is at that po\
int; the viewport is ${innerWidth} by ${innerHeight}`);return describe(el.matches("iframe,frame")?el:usableAround(el))}var MAX_PLACE=500;function lastingTarget(id){let el=elementOf(id);if(el.matches(TABLES))return tableTarget(el,id);let{role,name}=describe(el),wording=withoutEllipsis(
name),worded=wordedTarget(role,wording),targets=attributeTargets(el,["data-testid","name","id","href"]);return wording&&targets.unshift(worded),firstUnique(targets,
id)??firstByPlace([...targets,{selector:el.localName}],id)??worded}function tableTarget(table,id){let hasOwnName=statedName(table)||table instanceof HTMLTableElement&&
table.caption?.textContent.trim(),targets=attributeTargets(table,["data-testid","id","name"]),name=hasOwnName?withoutEllipsis(nameOf(table)):"";name&&targets.unshift(
{role:"table",name});let ofItsKind=table instanceof HTMLTableElement?{selector:"table"}:attributeTargets(table,["role"])[0];return firstUnique(targets,id)??firstByPlace(
[ofItsKind],id)??ofItsKind}function withoutEllipsis(name){return name.replace(/…$/,"")}function wordedTarget(role,wording){return LABELLED_ROLES.has(role)&&role!==
"canvas"?{label:wording}:USABLE_ROLES.has(role)?{role,name:wording}:{text:wording}}function attributeTargets(el,attributes){let targets=[];for(let attribute of attributes){
let value=el.getAttribute(attribute);value&&targets.push({selector:`${el.localName}[${attribute}="${CSS.escape(value)}"]`})}return targets}function firstUnique(targets,id){
return targets.find(target=>{let{count,elements}=findTarget(target);return count===1&&elements[0].id===id})}function firstByPlace(targets,id){for(let target of targets){
let{elements}=findTarget({...target,nth:MAX_PLACE}),nth=elements.findIndex(found=>found.id===id);if(nth>=0)return{...target,nth}}}var guard=null,typingInto=null;function guardPointer(el,notAfter){let needsClick=el!==null&&actsOnClick(el);guard={el,box:el&&boxOf(faceOf(el)),verdict:"unseen",
needsClick,hasClicked:!1,notAfter}}function actsOnClick(el){return/^(button|link)$/.test(roleOf(el))&&!el.matches("[aria-haspopup],[aria-expanded],[onmousedown]\
[role]")}function disarm(){if(!guard)return"unseen";let{el,verdict,needsClick}=guard;return guard=null,verdict!=="landed"?verdict:(el&&acceptNewCount(el),needsClick?
"broken":"landed")}function checkPointer(event){if(!guard||!event.isTrusted||!(event instanceof MouseEvent))return;if(Date.now()>guard.notAfter){guard.hasClicked||
(guard.verdict="missed"),cancel(event);return}let{el,box,verdict}=guard;verdict==="unseen"&&(guard.verdict=isOnTarget(el,event)?"landed":"missed"),verdict==="la\
nded"&&event.type==="pointerup"&&hasShifted(el,box)&&!isOnTarget(el,event)&&(guard.verdict="missed"),event.type==="click"&&(guard.box=null),/click|contextmenu/.
test(event.type)&&(guard.hasClicked=!0,el?.isConnected&&isOnTarget(el,event)&&(guard.needsClick=!1)),guard.verdict==="missed"&&cancel(event)}function isOnTarget(el,event){
return el!==null&&landsOn(el,{x:event.clientX,y:event.clientY})}function hasShifted(el,box){return el!==null&&box!==null&&isShown(el)&&!isSameBox(box,boxOf(faceOf(
el)))}function guardTyping(field){typingInto=field}function checkTyping(event){typingInto&&event.isTrusted&&!isWithin(typingInto,focusedElement())&&cancel(event)}
function cancel(event){event.preventDefault(),event.stopImmediatePropagation()}var MAX_WARNINGS=5,warnings=[];function noteInvalidField({target}){if(!(target instanceof Element&&"validationMessage"in target)||warnings.length>=MAX_WARNINGS)
return;let why=isSecret(target)?"":`: ${clip(tidy(String(target.validationMessage)),200)}`;warnings.push(`the form is not valid, so the browser does not send it\
; see ${mention(target)}${why}`)}function takeValidationWarnings(){return warnings.splice(0)}var POINTER_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","auxclick","dblclick","contextmenu"],LISTENERS=[...POINTER_EVENTS.map(type=>[type,checkPointer]),
...["pointerdown","keydown","input"].map(type=>[type,noteInput]),["beforeinput",checkTyping],["input",reportPassword],["invalid",noteInvalidField]];function addListeners(){
for(let[type,listener]of LISTENERS)addEventListener(type,listener,!0)}function removeListeners(){for(let[type,listener]of LISTENERS)removeEventListener(type,listener,
!0)}function reportPassword(){let el=focusedElement();el&&isPassword(el)&&agentNodePassword(JSON.stringify([idOf(el),rawValue(el).toWellFormed()]))}function keepsValue(typedText,heldText){let typed=normalize(typedText),held=normalize(heldText);if(runsLinesTogether(typed,held))return!1;if(squash(typed)===squash(
held)||addsOnlyUnit(typed,held))return!0;let typedAmount=canonicalAmount(typed),heldAmount=canonicalAmount(held);if(typedAmount&&heldAmount){let losesLeadingZero=/^0\d/.
test(typed)&&!held.startsWith("0"),hasDecimalComma=/^-?\d+,\d{1,2}$/.test(typed);return typedAmount===heldAmount&&!losesLeadingZero&&!hasDecimalComma}let isSignedOrDecimal=/^-|\./.
test(typed);return typedAmount&&isSignedOrDecimal?!1:isSameDate(typed,held)||isMasked(typed,held)}function normalize(text){return text.normalize("NFKC").toLowerCase().
trim()}function countLines(text){return text.split(/\s*\n\s*/).length}function runsLinesTogether(typed,held){return countLines(held)<countLines(typed)&&/\S\n+\S/.
test(typed)&&!/\s/.test(held)}function addsOnlyUnit(typed,held){if(!/\d$/.test(typed)||!held.startsWith(typed))return!1;let added=held.slice(typed.length);return!/[万千百亿km]$/.
test(added)&&/^(\s*[\p{Script=Han}a-z%]{1,3}|[ t]00:00(:00)?)$/u.test(added)}function canonicalAmount(text){let number=text.replace(/[\s,\p{Sc}%元]/gu,""),match=/^(-?)(\d+)(?:\.(\d*))?$/.
exec(number);if(!match)return null;let[,sign,whole2,fraction=""]=match;return`${sign}${whole2.replace(/^0+(?=\d)/,"")}.${fraction.replace(/0+$/,"")}`}function isSameDate(typed,held){
let date=/^\d+([-/.:年月 t]\d+)+日?$/;return date.test(typed)&&date.test(held)&&numbersIn(typed)===numbersIn(held)}function numbersIn(text){return(text.match(
/\d+/g)??[]).map(Number).join()}function isMasked(typed,held){let characters=withoutSeparators(typed);if(!characters||characters!==withoutSeparators(held))return!1;
let mayBeAmount=/\.|^\(.*\)$/.test(typed);return/^\d{7,}$/.test(characters)&&!mayBeAmount?!0:isSubsequence(squash(typed),held)}function withoutSeparators(text){
return text.replace(/[\s\-()/._+]/g,"")}function isSubsequence(part,whole2){let from=0;for(let character of part){let at=whole2.indexOf(character,from);if(at<0)
return!1;from=at+1}return!0}var openRange=null;function leaveField(field,typed){let end=openRange?.isRetyping?null:endOfRange(field);if(!end){field.blur();return}openRange={start:field,end,
typed,isRetyping:!1},end.focus()}function endOfRange(field){for(let box of ancestorsOf(field,3)){let fields=box.querySelectorAll(FIELDS);if(fields.length<2)continue;
let[start,end]=fields,isBareInput=parseFloat(getComputedStyle(field).borderBottomWidth)===0;return hasOutline(box)&&isBareInput&&fields.length===2&&start===field&&
takesText(end)?end:null}return null}function hasLostStart({start,typed}){return start.isConnected&&!keepsValue(typed,rawValue(start))}function droppedStart(filled){
return!openRange||openRange.end!==filled?null:openRange.isRetyping||!hasLostStart(openRange)?(openRange=null,null):(openRange.isRetyping=!0,{field:describe(openRange.
start),typed:openRange.typed})}function takeRangeWarnings(){let range=openRange,focused=focusedElement();return!range||range.isRetyping||focused===range.start||
focused===range.end?[]:(openRange=null,hasLostStart(range)?[`${mention(range.start)} has lost what was typed: fill both ends of the range`]:[])}function arm(id,notAfter){let el=id===null?null:elementOf(id);addListeners(),guardPointer(el,notAfter??1/0)}async function aimAndArm(id,mustBeEnabled,center,guarded,notAfter){
let aimed=await aim(id,mustBeEnabled,center);return guarded&&"point"in aimed&&arm(id,notAfter),aimed}async function settle(ms){return await untilQuiet(ms),{verdict:disarm(),
page:pageState(),refused:[...takeValidationWarnings(),...takeRangeWarnings()]}}function fileField(id){let el=elementOf(id);return!(el instanceof HTMLInputElement)||el.type!=="file"?null:{many:el.multiple,disabled:isDisabled(el)}}var lastFilled=null;function noteFilled(field){lastFilled=new WeakRef(field)}function keyTarget(){let focused=focusedElement();if(focused&&focused!==document.body)
return describe(focused);let filled=lastFilled?.deref();return filled?.isConnected&&isShown(filled)?describe(filled):describe(focused??document.documentElement)}
function takeFocus(id){let el=unchangedElement(id);if(isWithin(focusedElement(),el)||el.focus(),isWholePage(el))window.focus();else if(!isWithin(focusedElement(),
el))throw new Refusal("NOT_ACTIONABLE",`${mention(el)} does not take the focus; click it, then press with no target`);lastFilled=null}function readBack(id,typed){let filled=lastElementOf(id),el=filled&&successorOf(filled,knownAs(id)?.name??"");if(!el)throw new Refusal("STALE_REF","the field wa\
s removed before it could be read back");let held=rawValue(el),secret=isSecret(el);if(isPassword(el)?held===typed:keepsValue(typed,held))return{value:secret?null:
held,dropped:droppedStart(filled)};let holds=secret?"does not hold what was typed":`holds ${JSON.stringify(clip(held,500))}, not what was typed`,limit=takesText(
el)&&el.maxLength>=0&&typed.length>el.maxLength?`; it takes ${el.maxLength} characters`:"";throw new Refusal("VALUE_REJECTED",`${mention(el)} ${holds}${limit}`)}
function successorOf(field,name){if(field.isConnected)return field;let twins=queryAll(CSS.escape(field.localName)).filter(other=>hasSameIdAndName(field,other)&&
nameOf(other)===name);if(twins.length===1)return passwordFields.has(field)&&passwordFields.add(twins[0]),twins[0]}function hasSameIdAndName(a,b){return a.getAttribute(
"id")===b.getAttribute("id")&&a.getAttribute("name")===b.getAttribute("name")}var PICKED_TYPES={date:"2026-01-31",time:"13:45","datetime-local":"2026-01-31T13:45",month:"2026-01",week:"2026-W05",color:"#ff8800",range:"a number between its\
 ends"};async function beginFill(id,text,secret){let el=unchangedElement(id);if(!takesText(el)&&!isEditable(el))throw new Refusal("NOT_ACTIONABLE",`${mention(el)}\
 takes no text; use ${opThatUses(el)}`);if(el.matches(READ_ONLY)&&!isDisabled(el)&&isShown(el)&&(el.focus(),el.matches(READ_ONLY)))return{obstacle:"it is read-o\
nly"};let aimed=await aim(id,!0,!1);return"obstacle"in aimed?aimed:(secret&&passwordFields.add(el),addListeners(),el.focus(),el instanceof HTMLInputElement&&Object.
hasOwn(PICKED_TYPES,el.type)?(setWholeValue(el,text),{type:!1}):(await Promise.resolve(),isWithin(el,focusedElement())?(takesText(el)?el.select():getSelection()?.
selectAllChildren(el),guardTyping(el),sendInputMethodKey(el,"keydown"),{type:!0}):{obstacle:"it does not take the focus"}))}function opThatUses(el){let role=roleOf(
el);return el instanceof HTMLSelectElement||role==="combobox"?"select":CHECKED_ROLES.has(role)?"check":role==="file"?"upload":"click"}function setWholeValue(field,text){
let trial=field.cloneNode();if(trial.value=text,!keepsValue(text,trial.value)){let example=PICKED_TYPES[field.type];throw new Refusal("VALUE_REJECTED",`${mention(
field)} is a ${field.type} field, and takes a value such as ${example}; it was left as it was`)}field.value=text,announce(field)}async function endFill(id,commit,typed){
guardTyping(null);let el=elementOf(id);sendInputMethodKey(el,"keyup");let early=!isSecret(el)&&keepsValue(typed,rawValue(el))?rawValue(el):null;return commit&&!offersSuggestions(
el)&&(await Promise.resolve(),leaveField(el,typed),noteFilled(el)),await untilQuiet(200),{early,held:commit?tryReadBack(id,typed):null,page:pageState()}}function offersSuggestions(el){
return el.matches("[list],[aria-autocomplete=list],[aria-autocomplete=both]")?!0:el.matches("[autocomplete=off]")&&/autocomplete|typeahead/i.test(el.className)}
function tryReadBack(id,typed){try{return readBack(id,typed)}catch{return null}}function framePlace(id){let frame=elementOf(id),box=frame.getBoundingClientRect(),style=getComputedStyle(frame),scale=Math.abs(box.width-frame.offsetWidth)<1?1:
box.width/frame.offsetWidth,insetLeft=frame.clientLeft+(parseFloat(style.paddingLeft)||0),insetTop=frame.clientTop+(parseFloat(style.paddingTop)||0);return{x:box.
left+insetLeft*scale,y:box.top+insetTop*scale,scale,shown:isVisible(frame)}}async function aimThrough(id,inner){let frame=elementOf(id);if(await nextFrame(),await nextFrame(),
await isMoving(frame))return{obstacle:"its frame is moving"};let{x,y,scale}=framePlace(id),point={x:x+inner.x*scale,y:y+inner.y*scale},hit=elementAt(point.x,point.
y);return hit===frame?{point}:{obstacle:hit?`its frame is covered by ${mention(hit)}`:"its frame is out of view"}}var STEP=.8;async function scrollAround(id,direction,amount){let el=id===null?null:elementOf(id),axis=direction==="left"||direction==="right"?"horizontal":"vert\
ical",isVertical=axis==="vertical",isBackward=direction==="up"||direction==="left",box=boxToScroll(el,direction,axis)??pageScroller(),{scrollLeft,scrollTop}=box;
if(direction){let distance=amount??STEP*(isVertical?box.clientHeight:box.clientWidth);box.scrollBy({[isVertical?"top":"left"]:isBackward?-distance:distance,behavior:"\
instant"})}else el?.scrollIntoView({block:"center",inline:"nearest",behavior:"instant"});await nextFrame();let position=isVertical?box.scrollTop:box.scrollLeft;
return{x:Math.round(box.scrollLeft),y:Math.round(box.scrollTop),moved:scrollLeft!==box.scrollLeft||scrollTop!==box.scrollTop,atEnd:isBackward?position<=0:position>=
overflowOf(box,axis)-1}}function boxToScroll(el,direction,axis){if(el)return(direction?largestScrollerIn(el,axis):void 0)??scrollerOf(el,axis);let page=pageScroller();
return overflowOf(page,axis)>1?page:largestScrollerIn(page,axis)}function largestScrollerIn(outer,axis){let page=pageScroller(),boxes=[outer,...outer.querySelectorAll(
"*")].filter(box=>box!==page&&canScroll(box,axis));return boxes.sort((a,b)=>b.clientHeight*b.clientWidth-a.clientHeight*a.clientWidth),boxes[0]}function digestOf(text){let high=2166136261,low=text.length;for(let at=0;at<text.length;at++){let code=text.charCodeAt(at);high=Math.imul(high^code,16777619),low=
Math.imul(low<<5^low>>>27^code,2654435761)}return`${(high>>>0).toString(16)}-${(low>>>0).toString(16)}`}function formOwnerOf(el){let{form}=el;return form instanceof HTMLFormElement?form:null}function formOrDialogOf(el){return formOwnerOf(el)??selfAndAncestors(el).
find(part=>part.matches("form,dialog,[role=form],[role=dialog]"))??null}function isInForm(el){return formOwnerOf(el)!==null||selfAndAncestors(el).some(part=>part instanceof
HTMLFormElement)}function membersOf(form){let all=queryAll("input,select,textarea,button,[role=button],[contenteditable]");return form?all.filter(el=>formOwnerOf(
el)===form||isWithin(el,form)):all}function isSubmitButton(el){return(el instanceof HTMLButtonElement||el instanceof HTMLInputElement)&&/^(submit|image)$/.test(
el.type)}var SKIPPED_TAGS=new Set([...UNDRAWN_TAGS,"select","iframe","title","desc"]),Outline=class{pieces=[];spans=new Map;visibleTexts=new Map;constructor(placed){for(let el of placed)
this.spans.set(el,{start:0,end:0});this.add(document.documentElement)}add(el){let start=this.pieces.length,tag=el.localName;if(tag==="img"||tag==="input"||tag===
"textarea")(tag==="img"||el.matches(`${READ_ONLY},:disabled`))&&this.pieces.push(el);else if(!SKIPPED_TAGS.has(tag))for(let node of childrenOf(el))node instanceof
Element?this.add(node):node instanceof Text&&/\S/.test(node.data)&&this.pieces.push(node);this.spans.has(el)&&this.spans.set(el,{start,end:this.pieces.length})}spanOf(el){
return this.spans.get(el)??{start:0,end:0}}textAt(at){let piece=this.pieces[at];return piece instanceof Text?piece.data:piece instanceof HTMLImageElement?piece.
alt:takesText(piece)?shownValue(piece):""}visibleTextAt(at){let piece=this.pieces[at],text=this.visibleTexts.get(piece);return text===void 0&&(text=(piece instanceof
Text?isVisibleText(piece):isVisible(piece))?tidy(this.textAt(at)):"",this.visibleTexts.set(piece,text)),text}};function spanHolds(span,at){return at>=span.start&&
at<span.end}function*nearestFirst(span,origin){let after=Math.min(Math.max(origin,span.start),span.end),before=after-1;for(;before>=span.start||after<span.end;)
after<span.end&&(yield after++),before>=span.start&&(yield before--)}function recordRowsAround(el){return selfAndAncestors(el).filter(part=>part.matches(ROWS)&&!isLayoutRow(part,el))}function isLayoutRow(row,control){let table=row instanceof
HTMLTableRowElement?row.closest("table"):null;return table?table.matches("[role=presentation],[role=none]")||row.parentElement?.localName==="tfoot"?!0:hasColumnHeadings(
table)?!1:![row.previousElementSibling,row.nextElementSibling].some(neighbour=>neighbour&&holdsTwin(neighbour,control)):!1}function hasColumnHeadings(table){return[
...table.rows.item(0)?.cells??[]].filter(cell=>cell.localName==="th"||cell.parentElement?.parentElement===table.tHead).length>1}function holdsTwin(row,control){
let name=nameOf(control);return[...row.getElementsByTagName(control.localName)].some(other=>nameOf(other)===name)}function siblingRowsOf(row){let siblings=[];for(let el=row.
parentNode?.firstElementChild;el;el=el.nextElementSibling)el!==row&&el.matches(ROWS)&&siblings.push(el);return siblings}var MAX_AROUND=400,MAX_AMOUNTS=500,TEXTS_BEFORE_FORM=8,MIN_SECTION_LETTERS=6;function contextOf(control){let rows=recordRowsAround(control),form=formOrDialogOf(
control),otherRows=new Map(rows.map(row2=>[row2,siblingRowsOf(row2)])),placed=[selfAndAncestors(control),form??[],...otherRows.values()].flat(),outline=new Outline(
placed),scene={control,outline,origin:outline.spanOf(control).start},row=rows.find(candidate=>hasOtherText(scene,candidate,1)),around=row?visiblePlaces(scene,outline.
spanOf(row),MAX_AROUND):placesOutsideRows(scene,form),passedOver=new Set(around);for(let other of(row&&otherRows.get(row))??[]){let{start,end}=outline.spanOf(other);
for(let at=start;at<end;at++)passedOver.add(at)}return{around:seenTexts(outline,around),amounts:seenTexts(outline,amountPlaces(scene,passedOver))}}function placesOutsideRows(scene,form){
if(!form)return sectionPlaces(scene);let span=scene.outline.spanOf(form),before=visiblePlaces(scene,{start:0,end:span.start},TEXTS_BEFORE_FORM,span.start),inside=visiblePlaces(
scene,span,MAX_AROUND),section=isWithin(scene.control,form)&&hasOtherText(scene,form,MIN_SECTION_LETTERS)?[]:sectionPlaces(scene);return[...new Set([...before,...inside,
...section])].slice(0,MAX_AROUND)}function sectionPlaces(scene){let section=ancestorsOf(scene.control).filter(box=>!box.matches("td,th,tr")).find(box=>hasOtherText(
scene,box,MIN_SECTION_LETTERS));return visiblePlaces(scene,scene.outline.spanOf(section??document.documentElement),MAX_AROUND)}function visiblePlaces(scene,span,most,origin=scene.
origin){let places=[];for(let at of nearestFirst(span,origin)){if(places.length===most)break;scene.outline.visibleTextAt(at)&&places.push(at)}return places}function hasOtherText(scene,box,fewestLetters){
let{control,outline}=scene,letters=0;for(let at of visiblePlaces(scene,outline.spanOf(box),MAX_AROUND))if(!(box!==control&&spanHolds(outline.spanOf(control),at)||
isCaption(outline.pieces[at],box))&&(letters+=outline.visibleTextAt(at).replace(/[^\p{L}\p{N}]/gu,"").length,letters>=fewestLetters))return!0;return!1}function isCaption(piece,box){
for(let el=parentOf(piece);el&&el!==box;el=parentOf(el))if(isUsable(el)||el instanceof HTMLLabelElement&&el.control)return!0;return!1}function amountPlaces({outline,
origin},passedOver){let places=[];for(let at of nearestFirst({start:0,end:outline.pieces.length},origin)){if(places.length===MAX_AMOUNTS)break;!passedOver.has(at)&&
isAmountAt(outline,at)&&outline.visibleTextAt(at)&&places.push(at)}return places}function isAmountAt(outline,at){let text=outline.textAt(at);if(looksLikeAmount(
text))return!0;if(!/^\s*-?[\d.,]+\s*$/.test(text))return!1;let before=at>0?outline.textAt(at-1):"",after=at+1<outline.pieces.length?outline.textAt(at+1):"";return hasCurrencyBeside(
before,after)}function seenTexts(outline,places){return places.toSorted((a,b)=>a-b).map(at=>({text:outline.visibleTextAt(at),motion:motionOf(outline.pieces[at])}))}function webAddress(address){if(address===null)return null;try{let url=new URL(address,document.baseURI);return/^https?:$/.test(url.protocol)?url.href:null}catch{
return null}}function actionOf(form,submitter){if((submitter?.getAttribute("formmethod")??form.getAttribute("method"))?.toLowerCase()==="dialog")return null;let action=submitter?.
getAttribute("formaction")??form.getAttribute("action");return webAddress(action||location.href)}function addressLoadedBy(el){if(el.matches("a,area"))return webAddress(
el.getAttribute("href"));let form=isSubmitButton(el)?formOwnerOf(el):null;return form&&actionOf(form,el)}function clickLoads(activated){let addresses=activated.
map(addressLoadedBy).filter(address=>address!==null);return[...new Set(addresses)]}function enterLoads(el,members){let form=formOwnerOf(el);if(!form||!el.matches(
"input,select"))return[];if(roleOf(el)==="button")return clickLoads([el]);let defaultButton=members.find(member=>isSubmitButton(member)&&formOwnerOf(member)===form),
action=actionOf(form,defaultButton);return action?[action]:[]}function isPlainLink(el){let link=usableAround(el);if(link.localName!=="a"||link.hasAttribute("onc\
lick"))return!1;let address=webAddress(link.getAttribute("href"));return address!==null&&withoutFragment(address)!==withoutFragment(location.href)}function withoutFragment(address){
return address.split("#")[0]}var MAX_INNER_ELEMENTS=5e3,MAX_FIELDS_SHOWN=40;function reachOf(id){let el=unchangedElement(id),form=formOrDialogOf(el),members=membersOf(form),buttons=members.
filter(member=>roleOf(member)==="button"),fields=members.filter(member=>roleOf(member)!=="button"),clicked=activatedByClick(el),entered=activatedByEnter(el,form,
buttons);return{clicks:clicked.flatMap(wordingsOf),submits:entered.flatMap(wordingsOf),loads:clickLoads(clicked),enterLoads:enterLoads(el,members),inForm:isInForm(
el),plainLink:isPlainLink(el),form:fields.filter(isShown).slice(0,MAX_FIELDS_SHOWN).map(nameAndValue),digest:digestOfRequest([...clicked,...entered.filter(isSubmitButton)],
form,fields),...contextOf(el)}}function activatedByClick(el){let path=selfAndAncestors(el),labelled=path.filter(part=>part instanceof HTMLLabelElement).flatMap(
label=>label.control??[]),inner=isUsable(el)?[]:[...el.querySelectorAll("*")].slice(0,MAX_INNER_ELEMENTS);return[el,...path.filter(isUsable),...labelled,...inner.
filter(isUsable)]}function activatedByEnter(el,form,buttons){if(!el.matches(FIELDS))return[];let submit=form instanceof HTMLFormElement?buttons.find(isSubmitButton):
void 0;if(submit)return[submit];for(let box of selfAndAncestors(el)){let near=buttons.filter(button=>box.contains(button));if(near.length)return near}return[]}function wordingsOf(el){
let showsCaption=isUsable(el)&&!LABELLED_ROLES.has(roleOf(el));return[nameOf(el),showsCaption?textOf(el,600):""].filter(Boolean)}function nameAndValue(field){let checked=checkedOf(
field),value=checked===null?shownValue(field):String(checked);return[nameOf(field)||tidy(field.getAttribute("name")),clip(value,200)]}function digestOfRequest(activated,form,fields){
let controls=activated.map(el=>attributesOf(el,["href","formaction","formmethod","name","value"])),values=fields.map(field=>[field.getAttribute("name"),sentValue(
field),checkedOf(field)]);return digestOf(JSON.stringify([location.href,attributesOf(form,["action","method"]),controls,values]))}function sentValue(field){return field instanceof
HTMLSelectElement?[...field.selectedOptions].map(option=>option.value):rawValue(field)}function pageBoxes(){let{scrollWidth,scrollHeight}=pageScroller();return{shown:new DOMRect(scrollX,scrollY,innerWidth,innerHeight).toJSON(),whole:new DOMRect(0,
0,scrollWidth,scrollHeight).toJSON()}}function elementBox(id,reveal){let face=faceOf(elementOf(id));if(!isVisible(face))throw new Refusal("NOT_ACTIONABLE",`${mention(
face)} is hidden`);return reveal&&face.scrollIntoView({block:"nearest",inline:"nearest",behavior:"instant"}),boxOf(face).toJSON()}var MARKED_AS_ALERT="[role=alert],[aria-live=assertive],[class*=error i]:not(td,th,tr),[class*=invalid-feedback]",MAX_CANDIDATES=200,MAX_ALERTS=5,MAX_ALERT_LENGTH=400;
function alertTexts(){let texts=queryAll(MARKED_AS_ALERT).slice(0,MAX_CANDIDATES).filter(isMessage).map(el=>textOf(el)).filter(Boolean);return[...new Set(texts)].
slice(0,MAX_ALERTS)}function isMessage(el){return isVisible(el)&&!el.querySelector(FIELDS)&&!el.matches(CONTROLS)&&el.textContent.length<MAX_ALERT_LENGTH}var MAX_OPTIONS_SHOWN=20;function controlLine(el,role){let name=nameOf(el,role),words=[refMark(idOf(el,role,name)),role];name&&words.push(quote(name)),words.push(
...contentWords(el,role,name),...stateWords(el,role));let hint=name?"":authorsName(el);return hint&&words.push(`hint=${quote(clip(hint,40))}`),words.join(" ")}function contentWords(el,role,name){
let words=[];el instanceof HTMLInputElement&&role==="textbox"&&el.type!=="text"&&words.push(`type=${el.type}`);let value=LABELLED_ROLES.has(role)&&role!=="canva\
s"?shownValue(el):"",placeholder=value?"":placeholderOf(el);return value&&words.push(`value=${quote(clip(value,500))}`),placeholder&&placeholder!==name&&words.push(
`placeholder=${quote(clip(placeholder,80))}`),el instanceof HTMLSelectElement&&words.push(`options=(${optionList(el)})`),words}function placeholderOf(el){let shell=shellOf(
el);return tidy(el.getAttribute("placeholder"))||(shell===el?"":textOf(shell,80))}function optionList(select){let shown=[...select.options].slice(0,MAX_OPTIONS_SHOWN),
list=shown.map(option=>quote(optionText(option)));return select.length>shown.length&&list.push(`${select.length-shown.length} more`),list.join(", ")}function stateWords(el,role){
let words=[],checked=checkedOf(el);checked==="mixed"&&words.push("mixed"),checked===!0&&words.push("checked"),checked===!1&&words.push("unchecked");let expanded=el.
localName==="summary"?String(el.parentElement?.hasAttribute("open")):el.getAttribute("aria-expanded");return expanded==="true"&&words.push("expanded"),expanded===
"false"&&role!=="combobox"&&words.push("collapsed"),el.matches("[aria-selected=true]")&&words.push("selected"),el.matches(CURRENT)&&words.push("current"),el.matches(
"[required],[aria-required=true]")&&words.push("required"),el.matches("[aria-invalid=true],:user-invalid")&&words.push("invalid"),role!=="combobox"&&el.matches(
READ_ONLY)&&words.push("readonly"),isDisabled(el)&&words.push("disabled"),words}function authorsName(el){let neighbours=[el.previousElementSibling,el.nextElementSibling],
ownClasses=[...el.classList].filter(one=>!neighbours.some(other=>other?.classList.contains(one)));return tidy(el.getAttribute("id")||el.getAttribute("name")||ownClasses.
join(" ")||el.getAttribute("class"))}function staleCursor(){return new Refusal("STALE_REF","the page has changed since this cursor was given; read it again from the start")}function*endLine(reading){
let line=reading.line.replace(/ +/g," ").trim();reading.line="",line&&line!=="#"&&(yield line)}function*readElement(el,reading,muted){if(UNDRAWN_TAGS.has(el.localName)||
reading.skip.has(el)||el.matches("title,desc,defs"))return;let style=getComputedStyle(el),isField=el.matches(FIELDS);if(isField?!isShown(el):hidesContent(el,style))
return;if(el.matches("iframe,frame")){yield*endLine(reading),isVisible(el)&&(yield el);return}let role=reading.plain?"":roleOf(el);if(USABLE_ROLES.has(role)&&isShown(
el))return yield*readControl(el,role,reading,style);if(isField){reading.plain&&!CHECKED_ROLES.has(roleOf(el))&&(reading.line+=` ${tidy(fieldText(el))} `);return}
reading.plain||(reading.line+=mediaNote(el,muted));let isBlock=el.localName==="br"||!/^(inline|contents|ruby)/.test(style.display);if(isBlock&&(yield*endLine(reading)),
el.matches("tr,[role=row]")&&!el.querySelector("table,iframe,[role=row]"))return yield*readRow(el,reading);role==="heading"&&(reading.line+="# "),yield*readChildren(
el,reading,style,muted||!reading.plain&&isToldByControl(el)),isBlock?yield*endLine(reading):style.display!=="inline"&&style.display!=="contents"&&(reading.line+=
" ")}function hidesContent(el,style){return!el.checkVisibility()&&style.display!=="contents"&&!el.matches("map,area")?!0:style.overflow==="hidden"&&!el.clientHeight&&
!style.display.startsWith("inline")&&!isWholePage(el)}function mediaNote(el,muted){return!muted&&el.matches("img[alt]:not([alt=''])")?` (image: ${escapeRefs(tidy(
el.getAttribute("alt")))}) `:el.matches("embed,object,video")?` (${el.localName}: its content cannot be read) `:""}function isToldByControl(el){let labelled=el instanceof
HTMLLabelElement?el.control:null;if(labelled&&isShown(labelled)&&nameOf(labelled)===bareLabel(textOf(el)))return!0;let input=el.childElementCount>6?null:el.querySelector(
"input[role]");return input!==null&&shellOf(input)===el}function*readControl(el,role,reading,style){if(yield*endLine(reading),yield controlLine(el,role),el.matches(
FIELDS))return;let isTold=LABELLED_ROLES.has(role)?role!=="listbox":squash(nameOf(el,role)).includes(squash(textOf(el,200)));(!isTold||holdsControls(el,role))&&
(yield*readChildren(el,reading,style,isTold)),yield*endLine(reading)}function holdsControls(el,role){return el.querySelector(`${CONTROLS},[role]`)?!0:role==="cl\
ickable"&&[...el.querySelectorAll("*")].some(hasHandler)}function*readChildren(el,reading,style,muted){let isClosed=el instanceof HTMLDetailsElement&&!el.open,showsText=!muted&&
style.visibility==="visible"&&!isClosed;for(let node of childrenOf(el)){if(!node.isConnected)throw staleCursor();if(node instanceof Element&&(yield*readElement(
node,reading,muted)),!(node instanceof Text)||!showsText)continue;let text=node.data.replace(/(?![\n\t])\p{Cc}/gu,""),lines=style.whiteSpace.startsWith("pre")?text.
split(`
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
id ${COLOUR};${place}`;let tag=frame.appendChild(document.createElement("span")),top=box.y<LABEL_HEIGHT?0:-LABEL_HEIGHT,look=`background:${COLOUR};color:#fff;fo\
nt:bold 12px/${LABEL_HEIGHT}px sans-serif;white-space:pre`;return tag.style.cssText=`position:absolute;left:-2px;top:${top}px;${look}`,tag.textContent=label&&` ${label}\
 `,frame}var KEPT_SPACE="\0",BLOCK_EDGE="\r";function cellText(cell){let text=markedText(cell).replace(/ *\r[\r ]*/g,`
`).replace(/ +/g," ").replace(/ ?\n ?/g,`
`).trim().replaceAll(KEPT_SPACE," ");return text?drawnSign(cell)+text:tidy(cell.querySelector("img[alt]")?.getAttribute("alt"))}function markedText(cell){let only=cell.
firstChild;return only instanceof Text&&!only.nextSibling?flowText(only,cell):contentText(cell,!1).trim()||contentText(cell,!0)}function flowText(node,parent){return/\s\s|[\n\t]/.
test(node.data.trim())&&getComputedStyle(node.parentElement??parent).whiteSpace.startsWith("pre")?node.data.replaceAll(" ",KEPT_SPACE):node.data.replace(/[ \t\r\n\f]+/g,
" ")}function contentText(parent,withInvisible){let text="";for(let node of childrenOf(parent))node instanceof Text?text+=flowText(node,parent):node instanceof Element&&
(text+=elementText(node,parent,withInvisible));return text}function elementText(el,parent,withInvisible){if(UNDRAWN_TAGS.has(el.localName)||el.localName==="svg")
return"";if(el.localName==="br")return`
`;let style=getComputedStyle(el);if(style.display==="none"||!withInvisible&&style.visibility!=="visible")return"";if(el.matches(FIELDS)){let checked=checkedOf(el);
return checked===null?fieldText(el):checked?"✓":""}let hasOwnLine=!/^(inline|contents)/.test(style.display)&&!/flex/.test(getComputedStyle(parent).display)&&style.
float==="none",text=contentText(el,withInvisible);return hasOwnLine?BLOCK_EDGE+text+BLOCK_EDGE:text}function drawnSign(cell){for(let el of[cell,cell.firstElementChild])
if(el?.hasAttribute("class")&&/^"[-−]"$/.test(getComputedStyle(el,"::before").content))return"-";return""}var MAX_SPAN={col:1e3,row:65534};function rowsIn(box){if(box instanceof HTMLTableElement)return[...box.rows].filter(isDrawnRow);let stated=[...box.querySelectorAll(
"[role=row],tr")],rows=(stated.length?stated.filter(row=>!isInInnerTable(row,box)):[...box.children]).filter(isDrawnRow),headings=rows.filter(row=>row.querySelector(
"[role=columnheader]")&&!row.querySelector("[role=cell],[role=gridcell]"));return[...headings,...rows.filter(row=>!headings.includes(row))]}function isDrawnRow(row){
return isLaidOut(row)&&(row.ariaHidden!=="true"||row.clientHeight>1)}function isInInnerTable(row,box){let table=row.parentElement?.closest(TABLES)??null;return table!==
box&&box.contains(table)}function isInSection(row,section){return row.parentElement?.localName===section}function cellsIn(row){if(row instanceof HTMLTableRowElement)
return[...row.cells].filter(isLaidOut);let stated=[...row.querySelectorAll("[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]")];return(stated.length?
stated.filter(cell=>cell.closest("[role=row]")===row):[...row.children]).filter(isLaidOut)}function spanOf(cell,axis){let span=parseInt(cell.getAttribute(`${axis}\
span`)??cell.getAttribute(`aria-${axis}span`)??"1",10);return span===0&&axis==="row"?1/0:span>0?Math.min(span,MAX_SPAN[axis]):1}function*layOut(rows){let fromAbove=[];
for(let[at,row]of rows.entries()){at>0&&row.parentNode!==rows[at-1].parentNode&&(fromAbove=[]);let places=[];for(let[column2,span]of fromAbove.entries())span&&(span.
rowsLeft--,span.rowsLeft>0&&(places[column2]=span.cell));let column=0;for(let cell of cellsIn(row)){for(;places[column];)column++;let down=spanOf(cell,"row");for(let end=column+
spanOf(cell,"col");column<end;column++)places[column]=cell,down>1&&(fromAbove[column]={cell,rowsLeft:down})}yield Array.from(places)}}var ROWS_UNDER_TITLE=5;function headingRows(rows){let titled=titleAndHeadings(rows);if(titled.length)return titled;let firstOther=rows.findIndex(row=>!isMarkedAsHeading(
row));return firstOther<0?rows:firstOther>0?rows.slice(0,firstOther):startsWithStyledHeading(rows)?[rows[0]]:[]}function titleAndHeadings(rows){let[title,...below]=rows.
slice(0,1+ROWS_UNDER_TITLE);if(below.length<2||!title.matches(":not(thead) > *"))return[];if(cellsIn(title).length!==1||cellsIn(below[0]).length<2)return[];let headings=headingRows(
below);return headings.length?[title,...headings]:[]}function isMarkedAsHeading(row){if(isInSection(row,"thead"))return!0;let cells=cellsIn(row),headings=cells.
filter(cell=>cell.matches("th:not([scope=row]),[role=columnheader]")),others=cells.filter(cell=>!headings.includes(cell));return headings.length>0&&headings.length>=
others.length&&!others.some(cellText)}function startsWithStyledHeading(rows){if(rows.length<2||!cellsIn(rows[0]).every(couldBeHeading))return!1;let look=lookOf(
rows[0]);return look!==lookOf(rows[1])&&look!==lookOf(rows[2])}function couldBeHeading(cell){return!/^[-\d.,/: ]+$/.test(cellText(cell))&&!cell.querySelector("i\
nput[type=text],select")}function lookOf(row){let cell=row&&cellsIn(row).at(-1);if(!cell)return null;let{fontWeight}=getComputedStyle(cell.querySelector("b,stro\
ng")??cell);return[fontWeight,getComputedStyle(cell).backgroundColor,getComputedStyle(row).backgroundColor].join()}var LEFT_TOLERANCE=20,WIDTH_TOLERANCE=40,MAX_GAP=30,MAX_PLACED_ROWS=2e3;function gridOf(root,tables){let rows=rowsIn(root),head=headingRows(rows),grid={root,head,
body:root,more:[],foot:[],sides:[]};if(!head.length||rows.length>head.length)return grid;let columns=[...layOut(head)].at(-1)??[],next=tables.find(table=>continues(
grid,columns,root,table));return next&&!hasVisibleHead(next)?(grid.body=next,addLaterParts(grid,columns,tables)):grid.body=bodyOfPlainBoxes(grid,columns)??root,
grid}function addLaterParts(grid,columns,tables){let wrapper=ancestorsOf(grid.body,5).find(el=>el.contains(grid.root));for(let table of tables){let upper=grid.more.
at(-1)??grid.body;if(!wrapper?.contains(table)||!continues(grid,columns,upper,table))continue;if(hasVisibleHead(table)||headingRows(rowsIn(table)).some(row=>row.
querySelector("th")))return;if(/foot|summary/i.test(`${table.className} ${table.parentElement?.className}`)){grid.foot=rowsIn(table);return}grid.more.push(table)}}
function hasVisibleHead(table){let first=rowsIn(table).at(0);return first!==void 0&&isInSection(first,"thead")&&boxOf(first).height>1}function continues(grid,columns,upper,table){
if(upper.contains(table)||!isAlignedUnder(grid,upper,table))return!1;if(isAsWide(grid,table))return!0;let[firstRow]=layOut(rowsIn(table).slice(0,1));return firstRow?.
length===columns.length&&boxOf(table).top-boxOf(upper).bottom<MAX_GAP}function isAlignedUnder(grid,upper,el){return!ancestorsOf(upper,4).some(box=>box.contains(
el))||el.contains(upper)||!follows(el,upper)?!1:Math.abs(boxOf(el).left-boxOf(grid.root).left)<LEFT_TOLERANCE}function isAsWide(grid,el){return Math.abs(boxOf(el).
width-boxOf(grid.root).width)<WIDTH_TOLERANCE}function bodyOfPlainBoxes(grid,columns){for(let wrapper of ancestorsOf(grid.root,3))for(let box of wrapper.querySelectorAll(
"div"))if(isAlignedUnder(grid,grid.root,box)&&isAsWide(grid,box)&&fitsColumns(box,columns))return box.parentElement;return null}function fitsColumns(row,columns){
let lefts=[...row.children].map(cell=>cell.getBoundingClientRect().left);return lefts.length<2||lefts.length<columns.length-1?!1:lefts.every((left,at)=>Math.abs(
left-boxOf(columns[at]??row).left)<LEFT_TOLERANCE)}function bodyRows(grid){if(!grid.body.isConnected)return[];let rows=[grid.body,...grid.more].flatMap(rowsIn).
filter(row=>!grid.head.includes(row)&&!isInSection(row,"thead"));return rows.length>0&&rows.length<MAX_PLACED_ROWS&&getComputedStyle(rows[0]).position==="absolu\
te"?rows.sort((a,b)=>boxOf(a).top-boxOf(b).top):rows}var SAMPLED_ROWS=20;function headersOf(grid){let sides=sideColumns(grid),left=sides.filter(side=>side.isOnLeft).map(side=>side.name),right=sides.filter(side=>!side.
isOnLeft).map(side=>side.name);return[...left,...ownHeaders(grid),...right]}function ownHeaders(grid){let headers=writtenHeaders(grid),sample=[...layOut(bodyRows(
grid).slice(0,SAMPLED_ROWS))],ordinary=headers.length?sample.filter(hasSeveralCells):sample,columnCount=widthOf(ordinary);for(;columnCount&&headers.length>columnCount&&
!headers.at(-1);)headers.pop();for(;headers.length<columnCount;)headers.push(`Column ${headers.length+1}`);return headers}function writtenHeaders(grid){let layers=[
...layOut(grid.head)],width=widthOf(layers),naming=layers.length===1||width===1?layers:layers.filter(hasSeveralCells),headers=[];for(let column=0;column<width;column++){
let texts=[...new Set(naming.flatMap(layer=>layer[column]??[]))].map(cell=>tidy(cellText(cell)));headers.push(texts.filter(Boolean).join(" / "))}return headers}
function widthOf(rows){return Math.max(0,...rows.map(places=>places.length))}function hasSeveralCells(places){return new Set(places).size>1}function sideColumns(grid){
let own=ownHeaders(grid),columns=[];for(let side of grid.sides){let isOnLeft=middleOf(side)<middleOf(grid);for(let[column,name]of ownHeaders(side).entries())name&&
!own.includes(name)&&columns.push({side,column,name,isOnLeft})}return columns}function middleOf(grid){let{left,width}=boxOf(grid.root);return left+width/2}function isLeftOut(el,rows){return rows.has(el)||UNDRAWN_TAGS.has(el.localName)||el.matches("aside,body > header,[role=banner]")||!isLaidOut(el)}function wordsIn(el,rows){
if(isLeftOut(el,rows)||el.localName==="select")return"";let words="";for(let node of childrenOf(el))node instanceof Element?words+=` ${wordsIn(node,rows)} `:node instanceof
Text&&(words+=node.data);return words}function pagerParts(el,rows){if(isLeftOut(el,rows))return[];let children=childrenOf(el).filter(node=>node instanceof Element);
return!children.length||el.matches("a,button,input,select,[role=button]")?isVisible(el)?[el]:[]:children.flatMap(child=>pagerParts(child,rows))}function captionOf(el){
return el.localName==="select"?"":tidy(textOf(el,40).replace(/\p{Co}/gu,""))}var CURRENT_CLASS=/(^|[-_ ])(active|current|curr?|selected|on|this-page)($|[-_ ])/i;function pageNumberOf(el){return Number(/^\[?(\d+)\]?$/.exec(captionOf(el))?.[1]??
0)}function currentAmong(numbers){return numbers.find((el,at)=>isMarkedCurrent(el,numbers)&&(numbers.length===1||neighboursInRun(numbers,at).length>0))??numbers.
find((el,at)=>!isPartOfUsable(el)&&neighboursInRun(numbers,at).some(isPartOfUsable))}function hasUsableRun(numbers){return numbers.some((el,at)=>neighboursInRun(
numbers,at).length>0&&isPartOfUsable(el)&&!looksDisabled(el))}function neighboursInRun(numbers,at){let neighbours=[];for(let step of[-1,1]){let neighbour=numbers[at+
step];neighbour&&pageNumberOf(neighbour)===pageNumberOf(numbers[at])+step&&neighbours.push(neighbour)}return neighbours}function isMarkedCurrent(el,numbers){for(let box of selfAndAncestors(
el,3))if((box.matches(CURRENT)||CURRENT_CLASS.test(box.getAttribute("class")??""))&&numbers.every(other=>other===el||!box.contains(other)))return!0;return!1}function isPageList(el){
return!(el instanceof HTMLSelectElement)||el.length<2?!1:[...el.options].every((option,at)=>option.label.replace(AROUND_PAGE_NUMBER,"")===String(at+1))&&PAGE.test(
el.parentElement?.textContent??"")}var NEXT_SIGN=/^([>›→❯▶►]|chevron_right|navigate_next)$/,BACK_SIGN=/^([<‹←❮«◀◄]|chevron_left|navigate_before)$/,DOUBLE_ARROW=/^(»|>>)$/,ELLIPSIS=/^(\.\.\.|…)$/,
NEXT_ICON=/(^|[-_ /])next(page)?($|[-_ .])|(?<!double[-_])(angle|chevron|arrow|caret|icon)[-_]right($| )/i,BACK_ICON=/(^|[-_ /])prev(ious)?(page)?($|[-_ .])|(?<!double[-_])(angle|chevron|arrow|caret|icon)[-_]left($| )/i,
DECORATION=/\(.\)$|[<>‹›«»←→[\]….]/g;function readPager(parts){let numbers=parts.filter(pageNumberOf),current=currentAmong(numbers),page=current?pageNumberOf(
current):null,next=wayOn(parts,numbers,current),anchor=next??current??null,found=next!==void 0||current!==void 0&&numbers.length>1,back=page===1?void 0:waysBack(
parts,numbers,current).find(el=>works(el)&&isBeside(el,anchor));return{anchor,found,page:found?page:null,next:next&&works(next)?next:null,back:back??null,numbers}}
function isPagerRow(row){return row.querySelector("a,button,input")!==null&&readPager(pagerParts(row,new Set)).found}function wayOn(parts,numbers,current){let plain=parts.
find(el=>says(el,NEXT))??parts.find(el=>NEXT_SIGN.test(captionOf(el)))??parts.find(el=>showsIcon(el,NEXT_ICON))??(current&&linksToPage(pageNumberOf(current)+1,numbers,
current)[0]);return plain||(current&&numbers.length>1?parts.find(el=>ELLIPSIS.test(captionOf(el))&&follows(el,current)):parts.find(el=>DOUBLE_ARROW.test(captionOf(
el))))}function waysBack(parts,numbers,current){return[...current?linksToPage(1,numbers,current):[],...parts.filter(el=>says(el,BACK)),...parts.filter(el=>BACK_SIGN.
test(captionOf(el))),...parts.filter(el=>showsIcon(el,BACK_ICON))]}function linksToPage(page,numbers,current){let wrappers=ancestorsOf(current,4);return numbers.
filter(el=>el!==current&&pageNumberOf(el)===page&&wrappers.some(box=>box.contains(el)))}function wordingsOfPart(el){let wrapper=el.parentElement?.childElementCount===
1?el.parentElement:null,stated=[el,wrapper].flatMap(part=>attributesOf(part,["aria-label","title","alt","rel"]));return[el instanceof HTMLInputElement?el.value:
captionOf(el),...stated]}function says(el,words){return wordingsOfPart(el).some(text=>words.test(squash(text).replace(DECORATION,"")))}function showsIcon(el,icon){
return captionOf(el)?!1:[el,el.parentElement,...el.querySelectorAll("*")].flatMap(piece=>attributesOf(piece,["class","src"])).some(name=>icon.test(name))&&isPartOfUsable(
el)}function works(el){let control=usableAround(el);return!looksDisabled(el)&&!looksDisabled(control)&&isUsable(control)}function isBeside(el,anchor){let mayBeHome=HOME.
test(captionOf(el));return ancestorsOf(anchor,3).some(box=>box.contains(el)&&!(mayBeHome&&box===document.body))}var LEVEL_TOLERANCE=4,MAX_TOTAL_LABEL=30;function*readRows(grid){let rows=[...bodyRows(grid),...grid.foot],headers=ownHeaders(grid),sides=sideColumns(grid).map(
side=>({...side,rows:bodyRows(side.side)})),count=0;for(let places of layOut(rows)){let el=rows[count++],cells=places.map((cell,column)=>cell&&places[column-1]!==
cell?cellText(cell):""),isOneCell=new Set(places).size===1,isFoot=grid.foot.includes(el)||isInSection(el,"tfoot"),kind=kindOf({el,cells,isOneCell,isFoot,isLast:count===
rows.length,isOnly:rows.length===1},headers);for(;cells.length<headers.length;)cells.push("");let row={el,kind,cells},leftCount=0;for(let side of sides){let text=textBeside(
row,side,side.rows);side.isOnLeft?cells.splice(leftCount++,0,text):cells.push(text)}yield row}}function kindOf(row,headers){let{el,cells}=row,firstText=cells.find(
Boolean)??"",isStatus=row.isOneCell&&(NO_DATA.test(firstText)||LOADING.test(firstText)),spansTable=row.isOneCell&&headers.length>1,isEmpty=!firstText&&(spansTable||
!showsPictureOrField(el)),repeatsHead=headers.length>1&&headers.every((header,column)=>header===tidy(cells[column])),saysNoData2=row.isOnly&&NO_DATA.test(firstText)&&
cells.filter(Boolean).length===1;return isEmpty||isStatus||repeatsHead||saysNoData2||(spansTable||row.isFoot)&&isPagerRow(el)?"blank":row.isFoot||isLabelledAsTotal(
row)?"total":spansTable?"note":"data"}function showsPictureOrField(row){return row.clientHeight>0&&!row.matches("[aria-hidden=true]")&&row.querySelector("img,in\
put,svg")!==null}function isLabelledAsTotal({cells,isLast}){if(!isLast&&!cells.some(cell=>/^[-—/]*$/.test(cell)))return!1;let label=cells.find(cell=>/\p{L}/u.
test(cell))??"";return label.length<MAX_TOTAL_LABEL&&TOTAL.test(squash(bareLabel(label)))}function textBeside(row,side,sideRows){let{top}=boxOf(row.el),twin=sideRows.
find(other=>Math.abs(boxOf(other).top-top)<LEVEL_TOLERANCE);if(twin)return cellText(cellsIn(twin)[side.column]??twin);if(row.kind==="data")throw new Refusal("IN\
COMPLETE",`the fixed column ${quote(side.name)} has no cell beside a row`);return""}var SIDE_GAP=3;function allGrids(){let tables=queryAll(TABLES).filter(el=>isVisible(el)&&!el.matches("[role=presentation],[role=none]")).filter(el=>!onlyArrangesTables(
el)&&!onlyLaysOutPager(el)),found=tables.map(table=>gridOf(table,tables)),grids=found.filter(grid=>!found.some(other=>isPartOf(grid,other)));for(let grid of grids.
toSorted(widestFirst))isSideOfAny(grid,grids)||(grid.sides=grids.filter(side=>standsBeside(side,grid)));return grids.filter(grid=>!isSideOfAny(grid,grids))}function onlyArrangesTables(table){
if(!table.querySelector(TABLES))return!1;let rows=rowsIn(table);return rows.filter(row=>!row.querySelector(TABLES)&&cellsIn(row).length>1).length<=rows.length/2}
function onlyLaysOutPager(table){return!!table.parentElement?.matches("td[colspan]")&&rowsIn(table).length===1&&isPagerRow(table)}function isPartOf(part,whole2){
return part===whole2?!1:whole2.body===part.root||whole2.more.includes(part.root)||whole2.foot.some(row=>part.root.contains(row))}function widestFirst(a,b){return ownHeaders(
b).length-ownHeaders(a).length||boxOf(b.root).width-boxOf(a.root).width}function isSideOfAny(grid,grids){return grids.some(other=>other.sides.includes(grid))}function areNested(a,b){
return a.root.contains(b.root)||b.root.contains(a.root)}function standsBeside(side,main){if(side.sides.length||areNested(side,main))return!1;let sideBox=boxOf(side.
root),mainBox=boxOf(main.root),isLevel=Math.abs(sideBox.top-mainBox.top)<LEVEL_TOLERANCE,touches=sideBox.left<mainBox.right+SIDE_GAP&&sideBox.right>mainBox.left-
SIDE_GAP;if(!isLevel||!touches)return!1;let[sideRow]=bodyRows(side),[mainRow]=bodyRows(main);return!sideRow||!mainRow||Math.abs(boxOf(sideRow).height-boxOf(mainRow).
height)<LEVEL_TOLERANCE}var SCORE_OF_TARGET=1e12,BONUS_ROWS=3,WEIGHT_WITHOUT_HEADINGS=.2,WEIGHT_OF_FORM=.01,foundGrids=new Map;function findTables(id){let scope=id===null?null:elementOf(
id),all=allGrids();foundGrids.clear();for(let grid of all)foundGrids.set(idOfGrid(grid),grid);return(scope?gridsAt(scope,all):all).map(grid=>toCandidate(grid,scope))}
function idOfGrid(grid){return idOf(grid.root,"table","")}function gridsAt(scope,all){let inside=all.filter(grid=>isWithin(grid.root,scope)||isWithin(grid.body,
scope));return inside.length?inside:all.filter(grid=>isWithin(scope,grid.root)||isWithin(scope,grid.body)).slice(-1)}function toCandidate(grid,scope){let headers=headersOf(
grid),rows=bodyRows(grid),isTarget=scope===grid.root||scope===grid.body,size=(rows.length+BONUS_ROWS)*headers.length;return{id:idOfGrid(grid),name:statedName(grid.
root)||tidy(grid.root.querySelector("caption")?.textContent),headers,rows:rows.length,score:isTarget?SCORE_OF_TARGET:size*weightOf(grid,rows)}}function weightOf(grid,rows){
if(grid.head.length)return 1;let sample=rows.slice(0,10);return sample.filter(row=>row.querySelector("input:not([type=checkbox],[type=radio],[type=hidden]),sele\
ct")).length>sample.length/2?WEIGHT_OF_FORM:WEIGHT_WITHOUT_HEADINGS}function gridFor(id){let grid=foundGrids.get(id);if(!grid?.root.isConnected)throw new Refusal(
"STALE_REF","the table was replaced while it was read");return grid}function rivalsOf(grid){return[...foundGrids.values()].filter(other=>other.head.length&&!areNested(
other,grid)).map(other=>other.root)}var PAGER_NAME=/[pP]ager|[pP]agin(g|at)|PAGER|PAGIN(G|AT)|分页/;function isPagerProven({table,pager,parts,texts,hasPageList,isOnlyPage,drawn}){if(hasPageList||
!isOnlyPage&&texts.some(text=>speaksOfPages(text,drawn)))return!0;let{anchor}=pager;if(!pager.found||!anchor)return!1;if(hasUsableRun(numbersBeside(anchor,pager.
numbers))||isInMarkedPager(anchor,table)||isCodedToTurnPages(anchor))return!0;let hasCompany=parts.some(part=>usableAround(part)!==usableAround(anchor)&&saysThatItTurnsPages(
part));return saysThatItTurnsPages(anchor)&&(hasCompany||!postsAForm(usableAround(anchor)))}function speaksOfPages(text,drawn){return NUMBERED_PAGE.test(text)||
RANGE_OF_ROWS.test(text)?!0:COUNT_OF_ROWS.some(pattern2=>(parseCount(pattern2.exec(text)?.[1])??0)>drawn)}function numbersBeside(anchor,numbers){let wrapper=ancestorsOf(
anchor,4).at(-1);return numbers.filter(el=>isWithin(el,wrapper??null))}function saysThatItTurnsPages(part){return wordingsOfPart(part).some(wording=>TURNS_PAGES.
test(wording))}function isCodedToTurnPages(part){let control=usableAround(part);if(control.matches("[rel~=next i],[rel~=prev i]"))return!0;let names=["name","hr\
ef","onclick","id","class",...control instanceof HTMLInputElement?[]:["value"]];return[...attributesOf(part,names),...attributesOf(control,names)].some(clue=>TURNS_PAGES.
test(clue))}function postsAForm(control){return!(control instanceof HTMLButtonElement||control instanceof HTMLInputElement)||!control.form?!1:(control.getAttribute(
"formmethod")??control.form.getAttribute("method"))?.toLowerCase()==="post"}function isInMarkedPager(part,table){for(let box of selfAndAncestors(part)){if(isWithin(
table,box))break;let names=[box.localName,...attributesOf(box,["class","id","aria-label","data-testid"])];if(PAGER_NAME.test(names.join(" ")))return!0}return!1}var MAX_DISTANCE=12,MAX_TEXT_LENGTH=1500,MIN_PAGED_ROWS=5;function pagingOf(table,rivals,rows,drawn){let areas=areasAround(table,rivals),{pager,parts}=nearestPager(
areas,rows),texts=textsNear(table,pager,areas,rows),pageList=parts.find(isPageList),pageOfPages=firstMatch(texts,PAGE_OF_PAGES),page=parseCount(pageOfPages?.[1])??
pager.page??(pageList?pageList.selectedIndex+1:null),pageCount=parseCount(pageOfPages?.[2]??firstMatch(texts,PAGE_COUNT)?.[1])??pageList?.length,statedTotal=parseCount(
firstMatch(texts,STATED_TOTAL)?.[1]??djangoCount(pager)),isOnlyPage=pageCount===void 0?statedTotal!==null&&statedTotal<=drawn:pageCount===1;return{hasPager:pager.
found||page!==null,pagerProven:isPagerProven({table,pager,parts,texts,hasPageList:pageList!==void 0,isOnlyPage,drawn}),statedTotal,page,pageCount,next:pager.next&&
describe(usableAround(pager.next)),back:pager.back&&page!==1?describe(usableAround(pager.back)):null}}function areasAround(table,rivals){let path=selfAndAncestors(
table),sharedAt=path.findIndex(box=>holdsAny(box,rivals)),boxes=path.slice(0,sharedAt<0?MAX_DISTANCE:Math.min(sharedAt,MAX_DISTANCE)),areas=boxes.map(box=>[box]);
if(sharedAt<=0)return areas;let outermost=boxes[boxes.length-1];return areas.push(siblingsUpToRival(outermost,"nextElementSibling",rivals)),rivals.every(rival=>rowsIn(
rival).length<MIN_PAGED_ROWS)&&areas.push(siblingsUpToRival(outermost,"previousElementSibling",rivals)),areas}function holdsAny(box,tables){return tables.some(table=>box.
contains(table))}function siblingsUpToRival(from,side,rivals){let siblings=[];for(let el=from[side];el&&!holdsAny(el,rivals);el=el[side])siblings.push(el);return siblings}
function nearestPager(areas,rows){let nearest={pager:readPager([]),parts:[]};for(let area of areas){let parts=area.flatMap(box=>pagerParts(box,rows));if(parts.length&&
(nearest={pager:readPager(parts),parts}),nearest.pager.found)break}return nearest}function textsNear(table,pager,areas,rows){let wrappers=ancestorsOf(pager.anchor,
4).filter(box=>!box.contains(table)),texts=[];for(let area of[...wrappers.map(box=>[box]),...areas]){let text=tidy(area.map(box=>wordsIn(box,rows)).join(" "));text.
length<MAX_TEXT_LENGTH&&texts.push(text)}return texts}function firstMatch(texts,patterns){for(let text of texts)for(let pattern2 of patterns){let match=pattern2.
exec(text);if(match)return match}return null}function djangoCount(pager){let paginator=pager.anchor?.closest("[class*=paginator]");return paginator?/(\d+) \p{L}[\p{L} ]*$/u.
exec(textOf(paginator))?.[1]:void 0}var MAY_BE_SPINNER="[aria-busy=true],[class*=loading i],[class*=spinning i],[id*=loading i],[id*=processing i]",SPINNER_NAME=/(^|[^a-z])(loading|spinning|processing)|[a-z](Loading|Processing)/,
ROOM_BELOW=60;function isBusy(grid){let wrappers=selfAndAncestors(grid.root,6).filter(box=>box!==document.documentElement);if(wrappers.some(box=>box.matches("[a\
ria-busy=true]")))return!0;let tableBox=boxOf(wrappers.find(box=>box.contains(grid.body))??grid.root);for(let el of document.querySelectorAll(MAY_BE_SPINNER))if(!el.
contains(grid.root)&&isShownSpinner(el)&&liesOver(boxOf(el),tableBox))return!0;let last=bodyRows(grid).at(-1);return last!==void 0&&last.childElementCount<=1&&LOADING.
test(textOf(last,40))}function isShownSpinner(el){if(!(SPINNER_NAME.test(attributesOf(el,["class","id"]).join(" "))||el.ariaBusy==="true")||el.closest("td,[role\
=cell]")||!isVisible(el))return!1;let isFadingOut=/leave/.test(el.className);return getComputedStyle(el).opacity!=="0"&&!isFadingOut}function liesOver(box,table){
return box.left<table.right&&box.right>table.left&&box.top<table.bottom+ROOM_BELOW&&box.bottom>table.top}var TAIL_LENGTH=30,Bookmark=class{lastRow=null;offset=0;tail=[];advance(rows,origin){let data=rows.filter(isData).slice(-TAIL_LENGTH),last=data.at(-1);last&&(this.
tail=[...this.tail,...data.map(rowKey)].slice(-TAIL_LENGTH),this.lastRow=last.el,this.offset=boxOf(last.el).top-origin)}rowsAfter(grid,origin){let all=[...readRows(
grid)],last=this.findLastRead(all.filter(isData),origin);if(!last)return null;this.lastRow=last.el;let fresh=all.slice(all.indexOf(last)+1).filter(row=>row.kind!==
"total"),placeholderAt=fresh.findIndex(isPlaceholder);return placeholderAt<0?fresh:fresh.slice(0,placeholderAt)}findLastRead(data,origin){let keys=data.map(rowKey),
nearest=null,nearestDistance=1/0;for(let[at,row]of data.entries()){if(!this.tailEndsAt(keys,at))continue;let distance=Math.abs(boxOf(row.el).top-origin-this.offset);
distance>=nearestDistance||(nearest=row,nearestDistance=distance)}return nearest}tailEndsAt(keys,at){let compared=Math.min(this.tail.length,at+1);for(let back=0;back<
compared;back++)if(keys[at-back]!==this.tail.at(-1-back))return!1;return!0}};function isData(row){return row.kind==="data"}function rowKey(row){return row.cells.
join("	")}function isPlaceholder({kind,el}){return kind==="blank"&&el.childElementCount>1&&el.clientHeight>0}function viewportOf(grid){let rows=bodyRows(grid).filter(row=>row.textContent.trim()),ownScroller=scrollerOf(rows[0]?.parentElement,"vertical"),box=ownScroller??
pageScroller();if(!rows.length)return{box,isVirtual:!1,roomBelow:0,origin:0};let origin=(ownScroller?boxOf(ownScroller).top:0)-box.scrollTop,wrapper=wrapperOfRows(
grid,rows[0],box),room=wrapper===ownScroller?{top:origin,bottom:origin+wrapper.scrollHeight}:boxOf(wrapper),first=boxOf(rows[0]),last=boxOf(rows[rows.length-1]),
roomBelow=room.bottom-last.bottom-2*last.height,roomForHeadings=(grid.head.length+2)*Math.max(last.height,first.height),hasSpareRoom=roomBelow>0||first.top-room.
top>roomForHeadings;return{box,origin,roomBelow,isVirtual:overflowOf(box,"vertical")>1&&hasSpareRoom}}function wrapperOfRows(grid,row,scroller){let ancestors=ancestorsOf(
row),wrappers=ancestors.slice(0,ancestors.indexOf(scroller)+1),headLength=grid.body===grid.root?0:grid.root.textContent.length,tableLength=grid.body.textContent.
trim().length+headLength;return wrappers.findLast(el=>el.textContent.trim().length<=tableLength&&!isWholePage(el))??wrappers[0]}async function wheelList(grid,heights){
let wrappers=selfAndAncestors(grid.body,4).filter(box=>!isWholePage(box)),scrollBar=wrappers.flatMap(box=>[...box.children]).find(el=>!el.textContent.trim()&&canScroll(
el,"vertical")),frame=scrollBar??wrappers.find(box=>getComputedStyle(box).overflowY==="hidden"),[row]=bodyRows(grid);if(!row||!frame)return!1;let before=changeCount(),
distance=heights*frame.clientHeight,redrawn=nextChange(120);return scrollBar?scrollBar.scrollBy({top:distance,behavior:"instant"}):row.dispatchEvent(new WheelEvent(
"wheel",{deltaY:distance,bubbles:!0,cancelable:!0})),await redrawn,await untilQuiet(100),changeCount()!==before}var BATCH_SIZE=2e3,MAX_MISSES=40,HEIGHTS_TO_TOP=-1e4,walk=newWalk();function newWalk(){return{unread:null,bookmark:new Bookmark,misses:0,hasBegun:!1,isWheeled:!1}}
function restartWalk(){walk=newWalk()}async function nextRows(id,probe){let grid=gridFor(id);return!walk.hasBegun&&(walk.hasBegun=!0,await goToTop(grid,probe))?
toBatch([],"scrolled"):walk.isWheeled?endOrWheelOn(grid,[],probe):(walk.bookmark.lastRow||(walk.unread??=readRows(grid)),walk.unread?firstRows(grid,walk.unread,
probe):laterRows(grid,probe))}async function goToTop(grid,probe){let{box,isVirtual}=viewportOf(grid);return isVirtual?box.scrollTop<=0?!1:(await scrollBox(box,0),
await nextFrame(),!0):probe&&wheelList(grid,HEIGHTS_TO_TOP)}async function firstRows(grid,unread,probe){let viewport=viewportOf(grid),rows=[];for(;rows.length<BATCH_SIZE;){
let{value:row,done}=unread.next();if(done)break;rows.push(row)}if(walk.bookmark.advance(rows,viewport.origin),rows.length===BATCH_SIZE)return toBatch(rows,"more");
walk.unread=null;let mayHaveMore=viewport.isVirtual||probe&&overflowOf(viewport.box,"vertical")>1;return!walk.bookmark.lastRow||!mayHaveMore?endOrWheelOn(grid,rows,
probe):(await scrollOn(viewport),toBatch(rows,"scrolled"))}async function laterRows(grid,probe){let viewport=viewportOf(grid),{bookmark}=walk,rows=viewport.isVirtual||
!bookmark.lastRow?.isConnected||bodyRows(grid).at(-1)!==bookmark.lastRow?bookmark.rowsAfter(grid,viewport.origin):[];return rows?.some(isData)?(walk.misses=0,bookmark.
advance(rows,viewport.origin),await scrollOn(viewport),toBatch(rows,"scrolled")):waitForRows(grid,viewport,rows===null,probe)}function scrollOn({box,isVirtual}){
let margin=Math.min(box.clientHeight/3,80);return scrollBox(box,isVirtual?walk.bookmark.offset-margin:box.scrollHeight)}async function waitForRows(grid,viewport,hasLostPlace,probe){
let{box,isVirtual,roomBelow}=viewport,isAtBottom=box.scrollTop+box.clientHeight>=box.scrollHeight-2,expectsMore=hasLostPlace||isVirtual&&roomBelow>0||isBusy(grid),
seemsEnded=isAtBottom&&!expectsMore;if(seemsEnded&&walk.misses>0)return endOrWheelOn(grid,[],probe&&!isVirtual);if(walk.misses++,walk.misses>MAX_MISSES)throw new Refusal(
"INCOMPLETE","the list draws only the rows in view, and scrolling did not draw the next ones");let before=changeCount();if(await nextChange(seemsEnded?probe?500:
50:300),hasLostPlace){let hasWaitedEnough=walk.misses%4===0;isVirtual&&hasWaitedEnough&&await scrollBox(box,walk.bookmark.offset-box.clientHeight/2)}else!isAtBottom&&
(changeCount()===before||walk.misses>1)&&await scrollBox(box,box.scrollTop+(isVirtual?box.clientHeight/4:box.scrollHeight));return toBatch([],"scrolled")}async function endOrWheelOn(grid,rows,probe){
let{bookmark}=walk,fresh=probe&&bookmark.lastRow!==null&&await wheelList(grid,.5)?bookmark.rowsAfter(grid,0):[];if(!fresh)throw new Refusal("INCOMPLETE","the li\
st draws only the rows in view, and scrolling skipped some");return bookmark.advance(fresh,0),walk.isWheeled=fresh.some(isData),toBatch([...rows,...fresh],walk.
isWheeled?"scrolled":"end")}function toBatch(rows,then){let batch={rows:[],totals:[],notes:[],then};for(let{kind,cells}of rows)kind==="data"&&batch.rows.push(cells),
kind==="total"&&batch.totals.push(cells),kind==="note"&&batch.notes.push(cells.join(""));return batch}var SAMPLE_COUNT=20,serials=new WeakMap,lastSerial=0;function tableState(id){let grid=gridFor(id),rows=bodyRows(grid),data=rows.filter(row=>!isSpanningRow(row)&&
!isInSection(row,"tfoot")&&row.textContent.trim()),paging=pagingOf(grid.root,rivalsOf(grid),new Set([...grid.head,...data]),data.length),texts=data.map(row=>row.
textContent.replace(/\s+/g,"")),notice=data.length?"":noticeIn(rows);return restartWalk(),{...paging,statedTotal:paging.statedTotal??ariaRowCount(grid,data[0]),
drawn:data.length,digest:digestOf(texts.join(`
`)),samples:texts.slice(0,SAMPLE_COUNT).map(digestOf),saysEmpty:!data.length&&saysNoData(grid,notice),notice,drawing:`${performance.timeOrigin} ${data.length?serialOf(
data[0]):0}`,busy:isBusy(grid)}}function pagerAround(id,drawn){let frame=elementOf(id),rivals=allGrids().filter(grid=>grid.head.length);return pagingOf(frame,rivals.
map(grid=>grid.root),new Set,drawn??1/0)}function isSpanningRow(row){return row.childElementCount===1&&spanOf(row.children[0],"col")>1}function noticeIn(rows){let notices=rows.
filter(row=>isSpanningRow(row)&&!isPagerRow(row));return tidy(notices.map(row=>textOf(row,200)).join(" "))}function saysNoData(grid,notice){return notice?NO_DATA.
test(notice):selfAndAncestors(grid.body,3).some(box=>NO_DATA.test(textOf(box,500)))}function ariaRowCount(grid,firstRow){let count=Number(grid.root.getAttribute(
"aria-rowcount")),firstIndex=Number(firstRow?.getAttribute("aria-rowindex")),startsAtTop=firstIndex>0&&firstIndex<=grid.head.length+1;return count>0&&startsAtTop?
count-firstIndex+1:null}function serialOf(row){let serial=serials.get(row)??++lastSerial;return serials.set(row,serial),serial}var API={changed:nextChange,exportStorage,importStorage,pageState,settle,controlOf,findAt,findTarget,lastingTarget,reachOf,checked:id=>checkedOf(elementOf(id)),
describe:id=>describe(unchangedElement(id)),shown:id=>isShown(elementOf(id)),aim:aimAndArm,aimThrough,arm,disarm,framePlace,keyTarget,scrollAround,takeFocus,beginFill,
endFill,fileField,readBack,announce:id=>announce(elementOf(id)),beginChoice,chooseNative,endChoice,findOption,nativeOptions,openList,readNative,surplusOption,unchosen,
beginReading,box:elementBox,drawMarks,labelSpots,readOn,view:pageBoxes,findTables,nextRows,pagerAround,tableState};var HOST_TAGS=/^(div|span|p|section|article|aside|main|nav|header|footer|blockquote|body|h[1-6])$/,LARGE_PAGE=1e3;function possibleHosts(){let all=queryAll("*"),
isLargePage=all.length>=LARGE_PAGE;return all.filter(el=>mayBeHost(el,isLargePage)&&!shadowOf(el))}function mayBeHost(el,mustBeEmpty){let tag=el.localName;return tag.
includes("-")?!0:HOST_TAGS.test(tag)?!mustBeEmpty||!el.firstElementChild&&!el.textContent.trim():!1}var begunOn=null;function begin(){begunOn!==document&&(begunOn=document,watchChanges(document),watchPasswords(),removeListeners(),addListeners())}async function call(name,args){
try{return begin(),{value:await API[name](...args)??null}}catch(error){if(!(error instanceof Refusal))throw error;return{code:error.code,message:error.message}}}
begin();globalThis.agentNode={begin,call,elementOf,idOf,possibleHosts,addListening,addRoot:addClosedRoot};
})()
