import { Key } from "selenium-webdriver";

const LONG = "quarterly-regulatory-compliance-report-for-european-subsidiaries";

/** The list, the detail pane, the menus and the palette. */
export async function library(tour) {
  const { home, desktop } = tour;
  tour.loadCorpus();
  home.publish(LONG, "# 季度报告\n\n为欧洲子公司撰写季度合规报告。");
  for (const body of ["Weekdays.", "Weekends too."]) home.publish("rota", body, "--notes", `Covers ${body}`);
  home.cli("project", "init", "--project", home.folder("app"));
  home.cli("project", "add", "rota@1", "--project", "app");
  const window = await tour.begin();

  await tour.stop("long-name", ".detail .markdown");
  await window.command("Go to Changes");
  await tour.stop("no-changes", "main .empty h2");
  await window.command("Go to Skills");
  await window.select("rota");
  for (const [tab, css] of [
    ["Files", ".cm-content"],
    ["Versions", ".diff"],
    ["Used by", ".usage"],
    ["Prompt", ".answer"],
  ]) {
    await window.click(tab, ".detail");
    await tour.stop(tab.toLowerCase().replace(" ", "-"), css);
  }
  await window.click("Tests");
  await window.fill("New request", `Who keeps the rota?${Key.ENTER}`);
  await tour.stop("requests", ".requests");
  await window.click("Overview");
  await desktop.rightClick('[data-skill="rota"]');
  await tour.glance("row-menu", ".menu");
  await window.press(Key.CONTROL, "k");
  await tour.stop("palette", ".palette .menu-item");
  await window.type("pin");
  await tour.stop("palette-pin", ".palette .menu-item");
  await window.type("zzz");
  await tour.glance("palette-empty", ".palette [role=status]");
  await window.clickOn(".status-bar > button");
  await tour.glance("active", ".active-skills");

  await window.fill("Search skills", "debugging errors");
  await window.gone(".group-row");
  await tour.stop("search", `.detail:not([data-shown="rota"]) .markdown`);
  await window.press(Key.ARROW_DOWN);
  await window.press(Key.CONTROL, "a");
  await tour.stop("selection", '[aria-label="Selection"]');
  await window.command("Export as a static site");
  await tour.glance("site", ".chooser");
  await window.fill("Search skills", "zzzqqq");
  await tour.stop("no-match", "main .empty h2");
}
