import { type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { t } from "../text/i18n";
import { classes } from "./classes";
import { usePreferences } from "./preferences";

type Props = {
  /** Its width is remembered under this name. */
  id: string;
  label: string;
  /** A CSS width, used until the user drags, and again after a double click. */
  initial: string;
  min: number;
  /** It sits at the end of its row, with the handle before it. */
  fromEnd?: boolean;
  className?: string;
  children: ReactNode;
};

export function Pane({ id, label, initial, min, fromEnd, className, children }: Props) {
  const remembered = usePreferences((preferences) => preferences.paneWidths[id]);
  const [dragged, setDragged] = useState<number>();
  const pane = useRef<HTMLElement>(null);
  const width = dragged ?? remembered;

  const remember = (next: number | undefined) =>
    usePreferences.setState(({ paneWidths }) => ({ paneWidths: { ...paneWidths, [id]: next } }));

  function drag(event: PointerEvent) {
    const box = pane.current?.getBoundingClientRect();
    if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    setDragged(Math.max(min, Math.round(fromEnd ? box.right - event.clientX : event.clientX - box.left)));
  }

  function drop() {
    if (dragged !== undefined) remember(pane.current?.offsetWidth);
    setDragged(undefined);
  }

  function nudge(event: KeyboardEvent) {
    const step = { ArrowLeft: -16, ArrowRight: 16 }[event.key];
    if (step && pane.current) remember(Math.max(min, pane.current.offsetWidth + (fromEnd ? -step : step)));
  }

  return (
    <section
      ref={pane}
      className={classes("pane", fromEnd && "from-end", className)}
      aria-label={label}
      style={{ "--width": width ? `${width}px` : initial, minWidth: min } as CSSProperties}
    >
      {children}
      <div
        className="pane-handle"
        role="separator"
        tabIndex={0}
        aria-orientation="vertical"
        aria-label={t("Resize: {pane}", { pane: label })}
        aria-valuemin={min}
        aria-valuemax={window.innerWidth}
        aria-valuenow={width ?? min}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onLostPointerCapture={drop}
        onDoubleClick={() => remember(undefined)}
        onKeyDown={nudge}
      />
    </section>
  );
}
