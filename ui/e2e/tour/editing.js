import fs from "node:fs";
import { Key } from "selenium-webdriver";
import { skillText } from "../support/home.js";

const tea = (heading, water) =>
  skillText("tea", "Brews tea.", `# ${heading}\n\nWarm the pot.\n\nAdd leaves.\n\n${water}`);

/** The editor, publishing, approvals, updates and their conflicts. */
export async function editing(tour) {
  const { home } = tour;
  home.write("kitchen/tea/SKILL.md", tea("Tea", "Pour at 90 degrees."));
  home.skill("kitchen", "toast", "Makes toast.", "# Toast");
  home.cli("add", home.commit("kitchen"), "--install");
  home.write(`${home.cli("edit", "tea", "--path").path}/SKILL.md`, tea("Tea", "Pour at 80 degrees."));
  home.cli("publish", "tea");
  home.write("kitchen/tea/SKILL.md", tea("Green tea", "Pour at 70 degrees."));
  home.skill("kitchen", "toast", "Makes toast.", "# Toast\n\nButter it.", "access: write\n");
  home.commit("kitchen");
  home.cli("install", "pdf-extract");
  const window = await tour.begin();

  await window.press(Key.CONTROL, "n");
  await window.fill("Name", "tea");
  await window.click("Create");
  await tour.glance("new-refused", ".dialog [role=alert]");
  await window.command("pdf-extract");
  await window.command("Edit");
  await window.append(Key.ENTER, "See [the notes](missing.md).");
  await tour.stop("editor", ".text-problems");
  await window.press(Key.CONTROL, "f");
  await window.click("Try draft");
  await tour.glance("find-and-try", ".menu");
  await window.command("New file");
  await tour.glance("new-file");
  await window.click("Publish");
  await tour.glance("publish", ".dialog .diff");

  const { path } = home.cli("edit", "pdf-extract", "--path");
  home.write(`${path}/SKILL.md`, "---\nname: [pdf\n");
  await tour.stop("broken-header", ".frontmatter p.faint");
  home.write(`${path}/SKILL.md`, skillText("pdf-extract", "Reads PDFs.", "# PDF", "allowed-tools: Bash(rm:*)\n"));
  await home.publishAsProgram("pdf-extract");
  home.write(`${path}/SKILL.md`, `${home.read(`${path}/SKILL.md`)}\nRead each page.\n`);
  await window.sees(".cm-content", /Read each page/);
  await window.click("Publish");
  await tour.stop("publish-asks", ".publish-approve");
  await window.confirm("Publish v2");
  await tour.stop("toast-warning", ".toast .notice");
  await window.click("1 to approve");
  await tour.stop("approval", ".approval");
  await window.click("See the changes");
  await tour.glance("approval-changes", ".version-files .diff");
  await window.confirm("Approve");
  fs.rmSync(path, { recursive: true });
  await window.sees("main .empty", /is missing/);
  await tour.stop("draft-gone", "main .empty h2");

  await window.command("Check for updates");
  await tour.stop("updates", ".diff");
  await window.click("Apply update");
  await tour.stop("conflict", ".cm-merge-a");
  await window.command("Go to Activity");
  await tour.stop("activity", ".operation");
}
