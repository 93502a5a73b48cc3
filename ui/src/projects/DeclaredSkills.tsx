import { CircleArrowUp, Ellipsis, Layers, Package, PackageMinus, Pin, Plus, X } from "lucide-react";
import { act } from "../actions/act";
import type { Project, ProjectSkill } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import { labelChoice } from "../detail/timeline";
import { Button, IconButton } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Badge, Empty, Section, TwoLines } from "../kit/display";
import { Menu, MenuItem, MenuLine } from "../kit/Menu";
import { AccessBadge } from "../rights/access";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { DeclareDialog } from "./DeclareDialog";
import { PinSelect } from "./PinSelect";

const isBehind = ({ pin, locked, latest }: ProjectSkill) => !pin && locked && latest && locked !== latest;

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
        <Badge tone="warn">{t("not linked")}</Badge>
      )}
      {!pin && locked && locked !== version && (
        <span className="count">{t("locked at {version}", { version: versionLabel(locked) })}</span>
      )}
      {had && latest && had !== latest && (
        <span className="count">{t("latest is {version}", { version: versionLabel(latest) })}</span>
      )}
      <AccessBadge access={rights.access} />
      {vendored && (
        <Badge icon={Package} title={t("The project holds a copy, for teammates.")}>
          {t("vendored")}
        </Badge>
      )}
      {locked && !portable && (
        <Badge title={t("Teammates cannot fetch this version. Vendor it, to keep a copy in the project.")}>
          {t("not portable")}
        </Badge>
      )}
    </>
  );
}

function DeclaredSkill({ project, skill }: { project: string; skill: ProjectSkill }) {
  const { name, description, pin, latest, locked, vendored, versions } = skill;
  const request = { project, skills: [name] };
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
          aria-label={t("Move {name} to latest", { name })}
          title={t("Move to latest")}
          onClick={() => act("project_update", request)}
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
        <MenuItem
          icon={vendored ? PackageMinus : Package}
          label={vendored ? t("Remove the vendored copy") : t("Vendor a copy into the project")}
          disabled={!locked}
          onSelect={() => act("project_vendor", { ...request, off: vendored })}
        />
        <MenuLine />
        <MenuItem danger icon={X} label={t("Remove from project")} onSelect={() => act("project_remove", request)} />
      </Menu>
    </li>
  );
}

export function DeclaredSkills({ project }: { project: Project }) {
  const { path, skills, stage } = project;
  const behind = skills.filter(isBehind).map(({ name }) => name);
  const declare = (
    <Button icon={Plus} onClick={() => openDialog(<DeclareDialog project={project} />)}>
      {t("Add skills")}
    </Button>
  );
  const actions = (
    <>
      {behind.length > 1 && (
        <Button look="ghost" onClick={() => act("project_update", { project: path, skills: behind })}>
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
          ? t("Only those of the stage {stage} are linked.", { stage })
          : t("Declared in skillyard.json. Global skills apply too.")
      }
      actions={actions}
    >
      {skills.length === 0 ? (
        <div className="card">
          <Empty
            icon={Layers}
            title={t("No skills declared")}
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
