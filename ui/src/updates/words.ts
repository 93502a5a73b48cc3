import type { AvailableUpdate } from "../api/bindings";
import { formatRecent } from "../text/format";
import { plural, t } from "../text/i18n";

function version({ declared_from, declared_to }: AvailableUpdate) {
  if (declared_to === null) return null;
  return declared_from === null ? t("v{version}", { version: declared_to }) : `${declared_from} → ${declared_to}`;
}

/** How much has changed: the author's version, and the commits or else the files. */
export function extentOf(update: AvailableUpdate): string {
  const { commits, commit_count, changed_files } = update;
  const size = commits[0]
    ? [plural(commit_count, "{count} commit", "{count} commits"), formatRecent(commits[0].time)]
    : [changed_files > 0 && plural(changed_files, "{count} file changed", "{count} files changed")];
  return [version(update), ...size].filter(Boolean).join(" · ");
}

export const newName = ({ name, renamed_to }: AvailableUpdate) => (renamed_to === name ? null : renamed_to);
