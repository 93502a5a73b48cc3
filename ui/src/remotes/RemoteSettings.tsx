import { Plus } from "lucide-react";
import { goTo } from "../app/navigation";
import { Button } from "../kit/Button";
import { Section } from "../kit/display";
import { plural, t } from "../text/i18n";
import { addRemote } from "./AddRemoteDialog";
import { useRemotes } from "./useRemotes";

export function RemoteSettings() {
  const count = useRemotes().length;
  return (
    <Section
      title={t("Sync and teams")}
      text={t("Sync your own machines, and share skills through git or S3.")}
      actions={
        <>
          {count > 0 && (
            <Button look="ghost" onClick={() => goTo("remotes")}>
              {plural(count, "Show {count} remote", "Show {count} remotes")}
            </Button>
          )}
          <Button icon={Plus} onClick={() => addRemote()}>
            {t("Add a remote…")}
          </Button>
        </>
      }
    />
  );
}
