// The words by which the engine knows what a page means, by language. Each entry is a regular expression.

import { LANGUAGES, type Vocabulary } from "./languages.ts";

type Language = "en" | "zh";
type Words = Partial<Record<Language, string[]>>;

const pattern = String.raw;

/** Matches a text that holds one of the words, in any letter case. */
function anywhere(words: Words): RegExp {
  return new RegExp(Object.values(words).flat().join("|"), "i");
}

/** The words of one kind in all languages, as a part of a pattern. */
function anyOf(...kinds: (keyof Vocabulary)[]): string {
  const words = Object.values(LANGUAGES).flatMap((language) => kinds.flatMap((kind) => language[kind]));
  return `(?:${words.join("|").replace(/\((?!\?)/g, "(?:")})`;
}

/** Matches a text that is one of the words. It is for text that has been through `squash`. */
function whole(words: string, suffix: string = ""): RegExp {
  return new RegExp(`^${words.replaceAll(" ", "")}${suffix}$`, "u");
}

/** For patterns that capture a number, and are tried one after another. */
function inOrder(entries: [Language | "any", string][]): RegExp[] {
  return entries.map(([, source]) => new RegExp(source, "iu"));
}

/** What turns the word after it into its opposite. */
export const NEGATION = anywhere({
  en: [pattern`\b(?:not |don't |un|dis)`],
  zh: ["(?:[不未非无]|取消) ?"],
});

/** The name or label of a field that takes a secret. */
export const SECRET_FIELD = anywhere({
  en: [
    "passw(or)?d",
    pattern`\bpwd\b`,
    pattern`\bpin\b`,
    pattern`\bt?otp\b`,
    pattern`\b[2m]fa\b`,
    pattern`\bcv[vc]2?\b`,
    pattern`card.?(number|num|no\b)`,
    pattern`(sms|verif\w*|security|one.time|auth\w*).?code`,
  ],
  zh: ["密码", "口令", "(短信|手机|动态|邮箱)(验证|校验)?码", "卡号"],
});

/** A number with a currency's code or name beside it. */
export const CURRENCY = anywhere({
  en: [
    pattern`(?<![a-z])(usd|eur|gbp|cny|rmb|jpy|hkd|twd|sgd|chf|cad|aud|nzd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|aed|rub) ?-?\d`,
    pattern`\d ?(usd|eur|gbp|cny|rmb|jpy|hkd|twd|sgd|chf|cad|aud|nzd|inr|krw|brl|mxn|sek|nok|dkk|pln|czk|zar|aed|rub|dollars?|euros?|yuan)\b`,
  ],
  zh: [pattern`\d ?[万亿]?[美欧港日]?[元圆円]`, pattern`人民币 ?\d`],
});

// Tables

const REMARK_IN_BRACKETS = "([(（].*[)）])?";

/** The label of a row that sums up others. */
export const TOTAL = whole(anyOf("total"), REMARK_IN_BRACKETS);

/** Of those labels, the ones for a page or a group, or for more than this table shows. */
export const PART_TOTAL = /page|sub|sous|zwischen|^ara|소계|[页頁小累]|.[合总總][计計]/;

/** Of those labels, the ones that a record could have as its name. */
export const ALSO_A_NAME = /^\p{sc=Latin}{1,7}$/u;

export const NO_DATA = new RegExp(pattern`(?<!\p{sc=Latin})${anyOf("noData")}|^empty$`, "iu");

export const LOADING = new RegExp(pattern`^${anyOf("loading")}[^\p{L}\d]*$`, "iu");

// Pagers

export const NEXT = whole(anyOf("next", "more"));

export const BACK = whole(anyOf("back"));

export const OTHER_ACTION = new RegExp(pattern`(?<!\p{L})${anyOf("actions")}(?!\p{L})`, "iu");

