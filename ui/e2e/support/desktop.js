import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { fileURLToPath, pathToFileURL } from "node:url";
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
  static takesPictures = false;
  /** The address of each request that reached the stand-in. */
  requests = [];
  answer = (_request, response) => response.writeHead(404).end();
  #children = [];
  #ownsHome;
  #outside;
  #driverUrl;
  #window;

  /** A home that is given stays when the desktop stops. */
  constructor(home) {
    this.home = home ?? new Home();
    this.#ownsHome = !home;
  }

  async #spawn(program, args) {
    const { env, root } = this.home;
    // Whatever the program starts inherits its output, which therefore closes only when all of them have ended.
    const child = spawn(program, args, { env, cwd: root, stdio: ["ignore", "pipe", "ignore"] });
    child.stdout.resume();
    await once(child, "spawn").catch(() => {
      throw new Error(`${program} could not be started. "make test" installs it.`);
    });
    this.#children.unshift(child);
    return child;
  }

  async start(env = {}, size = "1920x1080") {
    if (!fs.existsSync(APP)) throw new Error(`${APP} is missing. Run "cargo build", or set SKILLYARD_APP.`);
    this.#outside = await listen((request, response) => {
      this.requests.push(request.url);
      this.answer(request, response);
    });
    this.outsideUrl = `http://127.0.0.1:${this.#outside.address().port}`;

    const screen = ["-displayfd", "1", "-screen", "0", `${size}x24`, "-nolisten", "tcp"];
    const xvfb = await this.#spawn("Xvfb", screen);
    let display = "";
    xvfb.stdout.on("data", (chunk) => {
      display += chunk;
    });
    await until("the display", () => display.endsWith("\n"));
    Object.assign(this.home.env, env, {
      DISPLAY: `:${display.trim()}`,
      TAURI_WEBVIEW_AUTOMATION: "true",
      // WebDriver's screenshots hang without the compositor, which the app turns off where there is no GPU.
      WEBKIT_DISABLE_COMPOSITING_MODE: Desktop.takesPictures ? "0" : undefined,
      SKILLYARD_GITHUB_URL: this.outsideUrl,
      SKILLYARD_DIRECTORY_URL: this.outsideUrl,
      HF_ENDPOINT: this.outsideUrl,
    });

    const spare = await listen();
    const { port } = spare.address();
    await once(spare.close(), "close");
    this.driverProcess = await this.#spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"]);
    this.#driverUrl = `http://127.0.0.1:${port}`;
    await until("the driver", async () => (await fetch(`${this.#driverUrl}/status`)).ok);
    return this;
  }

  async quit() {
    await this.#window?.driver.quit();
    this.#window = undefined;
  }

  async launch(...args) {
    const capabilities = { browserName: "wry", "webkitgtk:browserOptions": { binary: APP, args } };
    const driver = await new Builder()
      .disableEnvironmentOverrides()
      .usingServer(this.#driverUrl)
      .withCapabilities(capabilities)
      .build();
    this.#window = new Window(driver);
    return this.#window;
  }

  /** Starts the app, closing it first if it is running. */
  async open(width = 1280, height = 800) {
    await this.quit();
    const window = await this.launch();
    await window.resize(width, height);
    return window;
  }

  /** Starts the app and accepts the welcome screen, if it shows. */
  async begin(...size) {
    const window = await this.open(...size);
    await window.find(".welcome, .status-bar");
    if (await window.count(".welcome")) await window.click("Get started");
    await window.find(".skill-row");
    return window;
  }

  #xdotool = (...args) => this.home.run("xdotool", ...args.map(String)).trim();
  /** The id of the window with this title. It throws if there is none. */
  #titled = (title) => this.#xdotool("search", "--onlyvisible", "--name", title).split("\n")[0];

  #compile(name, library) {
    const flags = this.home.run("pkg-config", "--cflags", "--libs", library).trim().split(/\s+/);
    this.home.run("cc", fileURLToPath(new URL(`${name}.c`, import.meta.url)), "-o", name, ...flags);
    return this.home.path(name);
  }

  #closes(title, nudge = () => {}) {
    return until(`"${title}" to close`, () => {
      try {
        this.#titled(title);
      } catch ({ status, stderr }) {
        // The search also fails, with a message, if some other window goes while it looks.
        if (status === 1 && !stderr) return true;
      }
      nudge();
    });
  }

  /** Closes the window, by default with its close button. */
  async close(how = () => this.home.run(this.#compile("close_window", "x11"), this.#titled("^Skillyard$"))) {
    how();
    await this.#closes("^Skillyard$");
  }

  /** Answers the system's own picker. */
  async pick(title, path) {
    const id = await until(`the picker "${title}"`, () => this.#titled(title));
    // Once the picker is gone, keys go to whatever is under the pointer.
    this.#xdotool("mousemove", 1900, 1070, "windowfocus", "--sync", id, "key", "ctrl+l", "ctrl+a", "type", path);
    // It ignores Return until it has looked the path up.
    await this.#closes(title, () => this.#xdotool("key", "Return"));
  }

  /** With no window manager, nothing gives the window the focus, and no focus ring shows. */
  focus = () => this.#xdotool("windowfocus", "--sync", this.#titled("^Skillyard$"));

  /** With the real keyboard, whose keys pass through the system's input method. The driver's do not. */
  keys(...keys) {
    this.focus();
    this.#xdotool("key", ...keys);
  }

  /** With the real pointer, since WebKit's driver never lets go of the right button. */
  async rightClick(css) {
    const { x, y, width, height } = await (await this.#window.find(css)).getRect();
    const top = y + (await this.#window.menuBarHeight());
    this.#xdotool("mousemove", Math.round(x + width / 2), Math.round(top + height / 2), "click", 3);
  }

  /** Drags a file from another program onto the window, with the real pointer. */
  async drop(path, whileHeld = () => {}) {
    await this.#spawn(this.#compile("drag_source", "gtk+-3.0"), [pathToFileURL(path).href]);
    const id = await until("the drag source", () => this.#titled("Drag source"));
    this.#xdotool("mousemove", "--window", id, 20, 20, "mousedown", 1);
    let step = 0;
    await until("the drop zone", () => {
      this.#xdotool("mousemove", 400 + (step++ % 2), 300);
      return this.#window.count(".drop-zone");
    });
    await whileHeld();
    this.#xdotool("mouseup", 1);
    await this.#window.gone(".drop-zone");
  }

  async copyImage(path) {
    await this.#spawn(this.#compile("copy_image", "gtk+-3.0"), [path]);
    await until("the image in the clipboard", () => this.home.has("copied"));
  }

  async stop() {
    await this.#window?.driver.quit().catch(() => {});
    await Promise.all(this.#children.map((child) => child.kill() && once(child, "close")));
    this.#outside?.close();
    this.#outside?.closeAllConnections();
    if (this.#ownsHome) this.home.remove();
  }
}

/** A desktop that lasts as long as the test. */
export function desktopFor(test) {
  const desktop = new Desktop();
  test.after(() => desktop.stop());
  return desktop.start();
}
