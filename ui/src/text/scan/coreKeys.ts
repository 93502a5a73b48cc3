/** Comments, raw strings and characters are matched only so that their quotes start no string. */
const TOKEN = /\/\/.*|\bb?r(#*)"[\s\S]*?"\1|'(?:\\.|[^'\\])'|b?"((?:[^"\\]|\\[\s\S])*)"/g;

/** What comes before a string that is searched for, or is for a programmer. */
const NOT_SHOWN =
  /(\b(expect|contains|starts_with|ends_with|strip_prefix|split_once|pattern!|unreachable!|panic!)\(\s*|(signs:|const CUT:.*=) &?\[[^\]]*)$/;
const SQL = /^\s*(SELECT|INSERT|REPLACE|UPDATE|DELETE|CREATE|DROP|PRAGMA|BEGIN|AND|WITH|ATTACH|VACUUM)\b/;

function template(literal: string) {
  let position = 0;
  return literal
    .replace(/\\\n\s*/g, "")
    .replace(/\\(.)/g, (_, c: string) => (c === "n" ? "\n" : c))
    .replace(/\{(\w*)(:\?)?\}/g, (_, slot: string) => `{${slot || position++}}`);
}

const isProse = (text: string) =>
  /[a-z]/.test(text) &&
  /[A-Za-z]{2}/.test(text.replace(/\{\w+\}/g, "")) &&
  /\S \S|^[A-Z][a-z]+\.$/.test(text) &&
  !/\n/.test(text);

/**
 * Every string of a Rust file that reads as English. Templates reach their macros by way of variables and tables,
 * so looking only inside the macros would miss many. The `{}` of a `format!` become `{0}`, `{1}` and so on.
 */
export function coreKeys(source: string): string[] {
  const [code = ""] = source.split(/^#\[cfg\(test\)\]\nmod \w+ \{/m);
  return [...code.matchAll(TOKEN)]
    .filter(({ index }) => !NOT_SHOWN.test(code.slice(Math.max(0, index - 600), index)))
    .map((found) => template(found[2] ?? ""))
    .filter((text) => isProse(text) && !SQL.test(text));
}
