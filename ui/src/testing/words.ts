import type { Check, TestArm, TestResult, TestRun } from "../api/bindings";
import type { Tone } from "../kit/display";
import { versionLabel } from "../text/format";
import { language, messageOf, plural, t } from "../text/i18n";

export const NO_SKILL = "none";

export function armLabel({ version, outdated }: Pick<TestArm, "version"> & { outdated?: boolean }) {
  if (version === NO_SKILL) return t("no skill");
  if (version === "proposal") return t("the proposal");
  return version === "draft" && outdated ? t("an earlier draft") : versionLabel(version);
}

export const formatShare = (share: number) => share.toLocaleString(language(), { style: "percent" });

/** The verdict, or for one version its count. */
export function headline({ arms, comparison }: TestResult): { text: string; tone?: Tone } {
  const [first, second] = arms;
  if (!first) return { text: "" };
  if (arms.every(({ passed, failed }) => passed + failed === 0))
    return { text: t("No run could be counted"), tone: "warn" };
  if (!comparison || !second) {
    const values = { version: armLabel(first), passed: first.passed };
    const text = plural(
      first.passed + first.failed,
      "{version} passed {passed} of {count} run",
      "{version} passed {passed} of {count} runs",
      values,
    );
    return { text, tone: first.failed === 0 ? "good" : undefined };
  }
  const names = { old: armLabel(first), new: armLabel(second) };
  if (comparison.verdict === "better") return { text: t("Better: {new} beats {old}", names), tone: "good" };
  if (comparison.verdict === "worse") return { text: t("Worse: {new} loses to {old}", names), tone: "bad" };
  return { text: t("Not enough runs to tell {new} from {old}", names) };
}

export function settingOf({ agent_name, model, finished, planned, other_cases, alone }: TestResult) {
  const parts = [
    agent_name,
    model,
    alone && t("without your other skills"),
    finished < planned && t("{done} of {total} runs", { done: finished, total: planned }),
    other_cases && t("the cases have changed since"),
  ];
  return parts.filter(Boolean).join(" · ");
}

export function checkText({ kind, value, negated, within }: Check) {
  const place = within ?? t("The answer");
  const text = {
    judged: value,
    contains: t("{place} has “{value}”", { place, value }),
    matches: t("{place} matches {value}", { place, value }),
    file_exists: t("It makes {value}", { value }),
    tool_used: t("It uses the tool {value}", { value: [value, within].filter(Boolean).join(" ") }),
    script: t("The script {value} passes", { value }),
  }[kind];
  return negated ? t("Not: {check}", { check: text }) : text;
}

export function outcomeText({ outcome, error, kind, picked, met }: TestRun) {
  if (error) return messageOf(error);
  if (kind === "trigger") return picked ? t("Picked {name}", { name: picked }) : t("Picked no skill");
  if (outcome === "passed") return t("Passed every check");
  return plural(met.filter((one) => one === false).length, "Failed {count} check", "Failed {count} checks");
}
