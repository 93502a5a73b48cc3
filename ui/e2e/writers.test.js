import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { desktopFor } from "./support/desktop.js";
import { CLI, skillText } from "./support/home.js";
import { becomes } from "./support/until.js";

const WRITERS = ["a", "b", "c", "d", "e", "f", "g", "h"].map((letter) => `writer-${letter}`);
const LIBRARY = ".local/share/skillyard";
const INTEGRITY =
  "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute('PRAGMA integrity_check').fetchone())";

test("eight command lines and the window write at once, and nothing is lost", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  const cli = async (...args) =>
    JSON.parse((await promisify(execFile)(CLI, [...args, "--json"], { env: home.env, cwd: home.root })).stdout);
  const project = ["--project", home.folder("shop")];
  const window = await desktop.begin();
  home.cli("project", "init", ...project);
  home.publish("journal", "Entry 1.");
  await window.command("journal");
  await window.click("Edit", '.detail[data-shown="journal"]');
  await window.sees(".cm-content", /Entry 1/);

  // The command lines go on until the window is done, so all that it writes meets them.
  let isWindowDone = false;
  async function write(name) {
    const { path } = await cli("new", name);
    let count = 0;
    do {
      home.write(`${path}/SKILL.md`, skillText(name, "Counts.", `Round ${++count}.`));
      await cli("publish", name);
      if (count === 1) await cli("project", "add", name, ...project);
    } while (!isWindowDone);
    return count;
  }
  async function writeInWindow() {
    await window.append("Entry 2.");
    await window.click("Publish");
    await window.confirm("Publish v2");
    await window.command("journal");
    await window.click("Global", '.detail[data-shown="journal"]');
    await window.gone('.detail .switch[aria-busy="true"]');
  }
  const [, ...counts] = await Promise.all([
    writeInWindow().finally(() => {
      isWindowDone = true;
    }),
    ...WRITERS.map(write),
  ]);

  for (const [index, name] of WRITERS.entries()) {
    const count = counts[index];
    const numbers = Array.from({ length: count }, (_, older) => String(count - older));
    assert.deepEqual(
      home.cli("history", name).versions.map(({ version }) => version),
      numbers,
    );
    for (const scope of [".", "shop"])
      assert.match(home.read(`${scope}/.claude/skills/${name}/SKILL.md`), new RegExp(`Round ${count}\\.`));
    await window.sees(`.skill-row[data-skill="${name}"] .row-version`, `v${count}`);
  }
  assert.deepEqual(JSON.parse(home.read("shop/skillyard.json")).resources.skills.toSorted(), WRITERS);
  const { version, body, global } = home.cli("show", "journal");
  assert.deepEqual([version, body.trim(), global], ["2", "Entry 1.\nEntry 2.", false]);
  assert.equal(fs.existsSync(home.path(".claude/skills/journal")), false);

  await becomes(() => home.cli("doctor").problems.filter(({ severity }) => severity !== "note"), []);
  home.run("git", "-C", `${LIBRARY}/library.git`, "fsck", "--strict");
  for (const database of ["state.db", "index.db"]) {
    assert.ok(home.has(`${LIBRARY}/${database}`));
    assert.equal(home.run("python3", "-c", INTEGRITY, `${LIBRARY}/${database}`), "ok\n");
  }
});

test("folders that are only on their way are never shown as problems", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  const skills = ["fact-check", "formal-tone"];
  const stages = skills.map((skill, index) => ({ id: `step-${index}`, skills: [skill] }));
  home.write("app/skillyard.json", JSON.stringify({ format: 1, id: "app", resources: { skills }, stages }));
  home.cli("project", "sync", "--project", "app");
  const window = await desktop.begin();
  await window.click("Projects");
  await window.find(".stage-grid");
  await window.script(() => {
    window.told = new Set();
    const note = () => {
      for (const notice of document.querySelectorAll("main .notice")) window.told.add(notice.textContent);
    };
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
  });

  for (let round = 0; round < 12; round++) {
    const stage = stages[round % 2];
    await window.choose("Stage in use", `Use ${stage.id}`);
    await becomes(() => fs.readdirSync(home.path("app/.claude/skills")), [".gitignore", ...stage.skills]);
  }
  assert.deepEqual(await window.script(() => [...window.told]), []);

  fs.rmSync(home.path("app/.claude/skills/formal-tone"), { recursive: true });
  await becomes(() => window.script(() => [...window.told].join()), /formal-tone.* is missing/);
});
