import type { Problem } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { t } from "../text/i18n";
import { ProblemList } from "./ProblemList";

type Props = { problem: Problem; answer: (choice: "move_aside" | "retry") => void };

export function InTheWayDialog({ problem, answer }: Props) {
  // The main button moves everything aside and repeats the refused write, so the single fixes need not.
  const faults = (problem.details.length > 0 ? problem.details : [problem]).map((fault) => ({
    ...fault,
    severity: "warning" as const,
    fixes: fault.fixes.filter(({ kind }) => kind !== "move_aside"),
  }));
  return (
    <Dialog
      size="medium"
      title={t("Something is in the way")}
      text={t(
        "Skillyard never replaces files that it did not create. They can be moved to a backup; Undo brings them back.",
      )}
      submit={{ label: t("Move aside and continue"), run: () => answer("move_aside") }}
    >
      <ProblemList problems={faults} onFixed={() => answer("retry")} />
    </Dialog>
  );
}
