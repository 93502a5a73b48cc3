import { useEffect, useEffectEvent, useState } from "react";
import { call, type Name, type Request, type Response } from "./call";
import { useTask } from "./useTask";

/** What a write would do. A task and no plain read, since it may contact a server or take long. */
export function useDryRun<N extends Name>(name: N, request: Request<N>) {
  const task = useTask();
  const [answered, setAnswered] = useState<{ asked: string; plan: Response<N> }>();
  const asked = JSON.stringify(request);

  async function again() {
    const plan = await task.run((options) => call(name, request, { ...options, dryRun: true }));
    if (plan) setAnswered({ asked, plan });
  }
  const ask = useEffectEvent((_asked: string) => void again());
  useEffect(() => ask(asked), [asked]);

  return { task, again, plan: answered?.asked === asked ? answered.plan : undefined };
}
