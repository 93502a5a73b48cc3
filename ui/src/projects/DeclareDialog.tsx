import { useState } from "react";
import { act } from "../actions/act";
import type { Project, Skill } from "../api/bindings";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { SkillChooser } from "../library/SkillChooser";
import { plural, t } from "../text/i18n";

export const declareSkills = (project: Project) => openDialog(<DeclareDialog project={project} />);

function DeclareDialog({ project }: { project: Project }) {
  const [chosen, setChosen] = useState<Skill[]>([]);
  const declared = new Set(project.skills.map(({ name }) => name));
  return (
    <Dialog
      size="medium"
      flush
      title={t("Add skills to {id}", { id: project.id })}
      text={t("A skill that is not installed yet is installed for projects only.")}
      submit={{
        label: chosen.length > 0 ? plural(chosen.length, "Add {count} skill", "Add {count} skills") : t("Add skills"),
        disabled: chosen.length === 0,
        run: () => act("project_add", { project: project.path, skills: chosen.map(({ name }) => name) }),
      }}
    >
      <SkillChooser offers={({ name }) => !declared.has(name)} chosen={chosen} onChange={setChosen} />
    </Dialog>
  );
}
