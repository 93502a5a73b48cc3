import { CircleCheck, RefreshCw, Wrench } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Problem } from "../api/bindings";
import { useRead } from "../api/queries";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { closeDialogs, openDialog } from "../kit/dialogs";
import { Empty } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { t } from "../text/i18n";

export const openDoctor = () => openDialog(<DoctorDialog />);

function showSkill({ skill }: Problem) {
  if (!skill) return null;
  const show = () => {
    closeDialogs();
    revealSkill(skill);
  };
  return (
    <Button compact onClick={show}>
      {t("Show skill")}
    </Button>
  );
}

function DoctorDialog() {
  const read = useRead("doctor", {}, { fresh: true });
  const mendable = read.data?.problems.some(({ fixes }) => fixes.some(({ kind }) => kind === "repair"));
  const actions = (
    <>
      <Button icon={RefreshCw} onClick={() => read.refetch()}>
        {t("Check again")}
      </Button>
      {mendable && (
        <Button look="primary" icon={Wrench} onClick={() => act("repair", {})}>
          {t("Fix all")}
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      size="medium"
      title={t("Problems")}
      text={t("What Skillyard expects, compared with what is on the disk.")}
      actions={actions}
    >
      <Loaded read={read}>
        {({ problems }) =>
          problems.length > 0 ? (
            <ProblemList problems={problems} action={showSkill} />
          ) : (
            <Empty
              icon={CircleCheck}
              title={t("All is in order")}
              text={t("Every skill is in place, and every project has what it declares.")}
            />
          )
        }
      </Loaded>
    </Dialog>
  );
}
