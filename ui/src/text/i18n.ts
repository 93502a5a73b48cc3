import i18next from "i18next";
import type { Direction, Problem, Wording } from "../api/bindings";
import { CATEGORIES, capitalised } from "./names";
import { retell } from "./retell";

// The English text is the key, for the window's own words and the core's alike.
void i18next.init({
  lng: "en",
  resources: {},
  initAsync: false,
  keySeparator: false,
  nsSeparator: false,
  interpolation: { prefix: "{", suffix: "}", escapeValue: false },
});

type Values = Record<string, string | number>;

export function t(text: string, values: Values = {}): string {
  // `replace` keeps a slot named like an option, such as `context`, from acting as one.
  return text && i18next.t(text, { replace: values, nest: false });
}

export function plural(count: number, one: string, other: string, values: Values = {}): string {
  const replace = { ...values, count: formatNumber(count) };
  return i18next.t(other, { count, replace, nest: false, defaultValue_one: one, defaultValue_other: other });
}

export const language = () => i18next.language;
export const formatNumber = (value: number) => value.toLocaleString(language());

/** English that the core sent ready-made, such as the cause that one problem quotes from another. */
export const retold = (text: string) => retell(text, language(), fill);

function fill(template: string, values: Wording["values"]): string {
  if (language() === "en") return t(template, values);
  return t(template, Object.fromEntries(Object.entries(values).map(([slot, value]) => [slot, inWords(slot, value)])));
}

/** Slots that can hold the core's own words. The others hold names, paths and what people wrote. */
const QUOTING = /^(cause|reason|hint|summary|rule|expected|limit|place|source|other|message|\d)$/;

function inWords(slot: string, value: string): string {
  if (slot === "category") return CATEGORIES.includes(value) ? t(capitalised(value)) : value;
  if (slot === "verbs") return new Intl.ListFormat(language()).format(value.split(/, | and /).map((verb) => t(verb)));
  if (slot === "what") return retell(value, language(), fill, true);
  return QUOTING.test(slot) ? retold(value) : value;
}

const worded = (template: string, values: Wording["values"]) =>
  Object.keys(values).length > 0 ? fill(template, values) : retold(template);

export const textOf = ({ message, values }: Wording) => worded(message, values);
export const messageOf = ({ wording }: Problem) => textOf(wording);
export const hintOf = ({ wording }: Problem) => worded(wording.hint, wording.values);

export function summaryOf({ wording, direction }: { wording: Wording; direction: Direction }): string {
  const summary = textOf(wording);
  if (direction === "undid") return t("Undone: {summary}", { summary });
  if (direction === "redid") return t("Redone: {summary}", { summary });
  return summary;
}
