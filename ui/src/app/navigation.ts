import { create } from "zustand";
import { forgetFocus } from "../kit/focus";
import { usePreferences } from "../kit/preferences";
import { type Filter, NO_FILTER } from "../library/filter";
import type { Order } from "../library/narrowing";
import { NOTHING_SELECTED, type Selection } from "../library/selection";

export type View =
  "skills" | "projects" | "prompt" | "activity" | "discover" | "changes" | "updates" | "remotes" | "settings";
export type DetailTab = "overview" | "files" | "versions" | "used_by" | "review" | "prompt" | "tests";
export type PromptMode = "listing" | "match" | "conflicts" | "compose";
export type FilePlace = { path: string; line?: number };

type Navigation = {
  view: View;
  filter: Filter;
  order: Order;
  /** The table takes the place of the list and the detail pane. */
  isTable: boolean;
  query: string;
  selection: Selection;
  detailTab: DetailTab;
  promptMode: PromptMode;
  /** The draft whose editor takes the place of the list and the detail pane. */
  editing: { name: string; path: string } | null;
  project: string | null;
  remote: string | null;
  /** The folder that Changes shows. */
  change: string | null;
};

export const useNavigation = create<Navigation>(() => ({
  view: "skills",
  filter: NO_FILTER,
  order: "source",
  isTable: false,
  query: "",
  selection: NOTHING_SELECTED,
  detailTab: "overview",
  promptMode: "listing",
  editing: null,
  project: null,
  remote: null,
  change: null,
}));

useNavigation.subscribe((now, before) => {
  if (now.view !== before.view || now.editing !== before.editing) forgetFocus();
});

useNavigation.subscribe(({ editing }, before) => {
  if (editing === before.editing) return;
  usePreferences.setState(({ lastFiles }) => ({
    editing: editing?.name ?? null,
    lastFiles: editing ? { ...lastFiles, [editing.name]: editing.path } : lastFiles,
  }));
});

export const navigate = useNavigation.setState;
export const goTo = (view: View) => navigate({ view, editing: null });
export const openPrompt = (promptMode: PromptMode) => navigate({ view: "prompt", editing: null, promptMode });
export const openProject = (project: string) => navigate({ view: "projects", editing: null, project });
export const openRemote = (remote: string) => navigate({ view: "remotes", editing: null, remote });
export const openChanges = (change: string) => navigate({ view: "changes", editing: null, change });

/** By default at the file that it last showed. */
export function openEditor(name: string, path?: string) {
  const { lastFiles } = usePreferences.getState();
  const last = Object.hasOwn(lastFiles, name) ? lastFiles[name] : undefined;
  navigate({ view: "skills", editing: { name, path: path ?? last ?? "SKILL.md" } });
}

export function narrow(change: Partial<Filter>) {
  navigate(({ filter, selection: { cursor } }) => ({
    view: "skills",
    editing: null,
    filter: { ...filter, ...change },
    selection: { ...NOTHING_SELECTED, cursor },
  }));
}

/** Puts the cursor on a skill, by its id or its name, under the present filters. */
export const pointAt = (skill: string) => navigate({ selection: { ...NOTHING_SELECTED, cursor: skill } });

/** Shows a skill wherever the user is, dropping the filters that might hide it. */
export function revealSkill(skill: string) {
  navigate({ view: "skills", editing: null, isTable: false, filter: NO_FILTER, query: "" });
  pointAt(skill);
  forgetFocus();
}
