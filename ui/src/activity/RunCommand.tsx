import { Copy } from "lucide-react";
import { useState } from "react";
import { copy } from "../actions/copy";
import type { Request } from "../api/call";
import { useRead } from "../api/queries";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { CheckRow, Field, Select } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { Segmented } from "../kit/Tabs";
import { t } from "../text/i18n";
import { UnattendedApproval } from "./UnattendedApproval";
import "./activity.css";

/** No stage can have this id. */
const EVERY_STAGE = "*";

type Props = { project: string; stage: string | null };

/** The command that starts an agent with a stage's skills, to copy. */
function RunCommand(request: Request<"run_commands">) {
  const read = useRead("run_commands", request, { keep: true, fresh: true });
  const [agent, setAgent] = useState<string>();
  return (
    <Loaded read={read}>
      {({ commands }) => {
        const chosen = commands.find((one) => one.agent === agent) ?? commands[0];
        const choices = commands.map((one) => ({ id: one.agent, label: one.agent }));
        return (
          chosen && (
            <div className="stack tight">
              {choices.length > 1 && (
                <Segmented label={t("Agent")} choices={choices} value={chosen.agent} onChange={setAgent} />
              )}
              <div className="run-command">
                <code className="grow selectable">
                  {[...chosen.command.matchAll(/\S+\s*/g)].map((word) => (
                    <span key={word.index}>{word[0]}</span>
                  ))}
                </code>
                <IconButton compact icon={Copy} label={t("Copy the command")} onClick={() => copy(chosen.command)} />
              </div>
            </div>
          )
        );
      }}
    </Loaded>
  );
}

function RunCommandDialog({ project, stage: first }: Props) {
  const found = useRead("project", { project }).data;
  const [wanted, setWanted] = useState(first);
  const [unattended, setUnattended] = useState(false);
  // Without --stage, a run takes the stage in use.
  const stage = wanted ?? found?.stage ?? null;
  const all = stage === EVERY_STAGE;
  return (
    <Dialog
      size="medium"
      title={t("Run an agent")}
      text={t("Paste this into a terminal. The run, and the versions it uses, then appear in Activity.")}
    >
      {found && found.stages.length > 0 && (
        <Field label={t("Stage")}>
          <Select value={stage ?? ""} onChange={(id) => setWanted(id || null)}>
            {found.stage === null && <option value="">{t("All the project's skills")}</option>}
            <option value={EVERY_STAGE}>{t("Every stage, in order")}</option>
            {found.stages.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </Select>
        </Field>
      )}
      <CheckRow className="row" label={t("Unattended")} checked={unattended} onChange={setUnattended}>
        <span>{t("Unattended, for a schedule or CI")}</span>
      </CheckRow>
      {unattended && <UnattendedApproval project={project} />}
      <RunCommand project={project} stage={all ? null : stage} all={all} unattended={unattended} />
    </Dialog>
  );
}

export const openRunCommand = (project: string, stage: string | null = null) =>
  openDialog(<RunCommandDialog project={project} stage={stage} />);
