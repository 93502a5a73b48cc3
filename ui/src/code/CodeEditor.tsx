import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import { Annotation } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, useState } from "react";
import { isFocusIdle } from "../kit/focus";
import { setup } from "./setup";

export type Mark = Pick<Diagnostic, "severity" | "message"> & {
  line: number;
  fix?: { label: string; run: () => void };
};
export type CodeEditorHandle = { goToLine: (line: number) => void };
/** `line` is the one at the top, with a fraction; `share` is how much of the way down the editor is. */
export type ScrollPosition = { line: number; share: number };

type Props = {
  path: string;
  /** With `\n` for line endings. */
  value: string;
  /** Without it, the text is read-only. */
  onChange?: (value: string) => void;
  onScroll?: (position: ScrollPosition) => void;
  marks?: Mark[];
  ref?: Ref<CodeEditorHandle>;
};

const fromOutside = Annotation.define<boolean>();
const lineAt = ({ state: { doc } }: EditorView, line: number) => doc.line(Math.max(1, Math.min(line, doc.lines)));

function scrollPosition(view: EditorView): ScrollPosition {
  const { scrollTop, scrollHeight, clientHeight } = view.scrollDOM;
  const block = view.lineBlockAtHeight(scrollTop);
  return {
    line: view.state.doc.lineAt(block.from).number + (scrollTop - block.top) / block.height,
    share: scrollTop / Math.max(1, scrollHeight - clientHeight),
  };
}

export function CodeEditor({ path, value, onChange, onScroll, marks, ref }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const [isComposing, setComposing] = useState(false);
  const readOnly = !onChange;
  const currentValue = useEffectEvent(() => value);
  const changed = useEffectEvent((text: string) => onChange?.(text));
  const scrolled = useEffectEvent((view: EditorView) => onScroll?.(scrollPosition(view)));

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: host.current ?? undefined,
      doc: currentValue(),
      extensions: [
        readOnly ? [] : lintGutter(),
        setup({ path, label: path, readOnly }),
        EditorView.domEventObservers({ scroll: (_, scrolling) => scrolled(scrolling) }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((step) => step.annotation(fromOutside))) changed(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    if (!readOnly && isFocusIdle()) view.focus();
    return () => view.destroy();
  }, [path, readOnly]);

  useLayoutEffect(() => {
    const shown = editor.current?.state.doc.toString() ?? value;
    if (shown === value) return;
    // Changing only what differs leaves the caret and the scroll position where they were.
    const changes = diff(shown, value, { scanLimit: 500 }).map(({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: value.slice(fromB, toB),
    }));
    editor.current?.dispatch({ changes, annotations: fromOutside.of(true) });
  }, [value]);

  useEffect(() => {
    const view = editor.current;
    // New marks redraw the line, which can end a composition in it.
    if (!view || !marks || isComposing) return;
    const diagnostics = marks.map(({ line, fix, ...said }) => {
      const { from, to } = lineAt(view, line);
      return { from, to, ...said, actions: fix && [{ name: fix.label, apply: fix.run }] };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [marks, isComposing]);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      const view = editor.current;
      if (!view) return;
      const { from, to } = lineAt(view, line);
      view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.focus();
    },
  }));

  return (
    <div
      ref={host}
      className="code"
      onCompositionStart={() => setComposing(true)}
      onCompositionEnd={() => setComposing(false)}
    />
  );
}
