// These run in the page, so each stands alone. A time ends when the change is laid out.

/** Gives the time of day at the first frame with `css` on show. */
export function firstFrameWith(css, done) {
  const look = () => (document.querySelector(css) ? done(Date.now()) : requestAnimationFrame(look));
  requestAnimationFrame(look);
}

/** Puts each text into a field, and times it until the field is no longer busy. */
export async function timeAnswers(css, texts, done) {
  const field = document.querySelector(css);
  const { set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
  const times = [];
  for (const text of texts) {
    await new Promise((next) => setTimeout(next, 120));
    const start = performance.now();
    await new Promise((next) => {
      const watcher = new MutationObserver(() => field.ariaBusy === "false" && next(watcher.disconnect()));
      watcher.observe(field, { attributeFilter: ["aria-busy"] });
      set.call(field, text);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    document.body.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  done(times);
}

/** Times the core's answer alone, as the page gets it. */
export async function timeCalls(name, requests, done) {
  const times = [];
  for (const request of requests) {
    const start = performance.now();
    await window.__TAURI_INTERNALS__.invoke("call", { name, request });
    times.push(performance.now() - start);
  }
  done(times);
}

/** Times the answers to searches. Like the page, it holds the rows, so it gets their places instead of their ids. */
export async function timeSearches(texts, done) {
  const { invoke } = window.__TAURI_INTERNALS__;
  const since = (await invoke("rows", { since: 0 })).stamp;
  const times = [];
  for (const text of texts) {
    const start = performance.now();
    await invoke("search", { text, since });
    times.push(performance.now() - start);
  }
  done(times);
}

/** Types at the caret, and times each key until the last part of the preview shows it. */
export async function timeKeys(count, done) {
  const preview = document.querySelector(".preview .markdown");
  const times = [];
  for (let typed = 1; typed <= count; typed++) {
    await new Promise((next) => setTimeout(next, 120));
    const start = performance.now();
    await new Promise((next) => {
      const isShown = () => preview.lastElementChild.textContent.trimEnd().endsWith("x".repeat(typed));
      const watcher = new MutationObserver(() => isShown() && next(watcher.disconnect()));
      watcher.observe(preview, { subtree: true, childList: true, characterData: true });
      document.execCommand("insertText", false, "x");
    });
    preview.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  done(times);
}

/** The time from frame to frame while the list moves by `step` pixels in each. */
export async function timeFrames(step, count, done) {
  const list = document.getElementById("skill-list");
  const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());
  const times = [];
  for (let before = await frame(); times.length < count; ) {
    list.scrollTop += step;
    const now = await frame();
    times.push(now - before);
    before = now;
  }
  done(times);
}

/** Presses a switch, and times it until the core has done the change and the list shows it. */
export async function timeSwitch(css, count, done) {
  const control = document.querySelector(css);
  const times = [];
  while (times.length < count) {
    await new Promise((next) => setTimeout(next, 500));
    const start = performance.now();
    await new Promise((next) => {
      const watcher = new MutationObserver(() => control.ariaBusy === "false" && next(watcher.disconnect()));
      watcher.observe(control, { attributeFilter: ["aria-busy"] });
      control.click();
    });
    times.push(performance.now() - start);
  }
  done(times);
}
