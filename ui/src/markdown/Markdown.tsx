import { ImageOff } from "lucide-react";
import { type ComponentProps, createContext, type MouseEvent, memo, useContext } from "react";
import ReactMarkdown, { type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { complain } from "../actions/act";
import { useRead } from "../api/queries";
import { openLink } from "../api/shell";
import { t } from "../text/i18n";
import { resolveLink, slugOf } from "./links";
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
      const headings = event.currentTarget.closest(".markdown")?.querySelectorAll("h1, h2, h3, h4, h5, h6") ?? [];
      [...headings].find((heading) => slugOf(heading.textContent) === target.slug)?.scrollIntoView();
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

/** Gives each element the line that it starts at, for scrolling along with an editor. */
function markLines() {
  return function visit(node: Pick<Element, "children">) {
    for (const child of node.children) {
      if (child.type !== "element") continue;
      child.properties.dataLine = child.position?.start.line;
      visit(child);
    }
  };
}

// With no plugin for raw HTML, react-markdown shows it as text, as an agent would read it.
const Rendered = memo(({ text }: { text: string }) => (
  <ReactMarkdown remarkPlugins={[remarkGfm]} rehypePlugins={[markLines]} components={{ a: Link, img: Picture }}>
    {text}
  </ReactMarkdown>
));

/** Laying out more than this as Markdown would stall the window. */
const LONGEST_RENDERED = 200_000;

export function Markdown({ text, place }: { text: string; place?: Place }) {
  if (text.length > LONGEST_RENDERED) return <pre className="plain-text selectable">{text}</pre>;
  return (
    <article className="markdown selectable">
      <PlaceContext value={place}>
        <Rendered text={text} />
      </PlaceContext>
    </article>
  );
}
