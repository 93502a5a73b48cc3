import { Cloud, Laptop, Plus, Users } from "lucide-react";
import type { Remote } from "../api/bindings";
import { useRead } from "../api/queries";
import { openRemote, useNavigation } from "../app/navigation";
import { Button, IconButton } from "../kit/Button";
import { Empty, TwoLines } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { t } from "../text/i18n";
import { addRemote } from "./AddRemoteDialog";
import { RemotePage } from "./RemotePage";
import { StatusIcon } from "./SyncStatus";
import { statusOf } from "./status";
import { covers, useSyncing } from "./syncing";
import { useStanding } from "./useRemotes";

function RemoteItem({ remote, isCurrent }: { remote: Remote; isCurrent: boolean }) {
  const status = statusOf(
    remote,
    useSyncing((syncing) => covers(syncing, remote.name)),
  );
  return (
    <button type="button" className="item tall" aria-current={isCurrent} onClick={() => openRemote(remote.name)}>
      {remote.team ? <Users /> : <Laptop />}
      <TwoLines title={remote.name} text={status.label} marks={status.tone && <StatusIcon status={status} />} />
    </button>
  );
}

function Remotes({ known }: { known: Remote[] }) {
  const remotes = useStanding(known);
  const wanted = useNavigation((state) => state.remote);
  const current = remotes.find(({ name }) => name === wanted) ?? remotes[0];
  if (!current) {
    return (
      <Empty
        icon={Cloud}
        title={t("No remotes yet")}
        text={t("A remote syncs your own machines, or holds the skills that a team shares.")}
      >
        <Button look="primary" icon={Plus} onClick={() => addRemote()}>
          {t("Add a remote")}
        </Button>
      </Empty>
    );
  }
  return (
    <>
      <Pane id="remotes" label={t("Remotes")} initial="clamp(200px, 18vw, 320px)" min={176}>
        <header className="bar">
          <h1 className="grow">{t("Remotes")}</h1>
          <IconButton icon={Plus} label={t("Add a remote")} onClick={() => addRemote()} />
        </header>
        <div className="scroll items">
          {remotes.map((remote) => (
            <RemoteItem key={remote.name} remote={remote} isCurrent={remote === current} />
          ))}
        </div>
      </Pane>
      <RemotePage key={current.name} remote={current} />
    </>
  );
}

export function RemotesView() {
  return <Loaded read={useRead("remotes", {})}>{({ remotes }) => <Remotes known={remotes} />}</Loaded>;
}
