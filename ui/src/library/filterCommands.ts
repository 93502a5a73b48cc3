import { Download, Layers } from "lucide-react";
import { narrow, navigate } from "../app/navigation";
import type { CommandGroup, Commands } from "../commands/command";
import { ACCESS_ICONS, ACCESSES, accessLabel } from "../rights/access";
import { sourceCommands } from "../sources/commands";
import { formatNumber, t } from "../text/i18n";
import { categoryIcon, categoryLabel } from "./categories";
import { NO_FILTER } from "./filter";
import { groupIcon } from "./SourceFilters";
import { type Library, useLibrary } from "./useLibrary";

export const accessCommands = ({ counts, filter }: Library): Commands =>
  ACCESSES.map((access) => ({
    label: accessLabel(access),
    icon: ACCESS_ICONS[access],
    note: formatNumber(counts.accesses.get(access) ?? 0),
    checked: access === filter.access,
    run: () => narrow({ access: access === filter.access ? null : access }),
  }));

/** What the sidebar and the head of the list can do. */
export function useFilterCommands(): CommandGroup[] {
  const library = useLibrary();
  const { counts, groups } = library;
  const showAll = () => navigate({ view: "skills", editing: null, filter: NO_FILTER, query: "" });
  const filters = [
    { label: t("Show all skills"), icon: Layers, run: showAll },
    { label: t("Installed"), icon: Download, run: () => narrow({ installed: true }) },
    ...[...counts.categories.keys()].map((category) => ({
      label: categoryLabel(category),
      icon: categoryIcon(category),
      run: () => narrow({ category }),
    })),
    ...groups.map((group) => ({ label: group.label, icon: groupIcon(group), run: () => narrow({ group: group.id }) })),
    ...accessCommands(library),
  ];
  return [
    { heading: t("Filter skills"), commands: filters, minor: true },
    ...groups.flatMap(({ label, source }) =>
      source ? { heading: label, commands: sourceCommands(source), minor: true } : [],
    ),
  ];
}
