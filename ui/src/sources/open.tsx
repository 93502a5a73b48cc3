import { pick } from "../api/shell";
import { ask } from "../kit/dialogs";
import { t } from "../text/i18n";
import { AddSourceDialog } from "./AddSourceDialog";

/** Opens the dialog, reading `source` at once if there is one. Resolves when the dialog closes. */
export const addSource = (source?: string) => ask(() => <AddSourceDialog source={source} />);

export const pickSource = (kind: "folder" | "file") =>
  pick(kind, kind === "folder" ? t("Choose a folder of skills") : t("Choose a skill's file or an archive"));

export async function importPicked(kind: "folder" | "file") {
  const path = await pickSource(kind);
  if (path) await addSource(path);
}
