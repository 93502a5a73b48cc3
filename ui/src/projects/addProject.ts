import { act } from "../actions/act";
import { pick } from "../api/shell";
import { openProject } from "../app/navigation";
import { t } from "../text/i18n";

/** Asks for a folder and makes it a project. Gives its path. */
export async function addProject() {
  const project = await pick("folder", t("Choose a project's folder"));
  if (!project || !(await act("init_project", { project }))) return null;
  openProject(project);
  return project;
}
