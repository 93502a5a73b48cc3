import type { Agent, Sight } from "../api/bindings";
import { useRead } from "../api/queries";
import { Input, Select } from "../kit/inputs";
import { t } from "../text/i18n";
import { ProjectSelect } from "./ProjectSelect";
import { type Scene, useScene } from "./scene";

const change = (scene: Scene) => useScene.setState(scene);

const agentOptions = (agents: Agent[]) =>
  agents.map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));

const plainOptions = (ids: string[]) => [...new Set(ids)].map((id) => <option key={id}>{id}</option>);

export function SceneBar({ sight }: { sight: Sight | undefined }) {
  const { agent, project, stage, model, budget } = useScene();
  const agents = useRead("agents", {}).data?.agents ?? [];
  const known = useRead("projects", {}).data?.projects.find(({ path }) => path === project);
  const stages = known?.stages.map(({ id }) => id) ?? [];
  const isNear = ({ chosen, detected, custom }: Agent) => chosen || detected || custom;
  return (
    <div className="row wrap scene-bar">
      <Select
        aria-label={t("Agent")}
        value={agent ?? sight?.agent ?? ""}
        onChange={(agent) => change({ agent, model: undefined, budget: undefined })}
      >
        {!agent && !sight && <option value="">{t("Agent")}</option>}
        {agentOptions(agents.filter(isNear))}
        <optgroup label={t("Other agents")}>{agentOptions(agents.filter((one) => !isNear(one)))}</optgroup>
      </Select>
      <ProjectSelect value={project ?? undefined} onChange={(project) => change({ project, stage: undefined })} />
      {(stage || stages.length > 0) && (
        <Select aria-label={t("Stage")} value={stage ?? ""} onChange={(id) => change({ stage: id || undefined })}>
          <option value="">
            {known?.stage ? t("Stage in use ({stage})", { stage: known.stage }) : t("No stage: all skills")}
          </option>
          {plainOptions(stage ? [...stages, stage] : stages)}
        </Select>
      )}
      {sight?.model && sight.models.length > 0 && (
        <Select
          className="model-select"
          aria-label={t("Model")}
          value={model ?? sight.model}
          onChange={(model) => change({ model })}
        >
          {plainOptions([...sight.models, sight.model])}
        </Select>
      )}
      {(budget || sight?.budget) && (
        <Input
          className="budget-input"
          inputMode="numeric"
          maxLength={9}
          aria-label={t("Try another limit")}
          placeholder={t("Try another limit")}
          title={t("Previews another limit. The agent's settings stay as they are.")}
          value={budget?.toString() ?? ""}
          onChange={(text) => change({ budget: Number(text.replace(/\D/g, "")) || undefined })}
        />
      )}
    </div>
  );
}
