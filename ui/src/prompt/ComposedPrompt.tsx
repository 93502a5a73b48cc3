import { Copy, MessageSquareText } from "lucide-react";
import { useRef } from "react";
import { copy } from "../actions/copy";
import type { Composed } from "../api/bindings";
import { Button } from "../kit/Button";
import { Chips, Empty } from "../kit/display";
import { VirtualList, type VirtualListHandle } from "../kit/VirtualList";
import { plural, t } from "../text/i18n";

const HUES = 6;
/** With more parts than this, the bar's pieces would be too thin to see. */
const MOST_IN_BAR = 80;

export const hueOf = (position: number) => `var(--hue-${position % HUES})`;

const length = (text: string) => plural(text.length, "{count} character", "{count} characters");

export function ComposedPrompt({ composed: { text, parts, required_tools, tokens } }: { composed: Composed }) {
  const list = useRef<VirtualListHandle>(null);
  const firstSkill = parts.findIndex(({ skill }) => skill !== null);
  const pieces = parts.map((part, index) => ({
    ...part,
    label: part.skill ?? t("Base prompt"),
    color: part.skill === null ? "var(--text-faint)" : hueOf(index - firstSkill),
  }));
  if (!text) {
    return (
      <Empty
        icon={MessageSquareText}
        title={t("Nothing to compose yet")}
        text={t("Write a base prompt or activate a skill, and the system prompt appears here.")}
      />
    );
  }
  return (
    <section className="column grow" aria-label={t("Composed prompt")}>
      <header className="bar">
        <h2>{t("Composed prompt")}</h2>
        <span className="clip grow faint" title={length(text)}>
          {plural(tokens, "about {count} token", "about {count} tokens")}
        </span>
        <Button icon={Copy} onClick={() => copy(text)}>
          {t("Copy")}
        </Button>
      </header>
      <div className="stack prompt-summary">
        {pieces.length <= MOST_IN_BAR && (
          <div className="shares">
            {pieces.map(({ label, color, text }, index) => (
              <button
                type="button"
                key={label}
                title={label}
                aria-label={t("Go to {view}", { view: label })}
                style={{ flexGrow: text.length, color }}
                onClick={() => list.current?.scrollTo(index)}
              />
            ))}
          </div>
        )}
        <dl className="facts">
          <dt>{t("Required tools")}</dt>
          <dd className="scroll">{required_tools.length > 0 ? <Chips mono items={required_tools} /> : t("None")}</dd>
        </dl>
      </div>
      <VirtualList ref={list} items={pieces} estimate={800} className="prompt-parts">
        {({ label, color, text }) => (
          <article className="prompt-part" style={{ color }}>
            <header className="row">
              <h3 className="clip">{label}</h3>
              <span className="count">{length(text)}</span>
            </header>
            <pre className="plain-text selectable soft">{text}</pre>
          </article>
        )}
      </VirtualList>
    </section>
  );
}
