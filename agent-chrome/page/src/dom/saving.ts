/** Makes the browser download a URL. An empty name leaves that to the browser. */
export function saveAs(url: string, name: string): void {
  const link = document.createElementNS("http://www.w3.org/1999/xhtml", "a") as HTMLAnchorElement;
  link.href = url;
  link.download = name;
  link.click();
}
