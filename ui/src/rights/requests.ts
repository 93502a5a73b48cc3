import type { ApprovalRequest, Problem } from "../api/bindings";
import { call, type Request } from "../api/call";

export const awaitedBy = (problem: Problem) => problem.fixes.flatMap(({ approves }) => approves);

async function describe(name: string, project: string): Promise<ApprovalRequest> {
  const skill = { skill: name };
  const [{ version, tree, rights }, { scripts }] = await Promise.all([call("show", skill), call("review", skill)]);
  return { name, version, tree, rights, scripts, more: null, findings: [], global: false, projects: [project] };
}

/** Those of the skills to be added to a project that may write. The core holds back none for such a guess. */
export async function guessedOfAdding(request: Request<"project_add">) {
  const { skills } = await call("list", { access: "may_write" });
  const guessed = skills.filter(({ name, shadowed_by }) => !shadowed_by && request.skills.includes(name));
  return Promise.all(guessed.map(({ name }) => describe(name, request.project)));
}
