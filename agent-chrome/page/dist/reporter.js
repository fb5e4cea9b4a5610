"use strict";(()=>{var TIMER_EVENT="agent-node-timer";var MIN_TIMER_MS=5,dispatch=dispatchEvent.bind(window),Report=CustomEvent,{apply}=Reflect,sourceOf=Function.prototype.toString;function report(detail){dispatch(
new Report(TIMER_EVENT,{detail}))}window.setTimeout=new Proxy(setTimeout,{apply(original,self,args){let id=apply(original,self,args),delay=args[1];return typeof delay==
"number"&&delay>=MIN_TIMER_MS&&delay<=2e3&&report(`${id} ${delay} ${typeof args[0]=="function"?apply(sourceOf,args[0],[]).length:0}`),id}});window.clearTimeout=
new Proxy(clearTimeout,{apply(original,self,args){typeof args[0]=="number"&&report(`${args[0]}`),apply(original,self,args)}});})();
