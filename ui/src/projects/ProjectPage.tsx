import { Ellipsis, Play, Plus, RefreshCw } from "lucide-react";
import { openRunCommand } from "../activity/RunCommand";
import { openAdopt } from "../adopt/AdoptDialog";
import type { Input, Project } from "../api/bindings";
import { CommandItems } from "../commands/CommandItems";
import { useOffer } from "../commands/offers";
import { Button, IconButton } from "../kit/Button";
import { Chips, Section } from "../kit/display";
import { Menu } from "../kit/Menu";
import { Path, useShortPath } from "../kit/Path";
import { t } from "../text/i18n";
import { projectCommands, projectGroups } from "./commands";
import { DeclaredSkills } from "./DeclaredSkills";
import { fetchFor, useFetching } from "./fetching";
import { addConnection, ProjectConnections } from "./ProjectConnections";
import { ProjectNotes, ProjectNotices } from "./ProjectNotices";
import { editStage } from "./StageDialog";
import { Stages } from "./Stages";
import "./projects.css";

function Inputs({ inputs }: { inputs: Input[] }) {
  return (
    <Section title={t("Inputs")} text={t("Given when the project is run. Edit them in skillyard.json.")}>
      <ul className="card selectable">
        {inputs.map(({ id, description, default: fallback }) => (
          <li key={id} className="card-row project-input">
            <code>{`{{${id}}}`}</code>
            <span className="grow soft">{description}</span>
            <span className="small faint">
              {fallback === null ? t("No default") : t("Default: {value}", { value: fallback })}
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Contents({ project }: { project: Project }) {
  const { path, stages, inputs, connects, folders, unmanaged } = project;
  const short = useShortPath();
  return (
    <>
      <DeclaredSkills project={project} />
      {stages.length > 0 && <Stages project={project} />}
      {inputs.length > 0 && <Inputs inputs={inputs} />}
      {connects.length > 0 && <ProjectConnections project={project} />}
      <div className="row wrap project-extras">
        {stages.length === 0 && (
          <Button compact look="ghost" icon={Plus} onClick={() => editStage(project)}>
            {t("Add a stage")}
          </Button>
        )}
        {connects.length === 0 && (
          <Button compact look="ghost" icon={Plus} onClick={() => addConnection(project)}>
            {t("Add a connection")}
          </Button>
        )}
      </div>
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
        <Section title={t("Agents' folders")}>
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
  const { id, path, available } = project;
  const isFetching = useFetching((all) => all[path] !== undefined);
  useOffer(...projectGroups(project, isFetching));
  return (
    <section className="column grow project" aria-label={t("Project {id}", { id })}>
      <header className="bar">
        <h1 className="clip">{id}</h1>
        <div className="grow">
          <Path path={path} />
        </div>
        {available && (
          <>
            <Button
              icon={RefreshCw}
              busy={isFetching}
              title={t("Install the versions in this project's lock, and add any new skills to it")}
              onClick={() => fetchFor("project_sync", { project: path })}
            >
              {t("Sync")}
            </Button>
            <Button icon={Play} onClick={() => openRunCommand(path)}>
              {t("Run…")}
            </Button>
          </>
        )}
        <Menu trigger={<IconButton icon={Ellipsis} label={t("More actions")} />}>
          <CommandItems of={projectCommands(project, isFetching)} />
        </Menu>
      </header>
      <div className="scroll grow">
        <div className="page stack loose">
          <ProjectNotices project={project} />
          {available && <Contents project={project} />}
          <ProjectNotes project={project} />
        </div>
      </div>
    </section>
  );
}
