import { Ban, CircleArrowUp, Pin, ShieldAlert, Unlink } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Skill, SkillDetail } from "../api/bindings";
import { goTo, navigate } from "../app/navigation";
import { ChangesNotice } from "../changes/ChangesNotice";
import { Button } from "../kit/Button";
import { Disclosure, Notice } from "../kit/display";
import { edit } from "../library/actions";
import { versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";
import { NotInUse } from "./NotInUse";

const button = (label: string, run: () => unknown) => (
  <Button compact onClick={run}>
    {label}
  </Button>
);

export function SkillNotices({ skill, detail }: { skill: Skill; detail: SkillDetail }) {
  const { pinned } = skill;
  // `NotInUse` tells that one, for every kind of namesake.
  const problems = detail.problems.filter(({ code }) => code !== "differs_from_adopted");
  const pressing = problems.filter(
    ({ severity, fixes, code }) =>
      severity === "error" || fixes.length > 0 || ["withdrawn", "lost_version"].includes(code),
  );
  const minor = problems.filter((problem) => !pressing.includes(problem));

  return (
    <div className="stack tight skill-notices">
      <ProblemList problems={pressing} action={() => button(t("Edit"), () => edit(skill))} />
      <ChangesNotice skill={skill} />
      {skill.shadowed_by && <NotInUse skill={skill} tree={detail.tree} />}
      {skill.update_available && (
        <Notice tone="accent" icon={CircleArrowUp} actions={button(t("See what changed"), () => goTo("updates"))}>
          {t("Its source has a newer version.")}
        </Notice>
      )}
      {skill.withdrawn && (
        <Notice tone="warn" icon={Ban} actions={button(t("See why"), () => navigate({ detailTab: "versions" }))}>
          {t("Its team has withdrawn every version. Only pins get it.")}
        </Notice>
      )}
      {skill.gone_upstream && (
        <Notice tone="warn" icon={Unlink}>
          {t("It was deleted from its source. Your copy is kept.")}
        </Notice>
      )}
      {pinned && (
        <Notice icon={Pin} actions={button(t("Follow latest"), () => act("pin", { skill: skill.id }))}>
          {t("Globally, it is pinned to {version}.", { version: versionLabel(pinned) })}
        </Notice>
      )}
      {skill.findings > 0 && !skill.installed && (
        <Notice
          tone="warn"
          icon={ShieldAlert}
          actions={button(t("Read the review"), () => navigate({ detailTab: "review" }))}
        >
          {plural(
            skill.findings,
            "{count} line is worth a look before you install.",
            "{count} lines are worth a look before you install.",
          )}
        </Notice>
      )}
      {minor.length > 0 && (
        <Disclosure summary={plural(minor.length, "{count} warning", "{count} warnings")}>
          <ProblemList
            problems={minor}
            action={({ fixable }) => fixable && button(t("Fix in the editor"), () => edit(skill))}
          />
        </Disclosure>
      )}
    </div>
  );
}
