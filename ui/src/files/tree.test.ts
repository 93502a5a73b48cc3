import { expect, test } from "vitest";
import { treeEntries } from "./tree";

const paths = ["scripts/lib/util.py", "LICENSE", "scripts/run.py", "SKILL.md"];
const drawn = (closed: string[]) => treeEntries(paths, closed).map(({ name, depth }) => " ".repeat(depth) + name);

test("SKILL.md comes first, and files come before folders", () => {
  expect(drawn([])).toEqual(["SKILL.md", "LICENSE", "scripts", " run.py", " lib", "  util.py"]);
});

test("a closed folder hides all that it holds", () => {
  expect(drawn(["scripts"])).toEqual(["SKILL.md", "LICENSE", "scripts"]);
});
