import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { promisify } from "node:util";
import { countPixels, lockstep, native, repository, scratch, viewerTest } from "./browser.js";

/** Starts `lockstep view --listen` on free ports, until the test ends. */
async function listen(t) {
  const env = { ...process.env, BROWSER: "true" };
  const server = spawn(repository("build/release/lockstep"), ["view", "--listen", "0"], { env });
  t.after(() => server.kill());
  let output = "";
  for await (const piece of server.stdout.iterator({ destroyOnReturn: false })) {
    const found = /game on 127\.0\.0\.1:(\d+)\n.* (http:\S+)/.exec((output += piece));
    if (found) return { port: Number(found[1]), url: found[2] };
  }
  throw new Error(`it did not start: ${output}`);
}

viewerTest("it follows the example game, with its marks, and saves what came", async (viewer, t) => {
  const { port, url } = await listen(t);
  await viewer.page.goto(url);
  await viewer.sees("h1", `Waiting for a game to send its recording to 127.0.0.1:${port}`);
  const game = repository("build/release/examples/example.live_view");
  const { stdout } = await promisify(execFile)(game, ["127.0.0.1", String(port), "100"]);
  const [hash] = /[\da-f]{16}/.exec(stdout);
  assert.deepEqual(await viewer.hashesAt(100), [hash]);
  await viewer.sees(".verdict.good", "100 steps verified");

  await viewer.press("[");
  await viewer.hashesAt(90);
  await viewer.sees(".flag.mark", "throw");
  await viewer.page.dispatchEvent(".viewport canvas", "wheel", { deltaY: 2000 });
  const pixels = await viewer.pixelsAfter("x");
  assert.ok(
    countPixels(pixels, (red, green, blue) => red > 1.4 * green && blue > 1.2 * green),
    "the game's pink line",
  );
  assert.ok(
    countPixels(pixels, (red, green, blue) => green > 1.5 * red && green > blue),
    "its green ray",
  );
  await viewer.tab("file");
  writeFileSync(scratch("saved.lsr"), await viewer.download("Save"));
  assert.equal(native("saved.lsr").hash, hash);
});

viewerTest(
  "it shows a recording before it ends, wherever the bytes are cut, and offers the next",
  async (viewer, t) => {
    const file = repository("tests/determinism/golden/chaos.lsr");
    const bytes = readFileSync(file);
    const { port, url } = await listen(t);
    await viewer.page.goto(url);
    const game = connect(port, "127.0.0.1");
    t.after(() => game.destroy());
    const pieces = 12;
    const sendPiece = async (i) => {
      const [from, end] = [i, i + 1].map((each) => Math.ceil((bytes.length * each) / pieces));
      game.write(bytes.subarray(from, end));
      await viewer.page.waitForRequest(new RegExp(`from=${end}$`));
    };
    for (let i = 0; i < pieces - 1; ++i) await sendPiece(i);
    await viewer.sees(".verdict.live", /Live · [1-9]\d* steps verified/);
    await viewer.page.locator(".caption:not([data-step='0'])").waitFor();

    const stranger = connect(port, "127.0.0.1").end("GET / HTTP/1.0\r\n\r\n").resume();
    await new Promise((done) => stranger.on("error", done).on("close", done));
    await sendPiece(pieces - 1);
    game.end();
    const { step, hash } = native(file);
    await viewer.sees(`.caption[data-step="${step}"]`, hash);
    await viewer.page.locator(".verdict.good").waitFor();

    await viewer.press("Home");
    lockstep("run", "chain", "--steps", 50, "-o", "next.lsr");
    connect(port, "127.0.0.1").end(readFileSync(scratch("next.lsr")).subarray(0, -200));
    await viewer.click("Follow it");
    await viewer.sees(".file", /live-2.lsr.*Cut short/);
  },
);

test("the page is served only under this machine's own names", async (t) => {
  const { url } = await listen(t);
  const statusAs = async (host) => (await once(get(url, { headers: { host } }), "response"))[0].resume().statusCode;
  assert.equal(await statusAs("localhost:1"), 200);
  assert.equal(await statusAs("localhost.example"), 403);
});
