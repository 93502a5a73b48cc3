import { Bot, FolderOpen } from "lucide-react";
import type { Budget, Fit, ListedSkill } from "../api/bindings";
import { Badge } from "../kit/display";
import { formatNumber, t } from "../text/i18n";

export const fitLabel = (fit: Fit) =>
  ({
    whole: t("Whole description"),
    cut: t("Description cut"),
    dropped: t("Description dropped"),
    omitted: t("Description hidden by a setting"),
  })[fit];

export function FitMark({ fit }: { fit: Fit }) {
  if (fit === "whole" || fit === "omitted") return null;
  return (
    <Badge tone={fit === "cut" ? "warn" : "bad"} title={fitLabel(fit)}>
      {fit === "cut" ? t("cut") : t("dropped")}
    </Badge>
  );
}

export const ownerNote = ({ agent_builtin }: ListedSkill) =>
  agent_builtin ? t("It ships with the agent.") : t("Unmanaged: Skillyard did not put it there.");

export function OwnerMark({ skill }: { skill: ListedSkill }) {
  if (skill.managed_as) return null;
  return (
    <Badge icon={skill.agent_builtin ? Bot : FolderOpen} title={ownerNote(skill)}>
      <span className="owner">{skill.agent_builtin ? t("agent's own") : t("unmanaged")}</span>
    </Badge>
  );
}

export const tokenizerNote = (tokenizer: string) =>
  t("Counted with {tokenizer}, so an estimate for models that are not OpenAI's.", { tokenizer });

export function budgetLabel(total: number, { limit, unit }: Budget) {
  const values = { used: formatNumber(total), limit: formatNumber(limit) };
  return unit === "tokens"
    ? t("{used} of {limit} tokens, by the agent's own count", values)
    : t("{used} of {limit} characters", values);
}
