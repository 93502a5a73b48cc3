import type { Fit, ListedSkill } from "../api/bindings";
import { Badge } from "../kit/display";
import { t } from "../text/i18n";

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

export function OwnerMark({ skill }: { skill: ListedSkill }) {
  if (skill.agent_builtin) return <Badge title={t("It ships with the agent.")}>{t("agent's own")}</Badge>;
  return skill.managed_as ? null : <Badge title={t("Skillyard did not put it there.")}>{t("unmanaged")}</Badge>;
}

export const tokenizerNote = (tokenizer: string) =>
  t("Counted with {tokenizer}, so an estimate for models that are not OpenAI's.", { tokenizer });
