import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Key } from "selenium-webdriver";
import { faultsOf } from "./support/axe.js";
import { Desktop } from "./support/desktop.js";
import { becomes } from "./support/until.js";

const desktop = new Desktop();
const { home } = desktop;
let window;

before(async () => {
  window = await (await desktop.start()).open(900, 600);
});
after(() => desktop.stop());

const delivered = (name, scope = ".") => home.read(`${scope}/.claude/skills/${name}/SKILL.md`);
const focusedText = () => window.script(() => document.activeElement.value);

async function submit() {
  await window.find(".dialog [type=submit]:enabled");
  await window.press(Key.CONTROL, Key.ENTER);
  await window.gone(".dialog");
}

async function publish(text) {
  await window.focusIsOn(".cm-content");
  await window.press(Key.CONTROL, Key.END);
  await window.type(text);
  await window.press(Key.CONTROL, Key.ENTER);
  await submit();
}

test("the main job is done with the keyboard alone, and the focus is never lost", async () => {
  home.skill("shelf", "tides", "Finds the tides.", "High water.");
  await window.focusIsOn(".welcome-begin");
  await window.press(Key.ENTER);
  await window.focusIsOn("#skill-list");

  await window.command("Add source", "add so");
  await window.focusIsOn(".dialog input");
  await window.type("~/shelf", Key.ENTER);
  await window.find(".found-list");
  await submit();
  await window.find('.detail[data-shown="tides"]');
  await window.focusIsOn("#skill-list");
  await window.press(Key.SPACE);
  await becomes(() => delivered("tides"), /High water/);

  home.skill("shelf", "tides", "Finds the tides.", "Low water.");
  await window.command("Check for updates", "check for u");
  await window.find('[aria-label="Update of tides"]');
  await window.command("Apply update", "apply");
  await window.sees("main", /The last check found no updates/);
  assert.match(delivered("tides"), /Low water/);
  await window.press(Key.CONTROL, "z");
  await window.sees(".toast", /Undone/);
  assert.match(delivered("tides"), /High water/);

  await window.press(Key.CONTROL, "n");
  await window.focusIsOn(".dialog input");
  await window.type("log", Key.TAB, "Keeps a log.");
  await submit();
  await publish("One");
  await publish("Two");
  assert.match(delivered("log"), /OneTwo/);
  await window.command("Back to skills", "back");
  await window.focusIsOn("#skill-list");
  await window.command("Pin this version globally", "pin v1");
  await window.sees(".toast", /Pinned/);
  assert.doesNotMatch(delivered("log"), /Two/);
  await window.focusIsOn("#skill-list");
});

test("an input method's keys finish or drop its text, and do nothing else", async () => {
  // GTK's own method composes a character from its number.
  const compose = () => desktop.keys("ctrl+shift+u", "4", "e", "2", "d");
  await window.type("/");
  await window.focusIsOn("#skill-search");
  compose();
  await becomes(focusedText, "u4e2d");
  assert.equal(await window.count("#skill-list"), 1, "unfinished text is not searched for");
  desktop.keys("Return");
  await becomes(focusedText, "中");
  await window.focusIsOn("#skill-search");
  await window.press(Key.ESCAPE);

  await window.press(Key.CONTROL, "k");
  await window.focusIsOn(".palette input");
  compose();
  desktop.keys("Escape", "x");
  await becomes(focusedText, "x");
  // As WebKit sends it on macOS, once the composition has ended.
  await window.script(() =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", keyCode: 229, bubbles: true })),
  );
  assert.equal(await window.count(".palette"), 1);
  await window.press(Key.ESCAPE);

  await window.command("log");
  await window.focusIsOn("#skill-list");
  await window.type("e");
  await window.focusIsOn(".cm-content");
  await window.press(Key.CONTROL, Key.END);
  compose();
  await window.sees(".preview", /Twou4e2d/);
  desktop.keys("Return", "x");
  await window.sees(".preview", /Two中x/);
});

test("axe finds nothing serious in the views and the main dialogs", async () => {
  home.cli("project", "init", "--project", home.folder("app"));
  home.cli("project", "add", "log", "--project", "app");
  const check = async (css, scope = "main") => {
    await window.find(css);
    assert.deepEqual(await faultsOf(window, scope), [], css);
  };
  await check(".cm-content");
  for (const [keys, css] of [
    [Key.ENTER, ".dialog .diff"],
    ["n", ".dialog input"],
    ["k", ".palette"],
  ]) {
    await window.press(Key.CONTROL, keys);
    await check(css);
    await window.press(Key.ESCAPE);
    await window.gone(".dialog");
  }
  await window.click("Back to skills");
  await check(".detail .markdown", "html");
  for (const [view, css] of [
    ["Projects", ".declared"],
    ["Prompt", ".listing-piece"],
    ["Activity", ".operation"],
    ["Discover", "main .card"],
    ["Updates", "main :is(.diff, .empty h2)"],
    ["Settings", '[aria-label="Connections"]'],
  ]) {
    await window.click(view, ".sidebar");
    await check(css);
  }
});
