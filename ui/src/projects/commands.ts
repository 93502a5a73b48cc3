import {
  ArrowLeft,
  ArrowRight,
  CircleArrowUp,
  CircleDot,
  CircleOff,
  Copy,
  FileInput,
  FileOutput,
  FolderMinus,
  LockKeyhole,
  Package,
  PackageMinus,
  Pencil,
  Pin,
  PinOff,
  Play,
  Plus,
  RefreshCw,
  Trash2,
  X,
} from "lucide-react";
import { act } from "../actions/act";
import { copy } from "../actions/copy";
import { openRunCommand } from "../activity/RunCommand";
import type { Project, ProjectSkill, Stage } from "../api/bindings";
import type { CommandGroup, Commands } from "../commands/command";
import { folderCommand } from "../desktop/commands";
import { takeHandoff } from "../handoff/ApplyDialog";
import { openHandoff } from "../handoff/HandoffDialog";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { declareSkills } from "./DeclareDialog";
import { fetchFor } from "./fetching";
import { addConnection } from "./ProjectConnections";
import { editStage } from "./StageDialog";

export const isBehind = ({ pin, locked, latest }: ProjectSkill) =>
  Boolean(!pin && locked && latest && locked !== latest);

export const moveToLatest = (project: string, skills: ProjectSkill[]) =>
  act("project_update", { project, skills: skills.map(({ name }) => name) });

/** What has no button of its own. */
export function projectCommands(project: Project, isFetching: boolean): Commands {
  const { path, available } = project;
  const disabled = !available;
  return [
    {
      label: t("Restore exactly what is locked"),
      icon: LockKeyhole,
      disabled: disabled || isFetching,
      run: () => fetchFor("project_sync", { project: path, frozen: true }),
    },
    { ...folderCommand(() => path), disabled },
    { label: t("Copy the folder's path"), icon: Copy, run: () => copy(path) },
    "line",
    { label: t("Hand off to a sandbox…"), icon: FileOutput, disabled, run: () => openHandoff(project) },
    { label: t("Import a hand-off file…"), icon: FileInput, disabled, run: () => takeHandoff(path) },
    "line",
    {
      label: t("Forget project"),
      icon: FolderMinus,
      danger: true,
      run: () => act("forget_project", { project: path }),
    },
  ];
}

export function declaredCommands(project: string, { name, vendored, locked }: ProjectSkill): Commands {
  const request = { project, skills: [name] };
  return [
    {
      label: vendored ? t("Stop committing a copy") : t("Commit a copy with the project"),
      icon: vendored ? PackageMinus : Package,
      disabled: !locked,
      run: () => act("project_vendor", { ...request, off: vendored }),
    },
    "line",
    { label: t("Remove from project"), icon: X, danger: true, run: () => act("project_remove", request) },
  ];
}

function versionCommands(project: string, skill: ProjectSkill): Commands {
  const pin = (version: string | null) => act("pin", { skill: skill.name, project, version });
  return [
    isBehind(skill) && { label: t("Move to latest"), icon: CircleArrowUp, run: () => moveToLatest(project, [skill]) },
    skill.pin !== null && { label: t("Follow latest"), icon: PinOff, run: () => pin(null) },
    ...skill.versions
      .filter((version) => version !== skill.pin)
      .map((version) => ({
        label: t("Pin to {version}", { version: versionLabel(version) }),
        icon: Pin,
        run: () => pin(version),
      })),
  ];
}

export function stageCommands(project: Project, stage: Stage): Commands {
  const { path, stages, problems: seen } = project;
  const request = { project: path, stage: stage.id };
  const at = stages.indexOf(stage);
  const move = (position: number) => act("stage_set", { ...request, position }, { seen });
  return [
    project.stage === stage.id
      ? { label: t("Use all the project's skills"), icon: CircleOff, run: () => act("stage_use", { project: path }) }
      : { label: t("Use this stage"), icon: CircleDot, run: () => act("stage_use", request) },
    { label: t("Run…"), icon: Play, run: () => openRunCommand(path, stage.id) },
    { label: t("Hand off to a sandbox…"), icon: FileOutput, run: () => openHandoff(project, stage.id) },
    { label: t("Edit or rename…"), icon: Pencil, run: () => editStage(project, stage) },
    "line",
    { label: t("Move earlier"), icon: ArrowLeft, disabled: at === 0, run: () => move(at - 1) },
    { label: t("Move later"), icon: ArrowRight, disabled: at === stages.length - 1, run: () => move(at + 1) },
    "line",
    { label: t("Remove stage"), icon: Trash2, danger: true, run: () => act("stage_remove", request, { seen }) },
  ];
}

/** All that a project's page can do. */
export function projectGroups(project: Project, isFetching: boolean): CommandGroup[] {
  const { id, path, available, skills, stages } = project;
  const behind = skills.filter(isBehind);
  const buttons: Commands = [
    { label: t("Add skills"), icon: Plus, run: () => declareSkills(project) },
    {
      label: t("Sync project"),
      icon: RefreshCw,
      disabled: isFetching,
      run: () => fetchFor("project_sync", { project: path }),
    },
    behind.length > 0 && { label: t("Move all to latest"), icon: CircleArrowUp, run: () => moveToLatest(path, behind) },
    { label: t("Run…"), icon: Play, run: () => openRunCommand(path) },
    { label: t("Add a stage"), icon: Plus, run: () => editStage(project) },
    { label: t("Add a connection"), icon: Plus, run: () => addConnection(project) },
  ];
  return [
    {
      heading: t("Project {id}", { id }),
      commands: [...(available ? buttons : []), ...projectCommands(project, isFetching)],
    },
    ...skills.map((skill) => ({
      heading: skill.name,
      commands: [...versionCommands(path, skill), ...declaredCommands(path, skill)],
      minor: true,
    })),
    ...stages.map((stage) => ({
      heading: t("Stage {stage}", { stage: stage.id }),
      commands: stageCommands(project, stage),
      minor: true,
    })),
  ];
}