/** A control that leads to the rest of the rows, somewhere else. */
export const TO_ALL_ROWS = anywhere({
  en: [pattern`^(view|see|show|list|browse) (all|everything)\b`, pattern`^more\W*$`],
  zh: ["(查看|显示|展开)(全部|所有)", "^更多"],
});

/** A notice that the list is cut short, with the number of rows that it shows. */
export const CUT_SHORT = inOrder([
  [
    "en",
    pattern`\b(?:only(?: the)?(?: first| top)|limited to(?: the first)?|showing(?: only)?(?: the)? (?:first|top)|truncated (?:to|at))\s+(\d[\d,]*)`,
  ],
  ["zh", pattern`(?:[仅只]|最多)(?:显示|展示|返回|列出)了?前?\s*(\d+)`],
]);

/** A word for the first page that is also the word for a site's home page. */
export const HOME = anywhere({ zh: ["^首"] });

export const PAGE = new RegExp(`${anyOf("page")}|[页頁]`, "iu");

/** A field for how many rows a page has. */
export const PAGE_SIZE = anywhere({ en: ["size", "length", "per.?page"], zh: ["每[页頁]", "/ ?[页頁]"] });

/** The button beside a page box. */
export const GO = whole("(?:go|goto|ok|jump|los|跳转|跳轉|转到?|确定|確定|前往|移動|이동)");

/** What stands around the number in a drop-down of pages, as in "第 2 页". */
export const AROUND_PAGE_NUMBER = new RegExp(pattern`${PAGE.source}|第|\s|\/\s*\d+`, "giu");

/** A whole number, with any separator between its thousands but the plain space, which also parts a pager's numbers. */
const COUNT = pattern`(\d{1,3}(?:[,.'’\u00a0\u202f]\d{3})+(?!\d)|\d+)`;
const OF = anyOf("of");
/** What stands between the first and the last of the rows that are shown. */
const UP_TO = pattern`(?:[\-–—~～到至]|\.\.|\p{L}{1,5})`;
const IN_ALL = pattern`(?:共|总|總|合计)(?:计|有|共|找到|查询到)?\s*[:：]?\s*`;

/** How many rows there are on all pages. The surest wording comes first, whatever its language. */
export const STATED_TOTAL = inOrder([
  ["zh", pattern`${IN_ALL}${COUNT}\s*(?:条|條|记录)`],
  ["zh", pattern`(?:总记录数?|总条数|记录总?数|总数)\s*[:：]?\s*${COUNT}`],
  ["en", pattern`\b(?:total (?:records|rows|items|results)|(?:record|row|result) count)\s*[:：]?\s*${COUNT}`],
  ["any", pattern`(?:全|총)\s*${COUNT}\s*[件건]`],
  [
    "any",
    pattern`(?<![\d.,\-–]\s?)${COUNT}\s+${OF}\s+${COUNT}\s+${anyOf("rows")}(?! (?:per|selected))`.replace(
      COUNT,
      pattern`\d+`,
    ),
  ],
  ["en", pattern`\b(?:showing|loaded|displaying) \d+ of ${COUNT}`],
  ["zh", pattern`${IN_ALL}${COUNT}\s*(?:项|笔|筆|行|张|人|个(?![月工]))`],
  ["zh", pattern`共\s*\d+\s*页\s*[/,，]?\s*${COUNT}\s*条(?!\s*\/)`],
  [
    "zh",
    pattern`(?<!(?:每页|显示|选择?|选中|第|前|最近|(?:最多|至多|超过|上限)\D{0,4}|[\-–到至])\s*|[\d,.])${COUNT}\s*条记录(?!\s*\/)`,
  ],
  ["en", pattern`\btotal:?\s*${COUNT}(?![\d.,]|\s*(?:pages?|usd|eur|gbp|cny|rmb|[元$€£¥%]))`],
  [
    "any",
    pattern`(?<!(?:show|showing|last|first|top|selected|than|to|most|max|maximum|limit|(?:maximum|limit) of|of \d)\s*|[\d,.])${COUNT}\s+${anyOf("rows")}(?!\p{L}|\s*(?:per|pro|par|por|na|на|\/|selected|anzeigen|at a|in (?:your|my|cart|basket)))`,
  ],
]);

