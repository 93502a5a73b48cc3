// Measures the real window, and prints rows for the table of `make bench`. Name parts to run only those.
// SKILLYARD_APP is the app, with the command line beside it. SKILLYARD_BENCH_HOME is a scratch HOME with a
// large Library; without it, one of 10,000 generated skills is made.
import { Key } from "selenium-webdriver";
import { Desktop } from "../support/desktop.js";
import { Home, skillText } from "../support/home.js";
import { until } from "../support/until.js";
import { firstFrameWith, timeAnswers, timeCalls, timeFrames, timeKeys, timeSearches, timeSwitch } from "./page.js";
import { inotifyWatches, processorShare } from "./processes.js";

const LAUNCHES = 5;
const FRAME = 1000 / 60;
/** What "about" allows. */
const LEEWAY = 1.5;
const QUERIES = ["pdf extract", "review code", "kubernetes", "test data", "release notes", "security audit"];
const REQUESTS = ["pull the tables out of this pdf", "review my changes before I merge", "why does the build fail"];
const WORDS = [...QUERIES, ...REQUESTS].join(" ").split(" ");

const percentile = (times, share) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1];
const median = (times) => percentile(times, 0.5);
const ms = (time) => `${Math.round(time).toLocaleString("en")} ms`;
const spread = (times) => `${ms(median(times))}; 95th percentile ${ms(percentile(times, 0.95))}`;
const asTyped = (texts) => [
  ...new Set(texts.flatMap((text) => [...text].map((_, at) => text.slice(0, at + 1).trim()))),
];

function row(work, figure, target = "", isMet) {
  console.log(`| ${work} | ${figure} | ${target} | ${isMet === undefined ? "" : isMet ? "Yes" : "**No**"} |`);
}

function fill(home) {
  const words = (seed, count) => Array.from({ length: count }, (_, at) => WORDS[(seed * (at + 1) + at) % WORDS.length]);
  for (let at = 0; at < 10_000; at++)
    home.skill(
      "made",
      `${words(at, 2).join("-").toLowerCase()}-${at}`,
      words(at, 40).join(" "),
      words(at, 300).join(" "),
    );
  home.cli("add", home.path("made"), "--install", "--yes");
}

function markdownOf(kilobytes) {
  let text = "";
  for (let part = 1; text.length < kilobytes * 1000; part++) {
    text += `## Step ${part}\n\n${"Read the **whole** file, then run `check` on [each part](https://example.org). ".repeat(5)}\n\n`;
    text += `- First\n- Second\n- Third\n\n\`\`\`sh\ncheck --part ${part}\n\`\`\`\n\n| Key | Use |\n|---|---|\n| a | b |\n\n`;
  }
  return `${text}The end. `;
}

async function launch(desktop) {
  await desktop.quit();
  const start = Date.now();
  const window = await desktop.launch();
  await window.driver.manage().setTimeouts({ script: 600_000 });
  const shown = async (css) => (await until(css, () => window.driver.executeAsyncScript(firstFrameWith, css))) - start;
  return { window, usable: await shown(".skill-row"), whole: await shown(".list-bar .count") };
}

/** Waits for the work that follows a launch or a change. */
const rest = (desktop) => until("rest", async () => (await processorShare(desktop.driverProcess.pid, 1000)) < 0.05);

async function ready(desktop) {
  const { window } = await launch(desktop);
  await window.sees(".status-bar", /problem/);
  await rest(desktop);
  return { window, inPage: (...args) => window.driver.executeAsyncScript(...args) };
}

function answers(name, called) {
  const p95 = percentile(called, 0.95);
  row(`${name} in the window: the answer`, spread(called), "about 10 ms at the 95th percentile", p95 <= 10 * LEEWAY);
}

