import { undo } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import { Annotation, type EditorState, Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const given = Annotation.define<boolean>();

/** Changing only what differs leaves the caret and the scroll position where they were. */
export function changeTo(state: EditorState, text: string, isUndoable: boolean): TransactionSpec {
  const changes = diff(state.doc.toString(), text, { scanLimit: 500 }).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: text.slice(fromB, toB),
  }));
  return { changes, annotations: [given.of(true), Transaction.addToHistory.of(isUndoable)] };
}

export function showText(view: EditorView | null, text: string, isUndoable: boolean) {
  if (view && view.state.doc.toString() !== text) view.dispatch(changeTo(view.state, text, isUndoable));
}

/** Reports what the user does to the text, and not what `showText` does. */
export const onTyping = (report: (text: string) => void) =>
  EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (docChanged && !transactions.some((step) => step.annotation(given))) report(state.doc.toString());
  });

/** The one on show that can be typed in. */
export function activeEditor() {
  const content = document.querySelector<HTMLElement>("main .cm-content:not([aria-readonly])");
  return content && EditorView.findFromDOM(content);
}

export function undoTyping() {
  const view = activeEditor();
  if (view && undo(view)) view.focus();
}
