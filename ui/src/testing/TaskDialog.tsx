import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Check, CheckKind, TestCase } from "../api/bindings";
import { Button, IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Field, Input, Select, TextArea } from "../kit/inputs";
import { t } from "../text/i18n";
import { BLANK_CASE } from "./cases";
import { checkText } from "./words";

const BLANK_CHECK: Check = { kind: "judged", value: "", negated: false, within: null };

const kinds = (): Record<CheckKind, [label: string, example: string]> => ({
  judged: [t("A model judges"), t("It names its sources")],
  contains: [t("The answer has"), t("Exact text")],
  matches: [t("The answer matches"), t("A regular expression")],
  file_exists: [t("It makes the file"), "report.md"],
  tool_used: [t("It uses the tool"), "shell"],
  script: [t("A script passes"), "evals/check.py"],
});

/** With `task`, it changes that one. */
export function TaskDialog({ skill, task }: { skill: string; task?: TestCase }) {
  const [prompt, setPrompt] = useState(task?.prompt ?? "");
  const [files, setFiles] = useState(task?.files.join(", ") ?? "");
  const [checks, setChecks] = useState(task?.checks ?? [BLANK_CHECK]);
  const { refusal, onRefusal } = useRefusal();
  const filled = checks.filter(({ value }) => value.trim());
  const change = (at: number, to: Partial<Check>) =>
    setChecks(checks.map((check, place) => (place === at ? { ...check, ...to } : check)));
  function run() {
    const paths = files
      .split(/[,，]/)
      .map((path) => path.trim())
      .filter(Boolean);
    const edited = { ...(task ?? BLANK_CASE), prompt, files: paths, checks: filled };
    return act("add_cases", { skill, cases: [edited], replace: task }, { onRefusal });
  }
  return (
    <Dialog
      size="medium"
      title={task ? t("Edit the task") : t("New task")}
      text={t("The agent gets the prompt and the files in an empty folder. It never sees the checks.")}
      submit={{ label: t("Save"), disabled: !prompt.trim() || filled.length === 0, run }}
    >
      <Field label={t("Prompt")}>
        <TextArea rows={4} value={prompt} onChange={setPrompt} />
      </Field>
      <Field label={t("Files")} help={t("Paths in the skill, separated by commas")}>
        <Input value={files} onChange={setFiles} placeholder="evals/files/sales.csv" />
      </Field>
      <div className="field">
        <span>{t("Checks")}</span>
        {[...checks.entries()].map(([at, { kind, value, negated, within }]) => (
          <div key={at} className="row test-check-row">
            <Select
              aria-label={t("Kind of check {number}", { number: at + 1 })}
              value={kind}
              onChange={(to) => change(at, { ...BLANK_CHECK, value, kind: to as CheckKind })}
            >
              {Object.entries(kinds()).map(([id, [label]]) => (
                <option key={id} value={id}>
                  {id === kind && (negated || within) ? checkText({ kind, value: "…", negated, within }) : label}
                </option>
              ))}
            </Select>
            <Input
              aria-label={t("Check {number}", { number: at + 1 })}
              value={value}
              placeholder={kinds()[kind][1]}
              onChange={(to) => change(at, { value: to })}
            />
            <IconButton
              icon={Trash2}
              label={t("Remove check {number}", { number: at + 1 })}
              onClick={() => setChecks(checks.toSpliced(at, 1))}
            />
          </div>
        ))}
        <div>
          <Button compact icon={Plus} onClick={() => setChecks([...checks, BLANK_CHECK])}>
            {t("Add a check")}
          </Button>
        </div>
      </div>
      {refusal}
    </Dialog>
  );
}
