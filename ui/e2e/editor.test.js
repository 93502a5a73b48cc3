import assert from "node:assert/strict";
import fs from "node:fs";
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

test("a new skill is written, tried, published and rolled back", async () => {
  const delivered = () => home.read(".claude/skills/packing-list/SKILL.md");
  await window.press(Key.CONTROL, "n");
  await window.fill("Name", "packing-list");
  await window.fill("Description", "Lists what to pack for a trip.");
  await window.confirm("Create");
  await window.press(Key.CONTROL, Key.ENTER);
  await window.confirm("Publish v1");

  await window.append("Take an umbrella.");
  await window.click("Prompt", ".preview");
  await window.sees(".preview pre", /Take an umbrella/);
  assert.doesNotMatch(delivered(), /umbrella/);
  await window.click("Try draft");
  await window.click("Global");
  await becomes(delivered, /umbrella/);
  await window.click("Trying draft");
  await window.click("Global");
  await becomes(() => /umbrella/.test(delivered()), false);

  await window.click("Publish");
  await window.confirm("Publish v2");
  await window.click("Back to skills");
  await window.click("Versions");
  await window.click("Actions for v1");
  await window.click("Roll back to v1");
  await window.sees(".timeline li:first-child", /v3/);
  assert.doesNotMatch(delivered(), /umbrella/);
});

test("outside edits and the command line's changes appear", async () => {
  const path = await openDraft("outside");
  home.write(`${path}/SKILL.md`, skillText("outside", "Changed elsewhere.", "# Another editor"));
  home.write(`${path}/extra.txt`, "More");
  await window.sees(".cm-content", /Another editor/);
  await window.sees(".preview h1", /Another editor/);
  await window.sees(".file-tree", /extra\.txt/);
  await becomes(() => window.property("Description", "value"), "Changed elsewhere.");
  home.cli("publish", "outside");
  await window.sees(".editor-bar", /Same as v1/);
});

test("typing and the form keep CRLF, comments and unknown keys", async () => {
  const text = (description, body) =>
    skillText("crlf", description, body, "# A comment\nvendor: kept\n").replaceAll("\n", "\r\n");
  const path = await openDraft("crlf", text("Keeps notes.", "# Notes"));
  await window.append("会议纪要", Key.ENTER);
  await window.fill("Description", "Keeps minutes.");
  await window.sees(".cm-content", /description: Keeps minutes\./);
  await becomes(() => home.read(`${path}/SKILL.md`), text("Keeps minutes.", "# Notes\n会议纪要"));
  await window.fill("Triggers", "minutes, agenda");
  await becomes(() => home.cli("show", "crlf").triggers, ["minutes", "agenda"]);
});

test("files are added, edited, renamed, deleted and brought back", async () => {
  const path = await openDraft("files");
  await window.click("New file");
  await window.fill("Path", "SKILL.md");
  await window.click("Create");
  await window.sees(".dialog [role=alert]", /SKILL\.md/);
  await window.fill("Path", "references/a.md");
  await window.confirm("Create");
  await window.sees(".editor-text h2", /references\/a\.md/);
  await window.append("Remember this.");
  await window.click("Actions for references/a.md");
  await window.click("Rename…");
  await window.fill("Path", "b.md");
  await window.confirm("Rename");
  assert.deepEqual([home.read(`${path}/b.md`), home.has(`${path}/references/a.md`)], ["Remember this.", false]);

  await window.click("Actions for b.md");
  await window.click("Delete");
  await window.sees(".toast", /Deleted/);
  assert.equal(home.has(`${path}/b.md`), false);
  await window.click("Undo", ".toast");
  await becomes(() => home.read(`${path}/b.md`), "Remember this.");
});

test("a problem shows at its line, blocks publishing, and is fixed in one click", async () => {
  const path = await openDraft("misnamed", skillText("other-name", "Keeps notes. Use when asked to.", "# Notes"));
  await window.sees(".text-problems", /Line 2.*other-name/);
  await window.sees(".cm-lintRange-error", /other-name/);
  await window.click("Publish");
  await window.sees(".dialog .notice", /other-name/);
  await window.find(".dialog [type=submit]:disabled");
  await window.confirm("Cancel");
  await window.click("Fix");
  await window.gone(".text-problems");
  await becomes(() => home.read(`${path}/SKILL.md`), /name: misnamed/);
});

