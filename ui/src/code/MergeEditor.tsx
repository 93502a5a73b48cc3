import { MergeView } from "@codemirror/merge";
import type { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { t } from "../text/i18n";
import { setup } from "./setup";
import { onTyping, showText } from "./showText";

type Props = { path: string; mine: string; theirs: string; onChange: (result: string) => void };

function takeButton() {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = "←";
  button.title = t("Take this part from theirs");
  button.setAttribute("aria-label", button.title);
  // The merge view listens for the mouse only; a click without one came from the keyboard.
  button.onclick = ({ detail }) => detail === 0 && button.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  return button;
}

/** Mine beside theirs. Mine can be edited, and can take theirs part by part. */
export function MergeEditor({ path, mine, theirs, onChange }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const left = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const startingText = useEffectEvent(() => mine);

  useEffect(() => {
    const report = onTyping((text) => changed(text));
    const view = new MergeView({
      parent: host.current ?? undefined,
      a: { doc: startingText(), extensions: [setup({ path, label: t("Mine"), readOnly: false }), report] },
      b: { doc: theirs, extensions: setup({ path, label: t("Theirs"), readOnly: true }) },
      revertControls: "b-to-a",
      renderRevertControl: takeButton,
      collapseUnchanged: { margin: 6, minSize: 12 },
    });
    left.current = view.a;
    return () => view.destroy();
  }, [path, theirs]);
  useLayoutEffect(() => showText(left.current, mine, false), [mine]);

  return <div ref={host} className="code merge" />;
}
