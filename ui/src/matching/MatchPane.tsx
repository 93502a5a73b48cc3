import { SearchX, Sparkles } from "lucide-react";
import { useState } from "react";
import { ProblemList, ProblemNotice } from "../actions/ProblemList";
import type { Match, Matches } from "../api/bindings";
import { call } from "../api/call";
import { useRead } from "../api/queries";
import { goTo, openPrompt, revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Badge, Empty, Notice, Section } from "../kit/display";
import { CheckRow, SearchInput } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { Segmented } from "../kit/Tabs";
import { TaskProgress } from "../kit/TaskProgress";
import { toggled } from "../kit/toggled";
import { useSettled } from "../kit/useSettled";
import { AskDialog } from "../testing/AskDialog";
import { plural, t, textOf } from "../text/i18n";
import { useMatches } from "./useMatches";
import "./matching.css";

type Activation = { active: string[]; onActivate: (names: string[]) => void };

function Overlaps() {
  const reveal = (skill: string) => (
    <Button compact onClick={() => revealSkill(skill)}>
      {t("Show")}
    </Button>
  );
  return (
    <div className="scroll grow padded">
      <Section
        title={t("Among the enabled skills")}
        actions={
          <Button compact onClick={() => openPrompt("conflicts")}>
            {t("Compare")}
          </Button>
        }
      >
        <Loaded read={useRead("overlaps", {})}>
          {({ problems }) =>
            problems.length > 0 ? (
              <ProblemList problems={problems} action={({ skill }) => skill && reveal(skill)} />
            ) : (
              <p className="faint">{t("No shared triggers, near-identical descriptions or missing tools.")}</p>
            )
          }
        </Loaded>
      </Section>
    </div>
  );
}

function Ranked({ matches, active, onActivate }: Activation & { matches: Match[] }) {
  return (
    <>
      <div className="row matches-head">
        <span className="eyebrow grow">{plural(matches.length, "{count} match", "{count} matches")}</span>
        <Button compact look="ghost" onClick={() => onActivate(matches.map(({ name }) => name))}>
          {t("Activate only these")}
        </Button>
      </div>
      <ol className="scroll grow items" aria-label={t("Matches")}>
        {matches.map(({ name, description, enabled, score, toss_up, wording }) => (
          <li key={name} title={description}>
            <CheckRow
              className="item tall match"
              label={t("Activate {name}", { name })}
              checked={active.includes(name)}
              onChange={(on) => onActivate(toggled(active, [name], on))}
            >
              <span className="column grow">
                <span className="row">
                  <span className="clip medium">{name}</span>
                  {toss_up && (
                    <Badge tone="warn" title={t("These are too close to tell apart.")}>
                      {t("too close to call")}
                    </Badge>
                  )}
                  {!enabled && <Badge>{t("not enabled")}</Badge>}
                  <span className="grow" />
                  <span className="progress score" title={t("Score {score}", { score })}>
                    <span style={{ width: `${100 * score}%` }} />
                  </span>
                </span>
                <span className="small faint">{textOf(wording)}</span>
              </span>
            </CheckRow>
          </li>
        ))}
      </ol>
    </>
  );
}

export function MatchPane(activation: Activation) {
  const [typed, setTyped] = useState("");
  const [among, setAmong] = useState<"enabled" | "library">("enabled");
  const [wordsOnly, setWordsOnly] = useState(false);
  const hasModel = Boolean(useRead("model", {}).data?.folder);
  // Words are matched at each key; a sentence model is too slow for that.
  const settled = useSettled(typed.trim(), 200);
  const text = hasModel && !wordsOnly ? settled : typed.trim();
  const { found: estimated, task } = useMatches(text, among === "library", wordsOnly);
  const [answered, setAnswered] = useState<{ about: string; matches: Matches }>();
  const about = `${among} ${text}`;
  const found = answered?.about === about ? answered.matches : estimated;
  const askAgent = () =>
    openDialog(
      <AskDialog
        title={t("Let a model choose")}
        text={t("Your agent's model chooses among the best ten and says why, in one request.")}
        ask={(who, options) =>
          call("ask_match", { text, library: among === "library", words_only: wordsOnly, ...who }, options)
        }
        onAnswer={(matches) => setAnswered({ about, matches })}
      />,
    );
  const isSlow = useSettled(task.running, 600) && task.running;
  const byWords = () => setWordsOnly(true);

  return (
    <>
      <div className="stack tight prompt-inputs">
        <SearchInput
          autoFocus
          label={t("Request")}
          placeholder={t("What would you ask the agent?")}
          aria-busy={task.running}
          value={typed}
          onChange={setTyped}
        />
        <div className="row">
          <Segmented
            label={t("Match among")}
            value={among}
            onChange={setAmong}
            choices={[
              { id: "enabled", label: t("Enabled") },
              { id: "library", label: t("Whole Library") },
            ]}
          />
          <span className="grow" />
          <Button compact icon={Sparkles} disabled={!text} onClick={askAgent}>
            {t("Ask…")}
          </Button>
        </div>
        {found?.asked && !found.asked.choice && (
          <Notice>
            <p className="medium">{t("{agent} chose none of these.", { agent: found.asked.agent_name })}</p>
            <p className="soft test-prompt">{found.asked.reply}</p>
          </Notice>
        )}
        {isSlow && hasModel && !wordsOnly && <TaskProgress task={{ ...task, cancel: byWords }} />}
        {task.problem && (
          <ProblemNotice
            problem={task.problem}
            action={
              hasModel &&
              !wordsOnly && (
                <Button compact onClick={byWords}>
                  {t("Match by words")}
                </Button>
              )
            }
          />
        )}
      </div>
      {!text ? (
        <Overlaps />
      ) : !found || task.problem ? (
        <div className="grow" />
      ) : found.matches.length > 0 ? (
        <Ranked matches={found.matches} {...activation} />
      ) : (
        <Empty icon={SearchX} title={t("No skill matches")} text={t("An agent would likely answer without one.")}>
          {among === "enabled" && <Button onClick={() => setAmong("library")}>{t("Try the whole Library")}</Button>}
        </Empty>
      )}
      <p className="small faint pane-note">
        {hasModel && !wordsOnly
          ? t("This estimates what a model would pick, by words and meaning.")
          : t("This estimates what a model would pick, by words alone.")}{" "}
        {(!hasModel || wordsOnly) && (
          <button
            type="button"
            className="link accent"
            onClick={() => (hasModel ? setWordsOnly(false) : goTo("settings"))}
          >
            {t("Match by meaning too")}
          </button>
        )}
      </p>
    </>
  );
}
