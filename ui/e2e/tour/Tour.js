import fs from "node:fs";
import { Key } from "selenium-webdriver";
import { faultsOf } from "../support/axe.js";
import { becomes } from "../support/until.js";

const WANTED = new RegExp(process.env.SKILLYARD_STOPS ?? "");
const IS_QUICK = Boolean(process.env.SKILLYARD_QUICK);
const THEMES = ["dark", "light"];
const CORPUS = process.env.SKILLYARD_CORPUS;

/** Runs in the page. A button under a dialog may be waiting for that dialog's answer. */
const isLoading = () =>
  ([...document.querySelectorAll(".dialog")].at(-1) ?? document).querySelector("[aria-busy=true]") !== null;

/** One chapter's desktop, and the pictures that are taken of it. */
export class Tour {
  #sizes = [
    [900, 600],
    [1920, 1080],
  ];
  #count = 0;
  #endings = [];

  constructor(desktop, prefix) {
    this.desktop = desktop;
    this.home = desktop.home;
    this.prefix = prefix;
  }

  async open(env) {
    this.window = await (await this.desktop.start(env)).open(...this.#sizes[0]);
    this.desktop.focus();
    return this.window;
  }

  async begin(env) {
    this.window = await (await this.desktop.start(env)).begin(...this.#sizes[0]);
    this.desktop.focus();
    return this.window;
  }

  loadCorpus() {
    if (!CORPUS) return;
    const isFolder = fs.statSync(CORPUS).isDirectory();
    if (!isFolder) this.home.run("tar", "-xf", CORPUS, "-C", this.home.folder("corpus"));
    this.home.cli("add", isFolder ? CORPUS : "corpus");
  }

  /** Waits for `css`, and for all loading to end unless the stop is about that. */
  async stop(name, css, { busy = false } = {}) {
    const { window } = this;
    const file = `${this.prefix}-${String(++this.#count).padStart(2, "0")}-${name}`;
    await window.find(css);
    if (!WANTED.test(name)) return;
    if (!busy) await becomes(() => window.script(isLoading), false);
    for (const [place, size] of this.#sizes.entries()) {
      await window.resize(...size);
      for (const theme of IS_QUICK ? [THEMES[place]] : THEMES) {
        await window.script((theme) => document.documentElement.setAttribute("data-theme", theme), theme);
        await window.capture(`${file}-${size[0]}-${theme}.png`);
      }
    }
    this.#sizes.reverse();
    const faults = await faultsOf(window);
    console.log([`${faults.length > 0 ? "✖" : "✔"} ${name}`, ...faults].join("\n"));
    if (faults.length > 0) process.exitCode = 1;
  }

  /** A stop at a dialog or a menu, which is closed afterwards. */
  async glance(name, css = ".dialog", options = {}) {
    await this.stop(name, css, options);
    const layers = () => this.window.count(".dialog, .floating:not(.toast)");
    const before = await layers();
    await this.window.press(Key.ESCAPE);
    await becomes(layers, before - 1);
  }

  /** Brings something far down a page into the picture. */
  async scrollTo(css) {
    await this.window.script((found) => found.scrollIntoView(), await this.window.find(css));
  }

  /** Closes the toasts, which can cover the next thing to click. */
  dismiss = () =>
    this.window.script(() => {
      for (const button of document.querySelectorAll('.toast [aria-label="Dismiss"]')) button.click();
    });

  atEnd = (ending) => this.#endings.push(ending);

  async fail(error) {
    console.error(`✖ ${this.prefix}, after stop ${this.#count}:`, error);
    process.exitCode = 1;
    await this.window?.capture(`${this.prefix}-failed.png`);
  }

  async end() {
    for (const ending of this.#endings) await ending();
    await this.desktop.stop();
  }
}
