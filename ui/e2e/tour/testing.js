import { withTestedTea } from "../support/agent.js";

/** Cases, a test with its verdict, a proposal, and questions to a model. */
export async function testing(tour) {
  const { home } = tour;
  tour.loadCorpus();
  withTestedTea(home, 8);
  home.cli("cases", "tea", "--task", "Steep a pot for four", "--expect", "Names a teapot", "--makes", "cup.txt");
  home.cli("cases", "tea", "--should", "Infuse some mint");
  home.cli("requests", "tea", "--should-not", "CRASH the board meeting");
  const window = await tour.open();
  await window.fill("Search skills", "tea");
  await window.select("tea");
  await window.click("Tests");
  await tour.stop("cases", ".requests");
  await window.click("Edit task 1");
  await tour.glance("task", ".test-check-row");
  await window.click("Run a test…");
  await window.fill("Runs of each case", "2");
  await tour.stop("plan", ".test-cost");
  await window.click("Start 44 runs");
  await tour.stop("verdict", ".test-verdict");
  await window.clickOn(".card + .card .run-marks .good");
  await tour.glance("outputs", ".test-output");
  await tour.stop("results", ".test-list button");
  home.write("reply", JSON.stringify({ description: "Steep leaves, or infuse herbs." }));
  await window.click("Improve…");
  await window.clickOn(".dialog button[type=submit]:not(:disabled)");
  await tour.glance("proposal", ".test-verdict");
  await window.click("Publish");
  await tour.stop("publish", ".dialog .test-list");
  await window.confirm("Publish v2");
  await tour.dismiss();
  await window.click("Versions");
  await tour.stop("timeline", ".version-verdicts");

  const points = [{ first: "Always let it cool.", second: "Never let it cool.", why: "Both cannot hold for one pot." }];
  const both = [...points, { ...points[0], first: points[0].second, second: points[0].first }];
  home.write("reply", JSON.stringify({ contradict: true, reason: "They disagree about heat.", points: both }));
  home.skill("rivals", "urn", "Boils water.", "Always let it cool.");
  home.cli("add", "rivals", "--install");
  await window.command("Conflicts");
  await window.click("Look for contradictions…");
  await window.click("Ask");
  await tour.glance("contradiction", ".test-sides");
  await window.command("Match a request");
  await window.fill("Request", "boil water");
  await tour.stop("toss-up", ".match .badge");
}
