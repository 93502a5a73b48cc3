import { Pencil, Play, Plus, Timer } from "lucide-react";
import { act } from "../actions/act";
import { formatDuration } from "../activity/duration";
import { openRunCommand } from "../activity/RunCommand";
import type { Project, Stage } from "../api/bindings";
import { Button, IconButton } from "../kit/Button";
import { Badge, Section, TwoLines } from "../kit/display";
import { Select } from "../kit/inputs";
import { formatNumber, t } from "../text/i18n";
import { editStage } from "./StageDialog";
import { StageGrid } from "./StageGrid";
import { MINUTE } from "./timeLimit";

function Goal({ project, stage, number }: { project: Project; stage: Stage; number: number }) {
  const { id, goal, timeout_ms: limit } = stage;
  const marks = (
    <>
      {project.stage === id && <Badge tone="accent">{t("in use")}</Badge>}
      {limit !== null && (
        <Badge icon={Timer} title={t("Time limit")}>
          {limit % MINUTE === 0 ? t("{minutes} min", { minutes: formatNumber(limit / MINUTE) }) : formatDuration(limit)}
        </Badge>
      )}
    </>
  );
  return (
    <li className="card-row stage-goal">
      <span className="count">{number}</span>
      <TwoLines title={id} marks={marks} text={goal || t("No goal")} />
      <IconButton
        compact
        icon={Pencil}
        label={t("Edit the stage {stage}", { stage: id })}
        onClick={() => editStage(project, stage)}
      />
      <IconButton
        compact
        icon={Play}
        label={t("Run the stage {stage}", { stage: id })}
        onClick={() => openRunCommand(project.path, id)}
      />
    </li>
  );
}

export function Stages({ project }: { project: Project }) {
  const actions = (
    <>
      <Select
        className="stage-select"
        aria-label={t("Stage in use")}
        title={t("Agents that are started in this folder get only the skills of the stage in use.")}
        value={project.stage ?? ""}
        onChange={(stage) => act("stage_use", { project: project.path, stage: stage || null })}
      >
        <option value="">{t("No stage in use")}</option>
        {project.stages.map(({ id }) => (
          <option key={id} value={id}>
            {t(id === project.stage ? "In use: {stage}" : "Use {stage}", { stage: id })}
          </option>
        ))}
      </Select>
      <Button icon={Plus} onClick={() => editStage(project)}>
        {t("Add stage")}
      </Button>
    </>
  );
  return (
    <Section title={t("Stages")} text={t("Tick what each stage gets.")} actions={actions}>
      <StageGrid project={project} />
      <ol className="card" aria-label={t("Goals")}>
        {project.stages.map((stage, index) => (
          <Goal key={stage.id} project={project} stage={stage} number={index + 1} />
        ))}
      </ol>
    </Section>
  );
}
