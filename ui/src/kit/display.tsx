import { ChevronRight, Info, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { classes } from "./classes";

export type Tone = "accent" | "good" | "warn" | "bad";
type Toned = { tone?: Tone; icon?: LucideIcon; children: ReactNode };

export function Badge({ tone, icon: Icon, title, children }: Toned & { title?: string }) {
  return (
    <span className={classes("badge", tone)} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function Notice({ tone, icon: Icon = Info, actions, children }: Toned & { actions?: ReactNode }) {
  return (
    <div className="notice" data-tone={tone}>
      <Icon />
      <div className="notice-body">
        <div className="notice-text selectable">{children}</div>
        {actions && <div className="row wrap">{actions}</div>}
      </div>
    </div>
  );
}

type EmptyProps = { icon: LucideIcon; title: string; text: string; children?: ReactNode };

export function Empty({ icon: Icon, title, text, children }: EmptyProps) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{text}</p>
      {children && <div className="row wrap">{children}</div>}
    </div>
  );
}

type SectionProps = { title: string; text?: string; actions?: ReactNode; children?: ReactNode };

export function Section({ title, text, actions, children }: SectionProps) {
  return (
    <section className="stack tight" aria-label={title}>
      <header className="row">
        <div className="grow">
          <h2>{title}</h2>
          {text && <p className="faint">{text}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** Text is shaped in full even where it is clipped, which makes scrolling slow. */
const BEYOND_A_LINE = /^(.{160}).+/su;

/** A name over one line about it. */
export function TwoLines({ title, marks, text }: { title: string; marks?: ReactNode; text: string }) {
  return (
    <span className="column grow">
      <span className="row">
        <span className="clip medium">{title}</span>
        {marks}
      </span>
      <span className="clip small faint" title={text}>
        {text.replace(BEYOND_A_LINE, "$1…")}
      </span>
    </span>
  );
}

export function Chips({ items, mono }: { items: string[]; mono?: boolean }) {
  return (
    <ul className={classes("chips selectable", mono && "mono")}>
      {[...new Set(items)].map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}

/** A line of a `dl.facts`. A list is shown as chips, and nothing is shown for an empty value. */
export function Fact({
  label,
  list,
  mono,
  children,
}: {
  label: string;
  list?: string[];
  mono?: boolean;
  children?: ReactNode;
}) {
  if (!children && !list?.length) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd className="selectable">{list ? <Chips items={list} mono={mono} /> : children}</dd>
    </>
  );
}

/** With `lazy`, what it holds is rendered only once it has been opened. */
type DisclosureProps = { summary: string; open?: boolean; lazy?: boolean; children: ReactNode };

export function Disclosure({ summary, open, lazy = false, children }: DisclosureProps) {
  const [waits, setWaits] = useState(lazy);
  return (
    <details className="disclosure" open={open} onToggle={() => setWaits(false)}>
      <summary className="row">
        <ChevronRight />
        {summary}
      </summary>
      {!waits && children}
    </details>
  );
}
