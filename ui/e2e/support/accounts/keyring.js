import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { until } from "../until.js";

/** It names no service folders, so nothing is started on demand: not even a prompt for a password. */
const busConfig = (socket) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** The real gnome-keyring, unlocked, on a session bus and in a home of its own. */
export class Keyring {
  #root = fs.mkdtempSync(path.join(os.tmpdir(), "keyring-"));
  address = `unix:path=${this.#root}/bus`;
  #env = {
    HOME: this.#root,
    XDG_RUNTIME_DIR: this.#root,
    PATH: "/usr/bin:/bin",
    DBUS_SESSION_BUS_ADDRESS: this.address,
    DBUS_SYSTEM_BUS_ADDRESS: this.address,
  };
  #children = [];

  async #spawn(program, ...args) {
    const child = spawn(program, args, { env: this.#env, stdio: ["pipe", "ignore", "ignore"] });
    await once(child, "spawn").catch(() => {
      throw new Error(`${program} could not be started. "make test" installs it.`);
    });
    this.#children.unshift(child);
    return child;
  }

  #call(object, method, ...args) {
    const call = ["--session", "--print-reply", "--dest=org.freedesktop.secrets", object];
    const options = { env: this.#env, encoding: "utf8", stdio: "pipe" };
    return execFileSync("dbus-send", [...call, `org.freedesktop.Secret.${method}`, ...args], options);
  }

  #service = (method, ...args) => this.#call("/org/freedesktop/secrets", `Service.${method}`, ...args);

  async start() {
    fs.writeFileSync(`${this.#root}/bus.conf`, busConfig(`${this.#root}/bus`));
    await this.#spawn("dbus-daemon", "--nofork", `--config-file=${this.#root}/bus.conf`);
    await until("the bus", () => fs.existsSync(`${this.#root}/bus`));
    const daemon = await this.#spawn("gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock");
    daemon.stdin.end("password");
    await until("the keyring", () => this.#service("ReadAlias", "string:default").includes("collection/login"));
    return this;
  }

  /** The paths of Skillyard's entries. */
  entries = () => this.#service("SearchItems", "dict:string:string:service,skillyard").match(/\/org\/[^"]+/g) ?? [];

  /** As a person would in the keyring's own window. */
  empty() {
    for (const entry of this.entries()) this.#call(entry, "Item.Delete");
  }

  lock = () => this.#service("Lock", "array:objpath:/org/freedesktop/secrets/collection/login");

  async stop() {
    await Promise.all(this.#children.map((child) => child.kill() && once(child, "close")));
    fs.rmSync(this.#root, { recursive: true, force: true });
  }
}
