import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { t } from "../text/i18n";
import { FolderCard } from "./FolderCard";
import { SetAsideList } from "./SetAsideList";
import "./folders.css";

function MarkedLocal({ skill, files }: { skill: string; files: string[] }) {
  if (files.length === 0) return null;
  return (
    <Section title={t("Marked local")} text={t("These stay as they are in each folder, and never show as changed.")}>
      <ul className="card">
        {files.map((path) => (
          <li key={path} className="card-row">
            <span className="clip grow selectable">{path}</span>
            <Button
              compact
              aria-label={t("Unmark {path}", { path })}
              onClick={() => act("mark_local", { skill, files: [path], on: false })}
            >
              {t("Unmark")}
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function SkillFolders({ skill }: { skill: Skill }) {
  const read = useRead("folders", { skill: skill.id }, { fresh: true });
  return (
    <Loaded read={read}>
      {({ folders, marked_local, set_aside }) => (
        <div className="stack skill-folders">
          {folders.length > 0 && (
            <Section
              title={t("Folders")}
              text={t("Agents read and write these. Local files are no part of a version, and updates leave them be.")}
            >
              <ul className="stack tight">
                {folders.map((folder) => (
                  <FolderCard key={folder.path} folder={folder} latest={skill.version} />
                ))}
              </ul>
            </Section>
          )}
          <MarkedLocal skill={skill.id} files={marked_local} />
          <SetAsideList folders={set_aside} />
        </div>
      )}
    </Loaded>
  );
}
