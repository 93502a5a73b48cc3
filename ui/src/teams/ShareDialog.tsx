import { TriangleAlert } from "lucide-react";
import { Fragment, useState } from "react";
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
import { CheckRow, Field, Select } from "../kit/inputs";
import { Paged } from "../kit/Paged";
import { isUnpublished } from "../library/actions";
import { SkillChooser } from "../library/SkillChooser";
import { useTeam, useTeamRemotes } from "../remotes/useRemotes";
import { isHeldBack } from "../secrets/HeldBackDialog";
import { firstFew, formatList, formatMoment, versionLabel } from "../text/format";
import { plural, t } from "../text/i18n";

export const canShare = (skill: Skill) => skill.origin !== "team" && !isUnpublished(skill);

export const openShare = (skills: Skill[], team: string) => openDialog(<ShareDialog skills={skills} first={team} />);

function ChooseDialog({ team, answer }: { team: string; answer: (skills: Skill[]) => void }) {
  const [chosen, setChosen] = useState<Skill[]>([]);
  return (
    <Dialog
      size="medium"
      flush
      title={t("Share skills")}
      text={t("You see what would leave before anything does.")}
      submit={{ label: t("Continue"), disabled: chosen.length === 0, run: () => answer(chosen) }}
    >
      <SkillChooser
        offers={(one) => canShare(one) && !one.shared_with.includes(team)}
        chosen={chosen}
        onChange={setChosen}
      />
    </Dialog>
  );
}

export async function chooseToShare(team: string) {
  const skills = await ask<Skill[]>((answer) => <ChooseDialog team={team} answer={answer} />);
  if (skills) openShare(skills, team);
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
  const { sent = [], unsent = [], files = [] } = plan.skills.find(({ name }) => name === skill.name) ?? {};
  const count = sent.length || unsent.length;
  const held = obstacles(plan)
    .filter((problem) => isHeldBack(problem) && problem.skill === skill.name)
    .map(({ wording }) => wording.values.version);
  const history = useRead("history", { skill: skill.id }).data?.versions ?? [];
  // Whatever the team has already is older than what it lacks.
  const versions = history.filter(({ version }) => !held.includes(version)).slice(0, count);
  if (sent.length === 0 && held.length > 0) return null;
  if (count === 0 && plan.pull_request) return <p>{t("It waits for review already.")}</p>;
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
      {files.length > 0 && (
        <Section title={plural(files.length, "{count} file in all", "{count} files in all")}>
          <div className="sent-files">
            <Paged items={files}>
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
const obstacles = ({ skills, failures, warnings }: Shared) =>
  [...failures, ...warnings]
    .filter(({ skill }) => skill === null || skills.some(({ name }) => name === skill))
    .map((problem) => ({ ...problem, fixes: [] }));

function ShareDialog({ skills, first }: { skills: Skill[]; first: string }) {
  const teams = useTeamRemotes();
  const [team, setTeam] = useState(first);
  const [review, setReview] = useState<boolean | null>(null);
  const rules = useTeam(team);
  const request = { skills: skills.map(({ id }) => id), team, review };
  const { task: looking, plan, again } = useDryRun("share", request);
  const sending = useTask();
  const { refusal, onRefusal } = useRefusal();
  const isForReview = review ?? Boolean(plan?.pull_request);
  return (
    <Dialog
      size="medium"
      title={t("Share {name} with {team}?", {
        name: formatList(
          firstFew(
            skills.map(({ name }) => name),
            3,
          ),
        ),
        team,
      })}
      text={teams.find(({ name }) => name === team)?.url}
      submit={{
        label: isForReview ? t("Send for review") : t("Share"),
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
        {t("Once sent, it cannot be taken back. Everyone with access to this remote can read it.")}
      </Notice>
      {rules?.can_review && (
        <CheckRow
          className="row"
          label={t("By pull request")}
          checked={rules.review || isForReview}
          disabled={rules.review || sending.running}
          onChange={setReview}
        >
          <span>{rules.review ? t("By pull request, as the team's rule says") : t("By pull request")}</span>
        </CheckRow>
      )}
      <TaskState task={sending.running ? sending : looking} onFixed={again} />
      {refusal}
      {plan && <ProblemList problems={obstacles(plan)} onFixed={again} />}
      {plan &&
        skills.map((skill) => (
          <Fragment key={skill.id}>
            {skills.length > 1 && <h3>{skill.name}</h3>}
            <Leaving skill={skill} plan={plan} />
          </Fragment>
        ))}
    </Dialog>
  );
}
