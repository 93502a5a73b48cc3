import { Eye, EyeOff } from "lucide-react";
import { ProblemList } from "../actions/ProblemList";
import type { AgentVisibility } from "../api/bindings";
import { Badge } from "../kit/display";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { fitLabel } from "./marks";

const isPartial = ({ entry }: AgentVisibility) => entry?.fit === "cut" || entry?.fit === "dropped";

export const toneOf = (answer: AgentVisibility) => (!answer.seen ? "faint" : isPartial(answer) ? "warn" : "good");

export function SeenIcon({ answer }: { answer: AgentVisibility }) {
  const Icon = answer.seen ? Eye : EyeOff;
  return <Icon className={toneOf(answer)} role="img" aria-label={answer.seen ? t("Seen") : t("Not seen")} />;
}

function verdictOf({ seen, entry }: AgentVisibility) {
  if (!seen) return t("Does not see it");
  return entry && entry.fit !== "whole" ? t("Sees it. {fit}", { fit: fitLabel(entry.fit) }) : t("Sees it");
}

/** Agents with the same answer share a row, so that a reason and its fix are given once. */
export function Answers({ answers }: { answers: AgentVisibility[] }) {
  const rows = new Map<string, [AgentVisibility, ...AgentVisibility[]]>();
  for (const answer of answers) {
    const said = answer.problems.map(({ message, hint, fixes }) => [message, hint, fixes]);
    const key = JSON.stringify([verdictOf(answer), answer.estimate, said]);
    const alike = rows.get(key);
    rows.set(key, alike ? [...alike, answer] : [answer]);
  }
  if (rows.size === 0) return <p className="faint">{t("No agent is chosen. Choose some in Settings.")}</p>;
  return (
    <ul className="card">
      {[...rows.values()].map((alike) => {
        const [answer] = alike;
        const names = alike.map(({ agent_name }) => agent_name);
        return (
          <li key={answer.agent} className="stack tight answer">
            <div className="row answer-head">
              <SeenIcon answer={answer} />
              <span className="medium grow">{formatList(names)}</span>
              {answer.estimate && <Badge title={t("This agent's own rules are not known.")}>{t("estimate")}</Badge>}
              <span className={toneOf(answer)}>{verdictOf(answer)}</span>
            </div>
            <ProblemList problems={answer.problems} />
          </li>
        );
      })}
    </ul>
  );
}
