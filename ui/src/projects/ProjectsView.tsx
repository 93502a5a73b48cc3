import { Folder, FolderPlus, Plus, TriangleAlert } from "lucide-react";
import type { Project } from "../api/bindings";
import { useRead } from "../api/queries";
import { openProject, useNavigation } from "../app/navigation";
import { Button, IconButton } from "../kit/Button";
import { Empty, TwoLines } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Pane } from "../kit/Pane";
import { useShortPath } from "../kit/Path";
import { Count } from "../kit/Tabs";
import { t } from "../text/i18n";
import { addProject } from "./addProject";
import { ProjectPage } from "./ProjectPage";

function Projects({ projects }: { projects: Project[] }) {
  const wanted = useNavigation((state) => state.project);
  const short = useShortPath();
  const current = projects.find(({ path }) => path === wanted) ?? projects[0];
  if (!current) {
    return (
      <Empty
        icon={Folder}
        title={t("No projects yet")}
        text={t("A project declares the skills it needs, and can hold each at a version that works.")}
      >
        <Button look="primary" icon={FolderPlus} onClick={addProject}>
          {t("Add a project")}
        </Button>
      </Empty>
    );
  }
  return (
    <>
      <Pane id="projects" label={t("Projects")} initial="clamp(200px, 18vw, 320px)" min={176}>
        <header className="bar">
          <h1 className="grow">{t("Projects")}</h1>
          <IconButton icon={Plus} label={t("Add a project")} onClick={addProject} />
        </header>
        <div className="scroll items">
          {projects.map(({ id, path, skills, problems }) => (
            <button
              type="button"
              key={path}
              className="item tall"
              aria-current={path === current.path}
              onClick={() => openProject(path)}
            >
              <TwoLines
                title={id}
                text={short(path)}
                marks={
                  problems.some(({ severity }) => severity !== "note") && (
                    <TriangleAlert className="warn" aria-label={t("Has problems")} />
                  )
                }
              />
              <Count of={skills.length} />
            </button>
          ))}
        </div>
      </Pane>
      <ProjectPage key={current.path} project={current} />
    </>
  );
}

export function ProjectsView() {
  return <Loaded read={useRead("projects", {})}>{({ projects }) => <Projects projects={projects} />}</Loaded>;
}
