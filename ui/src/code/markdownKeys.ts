import { EditorSelection, type EditorState, type SelectionRange, type StateCommand } from "@codemirror/state";
import type { KeyBinding } from "@codemirror/view";

const selectedOrWord = (state: EditorState, range: SelectionRange) =>
  range.empty ? (state.wordAt(range.head) ?? range) : range;

/** Puts `mark` around the selection or the word at the cursor, or takes it away. */
export const toggleMark =
  (mark: string): StateCommand =>
  ({ state, dispatch }) => {
    const size = mark.length;
    const toggle = (range: SelectionRange) => {
      const { from, to } = selectedOrWord(state, range);
      const moved = (by: number) => EditorSelection.range(range.anchor + by, range.head + by);
      const run = (text: string) => text.length - text.replaceAll(mark.charAt(0), "").length;
      const before = run(/[*~`]*$/.exec(state.sliceDoc(Math.max(0, from - 3), from))?.[0] ?? "");
      const after = run(/^[*~`]*/.exec(state.sliceDoc(to, to + 3))?.[0] ?? "");
      const around = Math.min(before, after);
      // Two stars are bold, and no italic.
      const isOn = mark === "*" ? around % 2 === 1 : around >= size;
      if (isOn)
        return {
          changes: [
            { from: from - size, to: from },
            { from: to, to: to + size },
          ],
          range: moved(-size),
        };
      return {
        changes: [
          { from, insert: mark },
          { from: to, insert: mark },
        ],
        range: moved(size),
      };
    };
    dispatch(state.update(state.changeByRange(toggle), { userEvent: "input", scrollIntoView: true }));
    return true;
  };

/** Leaves the cursor where the address goes. */
export const insertLink: StateCommand = ({ state, dispatch }) => {
  const link = (range: SelectionRange) => {
    const { from, to } = selectedOrWord(state, range);
    const changes = [
      { from, insert: "[" },
      { from: to, insert: "]()" },
    ];
    return { changes, range: EditorSelection.cursor(from === to ? from + 1 : to + 3) };
  };
  dispatch(state.update(state.changeByRange(link), { userEvent: "input", scrollIntoView: true }));
  return true;
};

/** Enter goes on with a list, and a pasted address links the selection: both come with the language. */
export const markdownKeys: KeyBinding[] = [
  { key: "Mod-b", run: toggleMark("**") },
  { key: "Mod-i", run: toggleMark("*") },
  { key: "Mod-e", run: toggleMark("`") },
  { key: "Mod-Shift-x", run: toggleMark("~~") },
  // Mod-k opens the window's commands.
  { key: "Mod-l", run: insertLink },
];
