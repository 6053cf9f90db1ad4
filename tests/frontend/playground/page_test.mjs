// Drives the playground in Chromium. With SCREENSHOTS=FOLDER it also leaves pictures there.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Browser } from "../viewer/browser.mjs";

const page = pathToFileURL(resolve(process.env.BUILD, "playground.html")).href;
const examples = fileURLToPath(new URL("../../../examples", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "warpsim-playground-"));
const lessonFile = (name) => readFileSync(join(examples, "lessons", name), "utf8");
let browser;

/** The text of what matches. After `|` the selector goes on inside the viewer's frames. */
function textOf(selector) {
  const read = (outer, inner) => {
    const found = [...document.querySelectorAll(inner ? `${outer} iframe:not(.loading)` : outer)];
    const elements = inner ? found.flatMap((frame) => [...frame.contentDocument.querySelectorAll(inner)]) : found;
    return elements.map((element) => element.innerText || element.textContent).join("\n");
  };
  return browser.evaluate(read, ...selector.split("|"));
}

async function until(selector, pattern) {
  const deadline = Date.now() + 30_000;
  while (!pattern.test(await textOf(selector)) && Date.now() < deadline) await pause(20);
  assert.match(await textOf(selector), pattern);
}

async function openAnew(address) {
  await browser.send("Page.navigate", { url: "about:blank" });
  await browser.send("Page.navigate", { url: address });
  await until("#sides|#kernel", /./);
}

const code = () => browser.evaluate(() => document.querySelector(".CodeMirror").CodeMirror.getValue());

/** Types over the first `old` in the editor. */
async function type(old, text) {
  await browser.evaluate((old) => {
    const editor = document.querySelector(".CodeMirror").CodeMirror;
    const at = editor.getValue().indexOf(old);
    editor.focus();
    editor.setSelection(editor.posFromIndex(at), editor.posFromIndex(at + old.length));
  }, old);
  await browser.send("Input.insertText", { text });
}

function set(id, value) {
  const fill = (id, value) => {
    const field = Object.assign(document.getElementById(id), { value });
    for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
  };
  return browser.evaluate(fill, id, value);
}

/** Files by name. Their contents are text or bytes. */
function drop(files) {
  const send = (entries) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of entries) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector(".CodeMirror").dispatchEvent(event);
  };
  return browser.evaluate(send, Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]));
}

/** In the page: `stopwatch` gives the time from the next typing until the frame that shows the new picture. */
function startStopwatch() {
  const next = (name) => new Promise((done) => document.addEventListener(name, done, { capture: true, once: true }));
  window.stopwatch = next("input").then(async ({ timeStamp }) => {
    await next("load");
    await new Promise(requestAnimationFrame);
    return performance.now() - timeStamp;
  });
}

async function screenshot(name) {
  if (!process.env.SCREENSHOTS) return;
  const { data } = await browser.send("Page.captureScreenshot");
  writeFileSync(join(process.env.SCREENSHOTS, `${name}.png`), data, "base64");
}

