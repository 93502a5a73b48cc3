import { Copy, Ellipsis, FolderMinus, Layers, Pin, Play, Plus, RefreshCw, X } from "lucide-react";
import { act } from "../actions/act";
import { copy } from "../actions/copy";
import { ProblemList } from "../actions/ProblemList";
import { openRunCommand } from "../activity/RunCommand";
import type { Project, ProjectSkill } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import { Button, IconButton } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Badge, Chips, Empty, Section, TwoLines } from "../kit/display";
import { Menu, MenuItem, MenuLine } from "../kit/Menu";
import { Path, useShortPath } from "../kit/Path";
import { openAdopt } from "../sources/AdoptDialog";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { DeclareDialog } from "./DeclareDialog";
import { PinSelect } from "./PinSelect";

function DeclaredSkill({
  project,
  skill: { name, description, pin, version, latest, versions },
}: {
  project: string;
  skill: ProjectSkill;
}) {
  const marks = (
    <>
      {version ? (
        <Badge tone={pin ? "accent" : undefined} icon={pin ? Pin : undefined}>
          {versionLabel(version)}
        </Badge>
      ) : (
        <Badge tone="warn">{t("not linked")}</Badge>
      )}
      {pin && latest && pin !== latest && (
        <span className="count">{t("latest is {version}", { version: versionLabel(latest) })}</span>
      )}
    </>
  );
  return (
    <li className="card-row" data-skill={name}>
      <button type="button" className="row grow" disabled={!latest} onClick={() => revealSkill(name)}>
        <TwoLines title={name} marks={marks} text={description} />
      </button>
      <PinSelect
        label={t("Version for {name}", { name })}
        skill={name}
        project={project}
        pin={pin}
        versions={versions}
      />
      <IconButton
        compact
        icon={X}
        label={t("Remove {name} from the project", { name })}
        onClick={() => act("project_remove", { project, skills: [name] })}
      />
    </li>
  );
}

function Contents({ project }: { project: Project }) {
  const { path, skills, folders, unmanaged } = project;
  const short = useShortPath();
  const declare = (
    <Button icon={Plus} onClick={() => openDialog(<DeclareDialog project={project} />)}>
      {t("Add skills")}
    </Button>
  );
  return (
    <>
      <Section
        title={t("Skills")}
        text={t("Declared in skillyard.json. Global skills apply too.")}
        actions={skills.length > 0 && declare}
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
      {unmanaged.length > 0 && (
        <Section
          title={t("Unmanaged")}
          text={t("In this project's agent folders, and left alone.")}
          actions={<Button onClick={openAdopt}>{t("Adopt…")}</Button>}
        >
          <Chips items={unmanaged.map(short)} />
        </Section>
      )}
      {folders.length > 0 && (
        <Section title={t("Linked into")}>
          <Chips
            mono
            items={folders.map((folder) => (folder.startsWith(path) ? folder.slice(path.length + 1) : folder))}
          />
        </Section>
      )}
    </>
  );
}

export function ProjectPage({ project }: { project: Project }) {
  const { id, path, available, problems } = project;
  return (
    <section className="column grow" aria-label={t("Project {id}", { id })}>
      <header className="bar">
        <h1 className="clip">{id}</h1>
        <div className="grow">
          <Path path={path} />
        </div>
        {available && (
          <Button icon={Play} onClick={() => openRunCommand(path)}>
            {t("Run…")}
          </Button>
        )}
        <Menu trigger={<IconButton icon={Ellipsis} label={t("More actions")} />}>
          <MenuItem
            icon={RefreshCw}
            label={t("Sync links with the manifest")}
            disabled={!available}
            onSelect={() => act("project_sync", { project: path })}
          />
          <MenuItem icon={Copy} label={t("Copy the folder's path")} onSelect={() => copy(path)} />
          <MenuLine />
          <MenuItem
            danger
            icon={FolderMinus}
            label={t("Forget project")}
            onSelect={() => act("forget_project", { project: path })}
          />
        </Menu>
      </header>
      <div className="scroll grow">
        <div className="page stack loose">
          <ProblemList problems={problems} />
          {available && <Contents project={project} />}
        </div>
      </div>
    </section>
  );
}
