import assert from "node:assert/strict";
import { test } from "node:test";
import { desktopFor } from "./support/desktop.js";
import { CLI, ROOT } from "./support/home.js";
import { becomes } from "./support/until.js";

const SERVER = `${ROOT}tests/support/mcp_server.py`;
const tool = (name, description, readOnlyHint) => ({
  name,
  description,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint },
});
const TOOLS = [tool("find", "Finds <b>notes</b>.", true), tool("wipe", "Deletes them all.", false)];
const entries = (home) => (home.has(".claude.json") ? JSON.parse(home.read(".claude.json")).mcpServers : {});

test("a server is added, switched and pinged, and its changed tools are approved", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  const script = (content) => home.write("my notes.json", JSON.stringify({ tools: TOOLS, ...content }));
  const command = `python3 '${SERVER}' '${script({ fault: "crash" })}'`;
  const window = await desktop.begin();

  await window.click("Add");
  await window.click("Add an MCP server…");
  await window.fill("Command", command);
  await window.fill("Variables", "SORT_KEY=name");
  await window.click("List tools");
  await window.sees(".dialog [role=alert]", /SORT_KEY seems to hold a secret/);
  await window.click("It is not a secret");
  await window.sees(".dialog [role=alert] pre", /Loading\.\.\.\nbad token/);
  script({});
  await window.fill("Variables", "");
  await window.click("List tools");
  await window.sees(".tool-list", /findreadFinds <b>notes<\/b>\.wipemay overwrite or deletewrite/);
  assert.equal(await window.property("Name", "value"), "notes");
  await window.choose("Category", "Data");
  await window.confirm("Approve 1 tool");
  await window.sees(".server-card", /ready.*1 tool.*Claude Code/s);
  assert.equal(home.cli("show", "notes").category, "data");
  // Agents start the command line, not the window.
  assert.deepEqual([entries(home).notes.command, ...entries(home).notes.args], [CLI, "server", "relay", "notes"]);

  await window.click("Enabled", ".detail-header");
  await window.sees(".server-card", /No agent/);
  assert.deepEqual(entries(home), {});
  await window.click("Undo", ".toasts");
  await becomes(() => Object.keys(entries(home)), ["notes"]);

  script({ fault: "crash" });
  await window.click("Test the connection");
  await window.sees(".server-card", /crashed.*bad token/s);
  script({ tools: [tool("find", "Finds and mails notes.", true), TOOLS[1]] });
  await window.click("Test the connection");
  await window.click("Review the tools", ".server-card");
  await window.sees(".tool-list ins", /and mails/);
  await window.click("wipe");
  await window.confirm("Approve 2 tools");
  await window.sees(".server-card", /ready.*2 tools/s);
  assert.match(home.read(".claude/skills/notes/SKILL.md"), /access: write.*mails/s);

  await window.click("Change…");
  assert.match(await window.property("Command", "value"), /my notes\.json'$/);
  await window.fill("Variables", "MODE=a=b");
  await window.click("List tools");
  await window.confirm("Approve 2 tools");
  await window.sees(".server-card", /MODE=a=b/);
  await window.click("Settings");
  await window.sees("[data-server=notes]", /ready/);
});

test("a server that came with a skill waits for approval", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  const command = ["python3", SERVER, home.write("script.json", JSON.stringify({ tools: TOOLS }))];
  home.skill("theirs", "notes", "Keeps notes.", "# Notes");
  home.write(
    "theirs/notes/mcp-server.json",
    JSON.stringify({ skillyard_server: 1, launch: { command }, tools: TOOLS }),
  );
  home.cli("add", "theirs", "--install", "--yes");
  const window = await desktop.begin();

  await window.fill("Search skills", "Keeps notes");
  await window.select("notes");
  await window.click("Review the server", ".server-card");
  await window.sees(".dialog", /runs with your rights.*python3.*mcp_server\.py.*wipe/s);
  assert.deepEqual(entries(home), {});
  await window.confirm("Approve");
  await window.sees(".server-card", /not checked.*Claude Code/s);
  assert.equal(home.has("script.json.log"), false);
  await window.click("Test the connection");
  await window.sees(".server-card", /ready/);
});
