import { Boxes, Download, Layers, Sparkles, Split, Table2 } from "lucide-react";
import { useRead } from "../api/queries";
import { narrow, navigate, openPrompt } from "../app/navigation";
import type { CommandGroup, Commands } from "../commands/command";
import { usePaletteOpen } from "../commands/offers";
import { agentsAtHand, labelsIn } from "../organising/commands";
import { openSets } from "../organising/SetsDialog";
import { openTidy } from "../organising/TidyDialog";
import { ACCESS_ICONS, ACCESSES, accessLabel } from "../rights/access";
import { sourceCommands } from "../sources/commands";
import { formatNumber, t } from "../text/i18n";
import { categoryIcon, categoryLabel } from "./categories";
import { type Filter, NO_FILTER, type State } from "./filter";
import type { Order } from "./narrowing";
import { groupIcon } from "./SourceFilters";
import { type Library, useLibrary } from "./useLibrary";

const accessCommands = ({ counts, filter }: Library): Commands =>
  ACCESSES.map((access) => ({
    label: accessLabel(access),
    icon: ACCESS_ICONS[access],
    note: formatNumber(counts.accesses.get(access) ?? 0),
    checked: access === filter.access,
    run: () => narrow({ access: access === filter.access ? null : access }),
  }));

export const stateLabel = (state: State) =>
  ({ favourite: t("Favourites"), unused: t("Unused"), changed: t("Changed") })[state];

export const orderLabel = (order: Order) => ({ source: t("Source"), uses: t("Uses"), last_use: t("Last use") })[order];

/** It reads nothing unless `isShown`. */
export function useFilterGroups(library: Library, isShown: boolean): CommandGroup[] {
  const { filter, all } = library;
  const agents = useRead("agents", isShown ? {} : null).data?.agents ?? [];
  const projects = useRead("projects", isShown ? {} : null).data?.projects ?? [];
  const { tags, sets } = labelsIn(all);
  const choice = <Key extends keyof Filter>(key: Key, value: Filter[Key], label: string) => ({
    label,
    checked: filter[key] === value,
    run: () => narrow({ [key]: filter[key] === value ? null : value }),
  });
  const orders = (["source", "uses", "last_use"] as const).map((order) => ({
    label: orderLabel(order),
    checked: order === library.order,
    run: () => navigate({ view: "skills", editing: null, order }),
  }));
  const states = (["favourite", "unused", "changed"] as const).map((state) =>
    choice("state", state, stateLabel(state)),
  );
  return [
    { heading: t("Sort by"), commands: orders },
    { heading: t("Show only"), commands: states },
    { heading: t("Access"), commands: accessCommands(library) },
    { heading: t("Given to"), commands: agentsAtHand(agents).map(({ id, name }) => choice("agent", id, name)) },
    { heading: t("In the project"), commands: projects.map(({ id, path }) => choice("project", path, id)) },
    { heading: t("With the tag"), commands: tags.map((tag) => choice("tag", tag, tag)) },
    { heading: t("In the set"), commands: sets.map((set) => choice("set", set, set)) },
  ].filter(({ commands }) => commands.length > 0);
}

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
  ];
  const more = useFilterGroups(library, usePaletteOpen());
  const organising = [
    { label: t("Sets…"), icon: Boxes, run: openSets },
    {
      label: t("Show as a table"),
      icon: Table2,
      run: () => navigate({ view: "skills", editing: null, isTable: true }),
    },
    { label: t("Tidy…"), icon: Sparkles, run: () => openTidy() },
    { label: t("Conflicts"), icon: Split, run: () => openPrompt("conflicts") },
  ];
  return [
    { heading: t("Filter skills"), commands: filters, minor: true },
    ...more.map((group) => ({ ...group, minor: true })),
    { heading: t("Organise"), commands: organising, minor: true },
    ...groups.flatMap(({ label, source }) =>
      source ? { heading: label, commands: sourceCommands(source), minor: true } : [],
    ),
  ];
}
