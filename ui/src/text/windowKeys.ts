const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CHOICE = String.raw`[^"'(),]*\?\s*(${STRING})\s*:\s*`;

/** `t("…")`, `t(test ? "…" : "…")`, and the form for many in `plural(count, "…", "…")`. */
const CALLS = [
  new RegExp(String.raw`\bt\(\s*(?:${CHOICE})?(${STRING})`, "g"),
  new RegExp(String.raw`(?<!function )\bplural\([^;]*?,\s*(?:${STRING}),\s*(${STRING})`, "g"),
];

const unquote = (literal: string) => literal.slice(1, -1).replace(/\\(.)/g, (_, c: string) => (c === "n" ? "\n" : c));

/** The texts that a TypeScript file asks to have translated. */
export function windowKeys(source: string): string[] {
  const code = source.replace(/^\s*(\/\/|\/?\*).*$/gm, "");
  const literals = CALLS.flatMap((call) => [...code.matchAll(call)].flatMap((found) => found.slice(1)));
  return literals.filter(Boolean).map(unquote);
}
