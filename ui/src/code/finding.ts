import { getSearchQuery, type SearchQuery, searchPanelOpen } from "@codemirror/search";
import { type EditorState, type Extension, Prec, type Text } from "@codemirror/state";
import { EditorView, showPanel } from "@codemirror/view";

/** `current` counts from 1, and is 0 while no match is selected. */
export type Found = { query: SearchQuery; current: number; total: number };

/** More are not counted. */
export const MOST_MATCHES = 1000;

export function matchesIn(text: Text | EditorState, query: SearchQuery) {
  const matches: { from: number; to: number }[] = [];
  const cursor = query.getCursor(text);
  for (let next = cursor.next(); !next.done && matches.length < MOST_MATCHES; next = cursor.next()) {
    matches.push({ from: next.value.from, to: next.value.to });
  }
  return matches;
}

function foundIn(state: EditorState): Found | null {
  const query = getSearchQuery(state);
  if (!searchPanelOpen(state) || !query.valid) return null;
  const matches = matchesIn(state, query);
  const { from, to } = state.selection.main;
  return { query, total: matches.length, current: matches.findIndex((it) => it.from === from && it.to === to) + 1 };
}

/** Reports what the search finds, and puts `panel` under its fields. */
export const finding = (panel: HTMLElement, report: (found: Found | null) => void): Extension => [
  Prec.lowest(showPanel.of(() => ({ dom: panel, top: true }))),
  EditorView.updateListener.of(({ state, startState, transactions }) => {
    if (transactions.length > 0 && (searchPanelOpen(state) || searchPanelOpen(startState))) report(foundIn(state));
  }),
];
