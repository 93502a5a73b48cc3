import { CircleCheck, RefreshCw, ShieldAlert } from "lucide-react";
import { useState } from "react";
import { ProblemList } from "../actions/ProblemList";
import type { AvailableUpdate } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button, IconButton } from "../kit/Button";
import { Badge, Empty, TwoLines } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { VirtualList } from "../kit/VirtualList";
import { t } from "../text/i18n";
import { applyUpdates } from "./apply";
import { checkUpdates } from "./CheckDialog";
import { UpdatePage } from "./UpdatePage";

function Marks({ update }: { update: AvailableUpdate }) {
  return (
    <>
      {update.to === null && <Badge tone="warn">{t("deleted")}</Badge>}
      {update.asks_for_more && <Badge tone="warn">{t("asks for more")}</Badge>}
      {update.merges && <Badge tone="accent">{t("merges")}</Badge>}
      {update.new_findings.length > 0 && (
        <Badge tone="warn" icon={ShieldAlert} title={t("New review hints")}>
          {update.new_findings.length}
        </Badge>
      )}
    </>
  );
}

export function UpdatesView() {
  const read = useRead("pending_updates", {});
  const sources = useRead("overview", {}).data?.sources ?? [];
  const [wanted, setWanted] = useState<string>();
  return (
    <Loaded read={read}>
      {({ updates, problems }) => {
        const current = updates.find(({ id }) => id === wanted) ?? updates[0];
        if (!current) {
          return (
            <Empty
              icon={CircleCheck}
              title={t("No updates are waiting")}
              text={t("Sources are contacted only when you check. You see each change before it is applied.")}
            >
              <Button look="primary" icon={RefreshCw} onClick={() => checkUpdates()}>
                {t("Check for updates")}
              </Button>
            </Empty>
          );
        }
        return (
          <>
            <Pane id="updates" label={t("Updates")} initial="clamp(240px, 20vw, 360px)" min={224}>
              <header className="bar">
                <h1 className="grow">{t("Updates")}</h1>
                <IconButton icon={RefreshCw} label={t("Check for updates")} onClick={() => checkUpdates()} />
                <Button onClick={() => applyUpdates(updates)}>{t("Apply all")}</Button>
              </header>
              <VirtualList items={updates} estimate={48} className="items">
                {(update) => (
                  <button
                    type="button"
                    className="item tall"
                    aria-current={update === current}
                    onClick={() => setWanted(update.id)}
                  >
                    <TwoLines
                      title={update.name}
                      marks={<Marks update={update} />}
                      text={sources.find(({ id }) => id === update.source_id)?.label ?? ""}
                    />
                  </button>
                )}
              </VirtualList>
              {problems.length > 0 && (
                <div className="scroll items">
                  <ProblemList problems={problems} />
                </div>
              )}
            </Pane>
            <UpdatePage key={current.id} update={current} all={updates} />
          </>
        );
      }}
    </Loaded>
  );
}
