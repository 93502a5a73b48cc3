import { QueryObserver } from "@tanstack/react-query";
import { expect, test, vi } from "vitest";
import { followChange, queryClient, refreshAfter } from "./queries";

vi.useFakeTimers();

test("changes during a read lead to one more read, and wait for its answer", async () => {
  const reads: ((answer: string) => void)[] = [];
  const queryFn = () => new Promise<string>((answer) => reads.push(answer));
  const stop = new QueryObserver(queryClient, { queryKey: ["list", {}], queryFn }).subscribe(() => {});
  const shown = Promise.all(
    [1, 2, 3].map(() => refreshAfter("install").then(() => queryClient.getQueryData(["list", {}]))),
  );

  reads[0]?.("before");
  await vi.waitFor(() => expect(reads).toHaveLength(2));
  reads[1]?.("after");
  expect(await shown).toEqual(["after", "after", "after"]);
  expect(reads).toHaveLength(2);
  stop();
});

test("a slow read waits for the others, and one serves a burst of changes", async () => {
  queryClient.clear();
  let [slowReads, answer] = [0, (_: string) => {}];
  const observe = (name: string, queryFn: () => Promise<string>) =>
    new QueryObserver(queryClient, { queryKey: [name, {}], queryFn, initialData: "" }).subscribe(() => {});
  const stops = [
    observe("doctor", async () => `${++slowReads}`),
    observe(
      "list",
      () =>
        new Promise((resolve) => {
          answer = resolve;
        }),
    ),
  ];
  void refreshAfter("install");
  followChange({ kind: "disk" });
  await vi.advanceTimersByTimeAsync(1000);
  expect(slowReads).toBe(0);
  answer("listed");
  await vi.advanceTimersByTimeAsync(1000);
  expect(slowReads).toBe(1);
  for (const stop of stops) stop();
});
