import { ArrowRight, FilePlus, Folder, Globe, Layers2, Pin, ShieldQuestionMark, Users } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { ProblemList, ProblemNotice } from "../actions/ProblemList";
import { useRefusal } from "../actions/useRefusal";
import type { ApprovalRequest, Diff, PublishPreview, Usage } from "../api/bindings";
import { queryClient, useRead } from "../api/queries";
import { pointAt } from "../app/navigation";
import { DiffView } from "../diff/DiffView";
import { saveAll, unsavedFiles, warnOfUnsaved } from "../editor/buffers";
import { openDraft } from "../editor/openDraft";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Chips, Disclosure, Notice, Section } from "../kit/display";
import { CheckRow, Field, TextArea } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { Scroll } from "../kit/Scroll";
import { useSettled } from "../kit/useSettled";
import { RequestTable } from "../matching/RequestTable";
import { scopeName } from "../projects/usage";
import { whoEnforces } from "../rights/access";
import { RightsFacts } from "../rights/RightsFacts";
import { Findings } from "../sources/ReviewReport";
import { ResultList } from "../testing/ResultList";
import { basisLabel, formatList, shortcut, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";
import { LocalFiles, TakenFrom } from "./TakenFrom";
import { useTaking } from "./useTaking";
import "./publish.css";

/** `from` names the working folders to take changes from, where the user has chosen one. */
export async function openPublish(name: string, from: string[] | null = null) {
  await saveAll();
  const unsaved = unsavedFiles().find((file) => file.name === name);
  if (unsaved) return warnOfUnsaved(unsaved);
  queryClient.removeQueries({ queryKey: ["preview_publish"] });
  queryClient.removeQueries({ queryKey: ["request_results"], type: "inactive" });
  openDialog(<PublishDialog name={name} from={from} />);
}

/** Without `to`, they stay where they are. */
function Scopes({ title, usages, to }: { title: string; usages: Usage[]; to?: string }) {
  if (usages.length === 0) return null;
  return (
    <section className="field" aria-label={title}>
      <span>{title}</span>
      <ul>
        {usages.map((usage) => (
          <li key={usage.project} className="row publish-scope" title={usage.project ?? undefined}>
            {usage.project ? <Folder /> : <Globe />}
            <span className="clip grow">{scopeName(usage)}</span>
            <span className="row count">
              {!to && usage.pin && <Pin />}
              {usage.version && usage.version !== to && basisLabel(usage.version)}
              {to && <ArrowRight />}
              {to && <span className="accent medium">{versionLabel(to)}</span>}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

function SavedRequests({ name }: { name: string }) {
  const { data, error, isPending } = useRead("request_results", { skill: name, to: "draft" });
  const isSlow = useSettled(true, 1000, false) && isPending;
  if (isSlow) return <p className="faint">{t("Trying the draft on its saved requests…")}</p>;
  if (!error && !data?.requests.length) return null;
  return (
    <Section title={t("Trigger cases")} text={t("These ranks are a free estimate, by names and descriptions alone.")}>
      {error ? <ProblemList problems={[error]} /> : data && <RequestTable results={data} />}
    </Section>
  );
}

function AsksForMore({ approval: { rights, more, scripts, findings } }: { approval: ApprovalRequest }) {
  return (
    <>
      <Notice tone="warn" icon={ShieldQuestionMark}>
        <p className="medium">{t("It builds on someone else's version, which you have not approved.")}</p>
        {more && (
          <>
            <dl className="facts">
              <RightsFacts rights={rights} more={more} scripts={scripts} />
            </dl>
            <p className="soft">{whoEnforces()}</p>
          </>
        )}
      </Notice>
      <Findings findings={findings} />
    </>
  );
}

/** More warnings than this are folded away, or they would push the changes out of sight. */
const FEW = 2;

function NewFiles({ diff }: { diff: Diff }) {
  const added = diff.files.filter(({ change }) => change === "added").map(({ path }) => path);
  // In a first version all are new, and the diff is their list.
  if (diff.from === null || added.length === 0) return null;
  return (
    <Notice icon={FilePlus}>
      <div className="row wrap publish-new">
        <span className="medium">{plural(added.length, "{count} new file", "{count} new files")}</span>
        <Chips items={added} />
      </div>
    </Notice>
  );
}

function Changes({ preview, hasDraft }: { preview: PublishPreview; hasDraft: boolean }) {
  const { name, problems, diff, approval, folders } = preview;
  const changed = folders.filter((one) => one.taken && one.changed.length > 0);
  // The editor shows only the draft, so what is to be mended must get there first.
  async function mend() {
    for (const { folder } of changed) if (!(await act("take_changes", { skill: name, folder }))) return;
    if (hasDraft || changed.length > 0 || (await act("edit", { skill: name }))) await openDraft(name);
  }
  const button = (label: string) => (
    <Button compact onClick={mend}>
      {label}
    </Button>
  );
  const errors = problems.filter(({ severity }) => severity === "error");
  const secrets = problems.filter(({ code }) => code === "secret_in_version" || code === "private_file");
  const warnings = problems.filter((problem) => !errors.includes(problem) && !secrets.includes(problem));
  return (
    <Scroll className="grow" label={t("Changes")}>
      <div className="stack publish-changes">
        <ProblemList problems={errors} action={() => button(t("Open the editor"))} />
        <ProblemList problems={secrets} />
        {approval && <AsksForMore approval={approval} />}
        {warnings.length > 0 && (
          <Disclosure
            open={warnings.length <= FEW}
            summary={plural(warnings.length, "{count} warning", "{count} warnings")}
          >
            <ProblemList problems={warnings} action={({ fixable }) => fixable && button(t("Fix in the editor"))} />
          </Disclosure>
        )}
        <NewFiles diff={diff} />
        {preview.tests.length > 0 && (
          <Section title={t("Tests")}>
            <ResultList skill={name} name={name} tests={preview.tests} />
          </Section>
        )}
        {hasDraft && changed.length === 0 && <SavedRequests name={name} />}
        <Section title={diff.from ? t("Changes since {version}", { version: basisLabel(diff.from) }) : t("Files")}>
          <DiffView diff={diff} />
        </Section>
      </div>
    </Scroll>
  );
}

function PublishDialog({ name, from }: { name: string; from: string[] | null }) {
  const taking = useTaking(name, from);
  const { read, request } = taking;
  const preview = read.error ? undefined : read.data;
  const { shared_with: teams = [], has_draft = false } = useRead("show", { skill: name }).data ?? {};
  const [notes, setNotes] = useState("");
  const { refusal, onRefusal } = useRefusal();
  const blocked = !preview || preview.problems.some(({ severity }) => severity === "error");
  // The tick is for one tree: a draft that changes meanwhile may ask for something else.
  const [approvedTree, setApprovedTree] = useState<string | null>(null);
  const approval = preview?.approval;
  const consent = approval && approval.tree === approvedTree ? { trees: [approval.tree] } : undefined;
  const run = async () =>
    (await act(
      "publish",
      { ...request, notes, tree: preview?.tree },
      { onRefusal, seen: preview?.problems, consent },
    )) && pointAt(name);
  const label = preview ? t("Publish {version}", { version: versionLabel(preview.version) }) : t("Publish");

  return (
    <Dialog
      size="large"
      flush
      title={t("Publish {name}", { name })}
      aside={!blocked && <kbd>{shortcut("↵")}</kbd>}
      submit={{ label, disabled: blocked || read.isPlaceholderData, run }}
    >
      <div className="stack scroll publish-side">
        <Field label={t("Notes")}>
          <TextArea rows={5} value={notes} onChange={setNotes} placeholder={t("What changed, and why")} />
        </Field>
        {refusal}
        <TakenFrom taking={taking} />
        <LocalFiles taking={taking} />
        {preview && (
          <>
            {approval && (
              <CheckRow
                className="row publish-approve"
                label={t("Approve what it asks for")}
                checked={consent !== undefined}
                onChange={(on) => setApprovedTree(on ? approval.tree : null)}
              >
                <span className="medium">{t("Approve what it asks for")}</span>
              </CheckRow>
            )}
            {approval && !consent ? (
              <Scopes title={t("Who keeps their version until you approve")} usages={preview.moves} />
            ) : (
              <Scopes title={t("Who gets the new version")} usages={preview.moves} to={preview.version} />
            )}
            <Scopes title={t("Who keeps their version")} usages={preview.stays} />
            {teams.length > 0 && (
              <Notice icon={Users}>
                {t("You share it, so this version goes to {teams} with the next sync.", { teams: formatList(teams) })}
              </Notice>
            )}
            {preview.shadows && (
              <Notice icon={Layers2}>
                {t("Your agents will get your version instead of the original, which stays in the Library.")}
              </Notice>
            )}
          </>
        )}
      </div>
      {read.error && read.error.fixes.length > 0 ? (
        <div className="scroll grow publish-changes" role="alert">
          <ProblemNotice problem={read.error} />
        </div>
      ) : (
        <Loaded read={read}>{(answer) => <Changes preview={answer} hasDraft={has_draft} />}</Loaded>
      )}
    </Dialog>
  );
}
