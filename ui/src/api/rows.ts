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

function fail(error: unknown): never {
  throw asProblem(error);
}

export async function readRows(): Promise<Listing> {
  const before = known;
  const answer = await invoke<Rows>("rows", { since: before?.stamp }).catch(fail);
  known = { stamp: answer.stamp, listing: patched(before?.listing, answer) };
  return known.listing;
}

/** The ids of the skills that a text finds, best first. */
export async function searchRows(text: string): Promise<string[]> {
  const before = known;
  const found = await invoke<(string | number)[]>("search", { text, since: before?.stamp }).catch(fail);
  return found.map((row) => (typeof row === "number" ? (before?.listing.skills[row]?.id ?? "") : row));
}
