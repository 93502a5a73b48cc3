import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { Desktop } from "./support/desktop.js";

test("the window follows a Chinese system, errors included, until another language is chosen", async (t) => {
  const desktop = new Desktop();
  t.after(() => desktop.stop());
  // WebKit takes the language from the locale's name, if that locale is installed. Any locale's files will do.
  const locales = desktop.home.folder("locales");
  fs.symlinkSync("/usr/lib/locale/C.utf8", `${locales}/zh_CN.UTF-8`);
  await desktop.start({ LANG: "zh_CN.UTF-8", LOCPATH: locales });
  const window = await desktop.open();
  await window.click("开始使用");
  await window.find(".skill-row");
  assert.equal(await window.script(() => document.documentElement.lang), "zh-CN");

  await window.command("添加来源");
  await window.fill("地址或路径", "./gone");
  await window.click("查找技能");
  await window.sees(".dialog [role=alert]", /gone 不存在。请检查路径。/);
  await window.press(Key.ESCAPE);
  await window.gone(".dialog");

  await window.click("设置");
  await window.clickOn(".page details summary");
  await window.fill("筛选智能体", "cur");
  await window.click("English");
  await window.sees("h1", /^Settings$/m);
  assert.equal(await window.property("Filter agents", "value"), "cur");

  await window.click("Skills", "nav");
  await window.sees(".detail", /Overview/);
  await window.command("Language: 简体中文", "简体");
  await window.sees(".detail", /概览/);
  await window.sees(".skill-row .install", /安装/);
});
