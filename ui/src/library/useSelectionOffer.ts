import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { useOffer, usePaletteOpen } from "../commands/offers";
import { addToProjectCommands, agentCommands, usesOf, versionCommands } from "../detail/commands";
import { timelineOf } from "../detail/timeline";
import { useDestinations } from "../organising/SelectionMenus";
import { useTeamRemotes } from "../remotes/useRemotes";
import { plural, t } from "../text/i18n";
import { useKnownCategories } from "./categories";
import { categoryCommands, skillCommands } from "./commands";

/** Gives the palette all that the list's menu and the detail pane's menus can do with the selection. */
export function useSelectionOffer(skills: Skill[]) {
  const only = skills.length === 1 ? skills[0] : undefined;
  const isOpen = usePaletteOpen();
  const destinations = useDestinations(isOpen ? skills : [], isOpen);
  const asked = isOpen && only ? { skill: only.id } : null;
  const history = useRead("history", asked).data;
  const detail = useRead("show", asked && { ...asked, version: null }).data;
  const projects = useRead("projects", asked && {}).data?.projects;
  const agents = useRead("agents", asked && {}).data?.agents;
  const teams = useTeamRemotes();
  const categories = useKnownCategories();

  const entries = history ? timelineOf(history) : [];
  const uses = usesOf(entries, history?.used_by ?? []);
  const ofOne = only && [
    ...entries.map((entry) => ({
      heading: `${only.name} ${entry.label}`,
      commands: versionCommands(only, entry, uses, teams),
    })),
    {
      heading: t("Add to a project"),
      commands: projects && detail ? addToProjectCommands(only, detail.used_by, projects) : [],
    },
    {
      heading: t("Agents for this skill"),
      commands: agents && detail?.installed ? agentCommands(detail, agents) : [],
    },
  ];
  const minor = [
    ...(ofOne ?? []),
    ...destinations,
    { heading: t("Choose a category"), commands: categoryCommands(skills, categories) },
  ];
  const groups = [
    {
      heading: only?.name ?? plural(skills.length, "{count} skill selected", "{count} skills selected"),
      commands: skillCommands(skills, teams),
    },
    ...minor.map((group) => ({ ...group, minor: true })),
  ];
  useOffer(...(skills.length > 0 ? groups : []));
}
