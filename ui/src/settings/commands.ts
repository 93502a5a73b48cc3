import { Bot, FolderPlus, HousePlus, Plug, ScanSearch } from "lucide-react";
import { act } from "../actions/act";
import { useRead } from "../api/queries";
import { goTo } from "../app/navigation";
import type { CommandGroup } from "../commands/command";
import { forgetAllCommand } from "../folders/forget";
import { toggled } from "../kit/toggled";
import { t } from "../text/i18n";
import { permissions } from "./AccessSettings";
import { addAgent } from "./AddAgentDialog";
import { addHome } from "./AddHomeDialog";
import { connectAnother } from "./ConnectionSettings";

/** The settings that can be changed from any view. */
export function useSettingsCommands(): CommandGroup[] {
  const agents = useRead("agents", {}).data?.agents ?? [];
  const access = useRead("agent_access", {}).data;
  const chosen = agents.filter((agent) => agent.chosen).map(({ id }) => id);
  const general = [
    { label: t("Add an agent's folder"), icon: FolderPlus, run: addAgent },
    { label: t("Add a WSL home"), icon: HousePlus, run: addHome },
    { label: t("Connect an account"), icon: Plug, run: connectAnother },
    { label: t("Matching by meaning"), icon: ScanSearch, run: () => goTo("settings") },
  ];
  const choosing = agents.map(({ id, name, chosen: checked }) => ({
    label: t("Give skills to {name}", { name }),
    icon: Bot,
    checked,
    // An empty choice would mean the suggested agents.
    disabled: checked && chosen.length === 1,
    run: () => act("choose_agents", { agents: toggled(chosen, [id], !checked) }),
  }));
  const registering = (access?.registrations ?? [])
    .filter(({ found, entry }) => found || entry)
    .map(({ agent, name, entry }) => ({
      label: t("Register with {name}", { name }),
      checked: entry !== null,
      run: () => act("register", { agents: [agent], on: entry === null }),
    }));
  const allowing = (access ? permissions() : []).map(({ id, title }) => {
    const checked = access?.allowed.includes(id);
    return { label: title, checked, run: () => act("set_permissions", { permissions: [id], on: !checked }) };
  });
  return [
    { heading: t("Settings"), commands: general },
    { heading: t("Library"), commands: [forgetAllCommand()], minor: true },
    { heading: t("Access for agents"), commands: [...registering, ...allowing], minor: true },
    { heading: t("Agents"), commands: choosing, minor: true },
  ];
}
