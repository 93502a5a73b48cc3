import type { ListedSkill, Sight } from "../api/bindings";

/** A skill's entry with its position in the listing, or the text between entries. */
export type Piece = { text: string; skill?: ListedSkill; position: number };

/** Cuts a listing into lines that belong together. No text is lost but the line ends between pieces. */
export function piecesOf({ text, skills }: Pick<Sight, "text" | "skills">): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  function addBetween(end: number) {
    const between = text.slice(done, end).replace(/^\n|\n$/g, "");
    if (between) pieces.push({ text: between, position: -1 });
  }
  skills.forEach((skill, position) => {
    const start = text.indexOf(skill.text, done);
    if (start < 0) return;
    addBetween(start);
    pieces.push({ text: skill.text, skill, position });
    done = start + skill.text.length;
  });
  addBetween(text.length);
  return pieces;
}

/** The skills that fit alike, taken together. `position` is that of the first. */
export function byFit(skills: ListedSkill[]) {
  const groups: { position: number; count: number; cost: number; fit: ListedSkill["fit"] }[] = [];
  skills.forEach(({ fit, cost }, position) => {
    const group = groups.find((other) => other.fit === fit);
    if (group) Object.assign(group, { count: group.count + 1, cost: group.cost + cost });
    else groups.push({ position, count: 1, cost, fit });
  });
  return groups;
}
