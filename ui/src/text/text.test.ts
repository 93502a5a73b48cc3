import i18next from "i18next";
import { afterEach, expect, test } from "vitest";
import { formatDay, shortenHome, versionLabel } from "./format";
import { plural, summaryOf, t } from "./i18n";

afterEach(() => i18next.changeLanguage("en"));

test("values stay text, whatever they look like", () => {
  const values = { name: "{path} $t(x) $& <b>", path: "a:b.c", lng: "cimode" };
  expect(t("{name} in {path}: {lng}", values)).toBe("{path} $t(x) $& <b> in a:b.c: cimode");
  expect(t("The header says {unfilled} $t(x).")).toBe("The header says {unfilled} $t(x).");
});

test("counts choose their form", () => {
  expect([1, 1200].map((count) => plural(count, "{count} skill", "{count} skills"))).toEqual([
    "1 skill",
    "1,200 skills",
  ]);
});

test("the core's wording is translated like the window's own", async () => {
  i18next.addResources("de", "translation", {
    "Installed {name}.": "{name} installiert.",
    "Undone: {summary}": "Rückgängig: {summary}",
  });
  await i18next.changeLanguage("de");
  const wording = { message: "Installed {name}.", hint: "", values: { name: "pdf" } };
  expect(summaryOf({ wording, direction: "undid" })).toBe("Rückgängig: pdf installiert.");
});

test("numbers and semver get a v, and tree ids do not", () => {
  expect(["3", "1.2.0", "4f2a9c1", "1234567"].map(versionLabel)).toEqual(["v3", "v1.2.0", "4f2a9c1", "1234567"]);
});

test("only the home itself is shortened", () => {
  expect(["/home/al/x", "/home/al", "/home/alt/x"].map((path) => shortenHome(path, "/home/al"))).toEqual([
    "~/x",
    "~",
    "/home/alt/x",
  ]);
});

test("days turn at midnight", () => {
  const late = new Date(2026, 2, 9, 23, 59).getTime() / 1000;
  expect([9, 10, 11].map((day) => formatDay(late, new Date(2026, 2, day, 0, 1)))).toEqual([
    "Today",
    "Yesterday",
    "March 9, 2026",
  ]);
});
