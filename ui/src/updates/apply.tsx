import { act } from "../actions/act";
import type { AvailableUpdate, Updated } from "../api/bindings";
import { openDialog } from "../kit/dialogs";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { openMerged } from "./openMerged";
import { SummaryDialog } from "./SummaryDialog";

const shortfall = ({ undelivered }: Updated) =>
  undelivered.length > 0 && t("Your agents did not get the update of {names}", { names: formatList(undelivered) });

/** Applies exactly what the last check found. */
const apply = (updates: AvailableUpdate[]) =>
  act("update", { skills: updates.map(({ id }) => id), checked: true }, { shortfall });

/** Then opens what needs the user: a conflict, or a merged draft. */
export async function applyUpdate(update: AvailableUpdate) {
  const done = await apply([update]);
  const name = done?.conflicts[0]?.name ?? done?.merged[0];
  if (done && name) openMerged(done, name);
}

/** The summary takes the place of the toast. */
export async function applyAll(updates: AvailableUpdate[]) {
  const done = await apply(updates);
  if (done?.updated.length) openDialog(<SummaryDialog done={done} />);
}
