import { ArrowLeft, ArrowRight, CircleDot, CircleOff, FileOutput, Pencil, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { act } from "../actions/act";
import { openRunCommand } from "../activity/RunCommand";
import type { Project, Stage } from "../api/bindings";
import { openHandoff } from "../handoff/HandoffDialog";
import { Menu, MenuItem, MenuLine } from "../kit/Menu";
import { t } from "../text/i18n";
import { editStage } from "./StageDialog";

export function StageMenu({ project, stage, trigger }: { project: Project; stage: Stage; trigger: ReactNode }) {
  const request = { project: project.path, stage: stage.id };
  const at = project.stages.indexOf(stage);
  const move = (position: number) => act("stage_set", { ...request, position }, { seen: project.problems });
  return (
    <Menu align="start" trigger={trigger}>
      {project.stage === stage.id ? (
        <MenuItem
          icon={CircleOff}
          label={t("Use no stage")}
          onSelect={() => act("stage_use", { project: project.path })}
        />
      ) : (
        <MenuItem icon={CircleDot} label={t("Use this stage")} onSelect={() => act("stage_use", request)} />
      )}
      <MenuItem icon={Play} label={t("Run…")} onSelect={() => openRunCommand(project.path, stage.id)} />
      <MenuItem icon={FileOutput} label={t("Hand off to a sandbox…")} onSelect={() => openHandoff(project, stage.id)} />
      <MenuItem icon={Pencil} label={t("Edit or rename…")} onSelect={() => editStage(project, stage)} />
      <MenuLine />
      <MenuItem icon={ArrowLeft} label={t("Move earlier")} disabled={at === 0} onSelect={() => move(at - 1)} />
      <MenuItem
        icon={ArrowRight}
        label={t("Move later")}
        disabled={at === project.stages.length - 1}
        onSelect={() => move(at + 1)}
      />
      <MenuLine />
      <MenuItem
        danger
        icon={Trash2}
        label={t("Remove stage")}
        onSelect={() => act("stage_remove", request, { seen: project.problems })}
      />
    </Menu>
  );
}
