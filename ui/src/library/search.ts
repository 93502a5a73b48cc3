import { keepPreviousData, QueryObserver, type QueryObserverOptions, skipToken } from "@tanstack/react-query";
import { create } from "zustand";
import type { Problem } from "../api/bindings";
import { queryClient } from "../api/queries";
import { searchRows } from "../api/rows";
import { useNavigation } from "../app/navigation";

type Found = { text: string; ids: string[] };

const searchFor = (text: string): QueryObserverOptions<Found, Problem> => ({
  queryKey: ["search_ids", { text }],
  queryFn: text ? async () => ({ text, ids: await searchRows(text) }) : skipToken,
  structuralSharing: false,
  placeholderData: text ? keepPreviousData : undefined,
});

const search = new QueryObserver(queryClient, searchFor(""));

/**
 * What the search field finds, or nothing while it is empty. The last answer stays until the next.
 * It lives outside React, so that a key asks at once, and only the answer renders the list.
 */
export const useSearch = create(() => search.getCurrentResult());

search.subscribe((result) => useSearch.setState(result, true));
useNavigation.subscribe(({ query }, before) => {
  if (query !== before.query) search.setOptions(searchFor(query.trim()));
});
