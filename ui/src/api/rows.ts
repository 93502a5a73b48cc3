import { invoke } from "@tauri-apps/api/core";
import type { Skill } from "./bindings";
import { asProblem } from "./call";

/** A long Library starts with only its first screenful, and is not `complete` until the rest has come. */
export type Listing = { skills: Skill[]; complete: boolean };

/** As src-tauri/src/rows.rs sends them: a number is a row's place in the answer before. */
type Rows = { stamp: number; complete: boolean; rows: (Skill | number)[] };

/** Whatever is unchanged stays the same object, so that nothing is drawn again for it. */
export function patched(before: Listing | undefined, { rows, complete }: Omit<Rows, "stamp">): Listing {
  const isSame = rows.length === before?.skills.length && rows.every((row, place) => row === place);
  if (isSame && before.complete === complete) return before;
  return { skills: rows.map((row) => (typeof row === "number" ? (before?.skills[row] as Skill) : row)), complete };
}

let known: { stamp: number; listing: Listing } | undefined;

export async function readRows(): Promise<Listing> {
  const before = known;
  const answer = await invoke<Rows>("rows", { since: before?.stamp }).catch((error) => {
    throw asProblem(error);
  });
  known = { stamp: answer.stamp, listing: patched(before?.listing, answer) };
  return known.listing;
}
