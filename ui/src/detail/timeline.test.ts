import { expect, test } from "vitest";
import type { Version } from "../api/bindings";
import { entryNamed, timelineOf } from "./timeline";

const version = (number: string, digit: string, team: string | null = null) =>
  ({ version: number, tree: digit.repeat(40), team, origin: team ? "team" : "custom" }) as Version;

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
