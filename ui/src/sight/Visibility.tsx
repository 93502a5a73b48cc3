import { useIsFetching } from "@tanstack/react-query";
import { useState } from "react";
import type { Skill } from "../api/bindings";
import type { Request } from "../api/call";
import { useRead } from "../api/queries";
import { navigate } from "../app/navigation";
import { Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { useSettled } from "../kit/useSettled";
import { t } from "../text/i18n";
import { Answers, SeenIcon, toneOf } from "./Answers";
import { ProjectSelect } from "./ProjectSelect";
import "./sight.css";

/** An answer takes a walk through every agent's folders, so the cursor must rest, and the last walk end. */
function useWhy(skill: string | null, project?: string) {
  const lingered = useSettled(skill, 200, null) === skill;
  const isOthers = (request: unknown) => (request as Request<"why"> | null)?.skill !== skill;
  const mustWait = useIsFetching({ queryKey: ["why"], predicate: ({ queryKey }) => isOthers(queryKey[1]) }) > 0;
  return useRead("why", skill && lingered && !mustWait ? { skill, project } : null);
}

/** One line, which leads to the reasons. */
export function SeenBy({ skill }: { skill: Skill }) {
  const isForProjects = skill.enabled && !skill.global;
  const { data, error } = useWhy(skill.installed && !isForProjects ? skill.id : null);
  const answers = data?.agents ?? [];
  // That is the user's choice, and no fault to look into.
  if (isForProjects) return <span className="seen-by">{t("Only in the projects that add it")}</span>;
  if (skill.installed && !data && !error) return <span className="faint">…</span>;
  const isFine = answers.length > 0 && answers.every((answer) => toneOf(answer) === "good");
  return (
    <span className="row wrap seen-by">
      {answers.map((answer) => (
        <span key={answer.agent} className={answer.seen ? "row" : "row faint"}>
          <SeenIcon answer={answer} />
          {answer.agent_name}
        </span>
      ))}
      {!skill.installed && <span className="faint">{t("No agent")}</span>}
      {!isFine && (
        <button type="button" className="link accent" onClick={() => navigate({ detailTab: "prompt" })}>
          {answers.length > 0 && answers.every(({ seen }) => seen)
            ? t("Why is its description cut or missing?")
            : t("Why doesn't the agent see this?")}
        </button>
      )}
    </span>
  );
}

export function WhoSees({ skill }: { skill: string }) {
  const [project, setProject] = useState<string>();
  const read = useWhy(skill, project);
  return (
    <Section title={t("Who sees it")} actions={<ProjectSelect value={project} onChange={setProject} />}>
      <Loaded read={read}>{({ agents }) => <Answers answers={agents} />}</Loaded>
    </Section>
  );
}
