import i18next from "i18next";
import { afterAll, beforeAll, expect, test } from "vitest";
import { formatDay, formatList } from "./format";
import { plural, textOf } from "./i18n";
import { loadLanguage, systemLanguage } from "./languages";

beforeAll(async () => {
  await loadLanguage("zh-CN");
  await i18next.changeLanguage("zh-CN");
});
afterAll(() => i18next.changeLanguage("en"));

const said = (message: string, values: Record<string, string>) => textOf({ message, hint: "", values });

test("the first system language that the window speaks is used", () => {
  for (const tag of ["zh", "zh-CN", "zh_CN.UTF-8", "zh-SG", "zh-Hans", "zh-Hans-HK"]) {
    expect(systemLanguage(["de", tag, "en"]), tag).toBe("zh-CN");
  }
  for (const tags of [[], ["C"], ["zh-TW"], ["zh-Hant-CN"], ["en-GB", "zh-CN"]]) {
    expect(systemLanguage(tags), tags.join()).toBe("en");
  }
});

test("counts, lists and dates follow", () => {
  expect([1, 1200].map((count) => plural(count, "{count} skill", "{count} skills"))).toEqual([
    "1 个技能",
    "1,200 个技能",
  ]);
  expect(formatList(["a", "b", "c"])).toBe("a、b、c");
  expect(formatDay(new Date(2026, 2, 9).getTime() / 1000, new Date(2026, 5, 1))).toBe("2026年3月9日");
});

test("a sentence that another quotes is translated too, at any depth", () => {
  const wait = { message: "no answer for {seconds} s", hint: "", values: { seconds: "30" } };
  const values = { source: "skills.sh", cause: "no answer for 30 s" };
  const cause = { message: "Could not reach {source} ({cause}).", hint: "", values, quoted: { cause: wait } };
  const outer = { message: "skills.sh cannot be searched now. {cause}", hint: "", values: { cause: "English" } };
  expect(textOf({ ...outer, quoted: { cause } })).toBe("暂时无法搜索 skills.sh。无法访问 skills.sh（30 秒内无响应）。");
});

test("names, and what other programs said, stay as they came", () => {
  const cause = "Permission denied (os error 13)";
  expect(said("{path} cannot be read: {cause}.", { path: "Try again.", cause })).toBe(
    `无法读取 Try again.：${cause}。`,
  );
});

test("ids are put into words", () => {
  expect(said("Put {name} in {category}", { name: "data", category: "data" })).toBe("已将 data 归入“数据”");
  expect(said("Agents may now {verbs} skills", { verbs: "install, edit and publish" })).toBe(
    "已允许智能体安装、编辑和发布技能",
  );
});
