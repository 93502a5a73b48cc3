import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { Diff, FileDiff, Hunk } from "../api/bindings";
import { Badge } from "../kit/display";
import { t } from "../text/i18n";
import { markWords } from "./words";
import "./diff.css";

/** Files start open until this many lines are on show. */
const OPEN_LINES = 1500;

export const HunkLines = memo(({ hunk }: { hunk: Hunk }) => (
  <div className="hunk selectable">
    {markWords(hunk.lines).map((line) => {
      const [Text, sign] =
        line.old === null
          ? (["ins", "+"] as const)
          : line.new === null
            ? (["del", "−"] as const)
            : (["span", ""] as const);
      return (
        <div key={`${line.old}:${line.new}`} className="diff-line" data-sign={sign}>
          <span className="diff-number">{line.new ?? line.old}</span>
          <span className="diff-sign">{sign}</span>
          <Text>
            {line.spans.map(({ start, text, changed }) => (changed ? <mark key={start}>{text}</mark> : text))}
          </Text>
        </div>
      );
    })}
  </div>
));

function FileSection({ file, startsOpen, actions }: { file: FileDiff; startsOpen: boolean; actions: ReactNode }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <div className="card">
      <div className="diff-head">
        <button type="button" className="diff-file row grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? <ChevronDown className="faint" /> : <ChevronRight className="faint" />}
          <span className="clip medium">{file.path}</span>
          {file.change === "added" && <Badge tone="good">{t("new")}</Badge>}
          {file.change === "removed" && <Badge tone="bad">{t("deleted")}</Badge>}
          {file.executable !== null && (
            <Badge>{file.executable ? t("now executable") : t("no longer executable")}</Badge>
          )}
          <span className="grow" />
          {file.added > 0 && <span className="small good">+{file.added}</span>}
          {file.removed > 0 && <span className="small bad">−{file.removed}</span>}
        </button>
        {actions}
      </div>
      {open && file.binary && (
        <p className="card-row faint">{t("This file is not text, so its changes cannot be shown.")}</p>
      )}
      {open && file.too_large && <p className="card-row faint">{t("These changes are too large to be shown.")}</p>}
      {open && file.hunks.map((hunk) => <HunkLines key={hunk.header} hunk={hunk} />)}
    </div>
  );
}

export function DiffView({ diff, actions }: { diff: Diff; actions?: (file: FileDiff) => ReactNode }) {
  if (diff.files.length === 0) return <p className="card card-row faint">{t("No differences.")}</p>;
  let lines = 0;
  return (
    <div className="stack tight diff">
      {diff.files.map((file) => {
        const size = file.hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);
        const startsOpen = lines + size <= OPEN_LINES;
        if (startsOpen) lines += size;
        return (
          <FileSection
            key={`${diff.from}:${diff.to}:${file.path}`}
            file={file}
            startsOpen={startsOpen}
            actions={actions?.(file)}
          />
        );
      })}
    </div>
  );
}
