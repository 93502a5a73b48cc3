import { Bot, ChevronDown } from "lucide-react";
import { act } from "../actions/act";
import type { SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import { goTo } from "../app/navigation";
import { Button } from "../kit/Button";
import { Menu, MenuCheck, MenuItem, MenuLabel, MenuLine } from "../kit/Menu";
import { toggled } from "../kit/toggled";
import { formatList } from "../text/format";
import { t } from "../text/i18n";

export function AgentsMenu({ detail }: { detail: SkillDetail }) {
  const agents = useRead("agents", {}).data?.agents ?? [];
  const gets = (id: string) => detail.agents.includes(id);
  const names = agents.filter(({ id }) => gets(id)).map(({ name }) => name);
  const choose = (chosen: string[]) => act("set_skill_agents", { skill: detail.id, agents: chosen });
  return (
    <Menu
      align="start"
      trigger={
        <Button look="ghost" className="agents-button" icon={Bot} title={t("Agents for this skill")}>
          <span className="clip">{formatList(names) || t("Agents")}</span>
          <ChevronDown />
        </Button>
      }
    >
      <MenuLabel text={t("Agents for this skill")} />
      {agents
        .filter(({ id, chosen, detected, custom }) => chosen || detected || custom || gets(id))
        .map(({ id, name, shares_with }) => (
          <MenuCheck
            key={id}
            staysOpen
            label={name}
            note={shares_with.length > 0 ? t("shared folder") : undefined}
            checked={gets(id)}
            // An empty choice would mean the default agents.
            disabled={gets(id) && detail.agents.length === 1}
            onChange={(on) => choose(toggled(detail.agents, [id], on))}
          />
        ))}
      <MenuLine />
      {detail.own_agents && <MenuItem label={t("Use the default agents")} onSelect={() => choose([])} />}
      <MenuItem label={t("Manage agents…")} onSelect={() => goTo("settings")} />
    </Menu>
  );
}
