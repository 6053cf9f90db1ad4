// Usage: node compare_cases.mjs FOLDER...
// Holds WebAssembly to the native build on the PTX forms of the acceptance cases in these folders, under both models.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { differences } from "./both_builds.mjs";

function launchWords(spec) {
  return [
    ...["kernel", "grid", "block", "shared"].flatMap((key) => (key in spec ? [`--${key}`, `${spec[key]}`] : [])),
    ...(spec.args ?? []).flatMap((value) => ["--arg", value]),
    ...(spec.globals ?? []).flatMap((value) => ["--global", value]),
    ...(spec.options ?? []),
  ];
}

function casesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? casesIn(path) : entry.name === "case.json" ? [path] : [];
  });
}

let [passed, failed] = [0, 0];
for (const path of process.argv.slice(2).flatMap(casesIn)) {
  const spec = JSON.parse(readFileSync(path, "utf8"));
  for (const file of spec.files.filter((name) => name.endsWith(".ptx"))) {
    for (const model of spec.models ?? ["stack", "independent"]) {
      const words = [file, "--model", model, ...launchWords(spec)];
      const found = differences(dirname(path), words, Object.keys(spec.outputs ?? {}));
      if (found.length > 0) console.log(`${dirname(path)}/${file} [${model}]: ${found.join(", ")}`);
      found.length > 0 ? ++failed : ++passed;
    }
  }
}
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = passed > 0 && failed === 0 ? 0 : 1;
