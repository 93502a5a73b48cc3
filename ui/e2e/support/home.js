import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const built = (name) => path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug", name);
export const APP = path.resolve(process.env.SKILLYARD_APP ?? built("skillyard-app"));
export const CLI = path.resolve(process.env.SKILLYARD_CLI ?? path.join(path.dirname(APP), "skillyard"));

export const skillText = (name, description, body, header = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${header}---\n\n${body}\n`;

/** In the shape of one of GitHub's, and the same for each seed. */
export const madeUpToken = (seed) =>
  `ghp_${createHash("sha512").update(seed).digest("base64").replace(/\W/g, "").slice(0, 36)}`;

/** A scratch home with Claude Code's folder in it, and an environment that knows of nothing else. */
export class Home {
  constructor(root = fs.mkdtempSync(path.join(os.tmpdir(), "skillyard-"))) {
    this.root = fs.realpathSync(root);
    this.env = {
      HOME: this.root,
      PATH: `${this.root}/bin:/usr/local/bin:/usr/bin:/bin`,
      LANG: "C.UTF-8",
      NO_AT_BRIDGE: "1",
      // Unset, it would mean the bus of whoever runs the tests, with their keyring and file manager.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.root}/bus`,
      GIT_CONFIG_NOSYSTEM: "1",
      AWS_EC2_METADATA_DISABLED: "true",
    };
    this.folder(".claude");
    // The system's picker would open on recent files, where it accepts no typed folder.
    this.write(".config/gtk-3.0/settings.ini", "[Settings]\ngtk-recent-files-enabled=false\n");
    // Stands in for the browser, the file manager and the editor.
    fs.chmodSync(this.write("bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/opened"\n'), 0o755);
  }

  path = (relative) => path.join(this.root, relative);
  read = (relative) => fs.readFileSync(path.resolve(this.root, relative), "utf8");
  has = (relative) => fs.existsSync(path.resolve(this.root, relative));
  isLink = (relative) => fs.lstatSync(this.path(relative)).isSymbolicLink();

  folder(relative) {
    fs.mkdirSync(this.path(relative), { recursive: true });
    return this.path(relative);
  }

  write(relative, content) {
    const file = path.resolve(this.root, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    return file;
  }

  /** Writes a skill into `parent`, and gives its folder. */
  skill(parent, name, ...content) {
    return path.dirname(this.write(`${parent}/${name}/SKILL.md`, skillText(name, ...content)));
  }

  run(program, ...args) {
    return execFileSync(program, args, {
      env: this.env,
      cwd: this.root,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1e9,
      timeout: 600_000,
    });
  }

  cli = (...args) => JSON.parse(this.run(CLI, ...args, "--json"));
  /** For a command that keeps running. */
  start = (...args) => spawn(CLI, args, { env: this.env, cwd: this.root, stdio: ["pipe", "pipe", "inherit"] });

  /** Publishes a version of the user's own, starting the skill or its draft if need be. */
  publish(name, body, ...options) {
    const isKnown = this.cli("list").skills.some((skill) => skill.name === name);
    const { path } = isKnown ? this.cli("edit", name, "--path") : this.cli("new", name);
    this.write(`${path}/SKILL.md`, skillText(name, `Keeps the ${name}.`, body));
    return this.cli("publish", name, ...options);
  }

  /** Publishes a draft through the HTTP API, so that it is not the user's own edit. */
  async publishAsProgram(name) {
    const token = crypto.randomUUID();
    const server = spawn(CLI, ["serve", "--port", "0", "--json"], {
      env: { ...this.env, SKILLYARD_TOKEN: token },
      cwd: this.root,
      stdio: ["ignore", "pipe", "inherit"],
    });
    try {
      const [line] = await once(createInterface(server.stdout), "line");
      const route = new URL(`/api/user-skills/${name}/publish`, JSON.parse(line).url);
      const answer = await fetch(route, { method: "POST", headers: { authorization: `Bearer ${token}` } });
      if (!answer.ok) throw new Error(await answer.text());
    } finally {
      server.kill();
    }
  }

  /** Has Claude Code remember these folders as its projects. */
  workedIn(...folders) {
    const projects = Object.fromEntries(folders.map((folder) => [this.path(folder), {}]));
    this.write(".claude.json", JSON.stringify({ projects }));
  }

  /** Installs a skill for a project whose skills folder is on a drive, and then takes that drive away. */
  loseToDrive(skill) {
    fs.symlinkSync(this.folder("drive/skills"), `${this.folder("field/.claude")}/skills`);
    this.cli("project", "init", "--project", "field");
    this.cli("project", "add", skill, "--project", "field");
    fs.renameSync(this.path("drive"), this.path("unplugged"));
  }

  signAs = (name) => this.write(".gitconfig", `[user]\n\tname = ${JSON.stringify(name)}\n`);

  /** An empty repository, to be a remote. */
  bare(relative) {
    this.run("git", "init", "--bare", "--initial-branch=main", relative);
    return this.path(relative);
  }

  /** Commits all that a folder holds, making it a repository first if need be. */
  commit(relative) {
    const git = (...args) => this.run("git", "-C", this.path(relative), ...args);
    git("init", "--initial-branch=main");
    git("add", "--all");
    git("-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "--message=Change skills");
    return `file://${this.path(relative)}`;
  }

  remove = () => fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
}
