import type { ServerTool } from "../api/bindings";
import { HunkLines } from "../diff/DiffView";
import { Badge } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { Findings } from "../sources/ReviewReport";
import { t } from "../text/i18n";

function Summary({ tool: { name, description, writes, destructive, change } }: { tool: ServerTool }) {
  return (
    <span className="column grow">
      <span className="row">
        <code className="clip medium">{name}</code>
        {change === "added" && <Badge tone="accent">{t("new")}</Badge>}
        {change === "changed" && <Badge tone="accent">{t("changed")}</Badge>}
        {change === "removed" && <Badge tone="bad">{t("gone")}</Badge>}
        <span className="grow" />
        {destructive && <span className="small faint tool-note">{t("may overwrite or delete")}</span>}
        {writes ? <Badge tone="warn">{t("write")}</Badge> : <Badge>{t("read")}</Badge>}
      </span>
      {/* Whole, since a model reads all of it. */}
      <span className="small soft selectable tool-description">{description}</span>
    </span>
  );
}

type Props = { tools: ServerTool[]; choice?: { chosen: string[]; onChange: (name: string, on: boolean) => void } };

export function ToolList({ tools, choice }: Props) {
  return (
    <ul className="card tool-list" aria-label={t("Tools")}>
      {tools.map((tool) => (
        <li key={tool.name} data-tool={tool.name}>
          {choice ? (
            <CheckRow
              className="card-row"
              label={tool.name}
              checked={choice.chosen.includes(tool.name)}
              disabled={tool.change === "removed"}
              onChange={(on) => choice.onChange(tool.name, on)}
            >
              <Summary tool={tool} />
            </CheckRow>
          ) : (
            <div className="card-row">
              <Summary tool={tool} />
            </div>
          )}
          {tool.findings.length > 0 && (
            <div className="stack tight tool-findings">
              <Findings findings={tool.findings} />
            </div>
          )}
          {tool.hunks.map((hunk) => (
            <HunkLines key={hunk.header} hunk={hunk} />
          ))}
        </li>
      ))}
    </ul>
  );
}
