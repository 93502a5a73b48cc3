import { RadioTower, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useState } from "react";
import { ProblemNotice } from "../actions/ProblemList";
import type { Server, ServerStatus } from "../api/bindings";
import { call } from "../api/call";
import { refreshAfter } from "../api/queries";
import { useTask } from "../api/useTask";
import { useOffer } from "../commands/offers";
import { Button } from "../kit/Button";
import { Badge, type Tone, TwoLines } from "../kit/display";
import { formatMoment } from "../text/format";
import { plural, t } from "../text/i18n";
import { reviewTools } from "./open";
import "./servers.css";

const statuses = (): Record<ServerStatus, [string, Tone?]> => ({
  unchecked: [t("not checked")],
  ready: [t("ready"), "good"],
  tools_changed: [t("tools changed"), "warn"],
  not_approved: [t("not approved"), "warn"],
  connection_missing: [t("not connected"), "warn"],
  command_not_found: [t("command not found"), "bad"],
  folder_missing: [t("folder missing"), "bad"],
  unreachable: [t("unreachable"), "bad"],
  unauthorized: [t("authorisation refused"), "bad"],
  crashed: [t("crashed"), "bad"],
  timed_out: [t("timed out"), "bad"],
  invalid_answer: [t("invalid answer"), "bad"],
});

/** Rows of a card: how a server was when last contacted, what is wrong, and a ping. */
export function ServerStatusRows({ server, title, actions }: { server: Server; title: string; actions?: ReactNode }) {
  const { name, version, status, checked, tools } = server;
  const task = useTask();
  // Only a ping's own answer has the error output.
  const [pinged, setPinged] = useState<Server | null>(null);
  const isLatest = pinged?.checked === checked && pinged.status === status;
  const problem = task.problem ?? (isLatest ? pinged : server).problem;
  const [label, tone] = statuses()[status];

  async function ping() {
    setPinged(await task.run((options) => call("ping_server", { name, version }, options)));
    await refreshAfter("ping_server");
  }

  const isApproved = status !== "not_approved";
  useOffer({
    heading: t("MCP server {name}", { name }),
    minor: true,
    commands: [
      isApproved && { label: t("Test the connection"), icon: RadioTower, run: ping },
      isApproved && { label: t("Review the tools"), icon: Wrench, run: () => reviewTools(name) },
    ],
  });

  const facts = [
    plural(tools.length, "{count} tool", "{count} tools"),
    !server.enabled && t("off"),
    checked !== null && t("checked {time}", { time: formatMoment(checked) }),
  ];
  return (
    <div data-server={name}>
      <div className="card-row wrap server-status">
        <TwoLines title={title} marks={<Badge tone={tone}>{label}</Badge>} text={facts.filter(Boolean).join(" · ")} />
        <div className="row">
          {task.running ? (
            <Button look="ghost" onClick={task.cancel}>
              {t("Stop")}
            </Button>
          ) : (
            actions
          )}
          {isApproved && (
            <Button icon={RadioTower} onClick={ping}>
              {t("Test the connection")}
            </Button>
          )}
        </div>
      </div>
      {problem && (
        <div className="server-problem">
          <ProblemNotice problem={tone === "warn" ? { ...problem, severity: "warning" } : problem} />
        </div>
      )}
    </div>
  );
}
