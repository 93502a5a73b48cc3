import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Problem } from "../api/bindings";
import { openEditor, revealSkill, useNavigation } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { t } from "../text/i18n";

type Props = {
  title: string;
  text: string;
  verb: string;
  old: string;
  initial: string;
  run: (to: string, onRefusal: (problem: Problem) => void) => Promise<unknown>;
};

function NameDialog({ title, text, verb, old, initial, run }: Props) {
  const [typed, setTyped] = useState(initial);
  const { refusal, onRefusal } = useRefusal();
  const to = typed.trim();
  return (
    <Dialog
      title={title}
      text={text}
      submit={{ label: verb, disabled: !to || to === old, run: () => run(to, onRefusal) }}
    >
      <Field label={t("Name")}>
        <Input value={typed} onChange={setTyped} />
      </Field>
      {refusal}
    </Dialog>
  );
}

export function askToRenameSkill(name: string, initial = name) {
  const run: Props["run"] = async (to, onRefusal) => {
    const { editing } = useNavigation.getState();
    const renamed = await act("rename", { skill: name, to }, { onRefusal });
    if (!renamed) return null;
    revealSkill(renamed.name);
    if (editing?.name === name) openEditor(renamed.name, editing.path);
    return renamed;
  };
  openDialog(
    <NameDialog
      title={t("Rename {name}", { name })}
      text={t("Its versions, pins, projects and local files go along. If you share it, your teammates' copies follow.")}
      verb={t("Rename")}
      {...{ old: name, initial, run }}
    />,
  );
}

export function askToDuplicate(skill: string, name: string) {
  const run: Props["run"] = async (to, onRefusal) => {
    const copy = await act("duplicate", { skill, to }, { onRefusal });
    if (!copy) return null;
    revealSkill(copy.name);
    openEditor(copy.name);
    return copy;
  };
  openDialog(
    <NameDialog
      title={t("Duplicate {name}", { name })}
      text={t("It starts as a draft. Agents see it once you publish.")}
      verb={t("Duplicate")}
      {...{ old: name, initial: `${name}-copy`, run }}
    />,
  );
}
