import { useState } from "react";
import { act, complain } from "../actions/act";
import type { Stage } from "../api/bindings";
import { call } from "../api/call";
import { toggled } from "../kit/toggled";

/** A stage's skills are written as a whole, so each tick waits for the one before, and reads them anew. */
let queue: Promise<unknown> = Promise.resolve();

async function write(project: string, id: string, name: string, on: boolean) {
  const { stages, problems } = await call("project", { project });
  const stage = stages.find((one) => one.id === id);
  if (!stage) return;
  await act("stage_set", { project, stage: id, skills: toggled(stage.skills, [name], on) }, { seen: problems });
}

type Tick = { id: string; name: string; on: boolean };

/** A cell moves at once, and falls back to the manifest when the change has been made or refused. */
export function useTicks(project: string) {
  const [pending, setPending] = useState<Tick[]>([]);
  return {
    isBusy: pending.length > 0,
    isTicked: ({ id, skills }: Stage, name: string) =>
      pending.findLast((tick) => tick.id === id && tick.name === name)?.on ?? skills.includes(name),
    tick({ id }: Stage, name: string, on: boolean) {
      const tick = { id, name, on };
      setPending((all) => [...all, tick]);
      queue = queue
        .then(() => write(project, id, name, on))
        .catch(complain)
        .finally(() => setPending((all) => all.filter((other) => other !== tick)));
    },
  };
}
