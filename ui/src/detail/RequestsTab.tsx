import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { NewRequest } from "../matching/NewRequest";
import { RequestTable } from "../matching/RequestTable";
import { t } from "../text/i18n";
import type { Choice } from "./timeline";
import { comparable, keyOfChoices, useVersionPair } from "./VersionPair";

function Results({ skill, versions }: { skill: string; versions: Choice[] }) {
  const { from, to, choices } = useVersionPair(versions);
  const read = useRead("request_results", { skill, from, to }, { keep: true });
  return (
    <Loaded read={read}>
      {(results) =>
        results.requests.length > 0 && (
          <Section title={t("Results")} actions={choices}>
            <RequestTable results={results} skill={skill} />
            <p className="small faint">{t("Ranked among the enabled skills, by names and descriptions alone.")}</p>
          </Section>
        )
      }
    </Loaded>
  );
}

export function RequestsTab({ skill }: { skill: Skill }) {
  return (
    <>
      <Section
        title={t("Saved requests")}
        text={t("Save requests that this skill should and should not match. Each new version is tried on them.")}
      >
        <NewRequest skill={skill.id} />
      </Section>
      <Loaded read={useRead("history", { skill: skill.id })}>
        {(history) => {
          const versions = comparable(skill, history);
          return <Results key={keyOfChoices(versions)} skill={skill.id} versions={versions} />;
        }}
      </Loaded>
    </>
  );
}
