import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { desktopFor } from "./support/desktop.js";

test("the menu's keys work when only the page hears them, and a second home gets real folders", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  home.skill("source", "rota", "Plans a rota.", "Weekly.");
  home.cli("add", "source", "--install");
  home.folder("wsl/.claude");
  const window = await desktop.begin();

  // As under WebView2, a key from WebDriver never passes the menu.
  await window.press(Key.CONTROL, ",");
  await window.click("Add a WSL home");
  await window.fill("Home folder", home.folder("empty"));
  await window.click("Add", ".dialog");
  await window.sees(".dialog", /No agent was found in/);
  await window.fill("Home folder", home.path("wsl"));
  await window.click("Add", ".dialog");
  await window.sees(".toast", /Skills now also go to Claude Code \(WSL\)/);
  assert.ok(fs.lstatSync(home.path("wsl/.claude/skills/rota")).isDirectory());
  await window.click("Remove Claude Code (WSL)");
  await window.sees(".toast", /Removed the agent/);
  assert.ok(!fs.existsSync(home.path("wsl/.claude/skills/rota")));
  await window.press(Key.CONTROL, "1");
  await window.find(".skill-row");
});

test("nothing is claimed of updates before a check, and a project-only skill draws no warning", async (t) => {
  const desktop = await desktopFor(t);
  const { home } = desktop;
  home.skill("source", "rota", "Plans a rota.", "Weekly.");
  home.cli("add", "source", "--install");
  home.cli("global", "rota", "off");
  const window = await desktop.begin();
  await window.select("rota");
  await window.sees(".seen-by", /^Only in the projects that add it$/);
  await window.click("Updates");
  await window.sees("main .empty", /You have not checked for updates yet/);
  await window.click("Check for updates", "main .empty");
  await window.sees("main .empty", /The last check found no updates/);
});
