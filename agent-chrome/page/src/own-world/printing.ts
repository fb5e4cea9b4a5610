// Hands the driver a copy of what a page prints. It is made at once, since pages remove what they have printed.

/** The binding that takes the copy. */
const BINDING = "agentNodePrinted";
const UNCOPIED = "script,noscript,style,link[rel~=stylesheet],meta[http-equiv],meta[charset],base";

export function catchPrinting(): void {
  const scope = window as unknown as Record<string, ((json: string) => void) | undefined>;
  const send = scope[BINDING];
  if (!send) return;
  Reflect.deleteProperty(scope, BINDING);

  function print(): void {
    dispatchEvent(new Event("beforeprint"));
    const html = htmlOf(document);
    send?.(JSON.stringify({ html: html.toWellFormed(), title: document.title.toWellFormed() }));
    dispatchEvent(new Event("afterprint"));
  }

  window.print = print;
  Document.prototype.execCommand = new Proxy(Document.prototype.execCommand, {
    apply(original, self, args: unknown[]): boolean {
      if (args[0] !== "print") return Reflect.apply(original, self, args) as boolean;
      print();
      return true;
    },
  });
}

function htmlOf(source: Document): string {
  // A document with no window loads nothing, and runs nothing.
  const inert = source.implementation.createHTMLDocument();
  const root = copyOf(source.documentElement, inert) as Element;
  const base = inert.createElement("base");
  base.href = source.baseURI;
  (root.querySelector("head") ?? root).prepend(base, ...stylesOf(source, inert));
  return (source.compatMode === "BackCompat" ? "" : "<!doctype html>") + root.outerHTML;
}

/** Scripts add rules that no element's text has. */
function stylesOf(root: Document | ShadowRoot, inert: Document): Element[] {
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
  const loading = [...root.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")].filter((link) => !link.sheet);
  const styles = sheets.map((sheet) => {
    if (sheet.href && sheet.ownerNode) return inert.importNode(sheet.ownerNode as Element);
    const style = inert.createElement("style");
    style.media = sheet.media.mediaText;
    style.textContent = [...sheet.cssRules].map((rule) => rule.cssText).join("\n");
    return style;
  });
  return [...styles, ...loading.map((link) => inert.importNode(link))];
}

/** Elements are told by their names, since those of a frame belong to other classes. */
function copyOf(node: Node, inert: Document): Node {
  if (node.nodeType !== Node.ELEMENT_NODE) return inert.importNode(node);
  const el = node as Element;
  if (el.matches(UNCOPIED)) return inert.createTextNode("");
  if (el.matches("canvas,img[src^='blob:']")) return pictureOf(el as HTMLCanvasElement, inert);
  const copy = inert.importNode(el);
  if (el.shadowRoot) copy.append(copyOfShadow(el.shadowRoot, inert));
  for (const child of el.childNodes) copy.append(copyOf(child, inert));
  // The copy is shown in a real tab, where an `onload` would print again.
  for (const name of copy.getAttributeNames()) if (name.startsWith("on")) copy.removeAttribute(name);
  copyState(el, copy);
  return copy;
}

function copyOfShadow(shadow: ShadowRoot, inert: Document): Element {
  const template = inert.createElement("template");
  template.setAttribute("shadowrootmode", "open");
  template.content.append(...stylesOf(shadow, inert), ...[...shadow.childNodes].map((child) => copyOf(child, inert)));
  return template;
}

function copyState(el: Element, copy: Element): void {
  const field = el as HTMLInputElement;
  if (el.localName === "input") {
    copy.setAttribute("value", field.type === "password" ? "•".repeat(field.value.length) : field.value);
    copy.toggleAttribute("checked", field.checked);
  }
  if (el.localName === "textarea") copy.textContent = field.value;
  if (el.localName === "option") copy.toggleAttribute("selected", (el as HTMLOptionElement).selected);
  const inner = el.localName === "iframe" ? (el as HTMLIFrameElement).contentDocument : null;
  if (inner?.documentElement) copy.setAttribute("srcdoc", htmlOf(inner));
}

function pictureOf(source: HTMLCanvasElement, inert: Document): Element {
  const image = inert.createElement("img");
  for (const { name, value } of source.attributes) if (!name.startsWith("on")) image.setAttribute(name, value);
  const canvas = document.createElement("canvas");
  canvas.width = (source as unknown as HTMLImageElement).naturalWidth || source.width;
  canvas.height = (source as unknown as HTMLImageElement).naturalHeight || source.height;
  try {
    canvas.getContext("2d")?.drawImage(source, 0, 0);
    image.src = canvas.toDataURL();
  } catch {
    image.alt = "(a picture that the page does not let be copied)";
  }
  return image;
}