const PARTS = {
  async launch({ small, large, size }) {
    const [empty, full] = [[], []];
    // In turns, so that both meet the same machine. The first of each only warms the caches.
    for (let turn = 0; turn <= LAUNCHES; turn++) {
      for (const [desktop, times] of [
        [small, empty],
        [large, full],
      ]) {
        const timed = await launch(desktop);
        await desktop.quit();
        if (turn > 0) times.push(timed);
      }
    }
    const [base, usable] = [empty, full].map((times) => median(times.map((timed) => timed.usable)));
    const whole = median(full.map((timed) => timed.whole));
    const figure = `${ms(usable)}, ${(usable / base).toFixed(2)} times ${ms(base)}; all rows after ${ms(whole)}`;
    row(
      `Launch to a usable list, ${size} skills`,
      figure,
      "at most 1.3 times an empty library's",
      usable <= 1.3 * base,
    );
  },

  async list({ large, size }) {
    const { window, inPage } = await ready(large);
    const [still, moving] = [await inPage(timeFrames, 0, 30), await inPage(timeFrames, 50, 100)];
    const figure = `a frame every ${spread(moving)}; at rest ${ms(median(still))}`;
    row(`Scrolling ${size} skills`, figure, "about one frame", median(moving) <= FRAME * LEEWAY);

    const queries = asTyped(QUERIES);
    await inPage(timeCalls, "search_ids", [{ text: "warm" }]);
    row("Search in the window: key to rows", spread(await inPage(timeAnswers, "#skill-search", queries)));
    await window.fill("Search skills", "");
    await rest(large);
    answers("Search", await inPage(timeSearches, queries));

    const matches = asTyped(REQUESTS).map((text) => ({ text, library: true }));
    await inPage(timeCalls, "match", matches.slice(-1));
    await rest(large);
    answers("Match", await inPage(timeCalls, "match", matches));

    await window.click("Installed");
    await window.find(".skill-row .switch");
    const switched = median(await inPage(timeSwitch, ".skill-row .switch", 9));
    row(`A switch in the list of ${size}, until it is done`, ms(switched), "under 0.1 s", switched < 100);
  },

  async typing({ large }) {
    for (const kilobytes of [30, 300]) {
      const name = `bench-draft-${kilobytes}`;
      const { home } = large;
      home.write(
        `${home.cli("new", name).path}/SKILL.md`,
        skillText(name, "Is long.", markdownOf(kilobytes)).slice(0, -1),
      );
      try {
        const { window, inPage } = await ready(large);
        await window.command(name);
        await window.click("Edit", `.detail[data-shown="${name}"]`);
        await window.sees(".preview .markdown > :last-child", /The end/);
        await window.append(Key.END);
        await rest(large);
        const times = await inPage(timeKeys, 30);
        const [target, limit] = kilobytes === 30 ? ["about one frame", FRAME * LEEWAY] : ["usable: under 100 ms", 100];
        row(`Keystroke to preview, ${kilobytes} KB`, spread(times), target, median(times) <= limit);
      } finally {
        await large.quit();
        home.cli("remove", name, "--yes");
      }
    }
  },

  async idle({ small, large, size }) {
    const found = [];
    for (const desktop of [small, large]) {
      await ready(desktop);
      const { pid } = desktop.driverProcess;
      found.push({ share: await processorShare(pid, 8000), watches: inotifyWatches(pid) });
      await desktop.quit();
    }
    const shares = found.map(({ share }) => `${(100 * share).toFixed(1)}%`).join(" and ");
    const isIdle = found.every(({ share }) => share < 0.005);
    row(`The idle app, empty and with ${size} skills`, `${shares} of a core`, "no measurable CPU", isIdle);
    const [few, many] = found.map(({ watches }) => watches);
    row("Its inotify watches", `${few} and ${many}`, "do not grow with the Library", few > 0 && many <= few);
  },
};

const given = process.env.SKILLYARD_BENCH_HOME;
const [small, large] = [new Desktop(), new Desktop(given ? new Home(given) : undefined)];
try {
  if (!given) fill(large.home);
  const size = large.home.cli("list").skills.length.toLocaleString("en");
  // The same agents, since each has a folder to watch.
  const agents = large.home.cli("agents").agents.filter(({ chosen }) => chosen);
  small.home.cli("agents", "use", ...agents.map(({ id }) => id));
  // And as many drafts, for the same reason.
  for (const { name } of large.home.cli("list").skills.filter(({ has_draft }) => has_draft))
    small.home.cli("new", name);
  await Promise.all([small.start(), large.start()]);
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
    await PARTS[part]({ small, large, size });
    await large.quit();
  }
} finally {
  await Promise.all([small.stop(), large.stop()]);
}
