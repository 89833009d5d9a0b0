// What the tests share: the native programs, a scratch folder, and one Chromium. `.ci/viewer` builds what they need.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const repository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "lockstep-viewer-"));
export const scratch = (name) => join(folder, name);

/** Runs a program of the release build in the scratch folder, and returns its output. */
export const run = (program, words, env = {}) =>
  execFileSync(repository(`build/release/${program}`), words, {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: "pipe",
  });

export const lockstep = (...words) => run("lockstep", words.map(String));

/** A state as the native engine computes it; by default the last. */
export const native = (file, step) =>
  JSON.parse(lockstep("dump", file, "--json", ...(step === undefined ? [] : ["--step", step])));

let pages = 0;

/** Returns the address of a new page. */
export function pageOf(words, env) {
  const path = scratch(`${++pages}.html`);
  run("lockstep", ["view", ...words, "-o", path], env);
  return pathToFileURL(path).href;
}

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
const context = await browser.newContext({ viewport: { width: 900, height: 560 } });
context.setDefaultTimeout(60_000);

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

class Viewer {
  constructor(page) {
    this.page = page;
  }

  /** Waits for an element that has the text. */
  sees = (selector, text) => this.page.locator(selector, { hasText: text }).first().waitFor();
  text = (selector) => this.page.locator(selector).first().innerText();
  click = (name) => this.page.getByRole("button", { name, exact: true }).first().click();
  tab = (name) => this.page.getByRole("tab", { name }).click();
  press = (key) => this.page.keyboard.press(key);
  open = (...files) => this.page.getByLabel("Open", { exact: true }).setInputFiles(files);

  /** Waits for that state to be on show, and returns each replay's hash of it. */
  async hashesAt(step) {
    await this.page.locator(`.caption[data-step="${step}"]`).waitFor();
    return this.page.locator(".hashes code").allInnerTexts();
  }

  async goTo(step) {
    await this.page.locator(".step input").fill(String(step));
    await this.press("Enter");
    return this.hashesAt(step);
  }

  async drop(name, bytes, onto = ".app") {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...bytes] },
    );
    await this.page.dispatchEvent(".app", "dragover", { dataTransfer });
    await this.page.dispatchEvent(onto, "drop", { dataTransfer });
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.click(button)]);
    return readFileSync(await file.path());
  }

  /** Presses a key that changes only how things are drawn, and returns the drawing as pixels of 0xRRGGBB. */
  async pixelsAfter(key) {
    const encoded = await this.page.evaluate(async (key) => {
      dispatchEvent(new KeyboardEvent("keydown", { key }));
      await new Promise(requestAnimationFrame);
      const canvas = document.querySelector(".viewport canvas");
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      return new Uint8Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer).toBase64();
    }, key);
    const bytes = Buffer.from(encoded, "base64");
    return Array.from({ length: bytes.length / 4 }, (_, i) => bytes.readUIntBE(4 * i, 3));
  }
}

/** How many pixels pass a test of their red, green and blue. */
export const countPixels = (pixels, passes) =>
  pixels.filter((pixel) => passes(pixel >> 16, (pixel >> 8) & 255, pixel & 255)).length;

/** A test with a page of its own. It also fails if the page throws, logs an error or asks for anything outside it. */
export function viewerTest(name, body) {
  test(name, async (t) => {
    const page = await context.newPage();
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => {
      const own = request.isNavigationRequest() || request.url().startsWith(`${new URL(page.url()).origin}/recording?`);
      if (!own && !/^(blob|data):/.test(request.url())) complaints.push(request.url());
    });
    try {
      await body(new Viewer(page), t);
      assert.deepEqual(complaints, []);
    } finally {
      await page.close();
    }
  });
}
