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
const DOT = new URL("../../tests/cases/binary-assets/assets/dot.png", import.meta.url);

test("a new skill starts in its body, with the keys of a Markdown editor", async () => {
  await window.press(Key.CONTROL, "n");
  await window.fill("Name", "keys");
  await window.click("Blank");
  await window.confirm("Create");
  await window.focusIsOn(".cm-content");
  await window.type("- one", Key.ENTER, "two", Key.TAB);
  await window.press(Key.CONTROL, "b");
  const file = `${home.cli("edit", "keys", "--path").path}/SKILL.md`;
  await becomes(() => home.read(file), /# Keys\n\n- one\n {4}- \*\*two\*\*$/);
  await window.type(Key.ESCAPE, Key.TAB);
  await window.focusIsOn(":not(.cm-content)");
});

test("paths complete, a missing file is created, and a rename mends the links", async () => {
  const path = await openDraft("paths");
  await window.append("[Style](docs/style.md)", Key.ENTER);
  await window.click("Create", ".text-problems");
  await window.sees(".editor-text h2", /docs\/style\.md/);
  await window.click("SKILL.md", ".file-tree");
  await window.sees(".cm-content", /Style/);
  await window.append("See docs/s");
  await window.clickOn(".cm-tooltip-autocomplete li");
  await window.click("Actions for docs/style.md");
  await window.click("Rename…");
  await window.fill("Path", "guide.md");
  await window.confirm("Rename");
  await becomes(() => home.read(`${path}/SKILL.md`), /\[Style\]\(guide\.md\)\nSee guide\.md$/);

  home.write(`${path}/run`, "");
  await window.click("run", ".file-tree");
  await window.sees(".editor-text h2", /^run$/);
  await window.append("#!/bin/sh", Key.ENTER, "echo ran");
  await becomes(() => home.run(`${path}/run`), "ran\n");
});

test("find counts, and leads to the matches in other files", async () => {
  const path = await openDraft("finding", skillText("finding", "Keeps notes.", "# Notes\n\nA pear and a pear."));
  home.write(`${path}/more.md`, "First.\r\nAnother pear.\r\n");
  await window.sees(".file-tree", /more\.md/);
  await window.append(" ");
  await window.press(Key.CONTROL, "f");
  await window.type("pear", Key.ENTER);
  await window.sees(".found-count", /^1 of 2$/);
  await window.sees(".found-elsewhere", /more\.md:2Another pear/);
  await window.clickOn(".found-elsewhere .item");
  await window.sees(".found-count", /^1 of 1$/);
});

test("a dropped and a pasted image become files, and the text shows them", async () => {
  const path = await openDraft("images");
  await window.append(Key.ENTER);
  await desktop.drop(home.write("my shot.png", fs.readFileSync(DOT)));
  await becomes(() => home.read(`${path}/SKILL.md`), /!\[my shot\]\(assets\/my%20shot\.png\)/);
  await desktop.copyImage(home.path("my shot.png"));
  await window.append(" ");
  await window.press(Key.CONTROL, "v");
  await becomes(() => home.read(`${path}/SKILL.md`), /!\[image\]\(assets\/image\.png\)/);
  await becomes(
    () => window.script(() => [...document.querySelectorAll(".preview img")].map((it) => it.naturalWidth > 0)),
    [true, true],
  );
});

test("the preview draws diagrams, alerts, code and examples, and loads nothing", async () => {
  const far = `${desktop.outsideUrl}/far.png`;
  const body = [
    "# Notes",
    "> [!WARNING]\n> Hot.",
    "```rust\nfn main() {}\n```",
    "<example>\nUser: hi\n\nAgent: hello\nUser: bye\n</example>",
    "```mermaid\ngraph LR\n  Start --> End\n```",
    `\`\`\`mermaid\n%%{init: {"htmlLabels": true, "securityLevel": "loose"}}%%\ngraph LR\n  A["<img src='${far}' onerror='window.ran=1'>"] --> B@{ img: "${far}" }\n\`\`\``,
  ];
  await openDraft("rich", skillText("rich", "Keeps notes.", body.join("\n\n")));
  await window.sees(".preview [data-alert=warning]", /^Warning\s*Hot\.$/);
  await window.sees(".preview .syntax-key", /fn/);
  await window.sees(".preview .keep-lines", /Agent: hello\nUser: bye/);
  await becomes(() => window.script(() => document.querySelector(".diagram img")?.naturalWidth > 100), true);
  await becomes(() => window.count(".diagram :is(img, figcaption)"), 2);
  assert.equal(await window.script(() => window.ran), null);
  assert.deepEqual(desktop.requests, []);
});

test("saved requests are ranked as the description is typed, and triggers do not count", async () => {
  await openDraft("dishes", skillText("dishes", "Keeps notes.", "# Notes", "metadata:\n  triggers: laundry\n"));
  await window.fill("New request", `who folds the laundry on Tuesday${Key.ENTER}`);
  await window.sees(".description-panel", /Codex 12 \/ 1,024.*0 of 1 pass/s);
  await window.fill("Description", "Says who folds the laundry on Tuesday.");
  await window.sees(".description-panel", /Codex 38 \/ 1,024.*1 of 1 pass/s);
});

test("a folder of the user's is the draft, a new name renames it, and a neighbour is offered", async () => {
  const file = `${home.skill("code/skills", "tea", "Brews tea.", "# Tea")}/SKILL.md`;
  await window.command("Write in a folder of mine…");
  await desktop.pick("Choose a skill's folder", home.path("code/skills"));
  await window.sees(".cm-content", /# Tea/);
  await window.append("Typed here.");
  await becomes(() => home.read(file), /Typed here/);
  home.write(file, home.read(file).replace("name: tea", "name: chai"));
  await window.click("Rename the skill…", ".text-problems");
  await window.confirm("Rename");
  await window.sees(".editor-bar h1", /^chai$/);

  home.skill("code/skills", "toast", "Makes toast.", "# Toast");
  await window.click("1 change");
  await window.click("Make it a draft");
  await window.sees(".cm-content", /# Toast/);
});

test("a change to an imported skill goes upstream as a branch", async () => {
  home.skill("bakery", "bread", "Bakes bread.", "# Bread");
  home.cli("add", home.commit("bakery"), "--install");
  home.write(".gitconfig", "[user]\nname = Ann\nemail = ann@example.org\n");
  await window.command("bread");
  await window.sees(".detail-header", /bread/);
  await window.click("Edit");
  await window.append("Let it rise.");
  await window.command("Send the change upstream…");
  await window.sees(".dialog .diff", /bread\/SKILL\.md.*Let it rise/s);
  await window.fill("Commit message", "Let it rise");
  await window.click("Push a branch");
  await window.sees(".dialog", /Pushed the branch bread-/);
  assert.match(home.run("git", "-C", "bakery", "log", "--all", "--format=%an: %s"), /Ann: Let it rise/);
});
