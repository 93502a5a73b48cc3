import { act } from "../actions/act";
import type { AvailableUpdate, Updated } from "../api/bindings";
import { openEditor, revealSkill } from "../app/navigation";
import { formatList } from "../text/format";
import { t } from "../text/i18n";

const shortfall = ({ undelivered }: Updated) =>
  undelivered.length > 0 && t("Your agents did not get the update of {names}", { names: formatList(undelivered) });

/** Applies exactly what the last check found, then opens what needs the user: a conflict, or a merged draft. */
export async function applyUpdates(updates: AvailableUpdate[]) {
  const done = await act("update", { skills: updates.map(({ id }) => id), checked: true }, { shortfall });
  const name = done?.conflicts[0]?.name ?? done?.merged[0];
  if (!name) return;
  revealSkill(name);
  openEditor(name, done?.conflicts[0]?.path);
}
