import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { linkTo } from "../markdown/links";

/** In a link, any of the skill's files. Elsewhere only those that start with what is typed, so that prose is left alone. */
export function completePath(context: CompletionContext, path: string, files: string[]): CompletionResult | null {
  const others = files.filter((file) => file !== path);
  const link = context.matchBefore(/\]\([^\s():#]*/);
  if (link) return { from: link.from + 2, options: others.map((file) => ({ label: linkTo(file, path) })) };
  const word = context.matchBefore(/`?[\p{L}\p{N}_./-]*/u);
  if (!word) return null;
  const typed = word.text.replace("`", "");
  const isPath = typed.includes("/") || (word.text.startsWith("`") && typed.length > 1);
  const options = others.filter((file) => file.startsWith(typed) && file !== typed).map((label) => ({ label }));
  return isPath || context.explicit ? { from: word.to - typed.length, options } : null;
}

export const pathCompletion = (path: string, files: () => string[]) =>
  autocompletion({ icons: false, override: [(context) => completePath(context, path, files())] });
