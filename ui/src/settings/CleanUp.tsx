import { BrushCleaning } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import { TaskState } from "../actions/TaskState";
import { useDryRun } from "../api/useDryRun";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Fact, Section } from "../kit/display";
import { formatSize } from "../text/format";
import { formatNumber, t } from "../text/i18n";

export const openCleanUp = () => openDialog(<CleanUpDialog />);

function CleanUpDialog() {
  const { task: looking, plan } = useDryRun("collect", {});
  const cleaning = useTask();
  const hasWork = plan !== undefined && plan.folders.length + plan.leftovers + plan.packed > 0;
  return (
    <Dialog
      title={t("Clean up the Library")}
      text={t("No version is lost. A pin or an undo unpacks what it needs again.")}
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
          <Fact label={t("Unused folders")}>{formatNumber(plan.folders.length)}</Fact>
          <Fact label={t("Unfinished files")}>{formatNumber(plan.leftovers)}</Fact>
          <Fact label={t("Git objects to pack")}>{formatNumber(plan.packed)}</Fact>
          <Fact label={t("Frees at least")}>{plan.freed_bytes >= 1000 && formatSize(plan.freed_bytes)}</Fact>
        </dl>
      )}
      {plan && <ProblemList problems={plan.warnings} />}
    </Dialog>
  );
}

export function CleanUpSettings() {
  return (
    <Section
      title={t("Storage")}
      text={t("Folders of versions that nothing uses are cleared once a day.")}
      actions={
        <Button icon={BrushCleaning} onClick={openCleanUp}>
          {t("Clean up…")}
        </Button>
      }
    />
  );
}
