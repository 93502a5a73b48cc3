import type { ApprovalRequest, Problem } from "../api/bindings";
import { call, type Request } from "../api/call";

export const awaitedBy = (problem: Problem) => problem.fixes.flatMap(({ approves }) => approves);

async function describe(name: string, project: string): Promise<ApprovalRequest> {
  const skill = { skill: name };
  const [{ version, tree, rights }, { scripts }] = await Promise.all([call("show", skill), call("review", skill)]);
  return { name, version, tree, rights, scripts, more: null, global: false, projects: [project] };
}

/** What to show before skills are added to a project: those that the core holds back, and those that may write. */
export async function requestsOfAdding(request: Request<"project_add">) {
  const [held, { skills }] = await Promise.all([
    call("project_add", request, { dryRun: true, moveAside: true }).then(() => [], awaitedBy),
    call("list", { access: "may_write" }),
  ]);
  const guessed = skills
    .filter(({ name, shadowed_by }) => !shadowed_by && request.skills.includes(name))
    .filter(({ name }) => !held.some((other) => other.name === name));
  return [...held, ...(await Promise.all(guessed.map(({ name }) => describe(name, request.project))))];
}
