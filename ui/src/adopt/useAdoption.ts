import { useState } from "react";
import { act } from "../actions/act";
import type { Unmanaged } from "../api/bindings";
import { useRead } from "../api/queries";
import { toggled } from "../kit/toggled";
import { type Choices, isChosen, withChoice } from "./choices";
import { reportLeftAlone } from "./LeftAlone";

/** What there is to adopt, and what the user has chosen of it. */
export function useAdoption() {
  const [projects, setProjects] = useState<string[]>([]);
  const [choices, setChoices] = useState<Choices>({});
  const offered = useRead("unmanaged", {}, { fresh: true }).data?.projects ?? [];
  const read = useRead("unmanaged", projects.length > 0 ? { projects } : {}, { keep: true });
  const skills = read.data?.skills ?? [];
  const chosen = skills.filter((skill) => isChosen(choices, skill));
  return {
    read,
    skills,
    chosen,
    offered,
    projects,
    /** The skills on show are not yet those of the ticked projects. */
    isBehind: read.isPlaceholderData,
    choose: (some: Unmanaged[], on: boolean) => setChoices(withChoice(choices, some, on)),
    chooseProject: (path: string, on: boolean) => setProjects(toggled(projects, [path], on)),
    async adopt() {
      const adopted = await act("adopt", { skills: chosen.flatMap(({ paths }) => paths), projects });
      if (adopted) reportLeftAlone(adopted);
      return adopted;
    },
  };
}

export type Adoption = ReturnType<typeof useAdoption>;
