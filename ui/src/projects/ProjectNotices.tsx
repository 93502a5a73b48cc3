import { CloudDownload, Import } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList, SEVERITIES } from "../actions/ProblemList";
import type { Problem, Project } from "../api/bindings";
import { folderCommand } from "../desktop/commands";
import { Button } from "../kit/Button";
import { Disclosure, Notice } from "../kit/display";
import { TaskProgress } from "../kit/TaskProgress";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";
import { Addresses } from "./FetchDialog";
import { fetchFor, useFetching } from "./fetching";

/** More problems than this are folded away, or they would push the skills out of sight. */
const FEW = 2;

const namesOf = (problems: Problem[]) => problems.flatMap(({ skill }) => skill ?? []);

/** Only the user can mend a manifest that does not parse. */
function wayToTheFile({ code, path }: Problem) {
  if (code !== "invalid_manifest" || path === null) return null;
  const { label, run } = folderCommand(() => path);
  return (
    <Button compact onClick={run}>
      {label}
    </Button>
  );
}

export function ProjectNotices({ project }: { project: Project }) {
  const { path, problems, new_sources: sources, importable, import_sources } = project;
  const fetching = useFetching((all) => all[path]);
  const pressing = problems.filter(({ severity }) => severity !== "note");
  // These two kinds come once for each skill, and are told once for all.
  const unfetched = pressing.filter(
    ({ code, wording }) => code === "not_installed" && sources.includes(wording.values.source ?? ""),
  );
  const unportable = pressing.filter(({ fixes }) => fixes.some(({ kind }) => kind === "vendor"));
  const faults = pressing
    .filter((problem) => !unfetched.includes(problem) && !unportable.includes(problem))
    .map((problem) => (problem.path === path ? { ...problem, path: null } : problem));
  const button = (label: string, run: () => unknown) => (
    <Button compact look="primary" disabled={fetching !== undefined} onClick={run}>
      {label}
    </Button>
  );
  return (
    <div className="stack tight project-notices">
      {fetching?.progress && <TaskProgress task={{ running: true, ...fetching }} />}
      {sources.length > 0 && (
        <Notice
          tone="accent"
          icon={CloudDownload}
          actions={button(t("Fetch and sync"), () => fetchFor("project_sync", { project: path }, sources))}
        >
          <p className="medium">
            {plural(sources.length, "Fetch from a new source?", "Fetch from {count} new sources?")}
          </p>
          <Addresses addresses={sources} />
          <p className="soft">
            {t("Until then, the project is without {names}.", { names: formatList(namesOf(unfetched)) })}
          </p>
        </Notice>
      )}
      {importable && (
        <Notice
          tone="accent"
          icon={Import}
          actions={button(t("Import"), () => fetchFor("project_import", { project: path }))}
        >
          <p className="medium">{t("Import the skills in skills-lock.json?")}</p>
          <p className="soft">
            {t("The file stays as it is.")} {import_sources.length > 0 && t("Importing fetches from:")}
          </p>
          <Addresses addresses={import_sources} />
        </Notice>
      )}
      <ProblemList problems={faults.slice(0, FEW)} action={wayToTheFile} />
      {faults.length > FEW && (
        <Disclosure summary={plural(faults.length - FEW, "{count} more problem", "{count} more problems")}>
          <ProblemList problems={faults.slice(FEW)} />
        </Disclosure>
      )}
      {unportable.length > 0 && (
        <Notice
          {...SEVERITIES.warning}
          actions={
            <Button compact onClick={() => act("project_vendor", { project: path, skills: namesOf(unportable) })}>
              {plural(unportable.length, "Commit a copy with the project", "Commit copies with the project")}
            </Button>
          }
        >
          <p>{t("Only this computer has {names}.", { names: formatList(namesOf(unportable)) })}</p>
          <p className="soft">
            {t("Copies committed in .claude/skills and .agents/skills work in any clone, even without Skillyard.")}
          </p>
        </Notice>
      )}
    </div>
  );
}

export function ProjectNotes({ project }: { project: Project }) {
  const notes = project.problems.filter(({ severity }) => severity === "note");
  if (notes.length === 0) return null;
  return (
    <Disclosure summary={plural(notes.length, "{count} note", "{count} notes")}>
      <ProblemList problems={notes} />
    </Disclosure>
  );
}
