import { Check, X } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Section } from "../kit/display";
import { Input } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { RequestTable } from "../matching/RequestTable";
import { t } from "../text/i18n";
import type { Choice } from "./timeline";
import { comparable, keyOfChoices, useVersionPair } from "./VersionPair";

function NewRequest({ skill }: { skill: string }) {
  const [text, setText] = useState("");
  const isEmpty = !text.trim();

  async function save(should_match: boolean) {
    if (await act("save_request", { skill, text, should_match })) setText((now) => (now === text ? "" : now));
  }

  return (
    <form
      className="row wrap new-request"
      onSubmit={(event) => {
        event.preventDefault();
        void save(true);
      }}
    >
      <Input aria-label={t("New request")} placeholder={t("What a user would ask")} value={text} onChange={setText} />
      <div className="row">
        <Button type="submit" icon={Check} disabled={isEmpty}>
          {t("Should match")}
        </Button>
        <Button icon={X} disabled={isEmpty} onClick={() => save(false)}>
          {t("Should not")}
        </Button>
      </div>
    </form>
  );
}

function Results({ skill, versions }: { skill: string; versions: Choice[] }) {
  const { from, to, choices } = useVersionPair(versions);
  const read = useRead("request_results", { skill, from, to }, { keep: true });
  return (
    <Loaded read={read}>
      {(results) =>
        results.requests.length > 0 && (
          <Section title={t("Results")} actions={choices}>
            <RequestTable results={results} skill={skill} />
            <p className="small faint">
              {t("Ranked among the enabled skills. This estimates what a model would pick.")}
            </p>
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
