// The words on the parts of form controls, by language.

import { squash } from "../text/strings.ts";

/** A popup's button that takes what has been picked. For text that has been through `squash`. */
export const CONFIRM =
  /^(ok|apply|confirm|done|set|确定|確定|确认|確認|完成|应用|決定|適用|확인|적용|übernehmen|anwenden|valider|appliquer|aceptar|aplicar|применить|ок)$/;

/** A picker's button that shows its clock. For text that has been through `squash`. */
export const SHOW_CLOCK = /^(selecttime|picktime|time|选择时间|選擇時間|时间|時間|時間を選択)$/;

export const BEFORE_NOON = /^(a\.?m\.?|上午|午前|오전)$/i;
export const AFTER_NOON = /^(p\.?m\.?|下午|午後|오후)$/i;

/** The browser knows the names of the months in these. The earlier language wins a name that two share. */
const MONTH_LANGUAGES = "en zh ja ko de fr es pt it nl pl ru uk tr cs sv da nb fi ro hu el id vi th ar".split(" ");

let months: Map<string, number> | undefined;

function namesOfMonths(): Map<string, number> {
  const names = new Map<string, number>();
  for (const language of MONTH_LANGUAGES) {
    for (const style of ["long", "short"] as const) {
      const format = new Intl.DateTimeFormat(language, { month: style, calendar: "gregory" });
      for (let month = 1; month <= 12; month++) {
        const name = monthKey(format.format(new Date(2001, month - 1, 15)));
        if (!names.has(name) && /\D/.test(name)) names.set(name, month);
      }
    }
  }
  // Pickers cut names short in their own way.
  for (const [name, month] of [...names]) {
    const isWord = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]+$/u.test(name);
    for (const start of isWord ? [name.slice(0, 3), name.slice(0, 4)] : [])
      if (!names.has(start)) names.set(start, month);
  }
  return names;
}

function monthKey(text: string): string {
  return squash(text)
    .replace(/[.,]+$/, "")
    .replace(/^0/, "");
}

/** The month, from 1, that a word names. */
export function monthNamed(word: string): number | undefined {
  months ??= namesOfMonths();
  return months.get(monthKey(word)) ?? (word === "十一" || word === "十二" ? months.get(`${word}月`) : undefined);
}
