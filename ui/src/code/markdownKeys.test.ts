import { EditorState } from "@codemirror/state";
import { expect, test } from "vitest";
import { insertLink, toggleMark } from "./markdownKeys";

test.each([
  ["a wo|rd", toggleMark("**"), "a **wo|rd**"],
  ["a **wo|rd**", toggleMark("**"), "a wo|rd"],
  ["a **wo|rd**", toggleMark("*"), "a ***wo|rd***"],
  ["a ***wo|rd***", toggleMark("*"), "a **wo|rd**"],
  ["a |", toggleMark("`"), "a `|`"],
  ["see th|is", insertLink, "see [this](|)"],
])("a key turns %s into what a writer expects", (before, command, after) => {
  let state = EditorState.create({ doc: before.replace("|", ""), selection: { anchor: before.indexOf("|") } });
  command({
    state,
    dispatch: (step) => {
      state = step.state;
    },
  });
  const { head } = state.selection.main;
  expect(`${state.sliceDoc(0, head)}|${state.sliceDoc(head)}`).toBe(after);
});
