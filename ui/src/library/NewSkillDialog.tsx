import { FolderPen } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Template } from "../api/bindings";
import { pick } from "../api/shell";
import { openEditor, revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input, TextArea } from "../kit/inputs";
import { Path } from "../kit/Path";
import { Segmented } from "../kit/Tabs";
import { t } from "../text/i18n";

export const startNewSkill = () => openDialog(<NewSkillDialog />);

const templates = (): Record<Template, [label: string, about: string]> => ({
  steps: [t("Steps"), t("Numbered steps for one task.")],
  reference: [t("Reference"), t("Rules, with the details in a file that is read only when needed.")],
  script: [t("Script"), t("Steps around a script, for what must be exact.")],
  review: [t("Checklist"), t("What to look for, and the form of the report.")],
  blank: [t("Blank"), t("Only a heading.")],
});

function NewSkillDialog() {
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [template, setTemplate] = useState<Template>("steps");
  const [folder, setFolder] = useState<string | null>(null);
  const { refusal, onRefusal } = useRefusal();

  async function create() {
    const draft = await act("new", { name, description, template, folder }, { onRefusal });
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
      <div className="field">
        <span>{t("Template")}</span>
        <Segmented
          label={t("Template")}
          value={template}
          onChange={setTemplate}
          choices={Object.entries(templates()).map(([id, [label]]) => ({ id: id as Template, label }))}
        />
        <span className="small faint">{templates()[template][1]}</span>
      </div>
      <div className="row">
        <Button
          compact
          icon={FolderPen}
          onClick={async () => setFolder(await pick("folder", t("Choose a folder to put it in")))}
        >
          {t("Keep it in a folder of mine…")}
        </Button>
        {folder && <Path path={folder} />}
      </div>
      {refusal}
    </Dialog>
  );
}
