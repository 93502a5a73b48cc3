import fs from "node:fs";
import path from "node:path";
import { ROOT, skillText } from "./home.js";

/** A script stands in for Claude Code. `tea` has a version that it misses, a draft that it picks, and cases. */
export function withTestedTea(home, cups = 6) {
  fs.symlinkSync(path.join(ROOT, "tests/support/stand_in_agent.py"), home.path("bin/claude"));
  home.skill("rivals", "kettle", "Boils water.", "Never let it cool.");
  home.cli("add", "rivals", "--install");
  const draft = home.cli("new", "tea").path;
  const queries = Array.from({ length: cups }, (_, cup) => ({
    query: `Steep leaves in water for cup ${cup + 10}`,
    should_trigger: true,
  }));
  home.write(`${draft}/evals/trigger_eval.json`, JSON.stringify(queries));
  home.write(`${draft}/SKILL.md`, skillText("tea", "Brews things.", "Say: Pour it."));
  home.cli("publish", "tea");
  home.write(
    `${draft}/SKILL.md`,
    skillText("tea", "Steep leaves.", "Always let it cool.\nWrite cup.txt: 80 degrees\nSay: Warm the teapot."),
  );
  return draft;
}
