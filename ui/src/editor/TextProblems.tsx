import { problemKey, SEVERITIES } from "../actions/ProblemList";
import type { Problem } from "../api/bindings";
import type { Command } from "../commands/command";
import { Button } from "../kit/Button";
import { hintOf, messageOf, t } from "../text/i18n";

type Props = { problems: Problem[]; onShow: (line: number) => void; fixes: (problem: Problem) => Command[] };

export function TextProblems({ problems, onShow, fixes }: Props) {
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
            {fixes(problem).map(({ label, run }) => (
              <Button compact key={label} onClick={run}>
                {label}
              </Button>
            ))}
          </li>
        );
      })}
    </ul>
  );
}
