import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";

import { inTemporaryFolder } from "../../../frontend/playground/assemble/engine.mjs";
import { differences, engine, filesIn, root } from "./both_builds.mjs";

const lessons = readdirSync(join(root, "examples/lessons")).map((name) => join(root, "examples/lessons", name));
const IDLE = { "idle.ptx": ".entry idle(.param .u64 data) { ret; }" };

/** Each instruction that rounds, on every triple of `data`: a thread's three coordinates pick one. */
function roundingKernel(type, bytes) {
  const other = type === "f32" ? "f64" : "f32";
  const forms = ["rz", "rm", "rp", "rn"].flatMap((mode) => [
    ...(type === "f32" ? [mode, `${mode}.ftz`] : [mode]).flatMap((how) => [
      ...["add", "sub", "mul", "div"].map((name) => `${name}.${how}.${type} %r, %a, %b;`),
      ...["rcp", "sqrt"].map((name) => `${name}.${how}.${type} %r, %a;`),
      `fma.${how}.${type} %r, %a, %b, %c;`,
    ]),
    `cvt.${mode}i.${type}.${type} %r, %a;`,
    `cvt.${mode}i.s64.${type} %wide, %a; cvt.${mode}.${type}.s64 %r, %wide;`,
    `mov.b${8 * bytes} %bits, %a; cvt.${mode}.${type}.u${8 * bytes} %r, %bits;`,
    ...(type === "f64" ? [`cvt.${mode}.f32.f64 %other, %a; cvt.f64.f32 %r, %other;`] : []),
  ]);
  const load = (name, index) =>
    `mov.u32 %i, ${index}; mad.wide.u32 %at, %i, ${bytes}, %data; ld.${type} ${name}, [%at];`;
  const text = `.entry rounds(.param .u64 data, .param .u64 out) {
    .reg .${type} %a, %b, %c, %r; .reg .${other} %other; .reg .b${8 * bytes} %bits;
    .reg .u32 %i, %j, %n; .reg .u64 %data, %out, %at; .reg .s64 %wide;
    ld.param.u64 %data, [data]; ld.param.u64 %out, [out];
    ${load("%a", "%tid.x")} ${load("%b", "%ctaid.x")} ${load("%c", "%ctaid.y")}
    mov.u32 %n, %ntid.x; mov.u32 %j, %ctaid.x; mad.lo.u32 %i, %i, %n, %j; mov.u32 %j, %tid.x; mad.lo.u32 %i, %i, %n, %j;
    mad.wide.u32 %out, %i, ${bytes * forms.length}, %out;
    ${forms.map((form, index) => `${form} st.${type} [%out + ${bytes * index}], %r;`).join("\n")}
  }`;
  return { text, results: forms.length };
}

describe("the engine", () => {
  it("gives what the native build does for each run of a lesson's PTX or shader", () => {
    for (const folder of lessons) {
      const { parts } = engine.ask({ ask: "lesson", folder: "." }, filesIn(folder));
      const runs = parts.filter(({ words }) => words[0] === "run" && !words[1].endsWith(".cu"));
      for (const { words, text } of runs) assert.deepEqual(differences(folder, words.slice(1)), [], text);
    }
  });

  it("rounds in all four directions as the processor does", () => {
    const common = [0, "-0", 1, -1, 3, -0.1, 0.7, 2.5, -2.5, 16777215, 1e-30, 1e18, "inf", "-inf", "nan"];
    const extremes = {
      f32: [3.4028234e38, -3e38, 1.17549435e-38, -1e-45, 3e-39],
      f64: [1.7976931348623157e308, -1e308, 2.2250738585072014e-308, -5e-324, 1e-40],
    };
    for (const [type, bytes] of [["f32", 4], ["f64", 8]]) {
      const values = [...common, ...extremes[type]];
      const { text, results } = roundingKernel(type, bytes);
      const n = values.length;
      const buffers = `--arg data=${type}[]:${values} --arg out=${type}[${n ** 3 * results}]`;
      const launch = `rounds.ptx --block ${n} --grid ${n},${n} ${buffers}`;
      inTemporaryFolder((folder) => {
        writeFileSync(join(folder, "rounds.ptx"), text);
        assert.deepEqual(differences(folder, launch.split(" "), ["out"]), [], type);
      });
    }
  });

  it("fails each exercise's starter, and passes its solution", () => {
    for (const folder of lessons) {
      const judge = (file) => engine.ask({ ask: "judge", folder: ".", file }, filesIn(folder)).isRight;
      assert.deepEqual([judge("starter.ptx"), judge("solution.ptx")], [false, true], folder);
    }
  });

  it("refuses what is too large for a page, with the limit", () => {
    const refusal = (words) => engine.ask({ ask: "run", words: words.split(" ") }, IDLE).refusal.headline;
    assert.match(refusal("idle.ptx --arg data=u8[5000000000]"), /64 MiB/);
    assert.match(refusal("idle.ptx --arg data=u8[1] --grid 2000000000,65535"), /4,194,304 threads/);
    const picture = { ask: "picture", words: ["idle.ptx", "--arg", "data=u8[1]"], instructions: 200_000 };
    assert.match(engine.ask(picture, IDLE).refusal.headline, /100,000 warp instructions/);
  });

  it("refuses CUDA source by name", () => {
    assert.match(engine.ask({ ask: "run", words: ["k.cu"] }, { "k.cu": "" }).refusal.headline, /cannot compile CUDA/);
  });
});
