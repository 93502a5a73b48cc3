import { FolderInput, PackagePlus, Pin, TextCursorInput, Unlink } from "lucide-react";
import type { AvailableUpdate } from "../api/bindings";
import { Notice } from "../kit/display";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { newName } from "./words";

/** What is as true after applying an update as before. */
export function UpdateFacts({ update }: { update: AvailableUpdate }) {
  const { name, to, moved_to, brings, pinned, pinned_globally } = update;
  const renamed = newName(update);
  const held = pinned_globally ? [t("the global folders"), ...pinned] : pinned;
  return (
    <>
      {to === null && (
        <Notice tone="warn" icon={Unlink}>
          {t("It was deleted from its source. Your copy is kept.")}
        </Notice>
      )}
      {renamed && (
        <Notice icon={TextCursorInput}>
          {t("Its source now calls it {renamed}. For you and your agents it stays {name}.", { renamed, name })}
        </Notice>
      )}
      {moved_to && !renamed && (
        <Notice icon={FolderInput}>{t("It moved to {path} in its source.", { path: moved_to })}</Notice>
      )}
      {brings.length > 0 && (
        <Notice icon={PackagePlus}>
          {t("The update brings along what it needs from its source: {names}", { names: formatList(brings) })}
        </Notice>
      )}
      {held.length > 0 && (
        <Notice icon={Pin}>{t("Pinned, so not moved: {projects}", { projects: formatList(held) })}</Notice>
      )}
    </>
  );
}
