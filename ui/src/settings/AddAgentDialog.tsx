import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import { pick } from "../api/shell";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { t } from "../text/i18n";

export const addAgent = () => openDialog(<AddAgentDialog />);

function AddAgentDialog() {
  const [name, setName] = useState("");
  const [folder, setFolder] = useState("");
  const [inProjects, setInProjects] = useState("");
  const { refusal, onRefusal } = useRefusal();
  const browse = async () => setFolder((await pick("folder", t("Choose the folder that the agent reads"))) ?? folder);
  const run = () =>
    act("add_agent", { name, folder: folder.trim(), project_folder: inProjects.trim() || null }, { onRefusal });
  return (
    <Dialog
      title={t("Add an agent's folder")}
      text={t("For an agent that Skillyard does not know.")}
      submit={{ label: t("Add"), disabled: !name.trim() || !folder.trim(), run }}
    >
      <Field label={t("Name")}>
        <Input value={name} onChange={setName} />
      </Field>
      <Field label={t("Folder for global skills")}>
        <span className="row">
          <Input value={folder} onChange={setFolder} />
          <Button onClick={browse}>{t("Choose…")}</Button>
        </span>
      </Field>
      <Field label={t("Folder inside each project")} help={t("Leave it empty if the agent reads only global skills.")}>
        <Input value={inProjects} onChange={setInProjects} placeholder={t(".my-agent/skills")} />
      </Field>
      {refusal}
    </Dialog>
  );
}
