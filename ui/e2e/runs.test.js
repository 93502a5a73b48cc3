import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { CLI } from "./support/home.js";
import { addNotes, runRelay } from "./support/oversight.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  const stages = [
    { id: "gather", goal: "Find {{topic}}.", skills: ["web-research"] },
    { id: "write", goal: "Write it up.", skills: ["translate"] },
  ];
  const resources = { skills: ["web-research", "translate"] };
  home.write("my report/skillyard.json", JSON.stringify({ id: "report", resources, inputs: ["topic"], stages }));
  window = await (await desktop.start()).begin();
  home.cli("project", "sync", "--project", "my report");
});
after(() => desktop.stop());

/** A run whose program is the MCP server itself, so that the test is its agent. */
async function startRun(context) {
  const words = ["run", "--project", "my report", "--stage", "gather", "--input", "topic=bees", "--", CLI, "mcp"];
  const child = spawn(CLI, words, { env: home.env, cwd: home.root, stdio: ["pipe", "pipe", "ignore"] });
  context.after(() => child.kill());
  const lines = createInterface(child.stdout);
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    return JSON.parse((await once(lines, "line"))[0]).result;
  }
  const clientInfo = { name: "test", version: "1" };
  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
  const call = async (name, given) => (await request("tools/call", { name, arguments: given })).structuredContent;
  return { child, call, row: `[data-run="${home.cli("log").operations[0].id}"]` };
}

test("a run, its tool calls and its questions show as they happen", async (context) => {
  await window.click("Activity");
  const { child, call, row } = await startRun(context);
  await window.sees(row, /stage gather.*running.*Find bees\..*web-research v1/);

  const chosen = call("ask_question", { question: "Which <b>hive</b>?", options: ["North", "South"] });
  await window.sees(".dialog .question", /Which <b>hive<\/b>\?/);
  await window.confirm("Later");
  await window.sees(row, /waiting for you/);
  await window.click("1 question");
  await window.click("South");
  await window.confirm("Answer");
  assert.deepEqual(await chosen, { answered: true, answer: "South" });

  const written = call("ask_question", { question: "Why?" });
  await window.fill("Your answer", "It is warmer.");
  await window.confirm("Answer");
  assert.equal((await written).answer, "It is warmer.");
  const declined = call("ask_question", { question: "Sure?" });
  await window.confirm("Decline");
  assert.equal((await declined).reason, "declined");

  await call("update_task", { status: "done", outputs: { sources: "two books" } });
  await window.sees(row, /4 tool calls.*done.*sources two books/);
  await window.sees(`${row} .run-call`, /ask_question.*Why\?[\s\S]*It is warmer\./);
  child.stdin.end();
  await window.sees(`${row} > button`, /succeeded/);
});

test("a question goes with its run, and a run that is killed shows as lost", async (context) => {
  await window.click("Activity");
  const { child, call, row } = await startRun(context);
  void call("ask_question", { question: "Still there?" });
  await window.find(".dialog .question");
  child.kill("SIGKILL");
  await window.gone(".dialog");
  await window.sees(`${row} > button`, /lost/);
});

test("the command that the window shows for a stage runs that stage", async () => {
  await window.click("Projects");
  await window.click("Run…");
  await window.choose("Stage", "gather");
  await window.sees(".run-command", /--stage gather --input 'topic=' -- claude$/);
  const [command] = await window.texts(".run-command");
  home.run("chmod", "+x", home.write("bin/claude", '#!/bin/sh\nls "$(echo "$1" | cut -d= -f2)/.claude/skills"\n'));
  assert.equal(home.run("sh", "-c", command.replace("skillyard", CLI)), "web-research\n");
  await window.click("Copy the command");
  await window.sees(".toast", /Copied/);
});

test("a write waits in the window, and is changed or refused there", async (context) => {
  await window.confirm("Close");
  addNotes(home, "my report");
  const { child, append } = await runRelay(home, "my report");
  context.after(() => child.kill());
  const changed = append({ text: "Theirs" });
  await window.sees(".dialog", /use notes: append/);
  await window.fill("Arguments", '{"text": "Mine"}');
  await window.confirm("Allow with my changes");
  assert.match(await changed, /"text": "Mine"/);
  const refused = append({ text: "Again" });
  await window.confirm("Refuse");
  assert.match(await refused, /The user refused/);
});

test("unattended runs are approved where their command is", async () => {
  await window.command("report");
  await window.click("Run…");
  await window.choose("Stage", "Every stage, in order");
  await window.click("Unattended");
  await window.sees(".run-command", /--all --unattended --input 'topic=' -- \w+ .*get_task/);
  await window.sees(".dialog", /notes.*append.*not approved/s);
  await window.click("Approve", ".dialog");
  await window.sees(".dialog", /Take back approval/);
  home.run(CLI, "run", "--project", "my report", "--unattended", "--", "true");
});
