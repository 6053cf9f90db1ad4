// What the page says must be what happened.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { browser, currentLine, folder, open, text, useBrowser } from "./pages.mjs";

const RACE = "race.cu --kernel faulty --block 64 --arg data=i32[64]:iota";
const run = (launch) => open(["run", "--compiler", "clang", ...launch.split(" ")]);
const kernel = (launch) => run(`kernels.cu --kernel ${launch}`);
const press = async (...keys) => {
  for (const key of keys) await browser.press(key);
};

describe("the viewer's account", () => {
  useBrowser("kernels", "../../../examples");

  it("keeps each distinct finding, however often another repeats, and marks its launch", async () => {
    await run("launches.cu");
    const launches = await browser.all("#launch option");
    assert.doesNotMatch(launches[0], /⚠/);
    assert.match(launches.at(-1), /13: last ⚠ 1 finding/);
  });

  it("keeps the error that stopped a launch among many findings", async () => {
    const races = Array.from({ length: 30 }, (_, word) => `st.u32 [%a+${4 * word}], %t;\n`).join("");
    const start = ".entry k(.param .u64 a) { .reg .u64 %a; .reg .u32 %t; ld.param.u64 %a, [a]; mov.u32 %t, %tid.x;\n";
    writeFileSync(join(folder, "many.ptx"), `${start}${races}bar.sync 0; st.u32 [%a+4000], %t; }`);
    await run("many.ptx --block 64 --arg a=u32[32]");
    assert.match(await text("#findings"), /error: out-of-bounds/);
    assert.match(await text("#notices"), /more findings did not fit/);
  });

  it("does not show a suppressed finding as live", async () => {
    await run(`${RACE} --suppress race`);
    assert.equal(await text("#findings"), "");
    assert.match(await text("#notices"), /1 finding of this launch is suppressed/);
  });

  it("rejoins at the line that it has promised", async () => {
    await run("collatz.cu --arg steps=u32[32]");
    await press("n");
    assert.match(await text("#narration"), /lane 0 jumps .* lanes 1–31 fall through.* rejoin at line 14/);
    await press("End", "p");
    assert.equal(await currentLine(), 14);
  });

  it("names the file of a header's line", async () => {
    await kernel("in_header --arg data=i32[32]:iota");
    await press("n");
    assert.equal(await text("#source-name"), "odd.cuh");
    assert.match(await text("#narration"), /odd\.cuh:\d/);
  });

  it("shows early returns and exits at their own lines", async () => {
    await run("early.comp --arg data=i32[8]");
    await press("n");
    assert.doesNotMatch(await text("#narration"), /line 4\b/);
    assert.match(await text("#narration"), /lanes 5–7/i);
    await run("exit.ptx --block 8");
    await press("n");
    assert.match(await text("#narration"), /Lanes 3–7 exit at line 3, and lanes 0–2 continue/);
  });

  it("shows negative numbers as such, and rounds none without a mark", async () => {
    await kernel("numbers --arg whole=i32[32]:iota --arg real=f32[32]:iota");
    await press("End");
    const cells = await browser.all("#registers td");
    assert.ok(cells.includes("-4") && cells.includes("1000.125"), cells.join());
  });

  it("counts a vector access in the array's own elements", async () => {
    await kernel("vectors --block 64 --arg in=f32[256]:iota --arg out=f32[64]");
    assert.match(await text("#narration"), /writes shared row\[25[24]\] to row\[255\]/);
  });

  it("sees a bank conflict between two arrays", async () => {
    await kernel("two_arrays --arg data=i32[1]");
    await press("End");
    assert.deepEqual(await browser.all("#memory .verdict", "data-passes"), ["2"]);
  });

  it("shows no old access as the latest across a gap", async () => {
    await kernel("long_loop --arg data=u32[32]:iota --arg laps=20000");
    await press("End");
    assert.match(await text("#memory"), /gap in this page/);
  });

  it("says who waits at which barrier, and who has left before one", async () => {
    await kernel("wrong_barriers --block 64");
    assert.match(await text("#barriers"), /Warp 0 still waits at barrier 1.* Warp 1 still waits at barrier 2/);
    await run("barrier-divergence.cu --kernel faulty --block 64 --arg data=i32[64]:iota --arg n=40");
    assert.match(await text("#barriers"), /In warp 1, lanes 8–31 exit/);
  });

  it("disables a side that was not recorded", async () => {
    await run(`${RACE} --trace-lines 11-12`);
    assert.deepEqual(await browser.all("#findings .site:disabled .side"), ["1"]);
  });

  it("draws no lane that never existed", async () => {
    await kernel("numbers --block 40 --arg whole=i32[40]:iota --arg real=f32[40]:iota");
    while (!(await text("#warp option:checked")).includes("warp 1")) await press("w");
    assert.equal((await browser.all("#registers tr:first-child th")).length, 1 + 8);
  });

  it("marks both sides of a race between streams", async () => {
    await run("stream-race.cu -- faulty");
    assert.match(await text("#program-findings h2"), /error: stream-race/);
    assert.equal((await browser.all("#streams .races")).length, 2);
  });
});
