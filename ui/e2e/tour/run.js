// Photographs every view, dialog and state, light and dark, small and large, and runs axe on each.

import fs from "node:fs";
import path from "node:path";
import { Desktop } from "../support/desktop.js";
import { consent } from "./consent.js";
import { editing } from "./editing.js";
import { firstRun } from "./firstRun.js";
import { folders } from "./folders.js";
import { interruptions } from "./interruptions.js";
import { library } from "./library.js";
import { organising } from "./organising.js";
import { projects } from "./projects.js";
import { prompt } from "./prompt.js";
import { remotes } from "./remotes.js";
import { review } from "./review.js";
import { secrets } from "./secrets.js";
import { settings } from "./settings.js";
import { Tour } from "./Tour.js";
import { testing } from "./testing.js";
import { whole } from "./whole.js";
import { writing } from "./writing.js";

Desktop.takesPictures = true;

const CHAPTERS = {
  firstRun,
  library,
  consent,
  whole,
  prompt,
  editing,
  writing,
  organising,
  testing,
  folders,
  projects,
  remotes,
  review,
  secrets,
  settings,
  interruptions,
};

const [given, ...wanted] = process.argv.slice(2);
if (!given || wanted.some((name) => !(name in CHAPTERS))) {
  console.error(`Usage: npm run tour -- FOLDER [${Object.keys(CHAPTERS).join(" | ")}]...`);
  console.error(
    "SKILLYARD_CORPUS may name a large source to load. SKILLYARD_STOPS is a pattern for the stops to make.",
  );
  console.error("SKILLYARD_QUICK=1 takes two pictures at each stop, not four.");
  process.exit(2);
}
const folder = path.resolve(process.env.INIT_CWD ?? ".", given);
fs.mkdirSync(folder, { recursive: true });

for (const name of wanted.length > 0 ? wanted : Object.keys(CHAPTERS)) {
  const tour = new Tour(new Desktop(), path.join(folder, name));
  try {
    await CHAPTERS[name](tour);
  } catch (error) {
    await tour.fail(error);
  } finally {
    await tour.end();
  }
}
