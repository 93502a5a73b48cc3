import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLI } from "../support/home.js";

const OWN = ["house-style", "ledger"];
const MANIFEST = {
  format: 1,
  id: "market-report",
  inputs: ["topic"],
  resources: { skills: ["web-research", "translate", ...OWN], connects: ["github"] },
  stages: [
    { id: "gather", goal: "Collect this week's sources on {{topic}}.", skills: ["web-research"], timeout_ms: 600_000 },
    { id: "write", goal: "Write it up.", skills: ["house-style", "translate"] },
  ],
};

/** A run whose agent is the MCP server itself, made to ask a question. */
async function ask(tour) {
  const run = tour.home.start("run", "--project", "plain", "--", CLI, "mcp");
  tour.atEnd(() => run.kill() && once(run, "close"));
  const send = (message) => run.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "tour", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
  await once(createInterface(run.stdout), "line");
  send({ method: "notifications/initialized" });
  const question = { question: "Which market comes first?", options: ["Europe", "Asia"] };
  send({ id: 2, method: "tools/call", params: { name: "ask_question", arguments: question } });
}

/** Projects, their fixes, stages and runs. */
export async function projects(tour) {
  const { home } = tour;
  for (const name of OWN) home.publish(name, "First");
  home.write("report/skillyard.json", JSON.stringify(MANIFEST));
  home.commit("report");
  home.cli("project", "sync", "--project", "report");
  home.commit("report");
  home.cli("project", "init", "--project", home.folder("plain"));
  const window = await tour.begin();

  await window.command("plain");
  await tour.stop("empty", ".project .empty");
  await window.click("Add skills");
  await tour.glance("add-skills", ".chooser");
  await window.command("market-report");
  for (const name of OWN) home.publish(name, "Second");
  home.run("git", "-C", "report", "checkout", "--", ".");
  await tour.stop("behind", ".move-to-latest");
  await window.click("Move all to latest");
  await window.gone(".move-to-latest");
  await tour.dismiss();
  await window.click("Commit copies with the project");
  await window.sees('[data-skill="ledger"]', /committed with the project/);
  await tour.stop("vendored", ".declared");
  await window.command("Stop committing a copy", "ledger vendoring");
  await window.sees('[data-skill="ledger"]', /only on this computer/);
  await window.command("Pin to v1", "ledger pin v1");
  await tour.stop("pinned", ".toast .notice");

  await tour.dismiss();
  await window.choose("Stage in use", "Use gather");
  await window.find(".stage-goal .accent");
  await tour.dismiss();
  await tour.scrollTo('[aria-label="Stages"]');
  await tour.stop("stages", ".stage-grid");
  await window.click("Run the stage write");
  await tour.glance("run", ".run-command");
  await window.click("Edit the stage write");
  await tour.glance("stage");
  await window.click("Add connection");
  await tour.glance("add-connection", ".offers");
  await window.command("Hand off to a sandbox");
  await tour.glance("no-bucket");
  home.write("report/skillyard.json", "{ broken");
  await window.gone(".declared");
  await tour.stop("broken", ".project .notice");

  await window.click("Activity");
  await ask(tour);
  await tour.glance("question", ".question");
  await tour.stop("running", ".run-details .facts");
}
