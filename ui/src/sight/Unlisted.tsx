import { ListChecks } from "lucide-react";
import { useMemo, useState } from "react";
import { ProblemList } from "../actions/ProblemList";
import type { Sight } from "../api/bindings";
import { useList, useRead } from "../api/queries";
import { Empty } from "../kit/display";
import { SearchInput } from "../kit/inputs";
import { useSettled } from "../kit/useSettled";
import { VirtualList } from "../kit/VirtualList";
import { matches } from "../text/format";
import { t } from "../text/i18n";
import type { Scene } from "./scene";

/** What the agent passes over in its folders, then the installed and unmanaged skills that never reach them. */
export function useUnlisted(sight: Sight) {
  const library = useList().data?.skills;
  const unmanaged = useRead("unmanaged", {}).data?.skills;
  return useMemo(() => {
    const listed = new Set(sight.skills.flatMap(({ name, managed_as }) => [name, managed_as]));
    const others = [...(library?.filter(({ installed }) => installed) ?? []), ...(unmanaged ?? [])];
    return [...new Set([...sight.unlisted, ...others.map(({ name }) => name).filter((name) => !listed.has(name))])];
  }, [sight, library, unmanaged]);
}

function Reasons({ name, sight, scene }: { name: string; sight: Sight; scene: Scene }) {
  const told = sight.unlisted.includes(name) ? sight.problems.filter(({ skill }) => skill === name) : [];
  // Rows that only scroll past are not asked about.
  const lingered = useSettled(true, 120, false);
  const { data, error } = useRead("why", told.length === 0 && lingered ? { ...scene, skill: name } : null);
  const [answer] = data?.agents ?? [];
  // A note on the whole listing would repeat under every skill.
  const asked = answer?.problems.filter(({ skill }, index) => index === 0 || skill !== null);
  const problems = told.length > 0 ? told : error ? [error] : asked;
  return (
    <article className="stack tight unlisted" aria-label={name} aria-busy={!problems}>
      <h3 className="clip selectable">{name}</h3>
      {answer?.seen && answer.entry && <p className="soft">{t("Listed as {name}.", { name: answer.entry.name })}</p>}
      {problems && <ProblemList problems={problems} />}
    </article>
  );
}

export function Unlisted({ names, sight, scene }: { names: string[]; sight: Sight; scene: Scene }) {
  const [filter, setFilter] = useState("");
  if (names.length === 0) {
    const text = t("{agent} lists every skill that is installed or in its folders.", { agent: sight.agent_name });
    return <Empty icon={ListChecks} title={t("Nothing is left out")} text={text} />;
  }
  return (
    <>
      {(names.length > 8 || filter) && (
        <SearchInput className="costs-filter" label={t("Find a skill")} value={filter} onChange={setFilter} />
      )}
      <VirtualList items={names.filter((name) => matches(filter, name))} estimate={112} className="padded">
        {(name) => <Reasons key={name} name={name} sight={sight} scene={scene} />}
      </VirtualList>
    </>
  );
}
