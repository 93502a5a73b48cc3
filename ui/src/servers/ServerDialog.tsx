import { useEffect, useEffectEvent, useState } from "react";
import { ProblemNotice } from "../actions/ProblemList";
import type { Server, ServerReview } from "../api/bindings";
import { call, type Request } from "../api/call";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { TaskProgress } from "../kit/TaskProgress";
import { t } from "../text/i18n";
import { LaunchFields } from "./LaunchFields";
import { formOf, requestOf } from "./launchForm";
import { reveal } from "./reveal";
import { ToolsDialog } from "./ToolsDialog";
import "./servers.css";

type Props = {
  /** Its launch is to be changed. */
  server?: Server;
  /** The name of a server whose tools are listed at once. */
  review?: string;
};

/** Asks how a server is reached, lists its tools, and hands over to the choice among them. */
export function ServerDialog({ server, review }: Props) {
  const [form, setForm] = useState(() => formOf(server?.launch));
  const [found, setFound] = useState<ServerReview | null>(null);
  const task = useTask();
  const name = server?.name ?? review;
  const request = review ? {} : requestOf(form);

  async function list(more: Request<"review_server"> = {}) {
    setFound(await task.run((options) => call("review_server", { ...request, ...more, name }, options)));
    return false;
  }

  const listGiven = useEffectEvent(() => void (review && list()));
  useEffect(() => listGiven(), []);

  if (found) return <ToolsDialog review={found} isNew={!name} onBack={review ? undefined : () => setFound(null)} />;
  const vouch = task.problem?.code === "secret_in_server" && (
    <Button compact onClick={() => list({ not_secret: true })}>
      {t("It is not a secret")}
    </Button>
  );
  return (
    <Dialog
      size="medium"
      title={name ? t("MCP server {name}", { name }) : t("Add an MCP server")}
      text={t("You see its tools first. Agents get only those that you approve.")}
      submit={{ label: t("List tools"), disabled: !request || task.running, run: () => list() }}
    >
      {!review && (
        <fieldset className="stack" disabled={task.running}>
          <LaunchFields form={form} change={(fields) => setForm({ ...form, ...fields })} />
        </fieldset>
      )}
      {task.problem && (
        <div role="alert" ref={reveal}>
          <ProblemNotice problem={task.problem} action={vouch} onFixed={() => list()} />
        </div>
      )}
      <TaskProgress task={task} />
    </Dialog>
  );
}
