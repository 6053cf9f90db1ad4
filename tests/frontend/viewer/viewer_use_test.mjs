// The page as someone uses it, on a laptop and on a tablet.

import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { browser, open, text, useBrowser } from "./pages.mjs";

const run = (launch) => open(["run", "--compiler", "clang", ...launch.split(" ")]);
const COLLATZ = "collatz.cu --block 64 --arg steps=u32[64]";
const stepNumber = async () => Number((await text("#position")).split(" ")[1]);

/** Whether nothing covers or cuts the start of the element, with the page as it is scrolled. */
const isInView = (selector) =>
  browser.evaluate((selector) => {
    const element = document.querySelector(selector);
    const { x, y, height } = element.getBoundingClientRect();
    const top = document.elementFromPoint(x + 4, y + height / 2);
    return top !== null && top.closest("section") === element.closest("section");
  }, selector);

const box = (selector) =>
  browser.evaluate((selector) => document.querySelector(selector).getBoundingClientRect().toJSON(), selector);

describe("using the viewer", () => {
  useBrowser("kernels", "../../../examples");

  for (const [width, height] of [[1280, 720], [768, 1024]]) {
    it(`has the running line, the lanes and the stack on a first screen of ${width}x${height}`, async () => {
      await browser.resize(width, height);
      await run(COLLATZ);
      await browser.press("n");
      for (const part of ["#source .current", "#timeline svg", "#stack li"]) assert.ok(await isInView(part), part);
      assert.ok((await box("header")).height < 100);
    });

    it(`fits a long name and a long line in ${width} pixels`, async () => {
      await run("kernels.cu --kernel long_name --block 1 --arg data=i32[1]");
      assert.ok((await browser.evaluate(() => document.documentElement.scrollWidth)) <= width);
      await run("kernels.cu --kernel long_line --arg data=i32[1]");
      assert.ok(await isInView("#source .current code"));
    });

    it(`shows a late finding's barrier and warp at ${width}x${height}`, async () => {
      await run("kernels.cu --kernel late_race --block 1024 --arg data=i32[1024]:iota");
      assert.match(await text("#barriers"), /barriers \d+ to 60 are shown/);
      await browser.evaluate(() => document.querySelector("#barriers-panel").scrollIntoView({ block: "end" }));
      assert.equal(await text("#barriers .chosen text:first-child"), "warp 31");
      assert.ok(await isInView("#barriers .chosen text"));
    });
  }

  it("keeps its place and theme in the address, over a reload", async () => {
    await run(COLLATZ);
    for (const key of ["w", "n", "n", "t"]) await browser.press(key);
    const place = async () => [await text("#position, #warp option:checked"), await browser.all("html", "data-theme")];
    const before = await place();
    while (!(await browser.evaluate(() => location.hash)).includes("theme=dark"));
    await browser.send("Page.reload");
    while (await browser.evaluate(() => performance.getEntriesByType("navigation")[0]?.type !== "reload" || document.readyState !== "complete").catch(() => true));
    assert.deepEqual(await place(), before);
  });

  it("plays on Space after a click, and has a button for the previous split", async () => {
    await run(COLLATZ);
    await browser.click("#next-change");
    const split = await stepNumber();
    await browser.click("#next-change");
    await browser.click("#previous-change");
    assert.equal(await stepNumber(), split);
    await browser.press(" ");
    assert.equal(await text("#play"), "Pause");
  });

  it("keeps the order of registers through a loop, and its place in the next warp", async () => {
    await run(COLLATZ);
    for (let lap = 0; lap < 3; lap++) await browser.press("n");
    const rows = await browser.all("#registers [data-register]", "data-register");
    await browser.press("ArrowRight");
    await browser.press("ArrowRight");
    assert.deepEqual(await browser.all("#registers [data-register]", "data-register"), rows);
    const instruction = await text("#narration code");
    await browser.press("w");
    assert.equal(await text("#narration code"), instruction);
  });

  it("scrolls on a swipe over the lanes, and stops a drag at their edge", async () => {
    await run(COLLATZ);
    const { x, y, width, height } = await box("#timeline");
    const start = { x: x + width / 2, y: y + height / 2 };
    const touch = (type, ...touchPoints) => browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", start);
    for (const up of [20, 50, 90]) await touch("touchMove", { x: start.x, y: start.y - up });
    await touch("touchEnd");
    assert.equal(await stepNumber(), 1);

    await run(COLLATZ);
    const columns = (await browser.all("#timeline [data-step]")).length;
    const mouse = (type, x) => browser.send("Input.dispatchMouseEvent", { type, x, y: start.y, button: "left", buttons: 1 });
    await mouse("mousePressed", start.x);
    for (let move = 0; move < 20; move++) await mouse("mouseMoved", x + width + move % 2);
    await mouse("mouseReleased", x + width);
    assert.ok((await stepNumber()) > 1 && (await stepNumber()) <= columns + 20);
  });

  it("sets code in a finding's notes as code", async () => {
    await run("race.cu --kernel faulty --block 64 --arg data=i32[64]:iota");
    assert.ok((await browser.all("#findings details code")).includes("faulty"));
    assert.doesNotMatch(await text("#findings"), /`/);
  });
});
