import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { Desktop } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
const FOLDER = ".claude/skills/translate";
const installed = () => home.cli("list").skills.flatMap(({ name, installed }) => (installed ? name : []));
const opens = (path) => becomes(() => home.read("opened").trim(), home.path(path));
let window;

before(async () => {
  home.folder(".codex");
  window = await (await desktop.start()).begin();
});
after(() => desktop.stop());

test("a skill's page has its folders and local files, and shows them without opening a file", async () => {
  home.cli("install", "translate");
  fs.chmodSync(home.write(`${FOLDER}/run.sh`, "#!/bin/sh\n"), 0o755);
  home.write(`${FOLDER}/node_modules/big/index.js`, "x".repeat(25_000));
  await window.command("translate");
  await window.click("Folders and local files");
  await window.sees(
    ".working-folder",
    /^~\/\.claude\/skills\/translate.*Global.*Claude Code, Codex.*Links to it~\/\./s,
  );
  await becomes(() => window.texts('[aria-label="Local files"] li'), ["node_modules25 kB", "run.sh10 bytes"]);

  await window.click("Show in folder: node_modules");
  await opens(`${FOLDER}/node_modules`);
  await window.click("Show in folder: run.sh");
  await opens(FOLDER);
});

test("a folder with local files is set aside, returns, and is deleted only when asked", async () => {
  await window.click("Enabled");
  await window.sees('[aria-label="Set aside"]', /skills\/translate\d\d kB/);
  assert.equal(home.has(FOLDER), false);
  await window.click("Enabled");
  await window.gone('[aria-label="Set aside"]');
  assert.equal(home.read(`${FOLDER}/run.sh`), "#!/bin/sh\n");

  await window.click("Enabled");
  await window.find('[aria-label="Set aside"]');
  const [{ path }] = home.cli("clean").set_aside;
  await window.command("Clean up the Library");
  await window.click(`Delete ~/${FOLDER}…`);
  await window.sees(".dialog", /cannot be undone/);
  await window.click("Cancel");
  assert.ok(home.has(`${path}/run.sh`));
  await window.click(`Delete ~/${FOLDER}…`);
  await window.click("Delete for good");
  await window.gone('[aria-label="Set aside"]');
  assert.equal(home.has(path), false);
  await window.confirm("Close");
});

test("one skill, a selection and all stop being managed, their folders stay, and Undo takes them back", async () => {
  const names = ["ash", "birch", "cedar", "elm"];
  for (const name of names) home.skill("trees", name, "Knows a tree.", "# Tree");
  home.cli("add", "trees", "--install");
  const managed = () => names.filter((name) => installed().includes(name));

  await window.command("ash");
  await window.find('.detail[data-shown="ash"]');
  await window.click("More actions");
  await window.sees("[role=menu]", /Stop managingfolders stay/);
  await window.click("Stop managing");
  await becomes(managed, ["birch", "cedar", "elm"]);

  await window.select("birch");
  await window.press(Key.SHIFT, Key.ARROW_DOWN);
  await window.click("Stop managing", '[aria-label="Selection"]');
  await becomes(managed, ["elm"]);

  await window.click("Settings");
  await window.click("Stop managing all skills");
  await becomes(installed, []);
  for (const name of names) assert.match(home.read(`.claude/skills/${name}/SKILL.md`), /# Tree/);
  await window.find('[aria-label="Stop managing"] button:disabled');
  await window.click("Undo", ".toast:last-child");
  await becomes(managed, ["elm"]);
});
