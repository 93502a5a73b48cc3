import { useEffect, useEffectEvent } from "react";
import { undo } from "../actions/act";
import { undoTyping } from "../code/showText";
import { isDialogOpen, openDialog } from "../kit/dialogs";
import { startNewSkill } from "../library/NewSkillDialog";
import { goTo, useNavigation } from "./navigation";
import { Palette } from "./Palette";

export const isTyping = (target: EventTarget | null) =>
  target instanceof Element && target.closest("input:not(.checkbox), textarea, select, .cm-editor") !== null;

/** A key press as "mod+k" or "/", or null if a field, a menu or a dialog has the better claim to it. */
function shortcutOf(event: KeyboardEvent): string | null {
  const inMenu = event.target instanceof Element && event.target.closest(".floating");
  if (event.defaultPrevented || event.altKey || inMenu || isDialogOpen()) return null;
  const key = event.key.toLowerCase();
  if (!event.ctrlKey && !event.metaKey) return isTyping(event.target) ? null : key;
  const editsText = isTyping(event.target) && (key === "z" || key === "a");
  return editsText || event.shiftKey ? null : `mod+${key}`;
}

type Bindings = Record<string, ((event: KeyboardEvent) => unknown) | undefined>;

function run(bindings: Bindings, event: KeyboardEvent) {
  const action = bindings[shortcutOf(event) ?? ""];
  if (!action) return;
  event.preventDefault();
  action(event);
}

export const openPalette = () => openDialog(<Palette />);

function focusSearch() {
  const focus = () => document.querySelector<HTMLInputElement>("#skill-search")?.select();
  const { view, editing } = useNavigation.getState();
  if (view === "skills" && !editing) return focus();
  goTo("skills");
  requestAnimationFrame(focus);
}

/** In the editor it is only ever typing that is meant, wherever the focus is. */
function undoLast({ repeat }: KeyboardEvent) {
  if (useNavigation.getState().editing) undoTyping();
  else if (!repeat) void undo();
}

/** The keys that work in every view. */
export const onKey = (event: KeyboardEvent) =>
  run({ "mod+k": openPalette, "mod+n": startNewSkill, "mod+z": undoLast, "/": focusSearch }, event);

/** Keys that work while a component is on screen. */
export function useKeys(bindings: Bindings) {
  const listener = useEffectEvent((event: KeyboardEvent) => run(bindings, event));
  useEffect(() => {
    const forward = (event: KeyboardEvent) => listener(event);
    window.addEventListener("keydown", forward);
    return () => window.removeEventListener("keydown", forward);
  }, []);
}