const BEFORE_PAGE_NUMBER = `${anyOf("page")}:?|第|页次[:：]?`;
const BEFORE_PAGE_COUNT = pattern`/|${OF}|[,，/]?\s*共`;

/** The page that is shown, then how many there are. Sites mix the languages here, as in "Page 1 共 5". */
export const PAGE_OF_PAGES = inOrder([
  [
    "any",
    pattern`(?<!(?:per|pro|par|por|\/) ?)(?:${BEFORE_PAGE_NUMBER})\s*(\d+)\s*页?\s*(?:${BEFORE_PAGE_COUNT})\s*${COUNT}(?!\d|\s*[条项笔行张])`,
  ],
  ["any", pattern`(\d+)\s*\/\s*(\d+)\s*(?:[页頁]|ページ|페이지|pages)`],
]);

/** The first and the last of the rows that are shown, and how many there are, unless the page does not know yet. */
export const RANGE_OF_TOTAL = inOrder([
  [
    "any",
    pattern`(?<![\d\-./])${COUNT}\s*${UP_TO}\s*${COUNT}\s+(?:\p{L}+ ){0,2}${OF}\s+(?:un total de )?(?:${COUNT}|more|many)`,
  ],
  ["zh", pattern`(?<![\d\-./])${COUNT}\s*条?\s*[\-–~到至]\s*第?\s*${COUNT}\s*[条條项]`],
]);

/** The same in any language, by its numbers alone. The total may come first. */
export const THREE_NUMBERS = new RegExp(
  pattern`(?<![\d\-./])${COUNT}\s*(\D{1,24}?)\s*${COUNT}\s*(\D{1,24}?)\s*${COUNT}(?![\d\-/])`,
  "gu",
);

/** "2 / 7" or "2 kati ya 7", in any language. */
export const TWO_NUMBERS = new RegExp(
  pattern`(?<![\d\-./,:]\s?)(\d+)\s*(?:\/|\s\p{L}[\p{L}\p{M}]*(?: [\p{L}\p{M}]+)?\s)\s*${COUNT}(?![\d\-/:]|[.,]\d)`,
  "u",
);

export const PAGE_COUNT = inOrder([["zh", pattern`共\s*(\d+)\s*页`]]);

// Evidence that controls turn a table's pages. A wizard or a shopping cart says none of these.

export const NUMBERED_PAGE = anywhere({
  en: [pattern`(?:^|\s)${anyOf("page")}s?:?\s*\d`, pattern`\d\s*pages\b`],
  zh: [pattern`\d\s*[页頁]`, pattern`[页頁][次码碼数數]\s*[:：]?\s*\d`],
});

export const COUNT_OF_ROWS = inOrder([
  ["en", pattern`${COUNT}\s+(?:records|rows|entries|results)\b`],
  ["en", pattern`\b(?:total (?:records|rows|entries|results)|(?:record|row) count|records|rows)\s*:\s*${COUNT}`],
  ["en", pattern`\btotal (?:records|rows|entries|results)\s+${COUNT}`],
  ["zh", pattern`${COUNT}\s*(?:条|條|记录)`],
  ["zh", pattern`(?:总记录数?|总条数|记录总?数)\s*[:：]?\s*${COUNT}`],
]);

/** In a control's words or attributes. "Page" also names the parts of any page, as in ASP.NET's `PageContent`. */
export const TURNS_PAGES = anywhere({
  en: [
    "(?<!home.?)page(?![-_ ]?(content|body|main|holder|wrap|client|valid)|=[a-z])",
    "(load|show).?more",
    `(?<!home.?)${anyOf("page")}$`,
    `^${anyOf("more")}`,
  ],
  zh: ["[页頁](?!面)", "加载更多"],
});
