// Drives headless Chromium over its DevTools pipe, which needs no package and no port.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export class Browser {
  /** Requests that the open page made, and errors and warnings on its console. */
  requests = [];
  problems = [];
  #messages = new EventEmitter();
  #nextId = 1;
  #process;
  #session;

  static async start(profileFolder) {
    const browser = new Browser(profileFolder);
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.#session = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    await browser.resize(1440, 900);
    return browser;
  }

  constructor(profileFolder) {
    const stdio = ["ignore", "ignore", "ignore", "pipe", "pipe"];
    this.#process = spawn("chromium", [...FLAGS, `--user-data-dir=${profileFolder}`], { stdio });
    let partial = "";
    this.#process.stdio[4].setEncoding("utf8").on("data", (piece) => {
      const texts = (partial + piece).split("\0");
      partial = texts.pop();
      for (const message of texts.map((text) => JSON.parse(text)))
        this.#messages.emit(message.id ?? message.method, message);
    });
    this.#messages.on("Network.requestWillBeSent", ({ params }) => this.requests.push(params.request.url));
    this.#messages.on("Runtime.exceptionThrown", ({ params }) => this.problems.push(params.exceptionDetails));
    this.#messages.on("Runtime.consoleAPICalled", ({ params }) => this.problems.push(params.args));
    this.#messages.on("Log.entryAdded", ({ params }) => this.problems.push(params.entry.text));
  }

  async send(method, params = {}) {
    const id = this.#nextId++;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
    const [{ result, error }] = await once(this.#messages, id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async open(path) {
    this.requests = [];
    this.problems = [];
    const loaded = once(this.#messages, "Page.loadEventFired");
    await this.send("Page.navigate", { url: pathToFileURL(path).href });
    await loaded;
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  /** Runs a function in the page. */
  async evaluate(action, ...values) {
    const expression = `(${action})(...${JSON.stringify(values)})`;
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** The text, or an attribute, of each element that matches. */
  all(selector, attribute = null) {
    const read = (selector, attribute) =>
      [...document.querySelectorAll(selector)].map((found) =>
        attribute ? found.getAttribute(attribute) : found.textContent,
      );
    return this.evaluate(read, selector, attribute);
  }

  async press(key) {
    for (const type of ["keyDown", "keyUp"]) await this.send("Input.dispatchKeyEvent", { type, key });
  }

  async click(selector) {
    const centre = await this.evaluate((selector) => {
      const element = document.querySelector(selector);
      element.scrollIntoView({ block: "center" });
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + Math.min(width / 2, 100), y: y + height / 2 };
    }, selector);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...centre, button: "left", clickCount: 1 });
    }
  }

  async close() {
    const exited = once(this.#process, "exit");
    this.#process.stdio[3].end();
    await exited;
  }
}
