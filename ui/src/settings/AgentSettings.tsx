import { FolderPlus, HousePlus, Trash2 } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { Agent } from "../api/bindings";
import { Button, IconButton } from "../kit/Button";
import { Disclosure, Section } from "../kit/display";
import { SearchInput, Select } from "../kit/inputs";
import { toggled } from "../kit/toggled";
import { matches } from "../text/format";
import { plural, t } from "../text/i18n";
import { addAgent } from "./AddAgentDialog";
import { addHome } from "./AddHomeDialog";
import { AgentRow } from "./AgentRow";

export function AgentSettings({ agents }: { agents: Agent[] }) {
  const [filter, setFilter] = useState("");
  const chosen = agents.filter((agent) => agent.chosen).map(({ id }) => id);
  const isNear = (agent: Agent) => agent.chosen || agent.detected || agent.custom;
  const others = agents.filter((agent) => !isNear(agent));

  const row = (agent: Agent) => (
    <AgentRow
      key={agent.id}
      agent={agent}
      chosen={chosen}
      onChange={(on) => act("choose_agents", { agents: toggled(chosen, [agent.id], on) })}
    >
      {agent.custom && (
        <IconButton
          icon={Trash2}
          label={t("Remove {name}", { name: agent.name })}
          onClick={() => act("remove_agent", { agent: agent.id })}
        />
      )}
      {isNear(agent) && !agent.home && (
        <Select
          aria-label={t("How {name} gets skills", { name: agent.name })}
          title={t(
            "Agents share one folder for each skill, through links. Give an agent its own if it cannot follow them.",
          )}
          value={agent.copies ? "copies" : "links"}
          onChange={(way) => act("set_agent_copies", { agent: agent.id, on: way === "copies" })}
        >
          <option value="links">{t("Shared folders")}</option>
          <option value="copies">{t("Its own folders")}</option>
        </Select>
      )}
    </AgentRow>
  );

  return (
    <Section
      title={t("Agents")}
      text={t("Skills go to the ticked agents, unless you chose other agents for a skill.")}
      actions={
        <>
          <Button icon={HousePlus} onClick={addHome}>
            {t("Add a WSL home")}
          </Button>
          <Button icon={FolderPlus} onClick={addAgent}>
            {t("Add a folder")}
          </Button>
        </>
      }
    >
      <ul className="card">{agents.filter(isNear).map(row)}</ul>
      <Disclosure lazy summary={plural(others.length, "{count} more agent", "{count} more agents")}>
        <div className="stack tight">
          <SearchInput label={t("Filter agents")} value={filter} onChange={setFilter} />
          <ul className="card">{others.filter(({ name, id }) => matches(filter, name, id)).map(row)}</ul>
        </div>
      </Disclosure>
    </Section>
  );
}
