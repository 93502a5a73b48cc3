import { FileDiff } from "lucide-react";
import type { Skill } from "../api/bindings";
import { openChanges } from "../app/navigation";
import { Button } from "../kit/Button";
import { Notice } from "../kit/display";
import { plural, t } from "../text/i18n";
import { changesOf, useChanges } from "./useChanges";

export function ChangesNotice({ skill }: { skill: Skill }) {
  const changes = changesOf(skill, useChanges().data);
  const [first] = changes;
  if (!first) return null;
  const files = new Set(changes.flatMap(({ files }) => files));
  return (
    <Notice
      tone="accent"
      icon={FileDiff}
      actions={
        <Button compact aria-label={t("Review the changes")} onClick={() => openChanges(first.folder)}>
          {t("Review")}
        </Button>
      }
    >
      {plural(files.size, "{name} has changes in {count} file.", "{name} has changes in {count} files.", {
        name: skill.name,
      })}
    </Notice>
  );
}
