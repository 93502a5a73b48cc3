import { useState } from "react";
import { act } from "../actions/act";
import type { TestCase } from "../api/bindings";
import { call } from "../api/call";
import { CheckRow } from "../kit/inputs";
import { toggled } from "../kit/toggled";
import { plural, t } from "../text/i18n";
import { AskDialog } from "./AskDialog";
import { checkText } from "./words";

function sortOf({ should_trigger, checks }: TestCase) {
  if (checks.length > 0) return checks.map(checkText).join(" · ");
  return should_trigger ? t("Should match") : t("Should not match");
}

export function DraftCasesDialog({ skill }: { skill: string }) {
  const [leftOut, setLeftOut] = useState<string[]>([]);
  return (
    <AskDialog
      title={t("Draft cases")}
      text={t("Your agent's model reads the skill and writes cases, in one request. You choose which to keep.")}
      ask={(who, options) => call("draft_cases", { skill, ...who }, options)}
      show={({ cases }) => (
        <ul className="card">
          {cases.map((one) => (
            <li key={one.prompt}>
              <CheckRow
                className="card-row"
                label={one.prompt}
                checked={!leftOut.includes(one.prompt)}
                onChange={(on) => setLeftOut(toggled(leftOut, [one.prompt], !on))}
              >
                <span className="column grow">
                  <span>{one.prompt}</span>
                  <span className="small faint">{sortOf(one)}</span>
                </span>
              </CheckRow>
            </li>
          ))}
        </ul>
      )}
      next={({ cases: all }) => {
        const cases = all.filter(({ prompt }) => !leftOut.includes(prompt));
        const label = plural(cases.length, "Add {count} case", "Add {count} cases");
        return { label, disabled: cases.length === 0, run: () => act("add_cases", { skill, cases }) };
      }}
    />
  );
}
