import fs from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;

/** Processes, threads and descriptors may go while they are read. */
function ifThere(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const read = (file) => ifThere(() => fs.readFileSync(file, "utf8"), "");
const list = (folder) => ifThere(() => fs.readdirSync(folder), []);

/** The fields of /proc/PID/stat that follow the name: state, parent and so on. */
const statOf = (pid) => read(`/proc/${pid}/stat`).split(") ").at(-1).split(" ").map(Number);

/** Under the driver, these are the app and its web and network processes. */
function descendants(parent) {
  const children = list("/proc").filter((pid) => /^\d+$/.test(pid) && statOf(pid)[1] === Number(parent));
  return children.flatMap((pid) => [pid, ...descendants(pid)]);
}

const sum = (numbers) => numbers.reduce((total, number) => total + (number || 0), 0);

/** The share of one core that they use. */
export async function processorShare(parent, milliseconds) {
  const pids = descendants(parent);
  if (pids.length === 0) throw new Error("The app's processes were not found.");
  const used = () => sum(pids.map(statOf).map((stat) => stat[11] + stat[12])) * TICK_MS;
  const before = used();
  await pause(milliseconds);
  return (used() - before) / milliseconds;
}

export function inotifyWatches(parent) {
  const files = descendants(parent).flatMap((pid) =>
    list(`/proc/${pid}/fdinfo`).map((fd) => `/proc/${pid}/fdinfo/${fd}`),
  );
  return sum(files.map((file) => read(file).match(/^inotify wd:/gm)?.length));
}
