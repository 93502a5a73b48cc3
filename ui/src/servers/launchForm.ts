import type { ServerLaunch } from "../api/bindings";
import type { Request } from "../api/call";

/** A launch as it is typed. Variables and headers are one to a line. */
export type LaunchForm = {
  kind: "command" | "url";
  command: string;
  variables: string;
  folder: string | null;
  url: string;
  headers: string;
  connection: string;
};

const quoted = (word: string) => (/^[\w@%+=:,./~{}-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);

export const commandLine = (launch: ServerLaunch) => launch.command.map(quoted).join(" ");

export const lines = (pairs: ServerLaunch["variables"], separator: string) =>
  Object.entries(pairs).map((pair) => pair.join(separator));

/** Null if a line has no separator. */
function pairs(text: string, separator: string) {
  const typed = text.split("\n").filter((line) => line.trim());
  if (!typed.every((line) => line.includes(separator))) return null;
  const pair = (line: string, at = line.indexOf(separator)) => [line.slice(0, at).trim(), line.slice(at + 1).trim()];
  return Object.fromEntries(typed.map((line) => pair(line))) as Record<string, string>;
}

export const formOf = (launch?: ServerLaunch): LaunchForm => ({
  kind: launch?.url ? "url" : "command",
  command: launch ? commandLine(launch) : "",
  variables: lines(launch?.variables ?? {}, "=").join("\n"),
  folder: launch?.folder ?? null,
  url: launch?.url ?? "",
  headers: lines(launch?.headers ?? {}, ": ").join("\n"),
  connection: launch?.connection ?? "",
});

/** Null until the form is complete. */
export function requestOf(form: LaunchForm): Request<"review_server"> | null {
  const connection = form.connection.trim() || null;
  const launch = { command: [], variables: {}, folder: null, url: null, headers: {}, connection };
  if (form.kind === "url") {
    const headers = pairs(form.headers, ":");
    return form.url.trim() && headers ? { launch: { ...launch, url: form.url, headers } } : null;
  }
  const variables = pairs(form.variables, "=");
  if (!form.command.trim() || !variables) return null;
  return { launch: { ...launch, variables, folder: form.folder }, command_line: form.command };
}
