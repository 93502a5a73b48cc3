import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import { pick } from "../api/shell";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { t } from "../text/i18n";

export const addHome = () => openDialog(<AddHomeDialog />);

function AddHomeDialog() {
  const [name, setName] = useState("WSL");
  const [folder, setFolder] = useState("");
  const { refusal, onRefusal } = useRefusal();
  const browse = async () => setFolder((await pick("folder", t("Choose the other home folder"))) ?? folder);
  const run = () => act("add_home", { name, folder: folder.trim() }, { onRefusal });
  return (
    <Dialog
      title={t("Add a WSL home")}
      text={t("For agents that run inside WSL. Each agent found there gets its own copy of your skills.")}
      submit={{ label: t("Add"), disabled: !name.trim() || !folder.trim(), run }}
    >
      <Field label={t("Home folder")}>
        <span className="row">
          <Input value={folder} onChange={setFolder} placeholder={String.raw`\\wsl.localhost\Ubuntu\home\you`} />
          <Button onClick={browse}>{t("Choose…")}</Button>
        </span>
      </Field>
      <Field label={t("Name")} help={t("It is shown beside the names of these agents.")}>
        <Input value={name} onChange={setName} />
      </Field>
      {refusal}
    </Dialog>
  );
}
