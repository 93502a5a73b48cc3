import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import { TaskState } from "../actions/TaskState";
import { useRefusal } from "../actions/useRefusal";
import type { Shared, Skill, Version } from "../api/bindings";
import { useRead } from "../api/queries";
import { useDryRun } from "../api/useDryRun";
import { useTask } from "../api/useTask";
import { Dialog } from "../kit/Dialog";
import { ask, openDialog } from "../kit/dialogs";
import { Notice, Section } from "../kit/display";
import { Field, Select } from "../kit/inputs";
import { Paged } from "../kit/Paged";
import { isUnpublished } from "../library/actions";
import { SkillChooser } from "../library/SkillChooser";
import { useTeamRemotes } from "../remotes/useRemotes";
import { isHeldBack } from "../secrets/HeldBackDialog";
import { formatMoment, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";

export const canShare = (skill: Skill) => skill.origin !== "team" && !isUnpublished(skill);

export const openShare = (skill: Skill, team: string) => openDialog(<ShareDialog skill={skill} first={team} />);

function ChooseDialog({ team, answer }: { team: string; answer: (skill: Skill) => void }) {
  const [chosen, setChosen] = useState<Skill[]>([]);
  const [skill] = chosen;
  return (
    <Dialog
      size="medium"
      flush
      title={t("Share a skill")}
      text={t("You see what would leave before anything does.")}
      submit={{ label: t("Continue"), disabled: !skill, run: () => skill && answer(skill) }}
    >
      <SkillChooser
        offers={(one) => canShare(one) && !one.shared_with.includes(team)}
        chosen={chosen}
        onChange={(next) => setChosen(next.slice(-1))}
      />
    </Dialog>
  );
}

export async function chooseToShare(team: string) {
  const skill = await ask<Skill>((answer) => <ChooseDialog team={team} answer={answer} />);
  if (skill) openShare(skill, team);
}

function SentVersion({ entry }: { entry: Version }) {
  return (
    <li className="sent-version">
      <div className="row">
        <strong>{versionLabel(entry.version)}</strong>
        <span className="clip grow small faint">
          {[formatMoment(entry.time), entry.author].filter(Boolean).join(" · ")}
        </span>
      </div>
      {entry.notes && <p className="selectable timeline-notes">{entry.notes}</p>}
    </li>
  );
}

function Leaving({ skill, plan }: { skill: Skill; plan: Shared }) {
  const count = plan.sent.length || plan.unsent.length;
  const held = obstacles(plan)
    .filter(isHeldBack)
    .map(({ wording }) => wording.values.version);
  const history = useRead("history", { skill: skill.id }).data?.versions ?? [];
  // Whatever the team has already is older than what it lacks.
  const versions = history.filter(({ version }) => !held.includes(version)).slice(0, count);
  if (plan.sent.length === 0 && held.length > 0) return null;
  if (count === 0)
    return <p>{t("{team} has the latest version already. It will get the later ones.", { team: plan.team })}</p>;
  return (
    <>
      <Section
        title={plural(count, "{count} version leaves this machine", "{count} versions leave this machine")}
        text={t("With files, notes, author and time. Later versions follow; drafts and other skills stay.")}
      >
        <ul className="card">
          {versions.map((entry) => (
            <SentVersion key={entry.version} entry={entry} />
          ))}
        </ul>
      </Section>
      {plan.files.length > 0 && (
        <Section title={plural(plan.files.length, "{count} file in all", "{count} files in all")}>
          <div className="sent-files">
            <Paged items={plan.files}>
              {(path) => (
                <li key={path} className="selectable">
                  <code>{path}</code>
                </li>
              )}
            </Paged>
          </div>
        </Section>
      )}
    </>
  );
}

/** Not what the look at the team found about other skills, and with no fix that would act behind the question. */
const obstacles = ({ name, failures, warnings }: Shared) =>
  [...failures, ...warnings]
    .filter(({ skill }) => skill === null || skill === name)
    .map((problem) => ({ ...problem, fixes: [] }));

function ShareDialog({ skill, first }: { skill: Skill; first: string }) {
  const teams = useTeamRemotes();
  const [team, setTeam] = useState(first);
  const request = { skill: skill.id, team };
  const { task: looking, plan, again } = useDryRun("share", request);
  const sending = useTask();
  const { refusal, onRefusal } = useRefusal();
  return (
    <Dialog
      size="medium"
      title={t("Share {name} with {team}?", { name: skill.name, team })}
      text={teams.find(({ name }) => name === team)?.url}
      submit={{
        label: t("Share"),
        disabled: !plan,
        run: () => sending.run((options) => act("share", request, { ...options, onRefusal, final: true })),
      }}
    >
      {teams.length > 1 && (
        <Field label={t("Team")}>
          <Select value={team} onChange={setTeam} disabled={sending.running}>
            {teams.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      )}
      <Notice tone="warn" icon={TriangleAlert}>
        {t("What has left cannot be called back. Everyone who can read this remote can read it.")}
      </Notice>
      <TaskState task={sending.running ? sending : looking} onFixed={again} />
      {refusal}
      {plan && <ProblemList problems={obstacles(plan)} onFixed={again} />}
      {plan && <Leaving skill={skill} plan={plan} />}
    </Dialog>
  );
}
