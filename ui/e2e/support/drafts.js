import { skillText } from "./home.js";

/** Makes a draft on the command line, opens it in the window, and gives its folder. */
export async function openDraft(home, window, name, text = skillText(name, "Keeps notes.", "# Notes")) {
  const { path } = home.cli("new", name);
  home.write(`${path}/SKILL.md`, text);
  await window.command(name);
  await window.sees(".detail-header", new RegExp(name));
  await window.click("Edit");
  await window.sees(".cm-content", /Notes/);
  return path;
}
