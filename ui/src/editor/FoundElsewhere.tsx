import type { SearchQuery } from "@codemirror/search";
import { Text } from "@codemirror/state";
import { useMemo } from "react";
import { useRead } from "../api/queries";
import { openEditor } from "../app/navigation";
import { matchesIn } from "../code/finding";
import { openAtMatch } from "../code/memory";
import { VirtualList } from "../kit/VirtualList";
import { plural } from "../text/i18n";
import { keyOf } from "./buffers";
import { toEditorText } from "./lineEndings";

const CONTEXT = { before: 24, after: 120 };

/** The matches of a search in the draft's other files. */
export function FoundElsewhere({ name, path, query }: { name: string; path: string; query: SearchQuery }) {
  const { data } = useRead("draft_texts", { name });
  const others = useMemo(
    () =>
      data
        ?.filter((file) => file.path !== path)
        .map((file) => ({ file: file.path, text: Text.of(toEditorText(file.text).split("\n")) })),
    [data, path],
  );
  const matches = useMemo(
    () => others?.flatMap((other) => matchesIn(other.text, query).map((match) => ({ ...other, ...match }))) ?? [],
    [others, query],
  );
  if (matches.length === 0) return null;
  return (
    <section className="column found-elsewhere">
      <h3 className="eyebrow">{plural(matches.length, "{count} in other files", "{count} in other files")}</h3>
      <VirtualList items={matches} estimate={26}>
        {({ file, text, from, to }) => {
          const line = text.lineAt(from);
          function open() {
            openAtMatch(keyOf(name, file), { from, to, query });
            openEditor(name, file);
          }
          return (
            <button type="button" className="item" onClick={open}>
              <span className="count clip">{`${file}:${line.number}`}</span>
              <span className="clip grow">
                {text.sliceString(Math.max(line.from, from - CONTEXT.before), from)}
                <mark>{text.sliceString(from, Math.min(to, line.to))}</mark>
                {text.sliceString(Math.min(to, line.to), Math.min(line.to, to + CONTEXT.after))}
              </span>
            </button>
          );
        }}
      </VirtualList>
    </section>
  );
}
