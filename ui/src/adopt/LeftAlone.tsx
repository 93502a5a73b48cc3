import type { Adopted } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { SkippedList } from "../sources/SkippedList";
import { t } from "../text/i18n";

/** Says what an adoption had to pass over. */
export function reportLeftAlone({ skipped }: Adopted) {
  if (skipped.length === 0) return;
  openDialog(
    <Dialog size="medium" title={t("Some were left as they are")}>
      <SkippedList skipped={skipped} open />
    </Dialog>,
  );
}
