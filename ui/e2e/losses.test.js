import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { Desktop } from "./support/desktop.js";
import * as drafts from "./support/drafts.js";
import { skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

const openDraft = (...draft) => drafts.openDraft(home, window, ...draft);
const openFile = (path) => window.click(path, ".file-tree");
const scrolled = () => window.script(() => document.querySelector(".cm-scroller").scrollTop);

async function restart() {
  await desktop.close();
  await desktop.quit();
  window = await desktop.open();
}

test("Ctrl+Z in the editor undoes only typing, and each file keeps its history and its place", async () => {
  const path = await openDraft("undoing", skillText("undoing", "Keeps notes.", `# Notes\n${"\nA line.".repeat(200)}`));
  home.write(`${path}/other.md`, "Other");
  await window.sees(".file-tree", /other\.md/);
  await window.click("Publish");
  await window.confirm("Publish v1");
  await window.append("Typed");
  await becomes(async () => (await scrolled()) > 1000, true);
  await openFile("other.md");
  await window.sees(".cm-content", /^Other$/);
  await openFile("SKILL.md");
  await window.sees(".cm-content", /Typed/);
  assert.ok((await scrolled()) > 1000);
  home.write(`${path}/SKILL.md`, home.read(`${path}/SKILL.md`).replace("Keeps notes.", "Edited outside."));
  await window.sees(".preview-card", /Edited outside/);

  for (let press = 0; press < 6; press++) await window.press(Key.CONTROL, "z");
  await becomes(() => home.read(`${path}/SKILL.md`), /Edited outside.*A line\.\n$/s);
  assert.equal(home.cli("show", "undoing").version, "1");
  await window.type("Here");
  await becomes(() => home.read(`${path}/SKILL.md`), /A line\.\nHere$/);
});

test("an outside edit is merged with unsaved typing, and only a true conflict asks", async () => {
  const path = await openDraft("merging", skillText("merging", "Keeps notes.", "# Notes\n\nOne.\n\nTwo."));
  const file = `${path}/SKILL.md`;
  await window.typeUnsaved("Mine!");
  home.write(file, home.read(file).replace("One.", "Outside."));
  await becomes(() => home.read(file), /Outside\..*Mine!/s);
  assert.equal(await window.count(".editor-text [role=alert]"), 0);

  await window.typeUnsaved("Again");
  home.write(file, home.read(file).replace("Mine!", "Theirs!").replace("Keeps notes.", "Keeps more."));
  await window.sees(".clash", /Theirs!.*Mine!Again/s);
  assert.match(home.read(file), /Theirs!/);
  await window.click("Keep my text");
  await becomes(() => home.read(file), /Keeps more\..*Mine!Again/s);
});

test("an earlier state is compared and restored", async () => {
  const file = `${await openDraft("states")}/SKILL.md`;
  for (const word of ["Precious", "Ruined"]) {
    home.write(file, skillText("states", "Keeps notes.", `# Notes\n\n${word}`));
    await becomes(() => home.cli("drafts", "states").states[0].current, true);
  }
  await window.click("Earlier states");
  await window.sees(".dialog .diff del", /Ruined/);
  await window.sees(".dialog .diff ins", /Precious/);
  await window.confirm("Restore");
  await window.sees(".cm-content", /Precious/);
});

test("quitting on a conflict keeps the outside edit and the typing, and so does quitting in the merge view", async () => {
  const file = `${await openDraft("quitting")}/SKILL.md`;
  await window.typeUnsaved("Typed!");
  home.write(file, `${home.read(file)}Outside!`);
  await window.find(".clash");
  await restart();
  assert.match(home.read(file), /Outside!$/);
  await window.sees(".cm-merge-a", /Outside!/);
  await window.sees(".cm-merge-b", /Typed!/);
  await window.sees(".status-bar", /1 error blocks publishing/);
  assert.doesNotMatch((await window.texts(".status-bar")).join(), /No problems/);

  await window.append(" Both.");
  await restart();
  await window.sees(".cm-merge-a", /Outside! Both\./);
  await window.append(" Last.");
  await window.click("Keep the file");
  await window.sees(".preview", /Outside! Both\. Last\./);
  assert.match(home.read(file), /Outside! Both\. Last\.$/);
});
