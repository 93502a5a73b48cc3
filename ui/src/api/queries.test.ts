import { QueryObserver } from "@tanstack/react-query";
import { expect, test, vi } from "vitest";
import { queryClient, refresh } from "./queries";

test("changes during a read lead to one more read, and wait for its answer", async () => {
  const reads: ((answer: string) => void)[] = [];
  const queryFn = () => new Promise<string>((answer) => reads.push(answer));
  const stop = new QueryObserver(queryClient, { queryKey: ["list", {}], queryFn }).subscribe(() => {});
  const shown = Promise.all([1, 2, 3].map(() => refresh().then(() => queryClient.getQueryData(["list", {}]))));

  reads[0]?.("before");
  await vi.waitFor(() => expect(reads).toHaveLength(2));
  reads[1]?.("after");
  expect(await shown).toEqual(["after", "after", "after"]);
  expect(reads).toHaveLength(2);
  stop();
});
