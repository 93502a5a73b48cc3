import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { CLI } from "./home.js";

/** Only a merge changes `main` from now on, and a new branch gets the address of its pull request. */
export function protect(repository) {
  const hooks = {
    "pre-receive": "grep -q heads/main || exit 0; echo 'Changes must be made through a pull request.'; exit 1",
    "post-receive": "echo https://git.example.com/acme/pull/new",
  };
  for (const [name, script] of Object.entries(hooks)) {
    writeFileSync(`${repository}/hooks/${name}`, `#!/bin/sh\n${script}\n`);
    chmodSync(`${repository}/hooks/${name}`, 0o755);
  }
}

/** Gives a project the MCP skill `notes`, whose tool `append` writes. */
export function addNotes(home, project) {
  home.write("server.py", readFileSync(new URL("../../../tests/support/mcp_server.py", import.meta.url)));
  const properties = { text: { type: "string", description: "What to add" }, at: { enum: ["top", "end"] } };
  const tools = [{ name: "append", inputSchema: { type: "object", properties, required: ["text"] } }];
  home.write("script.json", JSON.stringify({ tools }));
  home.run(CLI, "server", "add", "notes", "--tool", "append", "--", "python3", "server.py", "script.json");
  home.cli("project", "add", "notes", "--approve", "--project", project);
}

/** A run whose program is the relay itself, so that the caller is its agent. */
export async function runRelay(home, project) {
  const words = ["run", "--project", project, "--", CLI, "server", "relay", "notes"];
  const child = spawn(CLI, words, { env: home.env, cwd: home.root, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface(child.stdout);
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    return JSON.parse((await once(lines, "line"))[0]).result;
  }
  const clientInfo = { name: "test", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  const append = async (given) => (await request("tools/call", { name: "append", arguments: given })).content[0].text;
  return { child, append };
}
