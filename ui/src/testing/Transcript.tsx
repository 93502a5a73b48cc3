import { Minus, Check as Tick, X } from "lucide-react";
import { ProblemNotice } from "../actions/ProblemList";
import type { Check, TestRun } from "../api/bindings";
import { useRead } from "../api/queries";
import { Badge, Disclosure } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { plural, t } from "../text/i18n";
import { checkText, outcomeText } from "./words";

function Mark({ met }: { met: boolean | null }) {
  if (met === null) return <Minus className="faint" role="img" aria-label={t("Not checked")} />;
  return met ? (
    <Tick className="good" role="img" aria-label={t("Passes")} />
  ) : (
    <X className="bad" role="img" aria-label={t("Fails")} />
  );
}

/** All of it is a model's or a skill's text, so it is shown as it is. */
export function Transcript({
  skill,
  test,
  run,
  checks,
}: {
  skill: string;
  test: number;
  run: TestRun;
  checks: Check[];
}) {
  return (
    <Loaded read={useRead("run_transcript", { skill, test, run: run.number })}>
      {({ answer, files, steps, evidence }) => (
        <>
          {run.error ? <ProblemNotice problem={run.error} /> : <p className="soft">{outcomeText(run)}</p>}
          {run.kind === "task" && !run.picked && !run.error && <p className="small faint">{t("It used no skill.")}</p>}
          {run.met.length > 0 && (
            <ul className="stack tight test-checks">
              {[...checks.entries()].map(([at, check]) => (
                <li key={at}>
                  <Mark met={run.met[at] ?? null} />
                  <div className="selectable">
                    <p>{checkText(check)}</p>
                    {evidence[at] && <p className="small faint">{evidence[at]}</p>}
                  </div>
                </li>
              ))}
            </ul>
          )}
          {answer && <pre className="test-output selectable">{answer}</pre>}
          {files.map(({ path, text }) => (
            <Disclosure key={path} lazy summary={path}>
              <pre className="test-output selectable mono">{text ?? t("This file is not text.")}</pre>
            </Disclosure>
          ))}
          <Disclosure
            key={run.number}
            open={!answer}
            summary={plural(steps.length, "Transcript: {count} step", "Transcript: {count} steps")}
          >
            <ol className="stack tight">
              {[...steps.entries()].map(([at, { tool, input, output, failed }]) => (
                <li key={at} className="stack tight">
                  {tool && (
                    <p className="small selectable test-call">
                      <Badge tone={failed ? "warn" : undefined}>{tool}</Badge> <span className="mono">{input}</span>
                    </p>
                  )}
                  {output && <pre className="test-output selectable small">{output}</pre>}
                </li>
              ))}
            </ol>
          </Disclosure>
        </>
      )}
    </Loaded>
  );
}