test("the preview scrolls with the text", async () => {
  const parts = Array.from({ length: 80 }, (_, index) => `## Part ${index}\n\n${"Words. ".repeat(index % 30)}`);
  await openDraft("long", skillText("long", "Keeps notes.", `# Notes\n\n${parts.join("\n\n")}`));
  await window.sees(".preview h2", /Part 79/);
  await window.script(() => document.querySelector(".cm-scroller").scrollTo(0, 3000));
  const apart = () => {
    const top = document.querySelector(".preview-page").getBoundingClientRect().top;
    const first = (css) =>
      [...document.querySelectorAll(css)].find(
        (line) => line.getBoundingClientRect().top >= top && /Part/.test(line.textContent),
      );
    const [left, right] = [".cm-line", ".preview-page h2"].map((css) => Number(first(css).textContent.match(/\d+/)));
    return left > 10 && Math.abs(left - right) <= 1;
  };
  await becomes(() => window.script(apart), true);
});

test("a skill's own images show, but raw HTML and remote images do not", async () => {
  const body = `# Notes\n\n<button id="raw">Raw</button>\n\n![far](${desktop.outsideUrl}/far.png)\n\n![near](dot.png)`;
  const path = await openDraft("pictures", skillText("pictures", "Keeps notes.", body));
  fs.copyFileSync(new URL("../../tests/cases/binary-assets/assets/dot.png", import.meta.url), `${path}/dot.png`);
  const loaded = () =>
    [...document.querySelectorAll(".preview img")].map((image) => [image.alt, image.naturalWidth > 0]);
  await becomes(() => window.script(loaded), [["near", true]]);
  await window.sees(".preview .markdown", /<button id="raw">/);
  assert.equal(await window.count("#raw"), 0);
  assert.deepEqual(desktop.requests, []);
});

test("a discarded draft comes back with Undo", async () => {
  const path = await openDraft("fleeting");
  await window.append("Worth keeping.");
  await window.click("More actions");
  await window.click("Discard draft");
  await window.find(".skill-row");
  assert.equal(home.has(path), false);
  await window.click("Undo", ".toast");
  await becomes(() => home.read(`${path}/SKILL.md`), /Worth keeping/);
});

test("a draft whose folder is deleted outside is brought back from the editor", async () => {
  const path = await openDraft("swept");
  await window.append("Worth keeping.");
  const snapshot = "refs/snapshots/drafts:drafts/swept/SKILL.md";
  await becomes(() => home.run("git", "-C", `${path}/../../library.git`, "show", snapshot), /Worth keeping/);
  await window.sees(".save-state", /Saved/);
  fs.renameSync(path, home.path("swept"));
  await window.sees("main .empty", /The draft of swept is missing/);
  await window.click("Fix", "main");
  await window.sees(".cm-content", /Worth keeping/);
});

test("a script is dropped in, made executable, and published with its folder renamed", async () => {
  const path = await openDraft("scripted");
  await desktop.drop(home.write("greet.sh", "echo hello\n"));
  await window.sees(".cm-content", /echo hello/);
  await window.click("Actions for greet.sh");
  await window.click("Executable");
  await becomes(() => home.run(`${path}/greet.sh`), "hello\n");

  home.write(`${path}/old/notes.md`, "Notes");
  await window.click("Actions for old");
  await window.click("Rename…");
  await window.fill("Path", "new");
  await window.confirm("Rename");
  await window.click("Publish");
  await window.confirm("Publish v1");
  assert.equal(home.run(home.path(".claude/skills/scripted/greet.sh")), "hello\n");
  assert.equal(home.read(".claude/skills/scripted/new/notes.md"), "Notes");
});

test("an edited built-in shadows the original, which returns when it is removed", async () => {
  const delivered = () => home.read(".claude/skills/translate/SKILL.md");
  home.cli("install", "translate");
  await window.command("translate");
  await window.sees(".detail-header", /translate/);
  await window.click("Edit");
  await window.append("Keep names as they are.");
  await window.click("Publish");
  await window.sees(".dialog", /your version instead of the original/);
  await window.confirm("Publish v1");
  assert.match(delivered(), /Keep names as they are/);

  await window.click("Back to skills");
  await window.click("Overview");
  await window.sees(".facts", /Used instead ofThe one in Built-in/);
  await window.click("More actions");
  await window.click("Remove from Library");
  await becomes(() => /Keep names as they are/.test(delivered()), false);
});

test("a web link goes to the browser, and a link to a file opens that file", async () => {
  const body = `# Notes\n\n[Site](${desktop.outsideUrl}/page) and [More](more.md)`;
  home.write(`${await openDraft("links", skillText("links", "Keeps notes.", body))}/more.md`, "Further notes");
  await window.click("Site");
  await becomes(() => home.read("opened"), `${desktop.outsideUrl}/page\n`);
  await window.sees(".file-tree", /more\.md/);
  await window.click("More", ".preview");
  await window.sees(".cm-content", /Further notes/);
  assert.deepEqual(desktop.requests, []);
});

test("closing the window saves what was being typed", async () => {
  const path = await openDraft("last-words");
  await window.typeUnsaved("Goodbye!");
  await desktop.close();
  assert.match(home.read(`${path}/SKILL.md`), /Goodbye!/);
});
