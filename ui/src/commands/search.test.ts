import { expect, test } from "vitest";
import type { CommandGroup } from "./command";
import { search } from "./search";

const group = (heading: string, labels: string[], minor = false): CommandGroup => ({
  heading,
  minor,
  commands: labels.map((label) => ({ label, disabled: label === "Publish", run() {} })),
});
const GROUPS = [
  group("pdf", ["Edit", "Publish", "Export as a zip…"]),
  group("pdf v2", ["Pin here: books"], true),
  group("pdf v1", ["Roll back to v1", "Pin here: books"], true),
  group("Category", ["Data"], true),
  group("Skills", ["mapping", "pinecone", "data-cleaning", "credit"]),
];
const found = (text: string) =>
  search(GROUPS, text).flatMap(({ heading, commands }) => commands.map(({ label }) => `${heading}/${label}`));

test("minor groups wait for typing, and what cannot be run is left out", () => {
  expect(search(GROUPS, " ").map(({ heading }) => heading)).toEqual(["pdf", "Skills"]);
  expect(found("publish")).toEqual([]);
});

test("words match in any order, in the label or its heading", () => {
  expect(found("v1 PIN")).toEqual(["pdf v1/Pin here: books"]);
  expect(found("zip export")).toEqual(["pdf/Export as a zip…"]);
});

test("a first word beats a start, that a middle, and a skill's name beats a choice", () => {
  expect(found("pin")).toEqual([
    "pdf v2/Pin here: books",
    "pdf v1/Pin here: books",
    "Skills/pinecone",
    "Skills/mapping",
  ]);
  expect(found("data")).toEqual(["Skills/data-cleaning", "Category/Data"]);
});
