import { Bot, ChevronDown } from "lucide-react";
import type { SkillDetail } from "../api/bindings";
import { useRead } from "../api/queries";
import { CommandItems } from "../commands/CommandItems";
import { Button } from "../kit/Button";
import { Menu, MenuLabel } from "../kit/Menu";
import { formatList } from "../text/format";
import { t } from "../text/i18n";
import { agentCommands } from "./commands";

export function AgentsMenu({ detail }: { detail: SkillDetail }) {
  const agents = useRead("agents", {}).data?.agents ?? [];
  const names = agents.filter(({ id }) => detail.agents.includes(id)).map(({ name }) => name);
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
      <CommandItems staysOpen of={agentCommands(detail, agents)} />
    </Menu>
  );
}
