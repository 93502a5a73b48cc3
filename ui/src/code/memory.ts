// Where each file was left. Its history lasts as long as the window, and its cursor and scroll position beyond.

import { historyField } from "@codemirror/commands";
import { openSearchPanel, type SearchQuery, setSearchQuery } from "@codemirror/search";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { changeTo } from "./showText";

type Position = { anchor: number; head: number; top: number };
type Match = { from: number; to: number; query: SearchQuery };

const FIELDS = { history: historyField };
const POSITIONS_KEPT = 300;

const left = new Map<string, { state: unknown; scroll: StateEffect<unknown> }>();
const wanted = new Map<string, Match>();
const positions = create<{ all: [string, Position][] }>()(
  persist(() => ({ all: [] as [string, Position][] }), { name: "editor-positions" }),
);

export function keepPosition(key: string, view: EditorView) {
  const { anchor, head } = view.state.selection.main;
  const top = view.lineBlockAtHeight(view.scrollDOM.scrollTop).from;
  const others = positions.getState().all.filter(([other]) => other !== key);
  positions.setState({ all: [...others.slice(-POSITIONS_KEPT), [key, { anchor, head, top }]] });
}

export function leave(key: string, view: EditorView) {
  left.set(key, { state: view.state.toJSON(FIELDS), scroll: view.scrollSnapshot() });
  keepPosition(key, view);
}

/** The file opens next at this match, with the search open. */
export const openAtMatch = (key: string, match: Match) => wanted.set(key, match);

type Opening = {
  parent: HTMLElement | undefined;
  key: string | undefined;
  text: string;
  extensions: Extension;
  cursor: number;
};

export function reopen({ parent, key = "", text, extensions, cursor }: Opening): EditorView {
  const earlier = left.get(key);
  const view = earlier
    ? new EditorView({ parent, state: stateFrom(earlier.state, text, extensions), scrollTo: earlier.scroll })
    : openAfresh({ parent, key, text, extensions, cursor });
  const match = wanted.get(key);
  wanted.delete(key);
  if (match && match.to <= view.state.doc.length) {
    openSearchPanel(view);
    const effects = [setSearchQuery.of(match.query), EditorView.scrollIntoView(match.from, { y: "center" })];
    view.dispatch({ selection: { anchor: match.from, head: match.to }, effects });
    view.focus();
  }
  return view;
}

function stateFrom(json: unknown, text: string, extensions: Extension) {
  const state = EditorState.fromJSON(json, { extensions }, FIELDS);
  return state.update(changeTo(state, text, false)).state;
}

function openAfresh({ parent, key, text, extensions, cursor }: Opening) {
  const kept = positions.getState().all.find(([other]) => other === key)?.[1];
  const within = (offset: number) => Math.min(offset, text.length);
  const selection = kept ? { anchor: within(kept.anchor), head: within(kept.head) } : { anchor: within(cursor) };
  const scrollTo = kept?.top ? EditorView.scrollIntoView(within(kept.top), { y: "start", yMargin: 0 }) : undefined;
  return new EditorView({ parent, doc: text, selection, extensions, scrollTo });
}
