import i18next from "i18next";
import { type LanguageChoice, usePreferences } from "../kit/preferences";

export type Language = Exclude<LanguageChoice, "system">;
type Catalog = Record<string, string>;

/** Each in its own words, for whoever cannot read the present one. */
export const LANGUAGE_NAMES: Record<Language, string> = { en: "English", "zh-CN": "简体中文" };

const FILES = import.meta.glob<Catalog>(["./*-*/*.json", "!./*-*/cli-*.json"], { import: "default" });

function spoken(tag: string): Language | undefined {
  if (/^en\b/i.test(tag)) return "en";
  return /^zh($|-(hans|cn|sg|my)\b)/i.test(tag) ? "zh-CN" : undefined;
}

/** The first of the system's languages that the window speaks. */
export const systemLanguage = (tags: readonly string[]): Language =>
  tags.map((tag) => spoken(tag.replaceAll("_", "-"))).find(Boolean) ?? "en";

export async function loadLanguage(language: Language) {
  if (i18next.hasResourceBundle(language, "translation")) return;
  const files = Object.entries(FILES).filter(([path]) => path.startsWith(`./${language}/`));
  if (files.length === 0) return;
  const catalogs = await Promise.all(files.map(([, load]) => load()));
  for (const texts of catalogs) i18next.addResourceBundle(language, "translation", texts);
}

function wanted(): Language {
  const { language } = usePreferences.getState();
  return Object.hasOwn(LANGUAGE_NAMES, language) ? (language as Language) : systemLanguage(navigator.languages);
}

/** Calls `render` once the language is ready, and again whenever it changes. */
export function followLanguage(render: () => void) {
  let asked: Language | undefined;
  async function apply() {
    const language = wanted();
    if (language === asked) return;
    asked = language;
    // A catalog that does not load leaves English, which is better than no window.
    await loadLanguage(language).catch(console.error);
    if (language !== asked) return;
    await i18next.changeLanguage(language);
    document.documentElement.lang = language;
    render();
  }
  void apply();
  usePreferences.subscribe(() => void apply());
  window.addEventListener("languagechange", () => void apply());
}
