import fs from "node:fs";
import { Key } from "selenium-webdriver";
import { becomes, until } from "./until.js";

/** Runs in the page: the usable control with this name, in the open menu or dialog if there is one. */
function findControl(name, within) {
  const layers = document.querySelectorAll("[role=menu], [role=dialog]");
  const scope = within ? document.querySelector(within) : (layers[layers.length - 1] ?? document);
  const controls =
    scope?.querySelectorAll("button, input, textarea, select, summary, a, [role^=menuitem], [role=option]") ?? [];
  const nameOf = (control) => {
    const label = control.labels?.[0] ?? control;
    const title = label.querySelector(".medium") ?? label.querySelector("span");
    return control.getAttribute("aria-label") ?? (title?.textContent || label.textContent).trim();
  };
  const usable = (control) => !control.disabled && control.getAttribute("aria-busy") !== "true";
  const named = [...controls].filter((control) => nameOf(control) === name);
  return (named.length > 0 ? named : [...controls].filter(({ title }) => title === name)).find(usable);
}

/**
 * Runs in the page. WebDriver clicks where a control was a moment ago, and an answer that arrives meanwhile can
 * move it. Such a click is kept from whatever is there instead.
 */
function watchAim(control) {
  const watch = new AbortController();
  let missed = false;
  const check = (event) => {
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const { clientX: x, clientY: y, target } = event;
    const isOn = control.contains(target) || (x >= left && x <= right && y >= top && y <= bottom);
    missed ||= control.isConnected && !isOn;
    if (missed) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click" || control.hasAttribute("aria-haspopup")) {
      // It has acted: a menu opens as soon as its button is pressed.
      watch.abort();
    }
  };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    addEventListener(type, check, { capture: true, signal: watch.signal });
  }
  window.endAim = () => {
    watch.abort();
    return missed;
  };
}

/** The real window, used as a person would: by the names of its controls. Every step waits until it can be done. */
export class Window {
  constructor(driver) {
    this.driver = driver;
  }

  script = (code, ...args) => this.driver.executeScript(code, ...args);
  find = (css) => until(css, () => this.script((css) => document.querySelector(css), css));
  texts = (css) =>
    this.script((css) => [...document.querySelectorAll(css)].map((found) => found.textContent.trim()), css);
  count = async (css) => (await this.texts(css)).length;
  gone = (css) => becomes(() => this.count(css), 0);
  sees = (css, pattern) => becomes(async () => (await this.texts(css)).join("\n"), pattern);
  rows = () => this.script(() => [...document.querySelectorAll(".skill-row")].map((row) => row.dataset.skill));

  #use(name, within, action) {
    return until(`"${name}"`, async () => {
      const control = await this.script(findControl, name, within);
      if (!control) throw new Error(`On show: ${await this.texts(".dialog, [role=menu], .toast")}`);
      return { result: await action(control) };
    });
  }

  /** WebDriver does not scroll to a control that only its own pane cuts off. */
  #bringIntoView = (control) => this.script((control) => control.scrollIntoView({ block: "nearest" }), control);

  async #hit(control) {
    await this.#bringIntoView(control);
    await this.script(watchAim, control);
    const refusal = await control.click().catch((error) => error);
    if (await this.script(() => window.endAim?.())) throw new Error("It moved from under the pointer.");
    if (refusal) throw refusal;
    return true;
  }

  click = (name, within) => this.#use(name, within, (control) => this.#hit(control));
  property = async (name, property, within) =>
    (await this.#use(name, within, (control) => control.getAttribute(property))).result;
  clickOn = (css) => until(css, async () => this.#hit(await this.find(css)));

  /** The detail pane follows a moment later, and until then its buttons are those of the skill before. */
  async select(skill) {
    await this.clickOn(`.skill-row[data-skill="${skill}"] .medium`);
    await this.find(`.detail[data-shown="${skill}"]`);
  }

  /** Presses a dialog's button, and waits for the dialog to close. */
  async confirm(name) {
    await this.click(name);
    await this.gone(".dialog");
  }

  async fill(name, text, within) {
    await this.#use(name, within, async (field) => {
      await this.script((field) => {
        field.focus();
        field.select();
      }, field);
      await field.sendKeys(text || Key.BACK_SPACE);
    });
  }

  choose = (name, option, within) =>
    this.#use(name, within, async (select) => {
      await this.#bringIntoView(select);
      const found = await this.script(
        (select, text) => [...select.options].find((one) => one.text === text),
        select,
        option,
      );
      await found.click();
    });

  /** Presses the last key while holding the others. */
  async press(...keys) {
    const actions = this.driver.actions();
    for (const key of keys) actions.keyDown(key);
    for (const key of keys.toReversed()) actions.keyUp(key);
    await actions.perform();
  }

  /** Types into whatever has the focus. */
  type = (...keys) =>
    this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  focusIsOn = (css) =>
    until(`the focus on ${css}`, async () => {
      const found = await this.script(
        (css) => document.activeElement.matches(css) || document.activeElement.cloneNode().outerHTML,
        css,
      );
      if (found !== true) throw new Error(`It is on ${found}`);
      return true;
    });

  async command(label, typed = label) {
    await this.press(Key.CONTROL, "k");
    await (await this.find(".palette input")).sendKeys(typed);
    await this.sees('.palette [data-selected="true"]', new RegExp(`^${label}`));
    await this.press(Key.ENTER);
    await this.gone(".palette");
  }

  /** Types at the end of the open file. */
  async append(...keys) {
    const editor = await this.find(".cm-content");
    await this.script((editor) => editor.focus(), editor);
    await this.press(Key.CONTROL, Key.END);
    await this.driver
      .switchTo()
      .activeElement()
      .sendKeys(...keys);
  }

  /** Types with long timers held back, so that the text is not autosaved however slow the machine is. */
  async typeUnsaved(text) {
    await this.script(() => {
      window.realTimeout = setTimeout;
      window.setTimeout = (run, delay, ...rest) =>
        delay >= 400 ? 0 : window.realTimeout.call(window, run, delay, ...rest);
    });
    await this.append(text);
    await this.sees(".cm-content", new RegExp(text));
    await this.script(() => {
      window.setTimeout = window.realTimeout;
    });
    await this.sees(".save-state", /Saving/);
  }

  /** Makes every view that shows a time of day throw, until the returned function is called. */
  async breakClock() {
    await this.script(() => {
      window.realTime = Date.prototype.toLocaleTimeString;
      Date.prototype.toLocaleTimeString = () => {
        throw new RangeError("The clock is broken");
      };
    });
    return () =>
      this.script(() => {
        Date.prototype.toLocaleTimeString = window.realTime;
      });
  }

  async resize(width, height) {
    await this.driver.manage().window().setRect({ x: 0, y: 0, width, height });
    await becomes(() => this.script(() => [innerWidth, outerHeight]), [width, height]);
  }

  menuBarHeight = () => this.script(() => outerHeight - innerHeight);

  async screenshot(file) {
    await this.gone("[aria-busy=true]");
    await this.capture(file);
  }

  /** Takes the picture even if something is loading. */
  async capture(file) {
    // Without two frames, the picture can be of the one before.
    await this.driver.executeAsyncScript((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    fs.writeFileSync(file, await this.driver.takeScreenshot(), "base64");
  }
}
