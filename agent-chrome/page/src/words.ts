// The words by which the engine knows what a page means, by language. Each entry is a regular expression.

type Language = "en" | "zh";
type Words = Partial<Record<Language, string[]>>;

const pattern = String.raw;

/** Matches a text that holds one of the words, in any letter case. */
function anywhere(words: Words): RegExp {
  return new RegExp(Object.values(words).flat().join("|"), "i");
}

/** Matches a text that is one of the words. It is for text that has been through `squash`. */
function whole(words: Words, suffix: string = ""): RegExp {
  return new RegExp(`^(?:${Object.values(words).flat().join("|")})${suffix}$`);
}

/** For patterns that capture a number, and are tried one after another. */
function inOrder(entries: [Language, string][]): RegExp[] {
  return entries.map(([, source]) => new RegExp(source, "i"));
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
export const TOTAL = whole(
  { en: ["(grand|page|sub)?totals?", "sum"], zh: [".{0,8}[合总總小累][计計]", "总和", "汇总", "总额"] },
  REMARK_IN_BRACKETS,
);

export const NO_DATA = anywhere({
  en: [pattern`\bno (\w+ )?(data|records?|results?|rows|entries|items)`, "nothing (found|to)", "^empty$"],
  zh: ["暂无", "无(相关|符合.*|匹配.*)?(数据|记录|结果)", "没有.*(数据|记录|结果)", "未(查询|找)到"],
});

export const LOADING = anywhere({
  en: [pattern`^(loading|processing|please wait)\W*$`],
  zh: ["^(正在|数据)?(加载|查询|处理)中", "^正在(加载|查询)"],
});

// Pagers

export const NEXT = whole({
  en: ["(goto)?next(page)?", "(load|show)more"],
  zh: ["[下后後]一?[页頁]", "(点击)?加载更多"],
});

export const BACK = whole({
  en: ["(goto)?(first|prev(ious)?)(page)?"],
  zh: ["首[页頁]", "第一[页頁]", "[上前]一?[页頁]"],
});

/** A word for the first page that is also the word for a site's home page. */
export const HOME = anywhere({ zh: ["^首"] });

export const PAGE = anywhere({ en: ["page"], zh: ["页"] });

/** What stands around the number in a drop-down of pages, as in "第 2 页". */
export const AROUND_PAGE_NUMBER = new RegExp(anywhere({ zh: ["第", "页"] }).source + pattern`|\s`, "g");

const COUNT = pattern`(\d{1,3}(?:,\d{3})+|\d+)`;
const IN_ALL = pattern`(?:共|总|總|合计)(?:计|有|共|找到|查询到)?\s*[:：]?\s*`;

/** How many rows there are on all pages. The surest wording comes first, whatever its language. */
export const STATED_TOTAL = inOrder([
  ["zh", pattern`${IN_ALL}${COUNT}\s*(?:条|條|记录)`],
  ["zh", pattern`(?:总记录数?|总条数|记录总?数|总数)\s*[:：]?\s*${COUNT}`],
  ["en", pattern`\btotal (?:records|rows|items|results)\s*[:：]?\s*${COUNT}`],
  ["en", pattern`\d\s*(?:-|–|to)\s*[\d,]+\s+of\s+${COUNT}`],
  ["zh", pattern`${IN_ALL}${COUNT}\s*(?:项|笔|筆|行|张|人|个(?![月工]))`],
  ["zh", pattern`共\s*\d+\s*页\s*[/,，]?\s*${COUNT}\s*条(?!\s*\/)`],
  ["zh", pattern`(?<!(?:每页|显示|选择?|选中|第|[-–到至])\s*|[\d,.])${COUNT}\s*条记录(?!\s*\/)`],
  ["en", pattern`\btotal:?\s*${COUNT}(?![\d.,]|\s*(?:pages?|usd|eur|gbp|cny|rmb|[元$€£¥%]))`],
  [
    "en",
    pattern`(?<!(?:show|showing|selected|of \d)\s*|[\d,.])${COUNT}\s+(?:results?|records?|rows|items|entries)\b(?!\s*(?:per|\/|selected))`,
  ],
]);

const BEFORE_PAGE_NUMBER = anywhere({ en: ["page"], zh: ["第", "页次[:：]?"] }).source;
const BEFORE_PAGE_COUNT = anywhere({ en: ["/", "of"], zh: [pattern`[,，]?\s*共`] }).source;

/** The page that is shown, then how many there are. Sites mix the languages here, as in "Page 1 共 5". */
export const PAGE_OF_PAGES = [
  new RegExp(
    pattern`(?:${BEFORE_PAGE_NUMBER})\s*(\d+)\s*页?\s*(?:${BEFORE_PAGE_COUNT})\s*(\d+)(?!\d|\s*[条项笔行张])`,
    "i",
  ),
  ...inOrder([["zh", pattern`(\d+)\s*\/\s*(\d+)\s*页`]]),
];

export const PAGE_COUNT = inOrder([["zh", pattern`共\s*(\d+)\s*页`]]);

// Evidence that controls turn a table's pages. A wizard or a shopping cart says none of these.

export const NUMBERED_PAGE = anywhere({
  en: [pattern`\bpages?:?\s*\d`, pattern`\d\s*pages\b`],
  zh: [pattern`\d\s*[页頁]`, pattern`[页頁][次码碼数數]\s*[:：]?\s*\d`],
});

export const RANGE_OF_ROWS = anywhere({
  en: [pattern`\d\s*(?:-|–|to|\.\.)\s*[\d,]+\s+(?:out )?of\s+\d`],
  zh: [pattern`\d\s*[-–到至]\s*第?\s*\d+\s*[条條]`],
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
  en: ["(?<!home.?)page(?![-_ ]?(content|body|main|holder|wrap|client|valid)|=[a-z])", "(load|show).?more"],
  zh: ["[页頁](?!面)", "加载更多"],
});
