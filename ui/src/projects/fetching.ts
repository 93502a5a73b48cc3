import { create } from "zustand";
import { act } from "../actions/act";
import type { Progress } from "../api/bindings";
import type { Request } from "../api/call";

type Fetching = { progress?: Progress; cancel: () => void };

/** By project path. A fetch goes on while the user looks at something else. */
export const useFetching = create<Record<string, Fetching | undefined>>(() => ({}));

/** Runs a write that may fetch. `sources` are the new addresses that the user has in front of them. */
export async function fetchFor<N extends "project_sync" | "project_import">(
  name: N,
  request: Request<N>,
  sources: string[] = [],
) {
  const stop = new AbortController();
  const cancel = () => stop.abort();
  const report = (fetching?: Fetching) => useFetching.setState({ [request.project]: fetching });
  // A late report must not outlive the end.
  const onProgress = (progress: Progress) => useFetching.getState()[request.project] && report({ progress, cancel });
  report({ cancel });
  await act(name, request, { sources, signal: stop.signal, onProgress });
  report();
}
