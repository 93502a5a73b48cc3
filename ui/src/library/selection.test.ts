import { expect, test } from "vitest";
import { type Gesture, NOTHING_SELECTED, select } from "./selection";

const after = (...steps: [string, Gesture][]) =>
  steps.reduce((now, [id, gesture]) => select(now, id, gesture, [..."abcde"]), NOTHING_SELECTED);

test("a range pivots on its anchor", () => {
  expect(after(["c", "only"], ["e", "range"]).several).toEqual([..."cde"]);
  expect(after(["c", "only"], ["e", "range"], ["a", "range"])).toMatchObject({ cursor: "a", several: [..."abc"] });
});

test("toggling adds and removes, and leaves the cursor on a selected row", () => {
  expect(after(["a", "only"], ["d", "toggle"]).several).toEqual(["a", "d"]);
  expect(after(["a", "only"], ["d", "toggle"], ["d", "toggle"])).toMatchObject({ cursor: "a", several: [] });
});

test("an anchor that was filtered away starts no range", () => {
  expect(after(["z", "only"], ["b", "range"])).toMatchObject({ cursor: "b", several: [] });
});
