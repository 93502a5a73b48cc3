import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { createPortal } from "react-dom";
import { isFocusIdle } from "../kit/focus";
import { FoundCount } from "./FoundCount";
import { type Found, finding } from "./finding";
import { keepPosition, leave, reopen } from "./memory";
import { setup } from "./setup";
import { onTyping, showText } from "./showText";

export type Mark = Pick<Diagnostic, "severity" | "message"> & {
  line: number;
  fixes: { label: string; run: () => unknown }[];
};
export type CodeEditorHandle = { goToLine: (line: number) => void };
/** `line` is the one at the top, with a fraction; `share` is how much of the way down the editor is. */
export type ScrollPosition = { line: number; share: number };

type Props = {
  path: string;
  /** With `\n` for line endings. */
  value: string;
  /** The last change of `value` was not the user's, so no undo takes it back. */
  isFromOutside?: boolean;
  /** Its history, cursor and scroll position are remembered under this. */
  memoryKey?: string;
  /** Where the cursor starts if none is remembered. */
  firstCursor?: (value: string) => number;
  /** Read once, when the file opens. */
  extensions?: Extension;
  /** Shown under the count of a search. */
  alsoFound?: (found: Found) => ReactNode;
  /** Without it, the text is read-only. */
  onChange?: (value: string) => void;
  onScroll?: (position: ScrollPosition) => void;
  marks?: Mark[];
  ref?: Ref<CodeEditorHandle>;
};

const REST = 300;

const lineAt = ({ state: { doc } }: EditorView, line: number) => doc.line(Math.max(1, Math.min(line, doc.lines)));

function scrollPosition(view: EditorView): ScrollPosition {
  const { scrollTop, scrollHeight, clientHeight } = view.scrollDOM;
  const block = view.lineBlockAtHeight(scrollTop);
  return {
    line: view.state.doc.lineAt(block.from).number + (scrollTop - block.top) / block.height,
    share: scrollTop / Math.max(1, scrollHeight - clientHeight),
  };
}

export function CodeEditor(props: Props) {
  const { path, value, isFromOutside = false, memoryKey, alsoFound, onChange, onScroll, marks, ref } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const [isComposing, setComposing] = useState(false);
  const [found, setFound] = useState<Found | null>(null);
  const [underSearch] = useState(() => document.createElement("div"));
  const readOnly = !onChange;
  const currentProps = useEffectEvent(() => props);
  const changed = useEffectEvent((text: string) => onChange?.(text));
  const scrolled = useEffectEvent((view: EditorView) => onScroll?.(scrollPosition(view)));

  useLayoutEffect(() => {
    const { value: text, firstCursor, extensions = [] } = currentProps();
    let resting: ReturnType<typeof setTimeout> | undefined;
    // The window may close at any moment, with no word to this component.
    function moved() {
      clearTimeout(resting);
      resting = setTimeout(() => memoryKey && keepPosition(memoryKey, view), REST);
    }
    const view = reopen({
      parent: host.current ?? undefined,
      key: memoryKey,
      text,
      cursor: firstCursor?.(text) ?? 0,
      extensions: [
        extensions,
        readOnly ? [] : lintGutter(),
        setup({ path, label: path, readOnly }),
        finding(underSearch, setFound),
        onTyping((typed) => changed(typed)),
        EditorView.updateListener.of(({ selectionSet }) => selectionSet && moved()),
        EditorView.domEventObservers({
          scroll(_, scrolling) {
            scrolled(scrolling);
            moved();
          },
        }),
      ],
    });
    editor.current = view;
    if (!readOnly && isFocusIdle()) view.focus();
    return () => {
      clearTimeout(resting);
      if (memoryKey) leave(memoryKey, view);
      view.destroy();
    };
  }, [path, readOnly, memoryKey, underSearch]);

  useLayoutEffect(() => showText(editor.current, value, !isFromOutside), [value, isFromOutside]);

  useEffect(() => {
    const view = editor.current;
    // New marks redraw the line, which can end a composition in it.
    if (!view || !marks || isComposing) return;
    const diagnostics = marks.map(({ line, fixes, ...said }) => {
      const { from, to } = lineAt(view, line);
      return { from, to, ...said, actions: fixes.map(({ label, run }) => ({ name: label, apply: run })) };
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
    >
      {found &&
        createPortal(
          <div className="found">
            <FoundCount {...found} />
            {alsoFound?.(found)}
          </div>,
          underSearch,
        )}
    </div>
  );
}
