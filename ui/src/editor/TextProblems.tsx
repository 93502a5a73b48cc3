import { problemKey, SEVERITIES } from "../actions/ProblemList";
import type { Problem } from "../api/bindings";
import { Button } from "../kit/Button";
import { hintOf, messageOf, t } from "../text/i18n";

type Props = { problems: Problem[]; onShow: (line: number) => void; onFix: (problem: Problem) => unknown };

export function TextProblems({ problems, onShow, onFix }: Props) {
  if (problems.length === 0) return null;
  return (
    <ul className="text-problems scroll" aria-label={t("Problems")}>
      {problems.map((problem) => {
        const { icon: Icon, tone } = SEVERITIES[problem.severity];
        return (
          <li key={problemKey(problem)} className="row">
            <button type="button" className="item" onClick={() => onShow(problem.line ?? 1)}>
              <span className={tone}>
                <Icon />
              </span>
              <span className="grow">
                {problem.line && <span className="count">{t("Line {line}", { line: problem.line })}</span>}
                {messageOf(problem)} <span className="faint">{hintOf(problem)}</span>
              </span>
            </button>
            {problem.fixable && (
              <Button compact onClick={() => onFix(problem)}>
                {t("Fix")}
              </Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
