import { Channel, invoke } from "@tauri-apps/api/core";
import type { Operations, Problem, Progress } from "./bindings";

export type Name = keyof Operations;
export type Request<N extends Name> = Operations[N]["request"];
export type Response<N extends Name> = Operations[N]["response"];

export type CallOptions = {
  moveAside?: boolean;
  dryRun?: boolean;
  /** The versions that the user has seen and approves with this operation. */
  consent?: { trees: string[] };
  /** The names of the flagged skills that the user goes on without. */
  leaveOut?: string[];
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
};

/** Runs one of the core's operations. It rejects with a `Problem`. */
export async function call<N extends Name>(name: N, request: Request<N>, options: CallOptions = {}) {
  const { moveAside = false, dryRun = false, consent, leaveOut, signal, onProgress } = options;
  const id = signal ? crypto.randomUUID() : null;
  const cancel = () => void invoke("cancel", { id });
  signal?.addEventListener("abort", cancel);
  try {
    return await invoke<Response<N>>("call", {
      name,
      request,
      options: { id, dry_run: dryRun, move_aside: moveAside, consent, on_flagged: leaveOut && { leave_out: leaveOut } },
      progress: onProgress ? new Channel(onProgress) : null,
    });
  } catch (error) {
    throw asProblem(error);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** Gives a failure outside the core, such as one of the webview's, the shape of the core's. */
export function asProblem(error: unknown): Problem {
  if (typeof error === "object" && error !== null && "wording" in error) return error as Problem;
  const message = error instanceof Error ? error.message : String(error);
  return {
    code: "window",
    severity: "error",
    message,
    hint: "",
    wording: { message: "{message}", hint: "", values: { message } },
    skill: null,
    path: null,
    line: null,
    fixable: false,
    fixes: [],
    details: [],
  };
}
