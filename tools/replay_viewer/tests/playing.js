import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { lockstep, native, pageOf, repository, viewerTest } from "./browser.js";

lockstep("run", repository("tools/replay_viewer/tests/shapes.json"), "-o", "shapes.lsr");
const shapes = pageOf(["shapes.lsr"]);
const HOSTILE_NAME = '=</script><img src=x>"';

viewerTest("it plays, steps and seeks to the native hashes, and keeps its place in the address", async (viewer) => {
  const { page } = viewer;
  const expectAt = async (step) => assert.deepEqual(await viewer.hashesAt(step), [native("shapes.lsr", step).hash]);
  await page.goto(`${shapes}#step=70&select=bodies/17`);
  await expectAt(70);
  await viewer.sees(".verdict.good", "240 steps verified");
  assert.equal(await viewer.text("h2"), "crate");

  for (const [key, step] of [
    ["ArrowLeft", 69],
    ["Shift+ArrowRight", 79],
    ["End", 240],
    ["Home", 0],
  ]) {
    await viewer.press(key);
    await expectAt(step);
  }
  const { width } = await page.locator(".timeline .ruler").boundingBox();
  await page.locator(".timeline .ruler").click({ position: { x: (width * 100) / 240, y: 8 } });
  await expectAt(100);
  await viewer.tab("step");
  assert.match(await viewer.text("[aria-label=Commands] li"), /body_apply_impulse body=crate impulse=\(64, 0, 0\)/);
  await page.waitForURL(/#step=100&select=bodies\/17$/);
  for (const lane of ["commands", "events"]) assert.match(await page.getAttribute(`.lane.${lane} path`, "d"), /^M/);

  await page.getByLabel("Speed", { exact: true }).selectOption("8");
  await viewer.press("Space");
  await expectAt(240);
  await viewer.click("Step back");
  await expectAt(239);
});

viewerTest("every kind of shape is drawn where it can be picked, far from the origin", async (viewer) => {
  const { page } = viewer;
  await page.goto(`${shapes}#step=150`);
  await viewer.hashesAt(150);
  const canvas = page.locator(".viewport canvas");
  const frame = async (name) => {
    await page.locator(".row .name").getByText(name, { exact: true }).click();
    await viewer.pixelsAfter("f");
    await viewer.press("Escape");
    await viewer.sees("h2", "World settings");
  };
  for (const name of ["sphere", "capsule", "cylinder", "cone", "hull", "mesh", "sensor", "crate", "height field"]) {
    await frame(name);
    await canvas.click();
    assert.equal(await viewer.text("h2"), name);
  }

  const { width, height } = await canvas.boundingBox();
  const aboveTheHill = { position: { x: width / 2, y: height * 0.36 } };
  await canvas.click(aboveTheHill);
  assert.equal(await viewer.text("h2"), "floor");
  await viewer.goTo(201);
  await viewer.pixelsAfter("c");
  await canvas.click(aboveTheHill);
  assert.equal(await viewer.text("h2"), "height field");
});

viewerTest("the camera follows a body, and overlays and colourings change the picture", async (viewer) => {
  const { page } = viewer;
  await page.goto(`${shapes}#step=0&select=bodies/2`);
  await viewer.hashesAt(0);
  await viewer.press("g");
  await viewer.goTo(30);
  const plain = await viewer.pixelsAfter("f");
  const changed = (pixels) => pixels.filter((pixel, i) => pixel !== plain[i]).length;
  assert.ok(changed(await viewer.pixelsAfter("4")) > 10, "velocities");
  assert.equal(changed(await viewer.pixelsAfter("4")), 0);
  assert.ok(changed(await viewer.pixelsAfter("c")) > 500, "islands");

  await viewer.goTo(0);
  await viewer.pixelsAfter("c");
  await page.locator(".viewport canvas").click();
  assert.equal(await viewer.text("h2"), "sphere");

  await viewer.press("1");
  await viewer.goTo(150);
  assert.ok((await viewer.pixelsAfter("c")).includes(0xf0e442), "contacts");
});

viewerTest("the list, the inspector and the plots give the native values, and names stay text", async (viewer) => {
  const { page } = viewer;
  await page.goto(`${shapes}#step=5`);
  await page.getByRole("searchbox").fill("IMG awake");
  assert.deepEqual(await page.locator(".row .name").allInnerTexts(), [HOSTILE_NAME]);
  await page.locator(".row").click();
  assert.equal(await viewer.text("h2"), HOSTILE_NAME);
  assert.equal(await page.locator("img").count(), 0);

  const velocityAt = (step) =>
    native("shapes.lsr", step)
      .bodies.find(({ key }) => key === 10)
      .velocity.map(Math.fround);
  const floats = (texts) => texts.map((text) => Math.fround(Number(text)));
  await viewer.click("exact");
  assert.deepEqual(floats(await page.locator("[data-field=velocity] .exact span").allInnerTexts()), velocityAt(5));
  await page.locator("summary", { hasText: "shapes" }).click();
  assert.equal(await viewer.text("details [data-field=type] span"), "box");

  await viewer.click("velocity");
  const rows = (await viewer.download("CSV")).toString().trimEnd().split("\r\n");
  assert.ok(rows[0].startsWith(`"step","'=</script><img src=x>"" · velocity x",`), rows[0]);
  assert.equal(rows.length, 242);
  for (const step of [1, 5, 240]) assert.deepEqual(floats(rows[step + 1].split(",")), [step, ...velocityAt(step)]);

  await viewer.click("Close the plot");
  for (const title of ["Counters", "Stage times", "Memory"]) await viewer.click(title);
  await viewer.sees("[aria-label=Counters]", "bodies 11");
  await viewer.sees("[aria-label='Stage times']", /solve [\d.]+ ms/);
  await viewer.sees("[aria-label=Memory]", /world [\d.]+ [KM]B/);
});

viewerTest("the golden replays verify, and end on the native hashes", async (viewer) => {
  await viewer.page.goto(shapes);
  await viewer.hashesAt(0);
  const folder = repository("tests/determinism/golden");
  const names = readdirSync(folder).filter((name) => name.endsWith(".lsr"));
  assert.ok(names.length > 0);
  for (const name of names) {
    const { step, hash } = native(`${folder}/${name}`);
    const steps = Number(/ok, (\d+) steps/.exec(lockstep("verify", `${folder}/${name}`))[1]);
    await viewer.open(`${folder}/${name}`);
    await viewer.sees(".file", name);
    await viewer.page.locator(".verdict:not(.busy)").waitFor();
    assert.equal(await viewer.text(".verdict"), `${steps.toLocaleString("en-US")} steps verified`, name);
    await viewer.press("End");
    await viewer.sees(`.caption[data-step="${step}"]`, hash);
  }
});

viewerTest("particles reach the native hash, and are drawn until they are removed", async (viewer) => {
  lockstep("run", repository("examples/scenes/fountain.json"), "-o", "fountain.lsr");
  await viewer.page.goto(`${pageOf(["fountain.lsr"])}#step=200`);
  assert.deepEqual(await viewer.hashesAt(200), [native("fountain.lsr", 200).hash]);
  const waterPixels = async () => {
    const picture = await viewer.page.locator(".viewport canvas").screenshot();
    return viewer.page.evaluate(async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const pad = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pad.drawImage(image, 0, 0);
      const { data } = pad.getImageData(0, 0, image.width, image.height);
      return data.filter((red, i) => i % 4 === 0 && data[i + 1] > 2.4 * red && data[i + 2] > 150).length;
    }, Array.from(picture));
  };
  const before = await waterPixels();
  await viewer.press("ArrowRight");
  await viewer.hashesAt(201);
  assert.ok(before > 200 + 2 * (await waterPixels()));
});
