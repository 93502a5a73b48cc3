import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { desktopFor } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const installed = (home) => home.cli("list").skills.flatMap(({ name, installed }) => (installed ? name : []));

test("the first run says what it found, and adopts it in place with a project that is ticked", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  const habit = home.skill(".claude/skills", "old-habit", "Was here first.", "# Habit");
  home.write(`${habit}/.env`, "KEY=1");
  for (const project of ["shop", "blog"])
    home.skill(`${project}/.claude/skills`, `${project}-deploy`, "Ships.", "# Go");
  home.workedIn("shop", "blog");
  const before = fs.statSync(`${habit}/SKILL.md`).ino;

  const window = await desktop.open();
  await window.sees(".welcome", /1 skill is already there.*old-habit.*Found in~\/\.claude\/skills.*Stays local\.env/s);
  await window.click("~/shop");
  await window.sees(".welcome", /2 skills are already there/);
  await window.click("Get started");
  await window.find('.skill-row[data-skill="shop-deploy"]');
  assert.deepEqual(
    home.cli("project", "list").projects.map(({ path }) => path),
    [home.path("shop")],
  );
  assert.deepEqual(home.cli("show", "old-habit").files, ["SKILL.md"]);
  assert.equal(fs.statSync(`${habit}/SKILL.md`).ino, before);

  await window.click("Undo", ".toast:last-child");
  await window.gone('.skill-row[data-skill="old-habit"]');
  assert.equal(home.read(`${habit}/.env`), "KEY=1");
});

test("copies that differ are compared and chosen from, and one that the Library has joins it", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  home.folder(".codex");
  for (const parent of ["shelf", ".claude/skills"]) home.skill(parent, "tides", "Finds tides.", "# Tides");
  home.skill(".claude/skills", "notes", "Takes notes.", "In pencil");
  home.skill(".agents/skills", "notes", "Takes notes.", "In ink");
  const window = await desktop.begin();
  home.cli("add", "shelf");
  assert.ok(!installed(home).includes("notes"));

  await window.command("Adopt existing skills");
  await window.sees(".dialog", /Found 2 skills.*Same as in the Librarytides.*Copies that differ/s);
  await window.sees(".dialog [type=submit]", /^Adopt 1 skill$/);
  await window.click("~/.claude/skills/notes");
  await window.click("Compare ~/.agents/skills/notes");
  await becomes(() => window.texts(".dialog .diff :is(del, ins)"), ["In pencil", "In ink"]);
  await window.click("Choose this copy");
  assert.equal(await window.property("~/.claude/skills/notes", "checked"), null);
  await window.confirm("Adopt 2 skills");

  assert.match(home.cli("show", "notes").body, /In ink/);
  assert.match(home.read(".claude/skills/notes/SKILL.md"), /In pencil/);
  assert.equal(home.cli("list").skills.filter(({ name }) => name === "tides").length, 1);
  await window.click("1 change");
  await becomes(() => window.texts(".diff ins"), ["In pencil"]);
});

test("a copy of a skill that is installed is compared with it, and adopted as changes to it", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  home.folder(".codex");
  home.skill("shelf", "pdf", "Reads PDFs.", "Their way");
  home.cli("add", "shelf");
  home.cli("install", "pdf", "--agent", "claude-code");
  home.skill(".agents/skills", "pdf", "Reads PDFs.", "My way");
  const window = await desktop.begin();
  await window.command("Adopt existing skills");
  await window.sees(".dialog", /pdfanother is installed/);
  await window.find(".dialog [type=submit]:disabled");
  await window.click("Compare ~/.agents/skills/pdf");
  await becomes(() => window.texts(".dialog .diff :is(del, ins)"), ["Their way", "My way"]);
  await window.click("Choose this copy");
  await window.confirm("Adopt 1 skill");
  await window.sees(".detail .notice", /pdf has changes in 1 file\./);
  assert.match(home.read(".agents/skills/pdf/SKILL.md"), /My way/);
});

test("a skill whose name is taken says so, is compared, and is used instead", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  home.skill(".claude/skills", "pdf", "Reads PDFs.", "My way");
  home.skill("shelf", "pdf", "Reads PDFs.", "Their way");
  home.cli("adopt", "--all");
  const window = await desktop.begin();
  await window.command("Add source");
  await window.fill("Address or path", home.path("shelf"));
  await window.click("Find skills");
  await window.confirm("Add 1 to Library");
  await window.click("Compare", ".toast:last-child");
  await becomes(() => window.texts(".dialog .diff :is(del, ins)"), ["My way", "Their way"]);
  await window.confirm("Close");

  await window.click("shelf", ".sidebar");
  await window.sees(".detail .notice", /^Not in use\. Your agents have another pdf, from your own folder\.Compare/);
  await window.click("Compare");
  await becomes(() => window.texts(".dialog .diff :is(del, ins)"), ["My way", "Their way"]);
  await window.confirm("Use this one instead");
  assert.match(home.read(".claude/skills/pdf/SKILL.md"), /Their way/);

  home.publish("pdf", "A third way");
  await window.sees(".detail .notice", /your own version of pdf/);
  await window.click("Compare");
  await becomes(() => window.texts(".dialog .diff del"), ["description: Keeps the pdf.", "A third way"]);
  await window.confirm("Remove the other, and use this one");
  assert.match(home.read(".claude/skills/pdf/SKILL.md"), /Their way/);
});
