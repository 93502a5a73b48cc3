import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { Home } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const laptop = new Home();
let window;

before(() => desktop.start({ SKILLYARD_SYNC_INTERVAL: "2" }));
after(async () => {
  await desktop.stop();
  laptop.remove();
});

const delivered = (name) => home.read(`.claude/skills/${name}/SKILL.md`);
const text = (first, last) => `${first}\n\nOne.\n\nTwo.\n\nThree.\n\n${last}`;

test("a new machine is restored, and then follows the other by itself", async () => {
  const remote = laptop.bare("library.git");
  laptop.publish("rota", text("# Rota", "Weekdays."));
  laptop.cli("remote", "add", "home", remote);
  laptop.cli("sync");

  window = await desktop.open();
  await window.click("Restore from a remote…");
  await window.fill("Address", remote);
  await window.confirm("Restore");
  await window.find('.skill-row[data-skill="rota"]');
  await becomes(() => delivered("rota"), /Weekdays/);

  laptop.publish("ledger", "# Ledger");
  laptop.cli("sync");
  await window.find('.skill-row[data-skill="ledger"]');
  await window.sees(".sync-status", /^Synced/);
});

test("one number published twice is renumbered, and the merge is offered", async () => {
  await window.clickOn(".sync-status");
  await window.click("Sync in the background");
  await window.sees(".toast", /by hand only/);
  laptop.publish("rota", text("# The rota", "Weekdays."));
  laptop.cli("sync");
  home.publish("rota", text("# Rota", "Weekends too."));
  await window.sees(".sync-status", /Changes to send/);

  await window.command("Sync now");
  await window.sees(".remote .notice", /published rota at the same time/);
  laptop.publish("almanac", "# Almanac");
  laptop.cli("sync");
  await window.click("Sync now");
  await window.sees(".toast", /Received almanac/);
  await window.sees(".remote .notice", /published rota at the same time/);
  await window.command("rota");
  await window.click("Versions");
  await window.sees(".timeline > li:first-child", /^v3was v2/);
  await window.click("Merge into draft", ".detail");
  await window.click("Publish");
  await window.confirm("Publish v4");
  assert.match(delivered("rota"), /# The rota.*Weekends too/s);
  await window.sees(".sync-status", /Changes to send/);
});

test("undoing a sync pauses it until the next one by hand", async () => {
  laptop.publish("ledger", "# Second ledger");
  laptop.cli("sync");
  await window.clickOn(".sync-status");
  await window.click("Sync now");
  await window.sees(".toast", /Received ledger/);
  await window.click("Undo", ".toast:last-child");
  await window.sees(".remote-status", /Sync paused/);
  assert.doesNotMatch(delivered("ledger"), /Second/);
  await window.click("Sync now");
  await window.sees(".remote-status", /^Synced/);
  assert.match(delivered("ledger"), /Second/);
});

test("a sync is stopped, fails with its cause, and the last remote takes its status along", async () => {
  await window.click("More actions");
  await window.click("Remove remote");
  await window.gone(".sync-status");

  const held = [];
  desktop.answer = (_request, response) => held.push(response);
  await window.click("Add a remote");
  await window.sees(".remote-kind[aria-pressed=true]", /My machinesGets everything/);
  await window.fill("Address", `${desktop.outsideUrl}/library.git`);
  await window.confirm("Add and sync");
  await becomes(() => desktop.requests.join(), /library\.git/);
  await window.click("Sync in the background");
  await window.click("Stop");
  await window.sees(".remote-status", /Not synced yet/);

  desktop.answer = (_request, response) => response.writeHead(404).end();
  for (const response of held) desktop.answer(null, response);
  await window.click("Sync now");
  await window.sees(".sync-status", /Sync failed/);
  await window.sees(".remote .notice", /library\.git/);
  await window.click("Change the address…");
  await window.fill("Address", home.bare("spare.git"));
  await window.confirm("Add and sync");
  await window.sees(".remote-status", /^Synced/);
  assert.match(home.run("git", "-C", "spare.git", "ls-tree", "-r", "--name-only", "main"), /ledger/);
});
