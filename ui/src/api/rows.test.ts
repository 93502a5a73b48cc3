import { expect, test } from "vitest";
import type { Skill } from "./bindings";
import { patched } from "./rows";

const [a, b, c] = ["a", "b", "c"].map((id) => ({ id }) as Skill) as [Skill, Skill, Skill];
const before = { skills: [a, b], complete: true };

test("rows come, go and move, and an unchanged list stays the same object", () => {
  expect(patched(before, { rows: [c, 1], complete: true }).skills).toEqual([c, b]);
  expect(patched(before, { rows: [0], complete: true }).skills).toEqual([a]);
  expect(patched(before, { rows: [1, 0], complete: true }).skills).toEqual([b, a]);
  expect(patched(before, { rows: [0, 1], complete: true })).toBe(before);
  expect(patched({ ...before, complete: false }, { rows: [0, 1], complete: true }).complete).toBe(true);
});
