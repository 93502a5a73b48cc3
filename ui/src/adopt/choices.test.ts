import { expect, test } from "vitest";
import type { Unmanaged } from "../api/bindings";
import { type Choices, isChosen, withChoice } from "./choices";

const found = (paths: string[], differs_from: string[] = []) =>
  ({ paths, differs_from, differs_from_installed: false }) as Unmanaged;
const [plain, ours, theirs] = [
  found(["a/tea"]),
  found(["a/pdf", "b/pdf"], ["c/pdf"]),
  found(["c/pdf"], ["a/pdf", "b/pdf"]),
];
const ticks = (choices: Choices) => [plain, ours, theirs].map((skill) => isChosen(choices, skill));

test("copies that differ wait for a choice, and only one of them is chosen", () => {
  expect(ticks({})).toEqual([true, false, false]);
  const first = withChoice({}, [ours], true);
  expect(ticks(first)).toEqual([true, true, false]);
  expect(ticks(withChoice(first, [theirs], true))).toEqual([true, false, true]);
  expect(ticks(withChoice(first, [plain, ours], false))).toEqual([false, false, false]);
});

test("a skill stays unticked when a project brings another copy of it", () => {
  expect(isChosen(withChoice({}, [plain], false), found(["project/tea", "a/tea"]))).toBe(false);
});
