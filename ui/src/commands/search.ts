import { type Command, type CommandGroup, isCommand } from "./command";

const FIT = { none: 0, heading: 1, inside: 2, words: 3, start: 4, firstWords: 5, whole: 6 };
const MOST_IN_GROUP = 20;
const MOST_GROUPS = 12;

/** Gives a function that rates a label against what was typed: 0 is no match, and more is better. */
export function raterFor(text: string) {
  const typed = text.trim().toLowerCase();
  const words = typed.split(/\s+/);
  return (name: string, heading = "") => {
    const label = name.toLowerCase();
    if (label === typed) return FIT.whole;
    if (label.startsWith(typed)) return label[typed.length] === " " ? FIT.firstWords : FIT.start;
    const rest = words.filter((word) => !label.includes(word));
    if (!rest.every((word) => heading.toLowerCase().includes(word))) return FIT.none;
    if (rest.length === words.length) return FIT.heading;
    const parts = `${label} ${heading.toLowerCase()}`.split(/[\s-]/);
    return words.every((word) => parts.some((part) => part.startsWith(word))) ? FIT.words : FIT.inside;
  };
}

/** The best of `items`, in their own order where they are rated alike. */
export function best<T>(items: T[], rate: (item: T) => number) {
  return items
    .map((item) => ({ item, fit: rate(item) }))
    .filter(({ fit }) => fit > FIT.none)
    .sort((a, b) => b.fit - a.fit)
    .slice(0, MOST_IN_GROUP);
}

/** What can be run and matches `text`. The group with the best match comes first, so that Enter runs that. */
export function search(groups: CommandGroup[], text: string): { heading: string; commands: Command[] }[] {
  const usable = groups
    .map((group) => ({ ...group, commands: group.commands.filter(isCommand).filter(({ disabled }) => !disabled) }))
    .filter(({ commands }) => commands.length > 0);
  if (!text.trim()) return usable.filter(({ minor }) => !minor);
  const rate = raterFor(text);
  return usable
    .map(({ heading, commands, minor }) => {
      const found = best(commands, ({ label }) => rate(label, heading));
      const { fit = FIT.none, item: first } = found[0] ?? {};
      // A bare name means the skill or project of that name, not a choice in some list.
      const isChoice = fit === FIT.whole || first?.checked !== undefined;
      const lowered = (isChoice ? Math.min(fit, FIT.start) : fit) - 0.5;
      return { heading, commands: found.map(({ item }) => item), fit: minor ? lowered : fit };
    })
    .filter(({ commands }) => commands.length > 0)
    .sort((a, b) => b.fit - a.fit)
    .slice(0, MOST_GROUPS);
}
