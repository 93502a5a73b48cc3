import { type Ref, useDeferredValue, useImperativeHandle, useLayoutEffect, useRef, useState } from "react";
import type { ScrollPosition } from "../code/CodeEditor";
import { useOffer } from "../commands/offers";
import { Pane } from "../kit/Pane";
import { Scroll } from "../kit/Scroll";
import { Segmented } from "../kit/Tabs";
import { Markdown, type Place } from "../markdown/Markdown";
import { isQuickToShow } from "../markdown/sections";
import { t } from "../text/i18n";
import { offsetForLine } from "./scrollAlong";
import { bodyOf, type Checked } from "./useChecked";

export type PreviewHandle = { follow: (position: ScrollPosition) => void };

type Props = { place: Place; checked: Checked | undefined; text: string; ref: Ref<PreviewHandle> };

const TOP_MARGIN = 16;

function scrollAlong(page: HTMLElement, { line, share }: ScrollPosition, firstLine: number) {
  const origin = page.getBoundingClientRect().top - page.scrollTop + TOP_MARGIN;
  const anchor = (element: HTMLElement, at: number) => ({
    line: at + firstLine - 1,
    top: element.getBoundingClientRect().top - origin,
  });
  // Only the section with that line is measured, and the start of the next.
  const sections = [...page.querySelectorAll<HTMLElement>("[data-first-line]")];
  const startOf = (section: HTMLElement) => Number(section.dataset.firstLine);
  const at = Math.max(
    0,
    sections.findLastIndex((section) => startOf(section) + firstLine - 1 <= line),
  );
  const anchors = sections.slice(at, at + 2).flatMap((section, index) => {
    const blocks = section.querySelectorAll<HTMLElement>(":scope > [data-line], li[data-line], tr[data-line]");
    return index === 0 && blocks.length > 0
      ? [...blocks].map((block) => anchor(block, startOf(section) + Number(block.dataset.line)))
      : [anchor(section, startOf(section))];
  });
  const end = page.scrollHeight - page.clientHeight;
  const aligned = anchors.length > 0 ? offsetForLine([{ line: 1, top: 0 }, ...anchors], line) : share * end;
  // Near the bottom, reaching the end together matters more than keeping the top lines level.
  const pull = Math.max(0, share - 0.8) * 5;
  page.scrollTop = aligned + (end - aligned) * pull;
}

export function Preview({ place, checked, text, ref }: Props) {
  const [mode, setMode] = useState<"page" | "prompt">("page");
  const page = useRef<HTMLDivElement>(null);
  const position = useRef<ScrollPosition>({ line: 1, share: 0 });
  const typed = checked ? bodyOf(text, checked) : text;
  const deferred = useDeferredValue(typed);
  const body = isQuickToShow(typed) ? typed : deferred;
  const fields = checked?.fields;

  const modes = [
    { id: "page" as const, label: t("Page") },
    { id: "prompt" as const, label: t("Prompt") },
  ];
  useOffer({
    heading: t("Preview as"),
    minor: true,
    commands: checked ? modes.map(({ id, label }) => ({ label, checked: id === mode, run: () => setMode(id) })) : [],
  });

  function follow(next: ScrollPosition) {
    position.current = next;
    if (page.current) scrollAlong(page.current, next, checked?.body_line ?? 1);
  }
  useImperativeHandle(ref, () => ({ follow }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new layout needs the position found again.
  useLayoutEffect(() => follow(position.current), [body, mode]);

  return (
    <Pane id="preview" label={t("Preview")} className="preview" initial="40%" min={220} fromEnd>
      <header className="bar slim">
        <h2 className="eyebrow grow">{t("Preview")}</h2>
        {checked && <Segmented label={t("Preview as")} value={mode} onChange={setMode} choices={modes} />}
      </header>
      <Scroll ref={page} className="grow preview-page" label={place.path}>
        {checked && mode === "prompt" ? (
          <pre className="plain-text selectable soft">{checked.prompt}</pre>
        ) : (
          <>
            {fields && (
              <div className="preview-card selectable">
                <strong>{fields.title || fields.name || place.skill}</strong>
                <p className="soft">{fields.description || t("No description")}</p>
              </div>
            )}
            <Markdown text={body} place={place} />
          </>
        )}
      </Scroll>
    </Pane>
  );
}
