import type { Problem } from "../api/bindings";
import { asProblem, type CallOptions, call, type Name, type Request } from "../api/call";
import { askToFetch } from "../projects/FetchDialog";
import { askApproval } from "../rights/ApprovalDialog";
import { askAboutFlagged } from "../rights/FlaggedDialog";
import { awaitedBy, guessedOfAdding } from "../rights/requests";

export type Agreed = Pick<CallOptions, "consent" | "leaveOut"> & {
  /** The addresses that the user has been shown, and lets a sync fetch from. */
  sources?: string[];
};

const withTrees = (agreed: Agreed, trees: string[]): Agreed => ({
  ...agreed,
  consent: { trees: [...(agreed.consent?.trees ?? []), ...trees] },
});

/** Asks about the versions that the core refused a write for, and adds the answer to `agreed`. */
export async function askAbout(name: Name, refusal: Problem, agreed: Agreed): Promise<Agreed | null> {
  const requests = awaitedBy(refusal);
  const trees = requests.map(({ tree }) => tree);
  if (refusal.code !== "flagged") return (await askApproval(requests)) && withTrees(agreed, trees);
  const choice = await askAboutFlagged(name, refusal);
  if (choice !== "without") return choice && withTrees(agreed, trees);
  return { ...agreed, leaveOut: [...(agreed.leaveOut ?? []), ...requests.map((request) => request.name)] };
}

/** Shows the skills that the core holds back from a project together with those that may write. */
async function askBeforeAdding(request: Request<"project_add">, agreed: Agreed): Promise<Agreed | null> {
  const { consent, leaveOut } = agreed;
  const trial = call("project_add", request, { consent, leaveOut, dryRun: true, moveAside: true });
  const refusal = await trial.then(() => null, asProblem);
  if (refusal?.code === "flagged") {
    const answered = await askAbout("project_add", refusal, agreed);
    return answered && askBeforeAdding(request, answered);
  }
  const held = refusal ? awaitedBy(refusal) : [];
  const guessed = (await guessedOfAdding(request)).filter(
    ({ name, tree }) =>
      !consent?.trees.includes(tree) && !leaveOut?.includes(name) && !held.some((other) => other.name === name),
  );
  if (held.length + guessed.length === 0) return agreed;
  const approved = await askApproval([...held, ...guessed]);
  return approved && withTrees(agreed, approved.trees);
}

/** Asks what a write must not do unasked, and adds the answer to `agreed`. Gives null if the user declines. */
export async function askFirst(name: Name, request: unknown, agreed: Agreed): Promise<Agreed | null> {
  if (name === "project_add") return askBeforeAdding(request as Request<typeof name>, agreed);
  if (name === "project_sync") {
    const { id, new_sources: sources } = await call("project", { project: (request as Request<typeof name>).project });
    if (sources.every((address) => agreed.sources?.includes(address))) return agreed;
    // The lock may change while the question is open, so it is read again.
    return (await askToFetch(id, sources)) && askFirst(name, request, { ...agreed, sources });
  }
  return agreed;
}
