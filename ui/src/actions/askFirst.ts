import { type CallOptions, call, type Name, type Request } from "../api/call";
import { askToFetch } from "../projects/FetchDialog";
import { askApproval } from "../rights/ApprovalDialog";
import { requestsOfAdding } from "../rights/requests";

export type Agreed = Pick<CallOptions, "consent"> & {
  /** The addresses that the user has been shown, and lets a sync fetch from. */
  sources?: string[];
};

/** Asks what a write must not do unasked, and adds the answer to `agreed`. Gives null if the user declines. */
export async function askFirst(name: Name, request: unknown, agreed: Agreed): Promise<Agreed | null> {
  if (name === "project_add" && !agreed.consent) {
    const requests = await requestsOfAdding(request as Request<"project_add">);
    if (requests.length === 0) return agreed;
    const consent = await askApproval(requests);
    return consent && { ...agreed, consent };
  }
  if (name === "project_sync") {
    const { id, new_sources: sources } = await call("project", { project: (request as Request<typeof name>).project });
    if (sources.every((address) => agreed.sources?.includes(address))) return agreed;
    // The lock may change while the question is open, so it is read again.
    return (await askToFetch(id, sources)) && askFirst(name, request, { ...agreed, sources });
  }
  return agreed;
}
