import { Copy } from "lucide-react";
import { useState } from "react";
import { copy } from "../actions/copy";
import { ProblemList } from "../actions/ProblemList";
import { TaskState } from "../actions/TaskState";
import type { HandedSkill, HandoffCreated, Project } from "../api/bindings";
import { call } from "../api/call";
import { pick } from "../api/shell";
import { useDryRun } from "../api/useDryRun";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Fact } from "../kit/display";
import { CheckRow, Field, Select } from "../kit/inputs";
import { toast } from "../kit/toasts";
import { addRemote } from "../remotes/AddRemoteDialog";
import { isBucket, useTeamRemotes } from "../remotes/useRemotes";
import { formatTime, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";

type Props = { project: Project; stage: string | null };

export const openHandoff = (project: Project, stage: string | null = null) =>
  openDialog(<HandoffDialog project={project} stage={stage} />);

const FILE = "handoff.json";
const COMMAND = `skillyard handoff apply ${FILE} --project . --yes`;

const labels = (skills: HandedSkill[]) => skills.map(({ name, version }) => `${name} ${versionLabel(version)}`);

function announce({ path, expires }: HandoffCreated) {
  toast({
    tone: "good",
    text: t("Wrote {path}. It works until {time}.", { path, time: formatTime(expires) }),
  });
}

function Choices({ project, stage, buckets, first }: Props & { buckets: string[]; first: string }) {
  const [remote, setRemote] = useState(first);
  const [withGlobal, setWithGlobal] = useState(false);
  /** The private skills that the user has seen and lets go. */
  const [allowed, setAllowed] = useState("");
  const request = { project: project.path, stage, remote, include_global: withGlobal };
  const trial = { ...request, to: `${project.path}/${FILE}`, include_private: true };
  const { task: looking, plan, again } = useDryRun("handoff_create", trial);
  const writing = useTask();
  const secret = labels(plan?.skills.filter((skill) => skill.private) ?? []);
  const question = JSON.stringify([remote, secret]);

  async function save() {
    const to = await pick("json", t("Save the hand-off file"), FILE);
    if (!to) return false;
    const made = await writing.run((options) =>
      call("handoff_create", { ...request, to, include_private: allowed === question }, options),
    );
    return made && announce(made);
  }

  return (
    <Dialog
      size="medium"
      title={t("Hand off {name}", { name: stage ? `${project.id} · ${stage}` : project.id })}
      text={t("A file of signed links, good for an hour, for a sandbox or CI job that has no credentials.")}
      submit={{ label: t("Save the file…"), disabled: !plan || (secret.length > 0 && allowed !== question), run: save }}
    >
      <Field label={t("Through the bucket of")}>
        <Select value={remote} onChange={setRemote}>
          {buckets.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      <CheckRow className="row" label={t("Add my global skills")} checked={withGlobal} onChange={setWithGlobal}>
        <span>{t("Add my global skills")}</span>
      </CheckRow>
      <TaskState task={plan ? writing : looking} onFixed={plan ? writing.cancel : again} />
      {plan && (
        <>
          <ProblemList problems={plan.warnings} />
          <dl className="facts">
            <Fact label={t("Shared or built in")} list={labels(plan.skills.filter((skill) => !skill.private))} />
            <Fact label={t("Private")} list={secret} />
          </dl>
        </>
      )}
      {secret.length > 0 && (
        <div className="card">
          <CheckRow
            className="card-row"
            label={t("Upload the private skills")}
            checked={allowed === question}
            onChange={(on) => setAllowed(on ? question : "")}
          >
            <span className="column">
              <span className="medium">
                {plural(secret.length, "Upload {count} private skill", "Upload {count} private skills")}
              </span>
              <span className="small faint">
                {t("What is uploaded stays in the bucket, and all who can read the bucket can read it.")}
              </span>
            </span>
          </CheckRow>
        </div>
      )}
      <div className="field">
        <span>{t("Then, in the sandbox")}</span>
        <div className="card">
          <div className="card-row">
            <code className="grow selectable">{COMMAND}</code>
            <Button compact look="ghost" icon={Copy} onClick={() => copy(COMMAND)}>
              {t("Copy")}
            </Button>
          </div>
        </div>
        <span className="small faint">{t("Whoever has the file can download these skills. Do not commit it.")}</span>
      </div>
    </Dialog>
  );
}

function HandoffDialog(props: Props) {
  const buckets = useTeamRemotes()
    .filter(isBucket)
    .map(({ name }) => name);
  if (buckets[0]) return <Choices {...props} buckets={buckets} first={buckets[0]} />;
  return (
    <Dialog
      title={t("A hand-off needs an S3 bucket")}
      text={t("It gives a sandbox or CI job signed links into a team's bucket, so that it needs no credentials.")}
      submit={{ label: t("Add a bucket…"), run: () => addRemote({ team: true, s3: true }) }}
    />
  );
}
