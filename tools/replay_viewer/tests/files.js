import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { countPixels, lockstep, native, pageOf, repository, run, scratch, viewerTest } from "./browser.js";

const scene = repository("tools/replay_viewer/tests/shapes.json");
lockstep("run", scene, "-o", "a.lsr");
writeFileSync(scratch("b.json"), readFileSync(scene, "utf8").replace("[64, 0, 0]", "[64.00001, 0, -300]"));
lockstep("run", "b.json", "-o", "b.lsr");

viewerTest("two replays open at their first difference, with a ghost and the fields side by side", async (viewer) => {
  const { page } = viewer;
  await page.goto(pageOf(["a.lsr", "b.lsr"]));
  assert.deepEqual(await viewer.hashesAt(101), [native("a.lsr", 101).hash, native("b.lsr", 101).hash]);
  await viewer.sees(".report", "step 100: the commands differ");
  await page
    .locator(".change", { hasText: /^crate/ })
    .first()
    .click();
  const speeds = ["a.lsr", "b.lsr"].map((file) => native(file, 101).bodies.at(-1).velocity[2]);
  const shown = await page.locator("[data-field=velocity] .differs:last-child span").allInnerTexts();
  assert.deepEqual(shown.map(Number).map(Math.fround), speeds.map(Math.fround));

  await viewer.press("Escape");
  const tints = async (step) => {
    await viewer.goTo(step);
    const pixels = await viewer.pixelsAfter("x");
    const differing = countPixels(pixels, (red, green, blue) => red > 1.8 * green && blue > green);
    return {
      differing,
      ghostly: countPixels(pixels, (red, green, blue) => green > 1.3 * red && blue > 1.1 * green && blue < 1.2 * green),
    };
  };
  const [apart, together] = [await tints(200), await tints(100)];
  assert.ok(apart.differing > 30 && together.differing === 0, JSON.stringify({ apart, together }));
  assert.ok(apart.ghostly > together.ghostly + 30, JSON.stringify({ apart, together }));
  await viewer.sees(".hashes", "simulated here");
  await viewer.click("First difference");
  await viewer.hashesAt(101);
});

viewerTest(
  "a trace shows what a faulty machine computed, and a plain recording of it is approximate",
  async (viewer) => {
    const faulty = (...words) =>
      JSON.parse(run("tests/cli/faulty-lockstep", ["run", scene, "--json", ...words], { FAULT_STEP: "14" }));
    const { hash } = faulty("--steps", "20");
    faulty("--steps", "30", "--trace", "-o", "traced.lsr");
    faulty("--steps", "30", "-o", "plain.lsr");
    assert.notEqual(hash, native("a.lsr", 20).hash);

    await viewer.page.goto(`${pageOf(["traced.lsr"])}#step=20`);
    assert.deepEqual(await viewer.hashesAt(20), [hash]);
    assert.equal(await viewer.text(".source"), "as recorded");
    await viewer.click("Diverges here in step 14");
    await viewer.sees(".report", 'step 14: body 17 "crate": ');

    await viewer.drop("a.lsr", readFileSync(scratch("a.lsr")), "[data-compares]");
    await viewer.sees(".change", /^crate.*angular_velocity/);

    await viewer.open(scratch("plain.lsr"));
    await viewer.sees(".file", /plain.lsr.*Diverges here in step 14/);
    assert.deepEqual(await viewer.goTo(20), [native("a.lsr", 20).hash]);
    assert.equal(await viewer.text(".source"), "approximate");
  },
);

viewerTest("a bad file is named and leaves the open one alone, and one cut short plays", async (viewer) => {
  const whole = readFileSync(scratch("a.lsr"));
  await viewer.page.goto(`${pageOf(["b.lsr"])}#step=9`);
  await viewer.hashesAt(9);
  await viewer.drop("<b>notes.txt", Buffer.from("hello"));
  await viewer.sees("[role=alert]", "<b>notes.txt: not a Lockstep replay");
  await viewer.drop(
    "flipped.lsr",
    whole.map((byte, i) => (i === 3000 ? ~byte : byte)),
  );
  await viewer.sees("[role=alert]", "flipped.lsr: damaged");
  assert.deepEqual(await viewer.goTo(120), [native("b.lsr", 120).hash]);

  await viewer.drop("cut.lsr", whole.subarray(0, -1000));
  await viewer.sees(".file", /cut.lsr.*Cut short/);
  assert.deepEqual(await viewer.goTo(120), [native("a.lsr", 120).hash]);
  await viewer.tab("file");
  assert.deepEqual(await viewer.download("Save"), whole.subarray(0, -1000));
});

viewerTest("a desync report that is dropped opens as its two sides", async (viewer) => {
  const sides = ["a.lsr", "b.lsr"].map((name) => readFileSync(scratch(name)));
  const head = Buffer.alloc(40);
  head.write("\x5d\x2a\x4d\x18\x20\0\0\0LSDESYNC", "latin1");
  sides.forEach(({ length }, i) => {
    head.writeUInt32LE(3 + i, 16 + 12 * i);
    head.writeBigUInt64LE(BigInt(length), 20 + 12 * i);
  });
  const report = Buffer.concat([head, ...sides]);
  await viewer.page.goto(pageOf(["a.lsr"]));
  await viewer.hashesAt(0);
  await viewer.drop("cut.desync", report.subarray(0, -1));
  await viewer.sees("[role=alert]", "cut.desync: the desync report is cut short");
  await viewer.drop("match.desync", report);
  await viewer.sees(".report", "in seat 4: body_apply_impulse");
});

viewerTest("a later release plays a file approximately, and exactly with the engine of its own", async (viewer) => {
  const built = repository("build/share/lockstep");
  const later = { LOCKSTEP_VIEWER: scratch("later") };
  mkdirSync(later.LOCKSTEP_VIEWER);
  copyFileSync(`${built}/viewer.html`, scratch("later/viewer.html"));
  copyFileSync(repository("build/matrix/builds/wasm-simd/lockstep/later_engine.wasm"), scratch("later/engine.wasm"));

  await viewer.page.goto(pageOf(["a.lsr"], later));
  await viewer.sees(".verdict.warn", /Physics revision \d+: approximate/);
  await viewer.sees(".source", "as recorded");
  await viewer.goTo(50);
  assert.equal(await viewer.text(".source"), "approximate");

  await viewer.page.goto(pageOf(["a.lsr", "--engine", `${built}/engine.wasm`], later));
  await viewer.sees(".verdict.good", "240 steps verified");

  writeFileSync(scratch("empty.wasm"), "\0asm\x01\0\0\0");
  await viewer.page.goto(pageOf(["a.lsr", "--engine", "empty.wasm"]));
  await viewer.sees("[role=alert]", "no Lockstep viewer engine");
});
