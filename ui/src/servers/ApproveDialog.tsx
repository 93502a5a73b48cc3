import { ShieldAlert } from "lucide-react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Server } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { Notice } from "../kit/display";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { LaunchFacts } from "./LaunchFacts";
import { ToolList } from "./ToolList";

export function ApproveDialog({ server: { name, version, digest, launch, tools } }: { server: Server }) {
  const { refusal, onRefusal } = useRefusal();
  return (
    <Dialog
      size="medium"
      title={t("Approve the server of {name} {version}?", { name, version: versionLabel(version) })}
      text={t("The server has not been started or contacted. The skill says that it has these tools.")}
      submit={{ label: t("Approve"), run: () => act("approve_server", { name, version, digest }, { onRefusal }) }}
    >
      {refusal}
      <Notice tone="warn" icon={ShieldAlert}>
        {launch.url
          ? t("This address gets what agents send to these tools, and the token of any connection named below.")
          : t("This command runs with your rights, and gets the token of any connection named below.")}
      </Notice>
      <dl className="facts">
        <LaunchFacts launch={launch} />
      </dl>
      <ToolList tools={tools} />
    </Dialog>
  );
}