describe("the playground", () => {
  before(async () => {
    browser = await Browser.start(join(folder, "profile"));
    await browser.resize(1280, 720);
  });
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, maxRetries: 10 });
  });
  afterEach(() => {
    assert.deepEqual(browser.problems.splice(0), []);
    assert.deepEqual(browser.requests.splice(0).filter((url) => !/^(file|blob|data|about):/.test(url)), []);
  });

  // Times are reported and not asserted, since the machine may be busy.
  it("opens at lesson 1, and draws each edit", async (test) => {
    await openAnew(page);
    test.diagnostic(`first picture after ${Math.round(await browser.evaluate(() => performance.now()))} ms`);
    assert.match(await textOf("#text h1"), /What does a warp do at a branch/);
    await screenshot("lesson");
    const times = [];
    for (let limit = 3; limit < 12; ++limit) {
      await browser.evaluate(startStopwatch);
      await type(`%i, ${limit};`, `%i, ${limit + 1};`);
      times.push(Math.round(await browser.evaluate(() => window.stopwatch)));
      await until("#sides|#source", new RegExp(`%i, ${limit + 1};`));
    }
    test.diagnostic(`new pictures after ${times.join(", ")} ms`);
    assert.match(await textOf(".statistics"), /of which 0 divergent/);
  });

  it("withdraws the prose about a kernel that has been changed", async () => {
    await openAnew(page);
    await type("%i, 3", "%i, 8");
    assert.doesNotMatch(await textOf("#text"), /The branch leaves two entries/);
    assert.match(await textOf("#text"), /The inner branch splits/);
    await browser.click("#restore");
    assert.match(await textOf("#text"), /The branch leaves two entries/);
  });

  it("shows an error at its line until that is mended", async () => {
    await openAnew(page);
    await type("add.u32", "ad.u32");
    await until(".remark.error", /`ad/);
    assert.match(await textOf(".CodeMirror-code > div:nth-child(7)"), /ad\.u32[^]*`ad/);
    await screenshot("broken");
    await type("ad.u32", "add.u32");
    await until(".status", /no findings/);
    assert.equal(await textOf(".remark"), "");
  });

  it("judges an exercise, and opens its link at the same step in a new page", async () => {
    await openAnew(`${page}#groupshared`);
    await browser.click("button.exercise");
    await until(".remark", /tile/);
    await browser.click("#check");
    await until("#verdict", /Not yet[^]*race/);
    await screenshot("wrong");
    await type(await code(), lessonFile("6-groupshared/solution.ptx"));
    await until("#sides|#source", /bar\.sync/);
    await browser.click("#check");
    await until("#verdict", /^Right/);
    await browser.evaluate(() => document.querySelector("iframe").contentDocument.getElementById("forward").click());
    const position = await textOf("#sides|#position");
    await browser.click("#link");
    await until("#message", /holds the kernel/);
    await openAnew(await browser.evaluate(() => location.href));
    assert.equal(await code(), lessonFile("6-groupshared/solution.ptx"));
    assert.equal(await textOf("#sides|#position"), position);
    await until("#verdict", /^Right/);
    await screenshot("right");
  });

  it("puts two runs side by side, also on a tablet", async () => {
    await openAnew(`${page}#lockstep`);
    await set("compare", "models");
    await until("#sides|#facts", /stack model[^]*independent model/);
    assert.match(await textOf(".status"), /warning[^]*error/);
    await screenshot("models");
    await set("compare", "repair");
    await browser.evaluate(() =>
      [...document.querySelectorAll(".command")].find(({ textContent }) => /reduce_synced/.test(textContent)).click(),
    );
    await until(".status", /error[^]*no findings/);
    await set("topics", "groupshared");
    await set("compare", "lanes");
    await until(".status", /error[^]*warning/);
    await until("#sides|#kernel", /Reverse[^]*Reverse/);
    await browser.resize(820, 1180);
    await pause(200);
    assert.ok(await browser.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await screenshot("tablet");
    await browser.resize(1280, 720);
  });

  it("opens every lesson and example", async () => {
    await openAnew(page);
    const names = await browser.all("#topics optgroup option", "value");
    const kernels = readdirSync(examples).filter((name) => /\.(cu|ptx)$/.test(name));
    assert.equal(names.length, readdirSync(join(examples, "lessons")).length + kernels.length);
    for (const name of names) {
      await browser.evaluate(() => document.querySelector(".picture").replaceChildren());
      await set("topics", name);
      await browser.evaluate(async () => {
        while (!document.querySelector(".picture :is(iframe:not(.loading), .notice)"))
          await new Promise(requestAnimationFrame);
      });
      assert.match(await textOf(".status"), /no findings|error|warning|recorded/, name);
      if (["race.cu", "streams"].includes(name)) await screenshot(name);
    }
  });

  it("stops an endless kernel, and goes on", async () => {
    await openAnew(page);
    const counting = "mov.u64 %n, 1; L: add.u64 %n, %n, 1; setp.ne.u64 %p, %n, 0; @%p bra L;";
    await type("JOIN: ret;", `.reg .u64 %n; JOIN: ${counting}`);
    await until(".status", /running/);
    await browser.click(".stop");
    await until(".status", /stopped/);
    await browser.click("#restore");
    await until(".status", /no findings/);
    await set("launch-grid", "1000000");
    await until(".picture", /4,194,304 threads/);
  });

  it("opens dropped PTX, traces and lessons, and Back finds what was typed", async () => {
    await openAnew(page);
    await type("100", "123");
    await drop({ "scale.ptx": readFileSync(join(examples, "scale.ptx")) });
    await until(".glimpse", /0, 2\.5, 5/);
    await pause(500);
    await browser.evaluate(() => history.back());
    await until("#sides|#source", /123/);
    const words = ["run", join(examples, "lessons/1-stack/nested.ptx"), "--trace", join(folder, "t.zst")];
    assert.equal(spawnSync(join(process.env.BUILD, "warpsim"), words).status, 0);
    await drop({ "t.zst": readFileSync(join(folder, "t.zst")) });
    await until("#sides|#kernel", /nested/);
    const names = ["exercise.cfg", "starter.ptx", "solution.ptx"];
    const own = Object.fromEntries(names.map((name) => [name, lessonFile(`2-select/${name}`)]));
    await drop({ ...own, "lesson.md": "# A teacher's own\n" });
    await until("#text h1", /teacher's own/);
    await browser.click("#check");
    await until("#verdict", /divergent branches/);
  });

  it("loses nothing to a damaged link or file", async () => {
    await openAnew(page);
    await type("100", "123");
    await browser.click("#link");
    await until("#message", /holds the kernel/);
    const [typed, link] = [await code(), await browser.evaluate(() => location.href)];
    await browser.evaluate((damaged) => void (location.href = damaged), link.slice(0, -9));
    await until("#message", /damaged/);
    await drop({ "bad.ptx": [0, 1, 2] });
    await until("#message", /bad\.ptx is not text/);
    await drop({ "bad.jsonl": "{ nonsense\n" });
    await until("#message", /bad\.jsonl/);
    assert.equal(await code(), typed);
    await openAnew(link.slice(0, -9));
    assert.match(await textOf("#message"), /damaged/);
  });

  it("keeps a kernel's text as text", async () => {
    const markup = '</script><img src="data:," id="made">';
    const made = () =>
      browser.evaluate(() => [window, ...Array.from(frames)].some(({ document }) => document.getElementById("made")));
    await openAnew(page);
    await type("// else", `// ${markup}`);
    await until("#sides|#source", /<img src/);
    assert.equal(await made(), false);
    await type("JOIN: ret;", markup);
    await until(".picture .notice", /<img src/);
    assert.equal(await made(), false);
  });
});
