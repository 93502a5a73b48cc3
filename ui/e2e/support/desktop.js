import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { Builder } from "selenium-webdriver";
import { APP, Home } from "./home.js";
import { until } from "./until.js";
import { Window } from "./window.js";

async function listen(handler) {
  const server = http.createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

/** A scratch home, a virtual display, WebKit's driver, and a stand-in for every outside server. */
export class Desktop {
  home = new Home();
  /** The address of each request that reached the stand-in. */
  requests = [];
  answer = (_request, response) => response.writeHead(404).end();
  #children = [];
  #outside;
  #driverUrl;
  #window;

  async #spawn(program, args, options) {
    const child = spawn(program, args, { env: this.home.env, cwd: this.home.root, stdio: "ignore", ...options });
    await once(child, "spawn").catch(() => {
      throw new Error(`${program} could not be started. "make test" installs it.`);
    });
    this.#children.unshift(child);
    return child;
  }

  async start(env = {}) {
    if (!fs.existsSync(APP)) throw new Error(`${APP} is missing. Run "cargo build", or set SKILLYARD_APP.`);
    this.#outside = await listen((request, response) => {
      this.requests.push(request.url);
      this.answer(request, response);
    });
    this.outsideUrl = `http://127.0.0.1:${this.#outside.address().port}`;

    const screen = ["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp"];
    const xvfb = await this.#spawn("Xvfb", screen, { stdio: ["ignore", "pipe", "ignore"] });
    let display = "";
    xvfb.stdout.on("data", (chunk) => {
      display += chunk;
    });
    await until("the display", () => display.endsWith("\n"));
    Object.assign(this.home.env, env, {
      DISPLAY: `:${display.trim()}`,
      TAURI_WEBVIEW_AUTOMATION: "true",
      SKILLYARD_GITHUB_URL: this.outsideUrl,
      SKILLYARD_DIRECTORY_URL: this.outsideUrl,
    });

    const spare = await listen();
    const { port } = spare.address();
    await once(spare.close(), "close");
    await this.#spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"]);
    this.#driverUrl = `http://127.0.0.1:${port}`;
    await until("the driver", async () => (await fetch(`${this.#driverUrl}/status`)).ok);
    return this;
  }

  /** Starts the app, closing it first if it is running. */
  async open(width = 1280, height = 800) {
    await this.#window?.driver.quit();
    const capabilities = { browserName: "wry", "webkitgtk:browserOptions": { binary: APP, args: [] } };
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(this.#driverUrl)
      .withCapabilities(capabilities)
      .build();
    this.#window = new Window(driver, this.home);
    await this.#window.resize(width, height);
    return this.#window;
  }

  /** Starts the app and accepts the welcome screen, if it shows. */
  async begin(...size) {
    const window = await this.open(...size);
    await window.find(".welcome, .status-bar");
    if (await window.count(".welcome")) await window.click("Get started");
    await window.find(".skill-row");
    return window;
  }

  async stop() {
    await this.#window?.driver.quit().catch(() => {});
    for (const child of this.#children) {
      if (child.kill()) await once(child, "exit");
    }
    this.#outside?.close();
    this.#outside?.closeAllConnections();
    this.home.remove();
  }
}

/** A desktop that lasts as long as the test. */
export function desktopFor(test) {
  const desktop = new Desktop();
  test.after(() => desktop.stop());
  return desktop.start();
}
