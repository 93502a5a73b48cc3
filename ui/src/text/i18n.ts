import i18next from "i18next";
import type { Direction, Problem, Wording } from "../api/bindings";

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

export const messageOf = ({ wording }: Problem) => t(wording.message, wording.values);
export const hintOf = ({ wording }: Problem) => t(wording.hint, wording.values);

export function summaryOf({ wording, direction }: { wording: Wording; direction: Direction }): string {
  const summary = t(wording.message, wording.values);
  if (direction === "undid") return t("Undone: {summary}", { summary });
  if (direction === "redid") return t("Redone: {summary}", { summary });
  return summary;
}
