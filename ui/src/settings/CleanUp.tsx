import { BrushCleaning } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import { TaskState } from "../actions/TaskState";
import { useDryRun } from "../api/useDryRun";
import { useTask } from "../api/useTask";
import { SetAsideList } from "../folders/SetAsideList";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Fact, Section } from "../kit/display";
import { formatSize } from "../text/format";
import { formatNumber, t } from "../text/i18n";

export const openCleanUp = () => openDialog(<CleanUpDialog />);

function CleanUpDialog() {
  const { task: looking, plan, again } = useDryRun("collect", {});
  const cleaning = useTask();
  const hasWork = plan !== undefined && plan.leftovers + plan.packed > 0;
  return (
    <Dialog
      size="medium"
      title={t("Clean up the Library")}
      text={t("No version is lost, and no set-aside folder is deleted unless you ask.")}
      submit={{
        label: t("Clean up"),
        disabled: !hasWork,
        run: () => cleaning.run((options) => act("collect", {}, { ...options, seen: plan?.warnings })),
      }}
    >
      <TaskState task={plan ? cleaning : looking} />
      {plan && !hasWork && <p>{t("There is nothing to clean up.")}</p>}
      {hasWork && (
        <dl className="facts">
          <Fact label={t("Unfinished files")}>{formatNumber(plan.leftovers)}</Fact>
          <Fact label={t("Git objects to pack")}>{formatNumber(plan.packed)}</Fact>
          <Fact label={t("Frees at least")}>{plan.freed_bytes >= 1000 && formatSize(plan.freed_bytes)}</Fact>
        </dl>
      )}
      {plan && <SetAsideList folders={plan.set_aside} onDeleted={again} />}
      {plan && <ProblemList problems={plan.warnings} />}
    </Dialog>
  );
}

export function CleanUpSettings() {
  return (
    <Section
      title={t("Storage")}
      text={t("Free disk space, and see the folders that were set aside with their local files.")}
      actions={
        <Button icon={BrushCleaning} onClick={openCleanUp}>
          {t("Clean up…")}
        </Button>
      }
    />
  );
}
