import { changeCount } from "./changes.ts";

export interface PageState {
  url: string;
  title: string;
  readyState: DocumentReadyState;
  /** Tells one document from the next, also at the same URL. */
  document: string;
  changes: number;
  charset: string;
}

export function pageState(): PageState {
  return {
    url: location.href,
    title: document.title,
    readyState: document.readyState,
    document: String(performance.timeOrigin),
    changes: changeCount(),
    charset: document.characterSet,
  };
}
