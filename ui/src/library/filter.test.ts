import { expect, test } from "vitest";
import type { Skill, Source } from "../api/bindings";
import { allGroups, applyFilter, findSkill, NO_FILTER, toRows } from "./filter";

const skills = [
  { id: "1", name: "pdf", category: "data", origin: "builtin", installed: false, shadowed_by: "2" },
  { id: "2", name: "pdf", category: "data", origin: "custom", installed: true },
  { id: "3", name: "csv", category: "data", origin: "imported", source_id: "acme", installed: true },
  { id: "4", name: "tone", category: "writing", origin: "imported", source_id: "acme", installed: false },
] as Partial<Skill>[] as Skill[];

test("filters combine, and each count leaves out its own filter", () => {
  const { shown, counts } = applyFilter(skills, { ...NO_FILTER, category: "data", group: "source:acme" });
  expect(shown.map(({ id }) => id)).toEqual(["3"]);
  expect(Object.fromEntries(counts.categories)).toEqual({ data: 1, writing: 1 });
  expect(Object.fromEntries(counts.groups)).toEqual({ builtin: 1, custom: 1, "source:acme": 1 });
});

test("access combines with the other filters", () => {
  const marked = skills.map((skill): Skill => ({ ...skill, access: skill.installed ? "read" : "write" }));
  const { shown, counts } = applyFilter(marked, { ...NO_FILTER, category: "data", access: "write" });
  expect(shown.map(({ id }) => id)).toEqual(["1"]);
  expect(Object.fromEntries(counts.accesses)).toEqual({ write: 1, read: 2 });
  expect(Object.fromEntries(counts.categories)).toEqual({ data: 1, writing: 1 });
});

test("the Installed tab narrows the other counts but not the Library's", () => {
  const { counts } = applyFilter(skills, { ...NO_FILTER, installed: true });
  expect(counts).toMatchObject({ library: 4, installed: 2, anyCategory: 2 });
});

test("rows come by group, without empty groups or the skills of collapsed ones", () => {
  const groups = allGroups([
    { id: "none", label: "Empty" },
    { id: "acme", label: "Acme" },
  ] as Source[]);
  const rows = toRows(skills, groups, ["builtin"]).map((row) => ("skill" in row ? row.skill.id : row.group.label));
  expect(rows).toEqual(["Mine", "2", "Acme", "3", "4", "Built-in"]);
});

test("a name finds the skill that is not shadowed", () => {
  expect([findSkill(skills, "pdf")?.id, findSkill(skills, "1")?.id]).toEqual(["2", "1"]);
});
