import { describe, expect, test } from "vitest";
import { LANGUAGE_NAMES } from "./languages";
import { CATEGORIES, capitalised, PERMISSIONS } from "./names";
import { coreKeys } from "./scan/coreKeys";
import untranslated from "./scan/untranslated.json";
import { windowKeys } from "./scan/windowKeys";

type Catalog = Record<string, string>;

const CATALOGS = import.meta.glob<Catalog>("./*-*/*.json", { eager: true, import: "default" });
const WINDOW = import.meta.glob<string>(["../**/*.{ts,tsx}", "!../**/*.test.ts", "!./scan/*"], {
  eager: true,
  query: "?raw",
  import: "default",
});
const CORE = import.meta.glob<string>(
  [
    "../../../src-tauri/src/*.rs",
    "../../../src-tauri/crates/{core,skill,fetch,sentence}/src/**/*.rs",
    "!../../../src-tauri/**/tests/**",
    "!../../../src-tauri/**/tests.rs",
  ],
  { eager: true, query: "?raw", import: "default" },
);

/** `servers/own.rs` makes these out of other hints. */
const REWORDED = ["Delete or rename the entry, then try again.", "Set that right, then try again."];

const inRust = new Set(Object.values(CORE).flatMap(coreKeys));
const ofCore = new Set([...inRust, ...REWORDED].filter((key) => !untranslated.includes(key)));
const ofWindow = new Set([
  ...Object.values(WINDOW).flatMap(windowKeys),
  ...CATEGORIES.map(capitalised),
  ...PERMISSIONS,
]);

const slots = (text: string) => [...new Set(text.match(/\{\w+\}|\$/g))].sort().join();

function expectNone(keys: string[], advice: string) {
  const lines = keys.map((key) => `  ${JSON.stringify(key)}: "",`);
  expect(keys.length, `${advice}\n${lines.join("\n")}\n`).toBe(0);
}

test("the window's calls are found, however they are laid out", () => {
  const source = `t("a"); t(\n'say "b"', { x }); t(x === y ? "c" : "d"); plural(f(x, y), "e", "es"); split("no")`;
  expect(windowKeys(source)).toEqual(["a", 'say "b"', "c", "d", "es"]);
});

test("the core's sentences are found, and not its comments, queries or searches", () => {
  const source = String.raw`// "not this"
    let hint = "Say \"a\", \
        then b."; f('"', "an_id", "SELECT a FROM b", x.contains("or this"), format!("it has {} of {name:?}"));`;
  expect(coreKeys(source)).toEqual(['Say "a", then b.', "it has {0} of {name}"]);
});

test("every string that is left untranslated is still in the core", () => {
  expectNone(
    untranslated.filter((key) => !inRust.has(key)),
    "Take these out of scan/untranslated.json:",
  );
});

describe.each(Object.keys(LANGUAGE_NAMES).filter((language) => language !== "en"))("%s", (language) => {
  const entriesOf = (prefix: string) =>
    Object.entries(CATALOGS)
      .filter(([path]) => path.startsWith(`./${language}/${prefix}`))
      .flatMap(([, catalog]) => Object.entries(catalog));
  const entries = entriesOf("");
  const keys = entries.map(([key]) => key);

  test("has all that the window says", () => {
    const known = new Set(keys);
    expectNone(
      [...ofWindow].filter((key) => !known.has(key)),
      `Add these to ${language}/window-*.json:`,
    );
  });

  test("has all that the core says", () => {
    const known = new Set(entriesOf("core-").map(([key]) => key));
    expectNone(
      [...ofCore].filter((key) => !known.has(key)),
      `Add these to ${language}/core-*.json, or to scan/untranslated.json if the window never shows them:`,
    );
  });

  test("has nothing that is never said", () => {
    const isSaid = (key: string) => ofCore.has(key) || ofWindow.has(key.replace(/_(zero|one|two|few|many)$/, ""));
    expectNone(
      keys.filter((key) => !isSaid(key)),
      "Take these out:",
    );
  });

  test("has each key once", () => {
    expectNone(
      keys.toSorted().filter((key, place, sorted) => key === sorted[place + 1]),
      "These are in two files:",
    );
  });

  test("keeps the slots of each text", () => {
    expectNone(
      entries.filter(([key, text]) => !text || slots(key) !== slots(text)).map(([key]) => key),
      "These are empty, or have other slots than the English:",
    );
  });
});
