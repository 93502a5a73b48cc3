// Makes docs/pictures: the real window, with the built-in skills and the samples below.
import fs from "node:fs";
import path from "node:path";
import { Desktop } from "./support/desktop.js";
import { ROOT } from "./support/home.js";
import { recordUse } from "./support/records.js";

const HANDBOOK = [
  ["api-changelog", "Writes the changelog entry for a change to the public API.", "writing"],
  ["incident-review", "Turns an incident's timeline into a blameless review.", "operations"],
  ["migration-plan", "Plans a database migration that can be rolled back.", "development"],
  ["threat-model", "Lists what could go wrong with a design, and what to do about it.", "security"],
];

const RELEASE_NOTES = `---
name: release-notes
description: Writes release notes from the changes merged since the last tag. Use when the user prepares a release or asks what changed (发布说明).
metadata:
  title: Release notes
  category: writing
  triggers: release notes, what changed, 发布说明
  required_tools: shell, read_file
  access: read
---

# Release notes

Write for someone who is deciding whether to upgrade today. Lead with what they can now do, and put anything that breaks where they cannot miss it.

## Steps

1. List what was merged since the last tag.
2. Drop what users cannot notice, such as refactoring and tests.
3. Group the rest under **Breaking**, **New** and **Fixed**.

\`\`\`sh
git log --first-parent --oneline "$(git describe --tags --abbrev=0)"..HEAD
\`\`\`

## Wording

| Instead of | Write |
|---|---|
| Refactored the export pipeline | Exports are twice as fast |
| Fixed an edge case | Empty files no longer stop an import |
`;

const REQUESTS = [
  "Write the release notes for 2.4",
  "What changed since the last tag?",
  "Prepare a release for Friday",
  "Draft a changelog for our users",
  "Announce the new export",
  "Announce the upgrade to customers",
  "Announce 2.4 on the blog",
  "Who should upgrade, and why?",
  "Is the upgrade worth it?",
  "Announce today's fixes",
  "Turn these commits into a changelog",
];

const picture = (name) => path.join(ROOT, `docs/pictures/${name}.png`);

Desktop.takesPictures = true;
const desktop = new Desktop();
const { home } = desktop;
try {
  await desktop.start({ GDK_SCALE: "2" }, "2880x1800");
  home.folder(".codex");
  for (const [name, description, category] of HANDBOOK)
    home.skill("acme/handbook", name, description, `# ${name}`, `category: ${category}\n`);
  home.cli("add", home.commit("acme/handbook"));
  home.cli(
    "install",
    "code-review",
    "commit-message",
    "csv-analysis",
    "pdf-extract",
    "web-research",
    "incident-review",
  );
  home.cli("global", "csv-analysis", "off");
  const draft = `${home.cli("new", "release-notes").path}/SKILL.md`;
  const texts = ["## Steps", "## Wording", "\0"].map((end) => RELEASE_NOTES.split(end)[0]);
  const cases = REQUESTS.map((query) => ({ query, should_trigger: true }));
  home.write(path.join(path.dirname(draft), "evals/trigger_eval.json"), JSON.stringify(cases));
  for (const text of texts) {
    home.write(draft, text);
    home.cli("publish", "release-notes");
  }
  for (let use = 0; use < 46; use++) {
    const daysAgo = Math.floor(use ** 2 / 27);
    const text = texts[daysAgo < 20 ? 2 : daysAgo < 48 ? 1 : 0];
    recordUse(home, `use-${use}`, "release-notes", text.split("---\n")[2], daysAgo, REQUESTS[use % 3]);
  }
  fs.symlinkSync(path.join(ROOT, "tests/support/stand_in_agent.py"), home.path("bin/claude"));

  const window = await desktop.begin(1400, 880);
  await window.click("Got it");
  await window.select("release-notes");
  await window.script(() => document.activeElement.blur());
  await window.sees(".markdown", /Wording/);
  await window.find(".seen-by");
  await window.sees(".overview .facts", /more when used/);
  await window.sees(".status-bar", /tokens listed.*No problems/);
  await window.screenshot(picture("library"));

  await window.click("Used by");
  await window.find(".skill-call");
  await window.screenshot(picture("usage"));

  home.write(
    draft,
    RELEASE_NOTES.replace("or asks what changed", "or a changelog, wants to announce an upgrade, or asks what changed"),
  );
  await window.find('[data-skill="release-notes"] [aria-label="Has unpublished changes"]');
  await window.click("Tests");
  await window.click("Run a test…");
  await window.clickOn(".dialog button[type=submit]:not(:disabled)");
  await window.find(".test-verdict");
  await window.screenshot(picture("verdict"));
} finally {
  await desktop.stop();
}
