import type { Phase } from "../api/bindings";
import type { Task } from "../api/useTask";
import { formatNumber, t } from "../text/i18n";
import { Button } from "./Button";

const phaseLabel = (phase: Phase) =>
  ({
    signing_in: t("Waiting for the sign-in…"),
    fetching: t("Fetching…"),
    unpacking: t("Unpacking…"),
    testing: t("Testing…"),
    asking: t("Waiting for the model…"),
    reading: t("Reading skills…"),
  })[phase];

type Props = { task: Pick<Task, "running" | "progress" | "cancel">; format?: (amount: number) => string };

export function TaskProgress({ task: { running, progress, cancel }, format = formatNumber }: Props) {
  if (!running) return null;
  const label = progress ? phaseLabel(progress.phase) : t("Starting…");
  const percent = progress?.total ? Math.round((100 * progress.done) / progress.total) : undefined;
  return (
    <div className="stack tight">
      <div className="row">
        <span className="grow soft">{label}</span>
        {progress?.total ? (
          <span className="count">
            {t("{done} of {total}", { done: format(progress.done), total: format(progress.total) })}
          </span>
        ) : null}
        <Button compact onClick={cancel}>
          {t("Stop")}
        </Button>
      </div>
      <div className="progress" role="progressbar" aria-label={label} aria-valuenow={percent}>
        <div style={percent === undefined ? undefined : { width: `${percent}%` }} />
      </div>
    </div>
  );
}
