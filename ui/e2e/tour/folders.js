const LONG = "quarterly-regulatory-compliance-report-for-european-subsidiaries";

/** Changes, publishing them, a skill's folders, and adopting. */
export async function folders(tour) {
  const { home } = tour;
  const at = (file) => `.claude/skills/${file}`;
  const replace = (file, from, to) => home.write(file, home.read(file).replace(from, to));
  home.folder(".codex");
  tour.loadCorpus();
  const upstream = home.skill("acme", "sql-review", "Reviews SQL for speed and safety.", "# SQL\n\nCheck each join.");
  home.write(`${upstream}/references/rules.md`, "Name every column.\nAvoid SELECT *.\n");
  home.write(`${upstream}/memory.md`, "Nothing yet.\n");
  home.skill("acme", "tea", "Brews tea.", "Pour at 90 degrees.");
  home.skill("acme", "receipts", "Reads receipts.", "Use pdftotext.");
  home.skill(".claude/skills", "receipts", "Reads receipts.", "Use my own script.");
  home.cli("adopt", "receipts");
  home.cli("add", home.commit("acme"));
  home.cli("install", "sql-review", "tea", "translate");
  home.publish(LONG, "# 季度报告");
  home.cli("project", "init", "--project", home.folder("shop"));
  home.cli("project", "add", "sql-review", "--project", "shop");

  replace(at("sql-review/SKILL.md"), "each join.", "each join, and run scripts/explain.py on it.");
  replace(at("sql-review/references/rules.md"), "Avoid", "Never use");
  replace(`shop/${at("sql-review/memory.md")}`, "Nothing yet.", "The orders table is slow.");
  replace(at("tea/SKILL.md"), "90", "80");
  replace(at(`${LONG}/SKILL.md`), "季度报告", "为欧洲子公司撰写季度合规报告");
  home.write(at("sql-review/scripts/explain.py"), "print('EXPLAIN')\n");
  home.write(at("sql-review/.env"), "DATABASE_URL=postgres://localhost/shop\n");
  home.write(at("sql-review/node_modules/pg/index.js"), "x".repeat(2_400_000));
  home.write(at("translate/glossary.db"), "x".repeat(48_000));
  home.cli("disable", "translate");
  home.write(`${home.skill(".claude/skills", "standup", "Sums up the day.", "# Standup")}/.env`, "TOKEN=1");
  home.skill(".claude/skills", "notes", "Takes notes.", "Write in pencil.");
  home.skill(".agents/skills", "notes", "Takes notes.", "Write in ink.");
  home.skill("blog/.claude/skills", "deploy", "Ships the blog.", "# Deploy");
  home.workedIn("blog");
  replace("acme/tea/SKILL.md", "90", "70");
  home.commit("acme");
  const window = await tour.begin();

  await window.command("Check for updates");
  await window.click("Apply update");
  await tour.stop("undelivered", ".toast .notice");
  await tour.dismiss();
  await window.command("sql-review");
  await tour.stop("changed-skill", '[aria-label="Review the changes"]');
  await window.click("Folders and local files");
  await tour.stop("skill-folders", ".working-folder");
  await window.click("Overview");
  await window.click("Review the changes");
  await tour.stop("changes", ".folder-page .diff");
  await window.click("Publish…");
  await tour.glance("publish-changes", ".publish-new");
  await window.clickOn('[data-change="tea"]');
  await tour.stop("conflict", '[data-shown="tea"] .diff');
  await window.clickOn('[data-change="standup"]');
  await tour.stop("new-folder", '[data-shown="standup"] .diff');

  await window.command("Adopt existing skills");
  await tour.stop("adopt-choices", '[aria-label="Copies that differ"]');
  await window.click("Compare ~/.claude/skills/notes");
  await tour.glance("compare-copies", ".dialog .diff");
  await window.confirm("Cancel");

  await window.click("Skills", ".sidebar");
  await window.fill("Search skills", "receipts");
  await window.clickOn('[data-skill="receipts"]:has(.badge) .medium');
  await tour.stop("not-in-use", ".detail .notice .inline-code");
  await window.click("Compare");
  await tour.glance("compare-namesakes", ".dialog .diff");

  await window.command("Clean up the Library");
  await tour.stop("set-aside", '.dialog [aria-label="Set aside"]');
  await window.click("Delete ~/.claude/skills/translate…");
  await tour.glance("delete-set-aside", ".scrim ~ .scrim .dialog");
  await window.confirm("Cancel");
  await window.click("Settings");
  await window.find('[aria-label="Storage"]');
  await tour.scrollTo('[aria-label="Stop managing"]');
  await tour.stop("stop-managing", '[aria-label="Stop managing"]');

  home.loseToDrive("sql-review");
  await window.command("Go to Changes");
  await window.clickOn(`[data-change="${LONG}"]`);
  await tour.stop("folder-away", ".change-problems");
  await window.command("Language: 简体中文", "简体");
  await window.clickOn('[data-change="sql-review"]');
  await tour.stop("changes-chinese", '[data-shown="sql-review"] .diff');
}
