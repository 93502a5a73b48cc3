import { expect, test } from "vitest";
import type { Version } from "../api/bindings";
import { entryNamed, timelineOf } from "./timeline";

const version = (number: string, digit: string, team: string | null = null) =>
  ({ version: number, tree: digit.repeat(40), time: 0, team, origin: team ? "team" : "custom" }) as Version;

test("a shared version is listed once, and a team's other version of the same number stays apart", () => {
  const entries = timelineOf({
    versions: [version("2", "b"), version("1", "a")],
    shadowed: [version("2", "c", "acme"), version("1", "a", "acme")],
    used_by: [],
  });
  expect(entries.map(({ label, value, copies }) => [label, value, copies.length])).toEqual([
    ["v2", "2", 0],
    ["v1", "1", 1],
    ["acme v2", "c".repeat(40), 1],
  ]);
  expect(["2", "ccccccc", "9"].map((name) => entryNamed(entries, name)?.label)).toEqual(["v2", "acme v2", undefined]);
});

test("an original's later version stands above the user's earlier one, and a wrong clock reorders neither", () => {
  const at = (time: number, number: string, origin: string) => ({ ...version(number, "a"), time, origin }) as Version;
  const entries = timelineOf({
    versions: [at(40, "3", "custom"), at(99, "2", "custom"), at(20, "1", "custom")],
    shadowed: [at(50, "newer", "imported"), at(30, "middle", "imported"), at(10, "first", "imported")],
    used_by: [],
  });
  expect(entries.map((entry) => entry.version)).toEqual(["newer", "3", "2", "middle", "1", "first"]);
});
