import { keepPreviousData, type Query, QueryClient, skipToken, useQuery } from "@tanstack/react-query";
import type { Change, Problem } from "./bindings";
import { call, type Name, type Request, type Response } from "./call";
import { type Listing, readRows } from "./rows";

export const queryClient = new QueryClient({
  // The core is in this process: there is no network to wait for, and it says when an answer is stale.
  defaultOptions: { queries: { networkMode: "always", retry: false, staleTime: Infinity, gcTime: 30_000 } },
});

/**
 * Reads through an operation, or nothing while `request` is null. `keep` shows the last answer until the next;
 * `fresh` asks again even if no change was reported.
 */
export function useRead<N extends Name>(name: N, request: Request<N> | null, { keep = false, fresh = false } = {}) {
  return useQuery<Response<N>, Problem>({
    queryKey: [name, request],
    queryFn: request ? () => call(name, request) : skipToken,
    refetchOnMount: fresh ? "always" : true,
    placeholderData: keep ? keepPreviousData : undefined,
  });
}

const LIST = {
  queryKey: ["list", {}],
  // `readRows` has kept what is unchanged, and comparing 10,000 rows again would take longer than reading them.
  structuralSharing: false,
  async queryFn(): Promise<Listing> {
    const first = await readRows();
    if (first.complete) return first;
    queryClient.setQueryData(LIST.queryKey, first);
    return readRows();
  },
};

/** Every skill of the Library. */
export const useList = () => useQuery<Listing, Problem>(LIST);

/** False while only the first screenful is there: counts would be wrong, and a group's switch would miss skills. */
export function useIsListed() {
  const { data, isError } = useQuery({ ...LIST, select: ({ complete }) => complete });
  return data === true || isError;
}

/** Asks for the first screen before anything is drawn. */
export const readAhead = () => void queryClient.prefetchQuery(LIST);

/** These depend on their request alone, or contact a server, which only the user may cause. */
const NEVER_STALE: Name[] = ["preview_found", "companions", "featured", "search_directory"];
const OF_DRAFTS: Name[] = [
  "draft",
  "read_file",
  "show",
  "diff",
  "review",
  "preview_publish",
  "compose",
  "cost",
  "server",
  "request_results",
];
const OF_FOLDERS: Name[] = ["changes", "folder_diff", "folders", "preview_publish"];
const OF_DISK: Name[] = [
  ...OF_FOLDERS,
  "connections",
  "doctor",
  "unmanaged",
  "server",
  "projects",
  "project",
  "agents",
  "approvals",
  "pending_updates",
  "overview",
  "show",
  "history",
  "sight",
  "why",
];
/** These walk agents' folders, count tokens or rank skills, so no action waits for them. */
const SLOW: Name[] = [
  "changes",
  "folder_diff",
  "folders",
  "doctor",
  "unmanaged",
  "compose",
  "sight",
  "why",
  "cost",
  "approvals",
  "overlaps",
  "request_results",
  "connections",
];

/** A burst of changes costs each query one more read, not one for each change. */
async function readAgain({ state, promise, queryKey }: Query) {
  // A read that is under way may have been answered before the change.
  if (state.fetchStatus === "fetching") await promise?.catch(() => {});
  await queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false });
}

const PAUSE = 100;
const nameOf = ({ queryKey }: Query) => queryKey[0] as Name;
const isSlow = (query: Query) => SLOW.includes(nameOf(query));
const isBrief = (query: Query) => !isSlow(query) && !NEVER_STALE.includes(nameOf(query));
const postponed = new Set<Query>();

/** Slow reads would take the processor from the others, so they wait for a pause in those. */
function readPostponed() {
  if (queryClient.isFetching({ predicate: isBrief })) return void setTimeout(readPostponed, PAUSE);
  for (const query of postponed) void readAgain(query);
  postponed.clear();
}

async function refetch(wanted: (name: Name) => boolean) {
  const queries = queryClient.getQueryCache().findAll({ predicate: (query) => wanted(nameOf(query)) });
  if (postponed.size === 0) setTimeout(readPostponed, PAUSE);
  for (const query of queries.filter(isSlow)) postponed.add(query);
  await Promise.all(queries.filter((query) => !isSlow(query)).map(readAgain));
}

/** Resolves when what is on screen shows the present state. */
export const refresh = () => refetch((name) => !NEVER_STALE.includes(name));

/** The user may be back from editing a skill, sooner than the core's next look. */
export const lookAtFolders = () => void refetch((name) => OF_FOLDERS.includes(name));

let afterTyping: ReturnType<typeof setTimeout> | undefined;

export function followChange(change: Change) {
  if (change.kind === "state") return void refresh();
  if (change.kind === "disk") return void refetch((name) => OF_DISK.includes(name));
  void refetch((name) => OF_DRAFTS.includes(name));
  // The list can hold 10,000 skills: too many to read again at each autosave.
  clearTimeout(afterTyping);
  afterTyping = setTimeout(
    () => refetch((name) => ["list", "search_ids", "doctor", "sight", "why"].includes(name)),
    700,
  );
}
