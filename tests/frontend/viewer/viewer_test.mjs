import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";

import { browser, currentLine, folder, open, text, useBrowser } from "./pages.mjs";

const traceTests = fileURLToPath(new URL("../trace", import.meta.url));
const LOOP = "loop.ptx --arg out=u32[32]";
const RACE = "reverse.ptx --block 64 --arg data=i32[64]:iota --arg safe=0";

/** Opens a launch's page, and gives the records of its trace. */
async function openLaunch(launch) {
  await open(["run", ...launch.split(" "), "--trace", "t.jsonl"]);
  return readFileSync(join(folder, "t.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const laneCount = (mask) => BigInt(mask).toString(2).replaceAll("0", "").length;

describe("the viewer", () => {
  useBrowser("../trace/kernels");

  it("steps through the masks, stacks and lines that the trace holds", async () => {
    const stack = [];
    let steps = 0;
    for (const record of await openLaunch(LOOP)) {
      if (record.type === "pop") stack.pop();
      if (record.type === "push" || record.type === "update") stack[record.depth - 1] = record;
      if (record.type !== "step") continue;
      const below = stack.slice(0, -1).reverse();
      assert.deepEqual(
        (await browser.all("#stack li", "data-mask")).map((mask) => `0x${mask}`),
        [record.active, ...below.map(({ mask }) => mask)],
      );
      assert.deepEqual((await browser.all("#stack li", "data-pc")).map(Number), [
        record.pc,
        ...below.map(({ pc }) => pc),
      ]);
      assert.equal((await browser.all("#stack li:first-child .on")).length, laneCount(record.active));
      assert.equal(await currentLine(), record.line);
      const [cells] = await browser.all(`#timeline [data-step="${steps++}"] .runs`, "d");
      assert.equal(cells.split("z").length - 1, record.lanes);
      await browser.press("ArrowRight");
    }
    assert.ok(steps > 30);
  });

  it("explains a divergence, and shows registers and efficiency", async () => {
    await openLaunch(LOOP);
    await browser.press("n");
    assert.match(await text("#narration"), /diverges: lanes 0, 4, …, 28 jump to line 26 .* rejoin at line 26/);
    assert.match(await text("#graph .current"), /20–21/);
    await browser.press("ArrowRight");
    assert.deepEqual((await browser.all('[data-register="%sum"] td')).slice(0, 5), ["0", "1", "2", "3", "0"]);
    assert.equal(await text('#source [data-number="22"] .efficiency'), "50%");
  });

  it("shows work in flight, and a barrier's phases over time", async () => {
    await openLaunch("pipeline.ptx --block 1 --arg data=u8[512]:iota");
    assert.deepEqual((await browser.all('[data-barrier="full"] td')).slice(1), ["0", "1", "2"]);
    await browser.click('[data-barrier="full"] td:last-child');
    assert.match(await text("#pipeline .flight"), /copy of line 11 is in flight on 256 bytes at stages\+256/);
    await browser.press("End");
    assert.match(await text("#pipeline"), /Nothing is in flight/);
  });

  it("moves by mouse, and plays", async () => {
    await openLaunch(LOOP);
    await browser.click('#timeline [data-step="6"]');
    assert.match(await text("#position"), /^step 7 of/);
    await browser.click("#back");
    assert.match(await text("#position"), /^step 6 of/);
    await browser.click('#code [data-number="8"]');
    assert.equal(await currentLine(), 26);
    await browser.press("Home");
    await browser.click("#play");
    while ((await text("#position")).startsWith("step 1 of"));
    await browser.click("#play");
    assert.equal(await text("#play"), "Play");
    const theme = await browser.all("html", "data-theme");
    await browser.press("t");
    assert.notDeepEqual(await browser.all("html", "data-theme"), theme);
  });

  it("jumps to both sides of a race", async () => {
    const { finding, at } = (await openLaunch(RACE)).at(-1).findings[0];
    assert.deepEqual(finding.sites.map(({ line }) => line).sort(), [15, 23]);
    for (const side of [1, 0]) {
      await browser.click(`article:first-child .site:nth-child(${side + 1})`);
      assert.equal(await currentLine(), finding.sites[side].line);
      assert.match(await text("#warp option:checked"), new RegExp(`warp ${at[side].warp}:`));
      assert.deepEqual(await browser.all("#source .cited", "data-number"), ["15", "23"]);
      assert.deepEqual(await browser.all("#memory .verdict", "data-passes"), ["2"]);
    }
  });

  it("opens a deadlock at the state that is stuck", async () => {
    await openLaunch("lock.ptx --arg word=u32[1]:zeros");
    assert.match(await text("#narration"), /stuck: lanes 1–31 spin .* lane 0 waits at line 12/);
    assert.deepEqual(await browser.all("#stack li", "data-mask"), ["fffffffe", "ffffffff"]);
  });

  it("draws warps against barriers", async () => {
    await openLaunch(RACE.replace("safe=0", "safe=1"));
    assert.equal((await browser.all("#barriers .release")).length, 1);
    assert.match(await text("#barriers text"), /warp 1[^]*line 19/);
  });

  it("says what a large launch leaves out", async () => {
    await openLaunch("loop.ptx --grid 50 --arg out=u32[3200]");
    assert.match(await text("#notices"), /holds 12 of 50 warps/);
  });

  it("keeps markup in source and names as text", async () => {
    const hostile = '</script><img src="missing.png"><!-- {{data}}';
    writeFileSync(join(folder, "<b>.cu"), `${hostile}\n`);
    writeFileSync(join(folder, "k.ptx"), '.file 1 "<b>.cu"\n.entry k() { .loc 1 1 1\n ret; }');
    await openLaunch("k.ptx");
    assert.equal(await text("#source code"), hostile);
    assert.equal(await text("#source-name"), "<b>.cu");
    assert.deepEqual(await browser.all("img"), []);
  });

  it("shows every step of every launch of the kept version 1 trace, whole or filtered", async () => {
    for (const filter of [[], ["--events", "step"], ["--events", "finding"]]) {
      await open(["view", join(traceTests, "version-1.jsonl"), ...filter]);
      const launches = await browser.evaluate(() => {
        const choice = document.getElementById("launch");
        for (const option of choice.options) {
          option.selected = true;
          choice.dispatchEvent(new Event("change"));
          for (const key of ["Home", ...Array(60).fill("ArrowRight")])
            document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        }
        return choice.options.length;
      });
      assert.equal(launches, 4);
      assert.deepEqual(browser.problems, []);
    }
  });
});
