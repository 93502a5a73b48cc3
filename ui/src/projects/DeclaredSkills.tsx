import { CircleArrowUp, Ellipsis, Layers, Package, Pin, Plus } from "lucide-react";
import type { Project, ProjectSkill } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { labelChoice } from "../detail/timeline";
import { Button, IconButton } from "../kit/Button";
import { Badge, Empty, Section, TwoLines } from "../kit/display";
import { Menu } from "../kit/Menu";
import { AccessBadge } from "../rights/access";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { declaredCommands, isBehind, moveToLatest } from "./commands";
import { declareSkills } from "./DeclareDialog";
import { PinSelect } from "./PinSelect";

function Marks({ skill }: { skill: ProjectSkill }) {
  const { pin, version, latest, locked, vendored, portable, rights } = skill;
  const had = pin ?? locked;
  return (
    <>
      {version ? (
        <Badge tone={pin ? "accent" : undefined} icon={pin ? Pin : undefined}>
          {versionLabel(version)}
        </Badge>
      ) : (
        <Badge tone="warn">{t("not in place")}</Badge>
      )}
      {!pin && locked && locked !== version && (
        <span className="count">{t("locked at {version}", { version: versionLabel(locked) })}</span>
      )}
      {had && latest && had !== latest && (
        <span className="count">{t("latest is {version}", { version: versionLabel(latest) })}</span>
      )}
      <AccessBadge access={rights.access} />
      {vendored && (
        <Badge icon={Package} title={t("The project's git tracks its folders, so every clone has it.")}>
          {t("committed with the project")}
        </Badge>
      )}
      {locked && !portable && (
        <Badge title={t("Only this computer has this version. Commit a copy with the project.")}>
          {t("only on this computer")}
        </Badge>
      )}
    </>
  );
}

function DeclaredSkill({ project, skill }: { project: string; skill: ProjectSkill }) {
  const { name, description, pin, latest, versions } = skill;
  return (
    <li className="card-row declared" data-skill={name}>
      <button type="button" className="row grow" disabled={!latest} onClick={() => revealSkill(name)}>
        <TwoLines title={name} marks={<Marks skill={skill} />} text={description} />
      </button>
      {isBehind(skill) && (
        <Button
          compact
          className="move-to-latest"
          icon={CircleArrowUp}
          title={t("Move {name} to latest", { name })}
          onClick={() => moveToLatest(project, [skill])}
        >
          <span>{t("Move to latest")}</span>
        </Button>
      )}
      <PinSelect
        label={t("Version for {name}", { name })}
        skill={name}
        project={project}
        pin={pin}
        versions={versions.map(labelChoice)}
      />
      <Menu trigger={<IconButton compact icon={Ellipsis} label={t("Actions for {name}", { name })} />}>
        <CommandItems of={declaredCommands(project, skill)} />
      </Menu>
    </li>
  );
}

export function DeclaredSkills({ project }: { project: Project }) {
  const { path, skills, stage } = project;
  const behind = skills.filter(isBehind);
  const declare = (
    <Button icon={Plus} onClick={() => declareSkills(project)}>
      {t("Add skills")}
    </Button>
  );
  const actions = (
    <>
      {behind.length > 1 && (
        <Button look="ghost" onClick={() => moveToLatest(path, behind)}>
          {t("Move all to latest")}
        </Button>
      )}
      {skills.length > 0 && declare}
    </>
  );
  return (
    <Section
      title={t("Skills")}
      text={
        stage
          ? t("Agents get only those of the stage {stage}.", { stage })
          : t("Declared in skillyard.json. Global skills apply too.")
      }
      actions={actions}
    >
      {skills.length === 0 ? (
        <div className="card">
          <Empty
            icon={Layers}
            title={t("This project has no skills yet")}
            text={t("Add the ones that this project needs. Each follows the latest version until you pin it.")}
          >
            {declare}
          </Empty>
        </div>
      ) : (
        <ul className="card">
          {skills.map((skill) => (
            <DeclaredSkill key={skill.name} project={path} skill={skill} />
          ))}
        </ul>
      )}
    </Section>
  );
}
