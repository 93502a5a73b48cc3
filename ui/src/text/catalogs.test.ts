import { describe, expect, test } from "vitest";
import { LANGUAGE_NAMES } from "./languages";
import { CATEGORIES, capitalised, PERMISSIONS } from "./names";
import { windowKeys } from "./windowKeys";

type Catalog = Record<string, string>;

// The command line has a test of its own for cli-*.json.
const CATALOGS = import.meta.glob<Catalog>(["./*-*/*.json", "!./*-*/cli-*.json"], { eager: true, import: "default" });
const WINDOW = import.meta.glob<string>(["../**/*.{ts,tsx}", "!../**/*.test.ts", "!./windowKeys.ts"], {
  eager: true,
  query: "?raw",
  import: "default",
});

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

  // The core's own test does this for core-*.json.
  test("has nothing that the window never says", () => {
    const ownKeys = entriesOf("window-").map(([key]) => key);
    expectNone(
      ownKeys.filter((key) => !ofWindow.has(key.replace(/_(zero|one|two|few|many)$/, ""))),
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
