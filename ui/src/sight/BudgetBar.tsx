import { Sparkles } from "lucide-react";
import type { Budget, Fit, ListedSkill } from "../api/bindings";
import { Button } from "../kit/Button";
import { hueOf, MOST_IN_BAR } from "../prompt/hues";
import { formatNumber, language, t } from "../text/i18n";
import { budgetLabel, fitLabel } from "./marks";
import { byFit } from "./pieces";

const COLORS: Record<Fit, string> = {
  whole: "var(--accent-text)",
  cut: "var(--warn)",
  dropped: "var(--bad)",
  omitted: "var(--control-off)",
};

type Props = { budget: Budget; skills: ListedSkill[]; onShow: (position: number) => void; onTidy: () => void };

export function BudgetBar({ budget, skills, onShow, onTidy }: Props) {
  const { used, limit, wanted } = budget;
  const groups = byFit(skills);
  const allFit = groups.every(({ fit }) => fit === "whole" || fit === "omitted");
  const shares =
    skills.length > MOST_IN_BAR
      ? groups.map((group) => ({ ...group, label: fitLabel(group.fit) }))
      : skills.map(({ name, cost, fit }, position) => ({ label: name, cost, fit, position }));
  const percent = (cost: number) => `${(100 * cost) / Math.max(limit, used, wanted, 1)}%`;
  // What stands between the entries counts too, and is shared out among them.
  const stretch = used / (groups.reduce((sum, { cost }) => sum + cost, 0) || 1);
  const share = (wanted / Math.max(limit, 1)).toLocaleString(language(), { style: "percent", roundingMode: "ceil" });
  return (
    <div className="stack tight budget">
      <div className="row wrap budget-figures">
        {wanted > limit && <span className="medium warn">{t("{share} of the limit", { share })}</span>}
        <span className={wanted > limit ? "faint grow" : "medium"}>{budgetLabel(wanted, budget)}</span>
        {wanted > limit && (
          <Button compact look="primary" icon={Sparkles} onClick={onTidy}>
            {t("Tidy…")}
          </Button>
        )}
      </div>
      <div className="budget-bar" data-by-fit={!allFit} role="group" aria-label={t("Budget")}>
        {shares.map(({ label, cost, fit, position }) => (
          <button
            type="button"
            key={position}
            tabIndex={-1}
            title={`${label}: ${formatNumber(cost)}`}
            aria-label={t("Go to {view}", { view: label })}
            // While all is well the colours tell skills apart; otherwise they tell what gave way.
            style={{ width: percent(cost * stretch), color: allFit ? hueOf(position) : COLORS[fit] }}
            onClick={() => onShow(position)}
          />
        ))}
        {wanted > used && <span className="budget-over" title={t("What does not fit")} />}
        {wanted > limit && <span className="budget-limit" title={t("The limit")} style={{ left: percent(limit) }} />}
      </div>
      {groups.some(({ fit }) => fit !== "whole") && (
        <div className="row wrap budget-figures">
          {groups.map(({ fit, count, position }) => (
            <button type="button" key={fit} className="row small soft link" onClick={() => onShow(position)}>
              {!allFit && <span className="swatch" style={{ color: COLORS[fit] }} />}
              {fitLabel(fit)}
              <span className="count">{formatNumber(count)}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
