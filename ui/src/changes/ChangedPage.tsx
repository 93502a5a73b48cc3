import { GitMerge, PencilLine } from "lucide-react";
import { act } from "../actions/act";
import type { ChangedFolder } from "../api/bindings";
import { useRead } from "../api/queries";
import { DiffView } from "../diff/DiffView";
import { LocalFileList } from "../folders/LocalFileList";
import { Button } from "../kit/Button";
import { Notice, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { isTreeId, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { changedCommands } from "./commands";
import { FolderPage } from "./FolderPage";

function FileActions({ change: { name, folder }, path }: { change: ChangedFolder; path: string }) {
  const request = { skill: name, files: [path] };
  return (
    <>
      {path !== "SKILL.md" && (
        <Button
          compact
          look="ghost"
          aria-label={t("Keep out of versions: {path}", { path })}
          title={t("For a file that the skill rewrites itself. It stays as it is, and no longer shows as changed.")}
          onClick={() => act("mark_local", { ...request, on: true })}
        >
          {t("Keep out of versions")}
        </Button>
      )}
      <Button
        compact
        look="ghost"
        aria-label={t("Revert {path}", { path })}
        onClick={() => act("revert", { ...request, folder })}
      >
        {t("Revert")}
      </Button>
    </>
  );
}

function Standing({
  change: { conflicts_with, in_draft },
  isUnresolved,
}: {
  change: ChangedFolder;
  isUnresolved: boolean;
}) {
  if (in_draft && !isUnresolved) {
    return (
      <Notice tone="accent" icon={PencilLine}>
        {t("These changes are in the draft, and wait for it to be published.")}
      </Notice>
    );
  }
  if (!isUnresolved) return null;
  return (
    <Notice tone="warn" icon={GitMerge}>
      {conflicts_with
        ? t(
            "These changes conflict with {version}. Agents keep this folder as it is until you resolve or revert them.",
            {
              version: isTreeId(conflicts_with) ? t("another version") : versionLabel(conflicts_with),
            },
          )
        : t("These changes are in the draft, which has conflicts to resolve.")}
    </Notice>
  );
}

/** A new file is no change, so without this a script that the changed lines mention would seem to be missing. */
function LocalFiles({ change }: { change: ChangedFolder }) {
  const folders = useRead("folders", { skill: change.name }, { fresh: true }).data?.folders;
  const folder = folders?.find(({ path }) => path === change.folder);
  if (!folder?.local.length) return null;
  return (
    <Section title={t("Local files")} text={t("They are left out of versions, unless you tick them when you publish.")}>
      <div className="card folder-part">
        <LocalFileList folder={folder} />
      </div>
    </Section>
  );
}

export function ChangedPage({ change }: { change: ChangedFolder }) {
  const read = useRead("folder_diff", { folder: change.folder }, { fresh: true });
  const draft = useRead("draft", change.in_draft ? { name: change.name } : null).data;
  const isUnresolved = draft ? draft.conflicts.length > 0 : change.conflicts_with !== null;
  return (
    <FolderPage of={change} commands={changedCommands(change, isUnresolved)}>
      <Standing change={change} isUnresolved={isUnresolved} />
      <Section
        title={
          isTreeId(change.version)
            ? t("Changes since it was installed")
            : t("Changes since {version}", { version: versionLabel(change.version) })
        }
      >
        <Loaded read={read}>
          {(diff) => (
            <DiffView
              diff={diff}
              actions={({ path }) => change.files.includes(path) && <FileActions change={change} path={path} />}
            />
          )}
        </Loaded>
      </Section>
      <LocalFiles change={change} />
    </FolderPage>
  );
}
