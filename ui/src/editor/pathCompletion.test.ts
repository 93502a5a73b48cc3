import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { completePath } from "./pathCompletion";

const FILES = ["SKILL.md", "docs/a.md", "docs/b (1).md", "scripts/run.py"];

test.each([
  ["docs/a.md", "[x](", ["../SKILL.md", "b%20%281%29.md", "../scripts/run.py"]],
  ["SKILL.md", "Run `sc", ["scripts/run.py"]],
  ["SKILL.md", "Run scripts/", ["scripts/run.py"]],
  ["SKILL.md", "Run the sc", []],
  ["SKILL.md", "and/or", []],
  ["SKILL.md", "[x](https://a.test/", []],
])("in %s, after %j", (path, doc, labels) => {
  const result = completePath(new CompletionContext(EditorState.create({ doc }), doc.length, false), path, FILES);
  expect(result?.options.map(({ label }) => label) ?? []).toEqual(labels);
});
