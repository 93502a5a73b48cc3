import { complain } from "../actions/act";
import type { Fix, Problem } from "../api/bindings";
import { call, type Request } from "../api/call";
import { ask } from "../kit/dialogs";
import { ConnectDialog } from "./ConnectDialog";

/** Only the user can supply a secret, so such a fix opens a dialog. */
export const connectionToMend = (fix: Fix) =>
  fix.kind === "connect" ? (fix.request as Request<"connect">).name : null;

/** Resolves once the dialog shows, with a promise of whether its last connection was made. */
async function open(names: string[], isOffer: boolean) {
  const known = await call("connections", { names }).catch(complain);
  if (!known?.connections.length) return null;
  return { made: ask<true>((answer) => <ConnectDialog known={known} isOffer={isOffer} done={() => answer(true)} />) };
}

export const askToConnect = async (names: string[]) => (await (await open(names, false))?.made) ?? null;

/** Opens one dialog for all the connections that a write found missing, and gives the warnings that it covers. */
export async function offerMissing(warnings: Problem[]) {
  const missing = warnings.filter(({ fixes }) => fixes.some(connectionToMend));
  const names = missing.flatMap(({ fixes }) => fixes.flatMap((fix) => connectionToMend(fix) ?? []));
  return names.length > 0 && (await open(names, true)) ? missing : [];
}
