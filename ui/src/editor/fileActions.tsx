import { useState } from "react";
import { act, complain } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Problem } from "../api/bindings";
import { pick } from "../api/shell";
import { openEditor } from "../app/navigation";
import { isMarkdown } from "../files/tree";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { t } from "../text/i18n";
import { addImage, isImage } from "./images";

type Props = {
  title: string;
  verb: string;
  initial: string;
  run: (path: string, onRefusal: (problem: Problem) => void) => Promise<unknown>;
};

function PathDialog({ title, verb, initial, run }: Props) {
  const [typed, setTyped] = useState(initial);
  const { refusal, onRefusal } = useRefusal();
  const path = typed.trim();
  return (
    <Dialog
      title={title}
      submit={{ label: verb, disabled: !path || path === initial, run: () => run(path, onRefusal) }}
    >
      <Field label={t("Path")} help={t("Use / to put it in a folder.")}>
        <Input value={typed} onChange={setTyped} placeholder={t("references/notes.md")} />
      </Field>
      {refusal}
    </Dialog>
  );
}

export function askForNewFile(name: string, folder?: string) {
  const run: Props["run"] = async (path, onRefusal) =>
    (await act("add_file", { name, path }, { onRefusal })) && openEditor(name, path);
  openDialog(<PathDialog title={t("New file")} verb={t("Create")} initial={folder ? `${folder}/` : ""} run={run} />);
}

/** `current` is the open file, which stays open under its new path. */
export function askToRename(name: string, path: string, current: string) {
  const moves = current === path || current.startsWith(`${path}/`);
  const run: Props["run"] = async (to, onRefusal) =>
    (await act("rename_file", { name, path, to }, { onRefusal })) &&
    openEditor(name, moves ? to + current.slice(path.length) : current);
  openDialog(<PathDialog title={t("Rename {path}", { path })} verb={t("Rename")} initial={path} run={run} />);
}

/** An image that is dropped on the Markdown file `open` is linked there. */
export async function copyIntoDraft(name: string, from: string, open = "") {
  const path = from.split(/[\\/]/).at(-1) ?? from;
  if (isImage(path) && isMarkdown(open)) return addImage(name, open, path, { from }).catch(complain);
  if (await act("add_file", { name, path, from })) openEditor(name, path);
}

export async function pickIntoDraft(name: string) {
  const from = await pick("file", t("Choose a file to copy into {name}", { name }));
  if (from) await copyIntoDraft(name, from);
}
