import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import { openEditor, revealSkill } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input, TextArea } from "../kit/inputs";
import { t } from "../text/i18n";

export const startNewSkill = () => openDialog(<NewSkillDialog />);

function NewSkillDialog() {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const { refusal, onRefusal } = useRefusal();

  async function create() {
    const draft = await act("new", { name, description }, { onRefusal });
    if (!draft) return null;
    revealSkill(draft.name);
    openEditor(draft.name);
    return draft;
  }

  return (
    <Dialog
      title={t("New skill")}
      text={t("It starts as a draft. Agents see it once you publish.")}
      submit={{ label: t("Create"), disabled: !name.trim(), run: create }}
    >
      <Field label={t("Name")}>
        <Input value={name} onChange={setName} placeholder={t("release-notes")} />
      </Field>
      <Field label={t("Description")} help={t("Agents choose a skill by this: say what it does and when to use it.")}>
        <TextArea rows={3} value={description} onChange={setDescription} />
      </Field>
      {refusal}
    </Dialog>
  );
}
