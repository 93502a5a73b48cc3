import { useLookingAgain } from "../activity/useLookingAgain";
import { useRead } from "../api/queries";
import { openRemote } from "../app/navigation";
import { classes } from "../kit/classes";
import { t } from "../text/i18n";
import { mostPressing, type Status, statusOf } from "./status";
import { useSyncing } from "./syncing";
import { useStanding } from "./useRemotes";

export function StatusIcon({ status: { icon: Icon, tone, state } }: { status: Status }) {
  return <Icon className={classes(tone, state === "syncing" && "spin")} data-state={state} />;
}

/** For the status bar. Nothing until there is a remote. */
export function SyncStatus() {
  const { remotes: known = [], syncing = false } = useRead("remotes", {}).data ?? {};
  const remotes = useStanding(known);
  const byHand = useSyncing((now) => now !== null);
  useLookingAgain("remotes", syncing);
  const remote = mostPressing(remotes);
  if (!remote) return null;
  const status = statusOf(remote, syncing || byHand);
  const each = remotes.map((one) => t("{name}: {status}", { name: one.name, status: statusOf(one).label }));
  return (
    <button
      type="button"
      className={classes("sync-status", status.tone)}
      title={each.join("\n")}
      onClick={() => openRemote(remote.name)}
    >
      <StatusIcon status={status} />
      {status.label}
    </button>
  );
}
