import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Keyring } from "./support/accounts/keyring.js";
import { Desktop } from "./support/desktop.js";
import { APP, skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

// The keyring is here for its session bus, on which a second launch finds the first.
const [desktop, session] = [new Desktop(), new Keyring()];
const { home } = desktop;
const LOG = ".local/share/dev.skillyard.desktop/logs/skillyard.log";
const link = (source) => `skillyard://add?source=${encodeURIComponent(source)}`;
const opens = (path) => becomes(() => home.read("opened").trim(), path);
let window;

before(async () => {
  await session.start();
  await desktop.start({ DBUS_SESSION_BUS_ADDRESS: session.address });
  window = await desktop.begin(1100, 700);
});
after(() => Promise.all([desktop.stop(), session.stop()]));

test("a second launch hands its link to the open window, which asks before it fetches", async () => {
  const source = `${desktop.outsideUrl}/skills.zip`;
  home.run(APP, link(source));
  await window.sees(".dialog", /Add a source from a link\?/);
  assert.equal(await window.property("Address or path", "value"), source);
  assert.deepEqual(desktop.requests, []);

  await window.click("Find skills");
  await window.find(".dialog [role=alert]");
  assert.ok(desktop.requests.includes("/skills.zip"));
  await window.confirm("Cancel");
  assert.match(home.read(LOG), /Skillyard \S+ started.*scan failed with/s);

  home.run(APP, "skillyard://remove?skill=translate");
  await window.sees(".toast", /That link was not understood/);
});

test("the menu bar's keys and items work", async () => {
  desktop.keys("ctrl+4");
  await window.sees("main h1", /Activity/);
  desktop.keys("F10", "Left", "Down", "Return");
  await opens(home.path(LOG).replace("/skillyard.log", ""));
  desktop.keys("ctrl+1");
  await window.find(".skill-row");
});

test("a fault in one view is shown and logged, and the view can be tried again", async () => {
  const mend = await window.breakClock();
  await window.click("Activity", ".sidebar");
  await window.sees("main .empty", /could not be shown.*The clock is broken/);
  await becomes(() => home.read(LOG), /The clock is broken/);
  await mend();
  await window.click("Try again");
  await window.find("main time");
});

test("a skill opens in the user's editor, and shows in its folder", async () => {
  home.publish("rota", "List the chores.");
  await window.command("rota");
  await window.find('.detail[data-shown="rota"]');
  await window.command("Open in my editor");
  const draft = home.cli("edit", "rota", "--path").path;
  await opens(`${draft}/SKILL.md`);
  await window.command("Show in folder");
  await opens(draft);
  fs.writeFileSync(`${draft}/SKILL.md`, skillText("rota", "Plans a rota.", "Saved from outside."));
  await window.click("Edit", ".detail");
  await window.sees(".cm-content", /Saved from outside/);
});

test("quitting saves what was typed, and the next launch has the window's size and asks about its link", async () => {
  await window.append("Typed last.");
  await desktop.close(() => desktop.keys("ctrl+q"));
  assert.match(home.read(`${home.cli("edit", "rota", "--path").path}/SKILL.md`), /Typed last\./);

  await desktop.quit().catch(() => {});
  window = await desktop.launch(link("acme/skills"));
  await window.sees(".dialog", /Add a source from a link\?/);
  await becomes(() => window.script(() => [outerWidth, outerHeight]), [1100, 700]);
});
