import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desktop } from "./support/desktop.js";
import { skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

const declare = (id, skills) =>
  home.write(`${id}/skillyard.json`, JSON.stringify({ format: 1, id, resources: { skills } }));

/** Publishes each body as a version, and opens a project of the same name that follows the skill. */
async function openProjectWith(name, ...bodies) {
  const { path } = home.cli("new", name);
  for (const body of bodies) {
    home.write(`${path}/SKILL.md`, skillText(name, "Keeps notes.", body));
    home.cli("publish", name);
  }
  declare(name, [name]);
  await window.command("Add a project");
  await desktop.pick("Choose a project", home.path(name));
  await window.find(`[aria-label="Project ${name}"]`);
  return () => home.read(`${name}/.claude/skills/${name}/SKILL.md`);
}

test("a pin holds against the global skill, and the toast says under which name", async () => {
  const delivered = await openProjectWith("ledger", "First", "Second");
  await window.choose("Version for ledger", "Pin to v1");
  await window.sees(".toast", /keeps its own version of ledger.*ledger@1/s);
  await window.sees(".status-bar", /No problems/);
  assert.match(home.read(".claude/skills/ledger/SKILL.md"), /Second/);
  assert.match(home.read("ledger/.claude/skills/ledger@1/SKILL.md"), /First/);
  assert.match(delivered(), /First/);

  await window.choose("Version for ledger", "Follow latest");
  await becomes(delivered, /Second/);
  await window.click("Actions for ledger");
  await window.click("Remove from project");
  await window.sees("main", /This project has no skills yet/);
  assert.equal(home.has("ledger/.claude/skills/ledger"), false);
});

test("a manifest that is edited by hand is followed, and a broken one is explained", async () => {
  await openProjectWith("almanac", "First");
  declare("almanac", ["almanac", "translate"]);
  await window.find('main [data-skill="translate"]');
  await window.click("Sync");
  await becomes(() => home.has("almanac/.claude/skills/translate/SKILL.md"), true);

  home.write("almanac/skillyard.json", "{ broken");
  await window.sees("main .notice", /skillyard\.json/);
  await window.click("Show in folder", "main .notice");
  await becomes(() => home.read("opened").trim(), home.path("almanac"));
  await window.click("More actions");
  await window.click("Forget project");
  await window.gone('[aria-label="Project almanac"]');
  assert.equal(home.read("almanac/skillyard.json"), "{ broken");
});

test("any two versions are compared, and an old one is read and pinned", async () => {
  const delivered = await openProjectWith("atlas", "Rivers", "Mountains", "Deserts");
  await window.click("atlas", '[aria-label="Project atlas"]');
  await window.click("Versions");
  await window.choose("Compare from", "v1");
  await window.choose("Compare to", "v2");
  await becomes(() => window.texts(".diff :is(del, ins)"), ["Rivers", "Mountains"]);
  await window.click("Actions for v2");
  await window.click("Pin atlas to this version");
  await becomes(delivered, /Mountains/);

  await window.click("Used by");
  await window.choose("Version for Global", "Pin to v2");
  await becomes(() => home.read(".claude/skills/atlas/SKILL.md"), /Mountains/);
  await window.click("Overview");
  await window.clickOn('[title="Show another version"]');
  await window.click("v1");
  await window.sees(".markdown", /Rivers/);
});
