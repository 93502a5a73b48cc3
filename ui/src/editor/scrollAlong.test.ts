import { expect, test } from "vitest";
import { offsetForLine } from "./scrollAlong";

test.each([
  [1, 0],
  [10, 100],
  [15, 300],
  [20, 500],
  [99, 500],
])("line %d is at offset %d", (line, offset) => {
  expect(
    offsetForLine(
      [
        { line: 10, top: 100 },
        { line: 20, top: 500 },
      ],
      line,
    ),
  ).toBe(offset);
});
