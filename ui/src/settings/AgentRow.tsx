import type { ReactNode } from "react";
import type { Agent } from "../api/bindings";
import { Badge, TwoLines } from "../kit/display";
import { CheckRow } from "../kit/inputs";
import { useShortPath } from "../kit/Path";
import { formatList } from "../text/format";
import { t } from "../text/i18n";

type Props = { agent: Agent; chosen: string[]; onChange: (on: boolean) => void; children?: ReactNode };

export function AgentRow({ agent, chosen, onChange, children }: Props) {
  const { id, name, folder, project_folder, shares_with, detected, custom, home } = agent;
  const short = useShortPath();
  const place = folder ? short(folder) : t("Only in projects: {folder}", { folder: project_folder ?? "" });
  const sharing = shares_with.length > 0 && t("shared with {agents}", { agents: formatList(shares_with) });
  const marks = custom ? (
    <Badge>{home ? t("another home folder") : t("your folder")}</Badge>
  ) : (
    detected && <Badge tone="good">{t("found")}</Badge>
  );
  return (
    <li className="card-row">
      {/* An empty choice would mean the suggested agents. */}
      <CheckRow
        className="row grow agent-choice"
        label={name}
        checked={chosen.includes(id)}
        disabled={chosen.length === 1 && chosen[0] === id}
        onChange={onChange}
      >
        <TwoLines title={name} marks={marks} text={[place, sharing].filter(Boolean).join(" · ")} />
      </CheckRow>
      {children}
    </li>
  );
}
