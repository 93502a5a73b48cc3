import { CircleAlert } from "lucide-react";
import { useEffect } from "react";
import { create } from "zustand";
import type { CheckedText, Draft } from "../api/bindings";
import { openEditor } from "../app/navigation";
import { plural } from "../text/i18n";

/** What keeps the draft in the editor from being published. `path` is the file to look at first. */
type Errors = { name: string; path: string; count: number };

export const useDraftErrors = create<{ errors: Errors | null }>(() => ({ errors: null }));

export function useShownInStatusBar({ name, conflicts }: Draft, checked: CheckedText | undefined) {
  const count = conflicts.length + (checked?.problems.filter(({ severity }) => severity === "error").length ?? 0);
  const path = conflicts[0] ?? "SKILL.md";
  useEffect(() => {
    useDraftErrors.setState({ errors: count > 0 ? { name, path, count } : null });
    return () => useDraftErrors.setState({ errors: null });
  }, [name, path, count]);
}

export function DraftErrors({ name, path, count }: Errors) {
  function show() {
    openEditor(name, path);
    document.querySelector<HTMLElement>(".text-problems .item")?.click();
  }
  return (
    <button type="button" className="bad" onClick={show}>
      <CircleAlert />
      {plural(count, "{count} error blocks publishing", "{count} errors block publishing")}
    </button>
  );
}
