import { expect, test } from "vitest";
import { markWords } from "./words";

const marked = (before: string, after: string) =>
  markWords([
    { old: 1, new: null, text: before },
    { old: null, new: 1, text: after },
  ]).map(({ spans }) => spans.map(({ text, changed }) => (changed ? `[${text}]` : text)).join(""));

test("the words that differ are marked", () => {
  expect(marked("Cite two sources.", "Cite three sources.")).toEqual(["Cite [two] sources.", "Cite [three] sources."]);
});

test("lines with little in common are left whole", () => {
  expect(marked("Cite two sources", "Ask before deleting")).toEqual(["Cite two sources", "Ask before deleting"]);
});

test("neighbouring words are marked as one", () => {
  expect(marked("Always cite two sources.", "Always name three sources.")[1]).toBe("Always [name three] sources.");
  expect(marked("Check each join.", "Check each join with explain.py")[1]).toBe("Check each join[ with explain.py]");
});

test("a carriage return shows only where it makes the difference", () => {
  expect(marked("Cite sources.\r", "Cite sources.")).toEqual(["Cite sources.[␍]", "Cite sources."]);
  expect(marked("Cite two sources.\r", "Cite ten sources.\r")).toEqual(["Cite [two] sources.", "Cite [ten] sources."]);
});
