import { ProblemList } from "../actions/ProblemList";
import { TaskState } from "../actions/TaskState";
import type { FilePurged } from "../api/bindings";
import { call, type Request } from "../api/call";
import { refreshAfter } from "../api/queries";
import { useDryRun } from "../api/useDryRun";
import { useTask } from "../api/useTask";
import { saveAll } from "../editor/buffers";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ask } from "../kit/dialogs";
import { Fact } from "../kit/display";
import { useShortPath } from "../kit/Path";
import { firstFew, versionLabel } from "../text/format";
import { formatNumber, summaryOf, t } from "../text/i18n";

const VERSIONS_SHOWN = 20;

function Effects({ purge: { versions, snapshots, stays, failures, warnings } }: { purge: FilePurged }) {
  const short = useShortPath();
  return (
    <>
      <ProblemList problems={[...failures, ...warnings]} />
      <dl className="facts">
        <Fact label={t("Versions")} list={firstFew(versions.map(versionLabel), VERSIONS_SHOWN)} />
        <Fact label={t("Draft snapshots")}>{snapshots > 0 && formatNumber(snapshots)}</Fact>
        <Fact label={t("Stays as a local file")}>
          {stays.length > 0 && stays.map((path) => <p key={path}>{short(path)}</p>)}
        </Fact>
      </dl>
    </>
  );
}

function PurgeDialog({ request, done }: { request: Request<"purge">; done: (purged: FilePurged) => void }) {
  const { task: looking, plan } = useDryRun("purge", request);
  const purging = useTask();
  const { path } = request;

  async function purge() {
    const purged = await purging.run(async (options) => {
      await saveAll();
      return call("purge", request, options).finally(() => refreshAfter("purge"));
    });
    return purged && done(purged);
  }

  return (
    <Dialog
      size="medium"
      title={path === "SKILL.md" ? t("Purge the tokens in {path}?", { path }) : t("Purge {path}?", { path })}
      text={t(
        "This rewrites every version and snapshot that has it, and cannot be undone. Numbers, notes and pins stay.",
      )}
      submit={{ label: t("Purge for good"), disabled: !plan, run: purge }}
    >
      <TaskState task={plan ? purging : looking} />
      {plan && <Effects purge={plan} />}
    </Dialog>
  );
}

/** What is left for the user to do is told in a dialog, since the next toast would take a toast's place. */
export async function askToPurge(request: Request<"purge">) {
  const purged = await ask<FilePurged>((done) => <PurgeDialog request={request} done={done} />);
  if (!purged) return null;
  await ask<true>((answer) => (
    <Dialog
      size="medium"
      sticky
      title={summaryOf(purged)}
      actions={
        <Button look="primary" onClick={() => answer(true)}>
          {t("Done")}
        </Button>
      }
    >
      <Effects purge={purged} />
    </Dialog>
  ));
  return purged;
}
