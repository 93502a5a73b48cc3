import { Copy, MessageSquareText } from "lucide-react";
import { useRef } from "react";
import { copy } from "../actions/copy";
import type { Composed } from "../api/bindings";
import { Button } from "../kit/Button";
import { Empty } from "../kit/display";
import { VirtualList, type VirtualListHandle } from "../kit/VirtualList";
import { plural, t } from "../text/i18n";
import { hueOf, MOST_IN_BAR } from "./hues";

const length = (text: string) => plural(text.length, "{count} character", "{count} characters");

function Tools({ composed: { required_tools: required, missing_tools: missing } }: { composed: Composed }) {
  if (required.length === 0) return t("None");
  return (
    <ul className="chips selectable mono">
      {missing.map((tool) => (
        <li key={tool} className="missing" title={t("It is neither a usual tool of agents nor a program on PATH.")}>
          {t("{tool} (missing)", { tool })}
        </li>
      ))}
      {required.map((tool) => !missing.includes(tool) && <li key={tool}>{tool}</li>)}
    </ul>
  );
}

export function ComposedPrompt({ composed }: { composed: Composed }) {
  const { text, parts, tokens } = composed;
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
        text={t("Tick a skill to activate it, and the system prompt appears here.")}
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
          <dd className="scroll">
            <Tools composed={composed} />
          </dd>
        </dl>
      </div>
      <VirtualList ref={list} items={pieces} estimate={800} className="prompt-parts" label={t("Composed prompt")}>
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
