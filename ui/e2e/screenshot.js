// Makes docs/screenshot.png: the real window, with the built-in skills and the samples below.
import fs from "node:fs";
import path from "node:path";
import { Desktop } from "./support/desktop.js";
import { ROOT } from "./support/home.js";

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
  for (const end of ["## Steps", "## Wording", "\0"]) {
    home.write(draft, RELEASE_NOTES.split(end)[0]);
    home.cli("publish", "release-notes");
  }

  const window = await desktop.begin(1400, 880);
  await window.select("release-notes");
  await window.script(() => document.activeElement.blur());
  await window.sees(".markdown", /Wording/);
  await window.find(".seen-by");
  await window.sees(".overview .facts", /on use/);
  await window.sees(".status-bar", /tokens listed.*No problems/);
  fs.mkdirSync(path.join(ROOT, "docs"), { recursive: true });
  await window.screenshot(path.join(ROOT, "docs/screenshot.png"));
} finally {
  await desktop.stop();
}
