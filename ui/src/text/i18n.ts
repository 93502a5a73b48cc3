import i18next from "i18next";
import type { Direction, Problem, Wording } from "../api/bindings";
import { CATEGORIES, capitalised, PERMISSIONS } from "./names";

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

/** How to show a value that is not our own words, such as a path. */
type Show = (value: string) => string;

function fill(template: string, { values, quoted }: Wording, show: Show): string {
  const filled = Object.entries(values).map(([slot, value]) => {
    const inner = quoted?.[slot];
    return [slot, inner ? textOf(inner, show) : inWords(slot, show(value))];
  });
  return t(template, Object.fromEntries(filled));
}

/** Two slots hold ids. */
function inWords(slot: string, value: string): string {
  if (language() === "en") return value;
  if (slot === "category" && CATEGORIES.includes(value)) return t(capitalised(value));
  if (slot !== "verbs") return value;
  const verbs = PERMISSIONS.filter((verb) => value.includes(verb));
  return new Intl.ListFormat(language()).format(verbs.map((verb) => t(verb)));
}

const asItIs: Show = (value) => value;

export const textOf = (wording: Wording, show = asItIs): string => fill(wording.message, wording, show);
export const nextStepOf = (wording: Wording, show = asItIs) => fill(wording.hint, wording, show);
export const messageOf = ({ wording }: Problem) => textOf(wording);
export const hintOf = ({ wording }: Problem) => nextStepOf(wording);

export function summaryOf({ wording, direction }: { wording: Wording; direction: Direction }): string {
  const summary = textOf(wording);
  if (direction === "undid") return t("Undone: {summary}", { summary });
  if (direction === "redid") return t("Redone: {summary}", { summary });
  return summary;
}
