"use strict";(()=>{function saveAs(url,name){let link=document.createElementNS("http://www.w3.org/1999/xhtml","a");link.href=url,link.download=name,link.click()}function offerFilePickers(){"showSaveFilePicker"in window&&Object.assign(window,{showSaveFilePicker,showOpenFilePicker})}async function showSaveFilePicker({suggestedName,
types}={}){let ending=Object.values(types?.[0]?.accept??{}).flat()[0]??"";return handleOn(new File([],suggestedName??`download${ending}`))}function showOpenFilePicker({
multiple=!1}={}){let field=Object.assign(document.createElement("input"),{type:"file",multiple});return new Promise((resolve,reject)=>{field.addEventListener("c\
hange",()=>resolve([...field.files??[]].map(handleOn))),field.addEventListener("cancel",()=>reject(new DOMException("The user aborted a request.","AbortError"))),
field.click()})}function handleOn(first){let file=first;function save(content){file=new File([content],file.name),saveAs(URL.createObjectURL(file),file.name)}let handle={
kind:"file",name:file.name,getFile:async()=>file,createWritable:async({keepExistingData=!1}={})=>writableOn(keepExistingData?file:new Blob,save),isSameEntry:async other=>other===
handle,queryPermission:async()=>"granted",requestPermission:async()=>"granted"};return handle}function writableOn(start,save){let content=start,position=0;function resized(size){
return new Blob([content.slice(0,size),new Uint8Array(Math.max(0,size-content.size))])}function write(chunk){let command=typeof chunk=="object"&&!(chunk instanceof
Blob)&&"type"in chunk?chunk:{type:"write",data:chunk};if(position=command.position??position,command.type==="truncate")content=resized(command.size??0),position=
Math.min(position,content.size);else if(command.type==="write"){let data=new Blob([command.data??""]);content=new Blob([resized(position),data,content.slice(position+
data.size)]),position+=data.size}}let stream=new WritableStream({write,close:()=>save(content)});async function send(chunk){let writer=stream.getWriter(),written=writer.
write(chunk);writer.releaseLock(),await written}return Object.assign(stream,{write:send,seek:to=>send({type:"seek",position:to}),truncate:size=>send({type:"trun\
cate",size})})}var BINDING="agentNodePrinted",UNCOPIED="script,noscript,style,link[rel~=stylesheet],meta[http-equiv],meta[charset],base";function catchPrinting(){let scope=window,
send=scope[BINDING];if(!send)return;Reflect.deleteProperty(scope,BINDING);function print(){dispatchEvent(new Event("beforeprint"));let html=htmlOf(document);send?.(
JSON.stringify({html:html.toWellFormed(),title:document.title.toWellFormed()})),dispatchEvent(new Event("afterprint"))}window.print=print,Document.prototype.execCommand=
new Proxy(Document.prototype.execCommand,{apply(original,self,args){return args[0]!=="print"?Reflect.apply(original,self,args):(print(),!0)}})}function htmlOf(source){
let inert=source.implementation.createHTMLDocument(),root=copyOf(source.documentElement,inert),base=inert.createElement("base");return base.href=source.baseURI,
(root.querySelector("head")??root).prepend(base,...stylesOf(source,inert)),(source.compatMode==="BackCompat"?"":"<!doctype html>")+root.outerHTML}function stylesOf(root,inert){
let sheets=[...root.styleSheets,...root.adoptedStyleSheets].filter(sheet=>!sheet.disabled),loading=[...root.querySelectorAll("link[rel=stylesheet]")].filter(link=>!link.
sheet);return[...sheets.map(sheet=>{if(sheet.href&&sheet.ownerNode)return inert.importNode(sheet.ownerNode);let style=inert.createElement("style");return style.
media=sheet.media.mediaText,style.textContent=[...sheet.cssRules].map(rule=>rule.cssText).join(`
`),style}),...loading.map(link=>inert.importNode(link))]}function copyOf(node,inert){if(node.nodeType!==Node.ELEMENT_NODE)return inert.importNode(node);let el=node;
if(el.matches(UNCOPIED))return inert.createTextNode("");if(el.matches("canvas,img[src^='blob:']"))return pictureOf(el,inert);let copy=inert.importNode(el);el.shadowRoot&&
copy.append(copyOfShadow(el.shadowRoot,inert));for(let child of el.childNodes)copy.append(copyOf(child,inert));for(let name of copy.getAttributeNames())name.startsWith(
"on")&&copy.removeAttribute(name);return copyState(el,copy),copy}function copyOfShadow(shadow,inert){let template=inert.createElement("template");return template.
setAttribute("shadowrootmode","open"),template.content.append(...stylesOf(shadow,inert),...[...shadow.childNodes].map(child=>copyOf(child,inert))),template}function copyState(el,copy){
let field=el;el.localName==="input"&&(copy.setAttribute("value",field.type==="password"?"•".repeat(field.value.length):field.value),copy.toggleAttribute("chec\
ked",field.checked)),el.localName==="textarea"&&(copy.textContent=field.value),el.localName==="option"&&copy.toggleAttribute("selected",el.selected);let inner=el.
localName==="iframe"?el.contentDocument:null;inner?.documentElement&&copy.setAttribute("srcdoc",htmlOf(inner))}function pictureOf(source,inert){let image=inert.
createElement("img");for(let{name,value}of source.attributes)name.startsWith("on")||image.setAttribute(name,value);let canvas=document.createElement("canvas");canvas.
width=source.naturalWidth||source.width,canvas.height=source.naturalHeight||source.height;try{canvas.getContext("2d")?.drawImage(source,0,0),image.src=canvas.toDataURL()}catch{
image.alt="(a picture that the page does not let be copied)"}return image}var TIMER_EVENT="agent-node-timer";var MIN_TIMER_MS=5,dispatch=dispatchEvent.bind(window),Report=CustomEvent,{apply}=Reflect,sourceOf=Function.prototype.toString;function report(detail){dispatch(
new Report(TIMER_EVENT,{detail}))}function reportTimers(){window.setTimeout=new Proxy(setTimeout,{apply(original,self,args){let id=apply(original,self,args),delay=args[1];
return typeof delay=="number"&&delay>=MIN_TIMER_MS&&delay<=2e3&&report(`${id} ${delay} ${typeof args[0]=="function"?apply(sourceOf,args[0],[]).length:0}`),id}}),
window.clearTimeout=new Proxy(clearTimeout,{apply(original,self,args){typeof args[0]=="number"&&report(`${args[0]}`),apply(original,self,args)}})}reportTimers();catchPrinting();offerFilePickers();})();
