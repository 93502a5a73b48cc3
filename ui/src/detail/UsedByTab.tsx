import { EyeOff, Folder, FolderPlus, Globe } from "lucide-react";
import { ProblemList } from "../actions/ProblemList";
import type { Skill, SkillDetail, Usage } from "../api/bindings";
import { useRead } from "../api/queries";
import { openProject } from "../app/navigation";
import { CommandItems } from "../commands/CommandItems";
import { Button } from "../kit/Button";
import { Badge, Empty } from "../kit/display";
import { Menu } from "../kit/Menu";
import { PinSelect } from "../projects/PinSelect";
import { scopeName } from "../projects/usage";
import { t } from "../text/i18n";
import { addToProjectCommands } from "./commands";
import { entryPinned, timelineOf } from "./timeline";

function AddToProject({ skill, usages }: { skill: Skill; usages: Usage[] }) {
  const projects = useRead("projects", {}).data?.projects ?? [];
  const commands = addToProjectCommands(skill, usages, projects);
  if (commands.length === 0) return null;
  return (
    <Menu align="start" trigger={<Button icon={FolderPlus}>{t("Add to a project")}</Button>}>
      <CommandItems of={commands} />
    </Menu>
  );
}

export function UsedByTab({ skill, detail: { used_by: usages, problems } }: { skill: Skill; detail: SkillDetail }) {
  const history = useRead("history", { skill: skill.id }).data;
  const versions = history ? timelineOf(history) : [];
  if (usages.length === 0) {
    return (
      <Empty
        icon={EyeOff}
        title={t("No agent sees this skill")}
        text={t("Enable it, and then either make it global or add it to a project.")}
      >
        <AddToProject skill={skill} usages={usages} />
      </Empty>
    );
  }
  return (
    <>
      <ProblemList problems={problems.filter(({ code }) => ["pin_overridden", "withdrawn"].includes(code))} />
      <ul className="card">
        {usages.map((usage) => {
          const { project } = usage;
          return (
            <li key={project} className="usage">
              <div className="row">
                {project ? <Folder className="faint" /> : <Globe className="faint" />}
                <div className="row wrap grow">
                  {project ? (
                    <button type="button" className="clip medium link" onClick={() => openProject(project)}>
                      {scopeName(usage)}
                    </button>
                  ) : (
                    <span className="medium">{scopeName(usage)}</span>
                  )}
                  {usage.trying_draft && <Badge tone="accent">{t("trying the draft")}</Badge>}
                  {usage.version === null && <Badge>{t("not in place")}</Badge>}
                </div>
                <PinSelect
                  label={t("Version for {name}", { name: scopeName(usage) })}
                  skill={skill.name}
                  project={project}
                  pin={entryPinned(versions, usage)?.value ?? usage.pin}
                  versions={versions}
                />
              </div>
            </li>
          );
        })}
      </ul>
      <div>
        <AddToProject skill={skill} usages={usages} />
      </div>
    </>
  );
}
