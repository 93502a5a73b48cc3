import { keepPreviousData, type Query, QueryClient, skipToken, useQuery } from "@tanstack/react-query";
import { type Change, EFFECTS, type Overview, type Problem, type Topic } from "./bindings";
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

/** One field, so that a change of the others, as of the active skills at each switch, draws nothing again. */
export function useOverview<Field extends keyof Overview>(field: Field) {
  return useQuery<Overview, Problem, Overview[Field]>({
    queryKey: ["overview", {}],
    queryFn: () => call("overview", {}),
    select: (overview) => overview[field],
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

/** A burst of changes costs each query one more read, not one for each change. */
async function readAgain({ state, promise, queryKey }: Query) {
  // A read that is under way may have been answered before the change.
  if (state.fetchStatus === "fetching") await promise?.catch(() => {});
  await queryClient.invalidateQueries({ queryKey, exact: true }, { cancelRefetch: false });
}

const PAUSE = 100;
const effectsOf = ({ queryKey }: Query) => EFFECTS[queryKey[0] as Name];
const isSlow = (query: Query) => effectsOf(query).slow;
/** One that reads nothing of ours may be waiting for a server. */
const isBrief = (query: Query) => !isSlow(query) && effectsOf(query).reads.length > 0;
const postponed = new Set<Query>();

/** The longer slow reads take, the longer a run of changes must have ended before they start. */
const LONGEST_QUIET = 1500;
let quiet = 0;
let lastChange = 0;

/** Slow reads would take the processor from the others, so they wait for a pause in those. */
async function readPostponed() {
  if (Date.now() - lastChange < quiet || queryClient.isFetching({ predicate: isBrief }))
    return void setTimeout(readPostponed, PAUSE);
  const start = Date.now();
  const reads = [...postponed].map(readAgain);
  postponed.clear();
  await Promise.all(reads);
  quiet = Math.min((Date.now() - start) / 2, LONGEST_QUIET);
}

async function refetch(...changed: Topic[]) {
  const isStale = (query: Query) => effectsOf(query).reads.some((topic) => changed.includes(topic));
  const queries = queryClient.getQueryCache().findAll({ predicate: isStale });
  if (changed.includes("records")) lastChange = Date.now();
  if (postponed.size === 0) setTimeout(readPostponed, PAUSE);
  for (const query of queries.filter(isSlow)) postponed.add(query);
  await Promise.all(queries.filter((query) => !isSlow(query)).map(readAgain));
}

/** Resolves when what is on screen shows what this operation has changed. */
export const refreshAfter = (name: Name) => refetch(...EFFECTS[name].changes);

/** The user may be back from editing a skill, sooner than the core's next look. */
export const lookAtFolders = () => void refetch("folders");

let afterTyping: ReturnType<typeof setTimeout> | undefined;

export function followChange(change: Change) {
  if (change.kind === "state") return void refetch("records");
  if (change.kind === "disk") return void refetch("disk");
  void refetch("drafts");
  // The list can hold 10,000 skills: too many to read again at each autosave.
  clearTimeout(afterTyping);
  afterTyping = setTimeout(() => refetch("draft_summaries"), 700);
}
