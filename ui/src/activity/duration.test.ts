import { expect, test } from "vitest";
import { formatDuration } from "./duration";

test("a duration keeps its two largest units, and never rounds up to a full one", () => {
  expect([850, 59_999, 185_000, 7_859_000].map(formatDuration)).toEqual(["850ms", "59s", "3m 5s", "2h 10m"]);
});
