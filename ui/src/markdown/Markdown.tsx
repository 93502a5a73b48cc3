import { ImageOff } from "lucide-react";
import {
  type ComponentProps,
  createContext,
  type MouseEvent,
  memo,
  useContext,
  useEffect,
  useRef,
  useState,
} from "react";
import ReactMarkdown, { type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { complain } from "../actions/act";
import { useRead } from "../api/queries";
import { openLink } from "../api/shell";
import { t } from "../text/i18n";
import { memoWithText } from "../text/memoWithText";
import { Alert } from "./Alert";
import { CodeBlock } from "./CodeBlock";
import { resolveLink, slugOf } from "./links";
import { alerts, keptLines } from "./plugins";
import { countLines, sectionsOf } from "./sections";
import "./markdown.css";

/** The file that is shown, so that its relative links and images can be found. */
export type Place = {
  skill: string;
  version: string | null;
  path: string;
  files: string[];
  openFile: (path: string) => void;
};

const PlaceContext = createContext<Place | undefined>(undefined);

/** A heading that is not rendered yet is the first line of its section's text. */
const HEADINGS = "h1, h2, h3, h4, h5, h6, .unrendered";
const titleOf = (text: string) => text.replace(/^#+|\n.*/gs, "");

function Link({ href = "", children }: ComponentProps<"a">) {
  const place = useContext(PlaceContext);
  const target = resolveLink(href, place?.path ?? "");
  if (!target || (target.kind === "file" && !place?.files.includes(target.path)))
    return <span title={href}>{children}</span>;

  function follow(event: MouseEvent<HTMLElement>) {
    event.preventDefault();
    if (target?.kind === "outside") openLink(target.url).catch(complain);
    if (target?.kind === "file") place?.openFile(target.path);
    if (target?.kind === "heading") {
      const headings = event.currentTarget.closest(".markdown")?.querySelectorAll(HEADINGS) ?? [];
      [...headings].find((heading) => slugOf(titleOf(heading.textContent)) === target.slug)?.scrollIntoView();
    }
  }

  // The address stays out of `href`, so that no gesture can make the webview itself load it.
  return (
    // biome-ignore lint/a11y/useValidAnchor: it is a link, followed by the system's browser.
    <a href="#link" title={href} draggable={false} onClick={follow}>
      {children}
    </a>
  );
}

function Picture({ src = "", alt = "" }: ComponentProps<"img">) {
  const place = useContext(PlaceContext);
  const target = resolveLink(src, place?.path ?? "");
  const own =
    place && target?.kind === "file" ? { skill: place.skill, version: place.version, path: target.path } : null;
  const image = useRead("read_file", own).data?.image;
  if (image) return <img src={image} alt={alt} />;
  return (
    <span className="unloaded-image" title={t("Not loaded: {address}", { address: src })}>
      <ImageOff />
      {alt || src}
    </span>
  );
}

type Element = NonNullable<ExtraProps["node"]>;

/** Gives each element the line of its section that it starts at, from 0, for scrolling along with an editor. */
function markLines(skipped: number) {
  return function visit(node: Pick<Element, "children">) {
    for (const child of node.children) {
      if (child.type !== "element") continue;
      child.properties.dataLine = child.position && child.position.start.line - skipped - 1;
      // These scroll sideways, and the keys for that need the focus.
      if (child.tagName === "pre" || child.tagName === "table") child.properties.tabIndex = 0;
      visit(child);
    }
  };
}

const Tick = ({ checked }: ComponentProps<"input">) => (
  <input type="checkbox" className="checkbox" disabled checked={checked} aria-label={t("Done")} />
);

const COMPONENTS = { a: Link, blockquote: Alert, img: Picture, input: Tick, pre: CodeBlock };
const PLUGINS = [remarkGfm, alerts, keptLines];
type Part = { text: string; definitions: string };

// With no plugin for raw HTML, react-markdown shows it as text, as an agent would read it.
const Rendered = memoWithText(({ text, definitions }: Part) => (
  <ReactMarkdown remarkPlugins={PLUGINS} rehypePlugins={[[markLines, countLines(definitions)]]} components={COMPONENTS}>
    {definitions + text}
  </ReactMarkdown>
));

/** Rendering more than this at once would stall the window. */
const LONGEST_RENDERED = 200_000;
/** Of the text that is new, what lies beyond this stays plain until it is scrolled to. */
const RENDERED_AT_ONCE = 12_000;

const Section = memo(({ line, isLate, ...part }: Part & { line: number; isLate: boolean }) => {
  const [waits, setWaits] = useState(isLate);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!waits || !box.current) return;
    const near = { root: box.current.closest(".scroll"), rootMargin: "100%" };
    const watcher = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && setWaits(false), near);
    watcher.observe(box.current);
    return () => watcher.disconnect();
  }, [waits]);
  const isPlain = waits || part.text.length + part.definitions.length > LONGEST_RENDERED;
  return (
    <div ref={box} data-first-line={line}>
      {isPlain ? <p className="unrendered">{part.text}</p> : <Rendered {...part} />}
    </div>
  );
});

const Sections = memo(({ text }: { text: string }) => {
  const { sections, definitions } = sectionsOf(text);
  const shown = useRef(new Set<string>());
  useEffect(() => {
    shown.current = new Set(sections.map((section) => section.text));
  });
  const repeats = new Map<string, number>();
  let fresh = 0;
  return sections.map(({ text, line }) => {
    const repeat = repeats.get(text) ?? 0;
    repeats.set(text, repeat + 1);
    const isLate = fresh > RENDERED_AT_ONCE;
    if (!shown.current.has(text)) fresh += text.length;
    const needed = text.includes("[") ? definitions : "";
    return <Section key={`${repeat} ${text}`} text={text} definitions={needed} line={line} isLate={isLate} />;
  });
});

export function Markdown({ text, place }: { text: string; place?: Place }) {
  return (
    <article className="markdown selectable">
      <PlaceContext value={place}>
        <Sections text={text} />
      </PlaceContext>
    </article>
  );
}
