import { expect, test } from "vitest";
import { fromMinutes, toMinutes } from "./timeLimit";

test("minutes are read as people type them", () => {
  expect(["10", " 1.5 ", "1,5", "３", ""].map(fromMinutes)).toEqual([600_000, 90_000, 90_000, 180_000, 0]);
});

test("what is no time is not taken for no limit", () => {
  for (const text of ["0", "-1", "soon", "1e3", "1,000", "9".repeat(20)]) expect(fromMinutes(text)).toBeNull();
});

test("a limit reads back as it was", () => {
  for (const limit of [1, 1000, 90_000, 7_200_000]) expect(fromMinutes(toMinutes(limit))).toBe(limit);
});
