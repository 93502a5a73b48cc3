import { setTimeout as pause } from "node:timers/promises";
import { inspect, isDeepStrictEqual } from "node:util";

export const PATIENCE = Number(process.env.SKILLYARD_PATIENCE ?? 120) * 1000;

/** Tries `probe` until it gives something truthy without throwing. */
export async function until(what, probe) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    let cause;
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}. ${cause ?? ""}`);
    await pause(40);
  }
}

/** Waits until `read` gives `expected`, or text that matches it if it is a pattern. */
export const becomes = (read, expected) =>
  until(inspect(expected), async () => {
    const found = await read();
    if (expected instanceof RegExp ? expected.test(found) : isDeepStrictEqual(found, expected)) return true;
    throw new Error(`Found ${inspect(found)}`);
  });
