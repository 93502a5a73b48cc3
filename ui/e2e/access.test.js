import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  await desktop.start();
  window = await desktop.begin();
});
after(() => desktop.stop());

/** Starts a server for the length of the test, and gives it with a function that reads its next line of JSON. */
function start(test, ...args) {
  const child = home.start(...args);
  test.after(() => child.kill() && once(child, "close"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return { child, next: async () => JSON.parse((await lines.next()).value) };
}

test("a publish over HTTP appears without a refresh", async (test) => {
  const { url, token } = await start(test, "serve", "--port", "0", "--json").next();
  async function send(method, route, body) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/api/${route}`, { method, headers, body: JSON.stringify(body) });
    assert.ok(response.ok, await response.text());
  }
  const text = (body) => skillText("rota", "Plans a rota. Use for chores.", body);

  await send("POST", "user-skills", { name: "rota", text: text("Plan each week.") });
  await send("POST", "user-skills/rota/publish");
  await window.select("rota");
  await window.sees(".markdown", /each week/);
  await send("PUT", "user-skills/rota/file", { path: "SKILL.md", text: text("Plan each day.") });
  await send("POST", "user-skills/rota/publish", { notes: "Daily now" });
  await window.sees(".markdown", /each day/);
  await window.sees('.skill-row[data-skill="rota"]', /v2/);

  await window.click("Activity");
  await window.sees('.operation:has([aria-label="Through the HTTP API"])', /^Published rota as version 2/);
});

test("one click registers the server, another lets a running agent install, and Activity shows it", async (test) => {
  await window.click("Settings");
  await window.click("Register with Claude Code");
  await window.sees('[aria-label="Access for agents"]', /Registered in ~\/\.claude\.json/);
  home.write(".claude.json", "{}");
  await window.click("Activity");
  await window.click("Settings");
  await window.click("Repair", '[aria-label="Access for agents"]');
  await window.sees('[aria-label="Access for agents"]', /Registered in/);
  const { command, args } = JSON.parse(home.read(".claude.json")).mcpServers.skillyard;
  assert.match(home.run(command, "--version"), /^skillyard/);

  const { child, next } = start(test, ...args);
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  send({ id: 1, method: "initialize", params });
  await next();
  send({ method: "notifications/initialized" });
  const install = async (id) => {
    send({ id, method: "tools/call", params: { name: "install_skills", arguments: { names: ["translate"] } } });
    return (await next()).result;
  };
  assert.equal((await install(2)).isError, true);
  await window.click("Agents may install");
  assert.equal((await next()).method, "notifications/tools/list_changed");
  assert.equal((await install(3)).isError, false);

  await window.click("Register with Claude Code");
  await becomes(() => home.has(".claude.json") && home.read(".claude.json").includes("skillyard"), false);
  await window.click("Activity");
  await window.sees('.operation:has([aria-label="By an agent"])', /^Installed translate/);
});
