// Pages that the program writes, in one browser and one scratch folder.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before } from "node:test";

import { Browser } from "./browser.mjs";

export const folder = mkdtempSync(join(tmpdir(), "warpsim-viewer-"));
export let browser;
let pages = 0;

/** Opens the page that a command writes. */
export async function open([command, ...words]) {
  const page = join(folder, `${++pages}.html`);
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, "cache") };
  const { status, stderr } = spawnSync(process.env.WARPSIM, [command, "--html", page, ...words], {
    cwd: folder,
    encoding: "utf8",
    env,
  });
  assert.ok(status === 0 || status === 1, stderr);
  await browser.open(page);
}

export const text = async (selector) => (await browser.all(selector)).join("\n");
export const currentLine = async () => Number(await browser.all("#source .current", "data-number"));

/** For a suite whose kernels are in these folders. No page may complain on its console, or ask for anything. */
export function useBrowser(...sources) {
  before(async () => {
    for (const source of sources) cpSync(new URL(source, import.meta.url), folder, { recursive: true });
    browser = await Browser.start(join(folder, "profile"));
  });
  after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, maxRetries: 10 });
  });
  afterEach(() => {
    assert.deepEqual(browser.problems, []);
    const files = browser.requests.filter((url) => !url.startsWith("data:")).map((url) => url.split("/").at(-1));
    assert.deepEqual([...new Set(files)], [`${pages}.html`]);
  });
}
