import { FileUp, Pencil, Play, Plus, Sparkles, Trash2 } from "lucide-react";
import { act } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Cases, Skill, TestCase } from "../api/bindings";
import { useRead } from "../api/queries";
import { pick } from "../api/shell";
import { useOffer } from "../commands/offers";
import type { Choice } from "../detail/timeline";
import { comparable, keyOfChoices, useVersionPair } from "../detail/VersionPair";
import { saveAll } from "../editor/buffers";
import { Button, IconButton } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Section, TwoLines } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Paged } from "../kit/Paged";
import { TaskProgress } from "../kit/TaskProgress";
import { NewRequest } from "../matching/NewRequest";
import { RequestTable } from "../matching/RequestTable";
import { t } from "../text/i18n";
import { DraftCasesDialog } from "./DraftCasesDialog";
import { ResultList } from "./ResultList";
import { ImproveDialog, RunDialog } from "./RunDialog";
import { useRunning } from "./running";
import { TaskDialog } from "./TaskDialog";
import { checkText } from "./words";
import "./testing.css";

type Props = { skill: Skill; versions: Choice[] };

function Tests({ skill, versions, hasCases }: Props & { hasCases: boolean }) {
  const running = useRunning((all) => all[skill.id]);
  const { tests: all = [], problems = [] } = useRead("tests", { skill: skill.id }).data ?? {};
  // A verdict that can be watched would be read too early.
  const tests = running ? all.filter(({ finished, planned, stopped }) => finished === planned || stopped) : all;
  async function importCases() {
    const file = await pick("file", t("Choose an eval file"));
    if (file) await act("import_cases", { skill: skill.id, file });
  }
  const start = {
    label: t("Run a test…"),
    icon: Play,
    run: () => saveAll().then(() => openDialog(<RunDialog skill={skill} versions={versions} />)),
  };
  const improve = { label: t("Improve…"), icon: Sparkles, run: () => openDialog(<ImproveDialog skill={skill} />) };
  const draft = {
    label: t("Draft cases…"),
    icon: Sparkles,
    run: () => openDialog(<DraftCasesDialog skill={skill.id} />),
  };
  const bring = { label: t("Import cases…"), icon: FileUp, run: importCases };
  const canImprove = !running && tests.some(({ arms }) => arms.some(({ failed }) => failed > 0));
  const commands = [...(hasCases && !running ? [start] : []), ...(canImprove ? [improve] : []), draft, bring];
  useOffer({ heading: t("Tests"), commands });
  return (
    <Section
      title={t("Tests")}
      text={
        hasCases
          ? t("Your own agent runs the cases below, and you see which version is better.")
          : t("Add cases first. Your own agent then runs them, and you see which version is better.")
      }
    >
      <div className="row wrap" data-tests-of={skill.id}>
        {commands.map((command) => (
          <Button
            key={command.label}
            look={command === start ? "primary" : "plain"}
            icon={command.icon}
            onClick={command.run}
          >
            {command.label}
          </Button>
        ))}
      </div>
      {running && (
        <div className="card padded">
          <TaskProgress task={{ running: true, ...running }} />
        </div>
      )}
      <ProblemList problems={problems} />
      {tests.length > 0 && <ResultList skill={skill.id} name={skill.name} tests={tests} />}
    </Section>
  );
}

function Ranks({ skill, versions }: Props) {
  const { from, to, choices } = useVersionPair(versions);
  const read = useRead("request_results", { skill: skill.id, from, to }, { keep: true });
  return (
    <Loaded read={read}>
      {(results) =>
        results.requests.length > 0 && (
          <>
            <RequestTable results={results} skill={skill.id} />
            <div className="row wrap">
              <p className="small faint grow">
                {t("These ranks are a free estimate, by names and descriptions alone.")}
              </p>
              {choices}
            </div>
          </>
        )
      }
    </Loaded>
  );
}

function Tasks({ skill, tasks }: { skill: string; tasks: TestCase[] }) {
  const add = (
    <Button icon={Plus} onClick={() => openDialog(<TaskDialog skill={skill} />)}>
      {t("New task…")}
    </Button>
  );
  return (
    <Section title={t("Tasks")} text={t("Work for the agent, with checks on its result.")} actions={add}>
      {tasks.length > 0 && (
        <div className="card test-list">
          <Paged items={[...tasks.entries()]}>
            {([at, task]) => (
              <li key={at} className="card-row">
                <TwoLines title={task.prompt.slice(0, 200)} text={task.checks.map(checkText).join(" · ")} />
                <IconButton
                  compact
                  icon={Pencil}
                  label={t("Edit task {number}", { number: at + 1 })}
                  onClick={() => openDialog(<TaskDialog skill={skill} task={task} />)}
                />
                <IconButton
                  compact
                  icon={Trash2}
                  label={t("Remove task {number}", { number: at + 1 })}
                  onClick={() => act("forget_request", { skill, text: task.prompt })}
                />
              </li>
            )}
          </Paged>
        </div>
      )}
    </Section>
  );
}

function Page({ skill, versions, found: { cases, problems } }: Props & { found: Cases }) {
  return (
    <>
      <ProblemList problems={problems} />
      <Tests skill={skill} versions={versions} hasCases={cases.length > 0} />
      <Section
        title={t("Trigger cases")}
        text={t("Requests for which an agent should pick this skill, and should not.")}
      >
        <NewRequest skill={skill.id} isPrivate={skill.origin !== "custom"} />
        <Ranks key={keyOfChoices(versions)} skill={skill} versions={versions} />
      </Section>
      <Tasks
        skill={skill.id}
        tasks={cases.filter(({ checks, should_trigger }) => checks.length > 0 && should_trigger !== false)}
      />
    </>
  );
}

export function TestsTab({ skill }: { skill: Skill }) {
  const history = useRead("history", { skill: skill.id });
  const cases = useRead("cases", { skill: skill.id });
  return (
    <Loaded read={history}>
      {(all) => (
        <Loaded read={cases}>
          {(found) => <Page skill={skill} versions={comparable(skill, all)} found={found} />}
        </Loaded>
      )}
    </Loaded>
  );
}
