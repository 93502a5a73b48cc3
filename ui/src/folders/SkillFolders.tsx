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
    <Section
      title={t("Kept out of versions")}
      text={t("These stay as they are in each folder, and never show as changed.")}
    >
      <ul className="card">
        {files.map((path) => (
          <li key={path} className="card-row">
            <span className="clip grow selectable">{path}</span>
            <Button
              compact
              aria-label={t("Track {path} again", { path })}
              onClick={() => act("mark_local", { skill, files: [path], on: false })}
            >
              {t("Track again")}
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
              text={t(
                "Agents use these folders. Files that appear in them, such as caches, stay on this computer and survive updates.",
              )}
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
