import { Eye, FilePen, FileQuestionMark, type LucideIcon } from "lucide-react";
import type { Access } from "../api/bindings";
import { Badge } from "../kit/display";
import { t } from "../text/i18n";

export const ACCESSES: Access[] = ["read", "may_write", "write"];

export const ACCESS_ICONS: Record<Access, LucideIcon> = { read: Eye, may_write: FileQuestionMark, write: FilePen };

export const accessLabel = (access: Access) =>
  ({ read: t("Reads only"), may_write: t("May write"), write: t("Writes") })[access];

export const accessMeaning = (access: Access) =>
  ({
    read: t("Nothing in its header says that it changes anything."),
    may_write: t("Its scripts or tools may change files or accounts."),
    write: t("It says that it changes files or accounts."),
  })[access];

export const whoEnforces = () => t("The agent, not Skillyard, enforces permissions as it runs.");

/** Nothing for a skill that only reads. */
export function AccessBadge({ access }: { access: Access }) {
  if (access === "read") return null;
  return (
    <Badge icon={ACCESS_ICONS[access]} title={accessMeaning(access)}>
      {access === "write" ? t("writes") : t("may write")}
    </Badge>
  );
}
