// The core stores some sentences and quotes them later, when their templates are long gone: an error inside another,
// the reason for skipping a file, an operation in the log. They are recognised by the templates that could make them.

type Values = Record<string, string>;
type Fill = (template: string, values: Values) => string;
type Shape = { template: string; slots: string[]; pieces: string[]; letters: number };

const SLOT = /\{(\w+)\}/;

/** A template with fewer letters of its own, such as "{name} in {0}", would also fit what git or a server said. */
const MIN_OWN_LETTERS = 6;

/** Longer text is some program's output. */
const MAX_LENGTH = 2000;

const known = new Map<string, { templates: Set<string>; shapes: Shape[] }>();

export function learnTemplates(language: string, templates: string[]) {
  const shapes = templates.map((template): Shape => {
    const parts = template.split(SLOT);
    const pieces = parts.filter((_, at) => at % 2 === 0);
    const letters = pieces.join("").replace(/[^a-z]/gi, "").length;
    return { template, slots: parts.filter((_, at) => at % 2 === 1), pieces, letters };
  });
  const slotted = shapes.filter(({ slots }) => slots.length > 0).sort((a, b) => b.letters - a.letters);
  known.set(language, { templates: new Set(templates), shapes: slotted });
}

/** The values with which the template gives this text. */
function valuesIn(text: string, { slots, pieces }: Shape): Values | undefined {
  const [first = "", ...others] = pieces;
  const last = others.at(-1) ?? "";
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const values: Values = {};
  let start = first.length;
  for (const [index, slot] of slots.entries()) {
    const piece = others[index] ?? "";
    const end = index === slots.length - 1 ? text.length - last.length : text.indexOf(piece, start + 1);
    if (end <= start) return undefined;
    values[slot] = text.slice(start, end);
    start = end + piece.length;
  }
  return values;
}

/** The text in the language, if it is the core's: one sentence, or a problem's line, cause and next step. */
export function retell(text: string, language: string, fill: Fill, isSurelyOurs = false): string {
  const learnt = known.get(language);
  if (!learnt || text.length > MAX_LENGTH || !/\S \S|\.$/.test(text)) return text;

  const whole = (sentence: string) => {
    if (learnt.templates.has(sentence)) return fill(sentence, {});
    for (const shape of learnt.shapes) {
      const values = (isSurelyOurs || shape.letters >= MIN_OWN_LETTERS) && valuesIn(sentence, shape);
      if (values) return fill(shape.template, values);
    }
    return undefined;
  };

  const [, line, rest] = /^Line (\d+): (.*)$/s.exec(text) ?? [];
  if (line && rest) return fill("Line {line}: ", { line }) + retell(rest, language, fill);
  if (learnt.templates.has(text)) return fill(text, {});
  // The split comes first, or a slot at the end of the cause would swallow the next step.
  for (const { index } of text.matchAll(/(?<=\.) /g)) {
    const step = whole(text.slice(index + 1));
    const cause = step && whole(text.slice(0, index));
    if (cause) return cause.endsWith("。") ? cause + step : `${cause} ${step}`;
  }
  return whole(text) ?? text;
}
