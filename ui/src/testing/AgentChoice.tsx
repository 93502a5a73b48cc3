import { useRead } from "../api/queries";
import { Field, Input, Select } from "../kit/inputs";
import { usePreferences } from "../kit/preferences";
import { t } from "../text/i18n";

/** The agent and model that tests and questions go to: the last that were used, or else the first that is here. */
export function useAgent() {
  const agents = useRead("headless_agents", {}).data ?? [];
  const { headlessAgent, headlessModels } = usePreferences();
  const agent = agents.find(({ id, found }) => found && id === headlessAgent) ?? agents[0];
  const typed = (agent && headlessModels[agent.id]) ?? "";
  return { agents, agent, typed, model: typed.trim() || null };
}

export function AgentChoice() {
  const { agents, agent, typed } = useAgent();
  if (!agent) return null;
  const setModel = (model: string) =>
    usePreferences.setState(({ headlessModels }) => ({ headlessModels: { ...headlessModels, [agent.id]: model } }));
  return (
    <div className="test-fields">
      <Field label={t("Agent")}>
        <Select value={agent.id} onChange={(headlessAgent) => usePreferences.setState({ headlessAgent })}>
          {agents.map(({ id, name, found }) => (
            <option key={id} value={id} disabled={!found}>
              {found ? name : t("{agent} (not installed)", { agent: name })}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t("Model")}>
        <Input value={typed} onChange={setModel} placeholder={t("The agent's own")} />
      </Field>
    </div>
  );
}
