// Opens the pages of `isostep view` in headless Chromium. `.ci/viewer` runs this, and sets ISOSTEP and
// CHROMIUM to the two programs. With SCREENSHOTS set to a folder, the pictures are kept there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const folder = mkdtempSync(join(tmpdir(), "isostep-page-"));
const isostep = (...words) => execFileSync(process.env.ISOSTEP, words, { cwd: folder, encoding: "utf8" });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-swiftshader"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Views a scene offline, and fails the test on any error or request. */
async function open(t, ...words) {
  isostep("view", ...words, "--output", "page.html");
  const page = await browser.newPage({ offline: true, viewport: { width: 1100, height: 640 } });
  const [url, troubles] = [pathToFileURL(join(folder, "page.html")).href, []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => /error|INVALID/.test(message.type() + message.text()) && troubles.push(message.text()));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  t.after(async () => {
    assert.deepEqual([await page.textContent("#problem"), troubles], ["", []]);
    await page.close();
  });
  await page.goto(url);
  await settled(page);
  return page;
}

const settled = (page) => page.waitForSelector('body[aria-busy="false"], #problem:not([hidden])');
const frame = async (page) => (await settled(page), Number(await page.inputValue("#frame")));

async function picture(page, name) {
  await settled(page);
  const path = name && process.env.SCREENSHOTS ? join(process.env.SCREENSHOTS, `${name}.png`) : undefined;
  const { data, width } = PNG.sync.read(await page.screenshot({ path }));
  const at = (x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
  // Below the heading and above the controls. Static bodies and the background are grey.
  const all = Array.from({ length: 110 * 43 }, (_, index) => [(index % 110) * 10, 160 + Math.floor(index / 110) * 10]);
  const coloured = all.filter(([x, y]) => Math.max(...at(x, y)) - Math.min(...at(x, y)) > 35);
  return { at, coloured, share: coloured.length / all.length };
}

async function inspect(page, [x, y]) {
  await page.mouse.click(x, y);
  await settled(page);
  if (await page.isHidden("#inspector")) return null;
  const [names, values] = await Promise.all(["dt", "dd"].map((tag) => page.locator(tag).allTextContents()));
  return { subject: await page.textContent("#subject"), ...Object.fromEntries(names.map((name, index) => [name, values[index]])) };
}

function scene(name, content) {
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  return name;
}

const MIDDLE = [550, 300];

test("play, pause, step and scrub show each frame's hash", async (t) => {
  isostep("run", "mixed", "--frames", "200", "--states", "states");
  const hashes = readFileSync(join(folder, "states"), "utf8").trim().split("\n").map((line) => JSON.parse(line).hash);
  isostep("record", "mixed", "--frames", "200", "--output", "mixed.replay");
  const page = await open(t, "mixed.replay", "--every", "3");
  const expect = async (number, drawn) => {
    const shown = [await frame(page), await page.textContent("#hash"), await page.textContent("#drawn")];
    assert.deepEqual(shown, [number, hashes[number], `showing frame ${drawn}`]);
  };
  await expect(0, 0);
  const first = await picture(page);
  await page.click("#forward");
  await page.keyboard.press("ArrowRight");
  await expect(6, 6);
  await page.fill("#scrub", "100");
  await expect(100, 99);
  assert.notDeepEqual((await picture(page, "mixed")).coloured, first.coloured);
  await page.click("#back");
  await expect(99, 99);

  await page.selectOption("#pace", "0.1");
  await page.click("#play");
  await page.waitForFunction(() => document.getElementById("frame").value > 100);
  await page.click("#play");
  const paused = await frame(page);
  await page.waitForTimeout(400);
  await expect(paused, paused - (paused % 3));
  await page.selectOption("#pace", "4");
  await page.click("#play");
  await expect(200, 200);
  assert.equal(await page.textContent("#play"), "Play");
});

test("every shape is drawn and can be picked", async (t) => {
  const vertices = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
  const triangles = [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
  const round = { radius: 0.7, half_height: 1 };
  const shapes = {
    sphere: { type: "sphere", radius: 1 },
    capsule: { type: "capsule", ...round },
    box: { type: "box", half_extents: [1, 0.5, 0.7] },
    cylinder: { type: "cylinder", ...round },
    cone: { type: "cone", ...round },
    hull: { type: "hull", points: vertices },
    mesh: { type: "mesh", vertices, triangles },
    "height field": { type: "heightfield", heights: [[0, 0.3], [0.2, 0]], cell_size: [2, 2] },
    cluster: { type: "cluster", points: vertices, radius: 0.6 },
    "distance field": { type: "sdf", vertices, triangles, voxel_size: 0.2 },
  };
  const place = (index) => [7e9 + (index % 5) * 4, 0, Math.floor(index / 5) * 6];
  const body = Object.values(shapes).map((shape, index) => ({ kind: "kinematic", position: place(index), shape: [shape] }));
  const page = await open(t, scene("shapes.json", { body }), "--frames", "0");
  const [found, tried] = [new Set(), new Set()];
  const { coloured, at } = await picture(page, "each-shape");
  for (const spot of coloured) {
    // One click for each hue.
    const hue = at(...spot).map((part) => Math.round((12 * part) / Math.max(...at(...spot)))).join();
    if (tried.size < tried.add(hue).size) found.add((await inspect(page, spot))?.shapes);
  }
  assert.deepEqual(Object.keys(shapes).filter((name) => !found.has(name)), []);
});

test("a click inspects, and colours follow speed, sleep and islands", async (t) => {
  const name = "<img src=x onerror=alert(1)><!--<script>.toml";
  const text = `body = [
    { id = 1, kind = "static", position = [0, -1, 0], shape = [{ type = "box", half_extents = [9, 1, 9] }] },
    { id = 9007199254740991, position = [0, 1.3, 0], shape = [{ type = "box", half_extents = [1, 1, 1] }] },
  ]`;
  const page = await open(t, scene(name, text), "--frames", "100");
  assert.deepEqual([await page.textContent("#name"), await page.locator("img").count()], [name, 0]);
  const colour = async (scheme, number) => {
    await page.selectOption("#colour", scheme);
    await page.fill("#scrub", String(number));
    const pixel = (await picture(page)).at(...MIDDLE);
    return "rgb"[pixel.indexOf(Math.max(...pixel))];
  };
  const seen = [await colour("sleep", 0), await colour("sleep", 100), await colour("speed", 0), await colour("speed", 10)];
  assert.deepEqual(seen, ["r", "b", "b", "g"]);
  await colour("island", 100);
  const facts = await inspect(page, MIDDLE);
  assert.match(facts.position, /^0.000, (0.99\d|1.000), 0.000$/);
  assert.deepEqual([facts.subject, facts.island, facts.mass], ["Body 9007199254740991", "9007199254740991, asleep", "8000 kg"]);
  assert.equal((await inspect(page, [60, 560])).subject, "Body 1");
});

test("dragging orbits, the wheel zooms, and Fit comes back", async (t) => {
  const page = await open(t, "pyramids", "--size", "220", "--frames", "2");
  const first = await picture(page);
  await page.mouse.move(...MIDDLE);
  await page.mouse.down();
  await page.mouse.move(700, 330, { steps: 2 });
  await page.mouse.up();
  const turned = await picture(page);
  assert.ok(await page.isHidden("#inspector"));
  assert.notDeepEqual(turned.coloured, first.coloured);
  await page.mouse.wheel(0, 1000);
  await page.waitForTimeout(200);
  assert.ok((await picture(page)).share < turned.share / 4);
  await page.keyboard.press("f");
  assert.ok((await picture(page)).share > turned.share / 2);
});

for (const [name, size, subject] of [["cloth", "30", /^Set /], ["drapery", null, /^Set /], ["agents-city", "600", /^Agent /]]) {
  test(`${name} is drawn`, async (t) => {
    const page = await open(t, name, ...(size ? ["--size", size] : []), "--frames", "60", "--every", "30");
    await page.fill("#scrub", "60");
    const { coloured } = await picture(page, name);
    const subjects = [];
    for (const share of [0.2, 0.4, 0.5, 0.6, 0.8]) {
      subjects.push((await inspect(page, coloured[Math.floor(share * coloured.length)]))?.subject);
    }
    assert.ok(subjects.some((found) => subject.test(found)), String(subjects));
  });
}

test("ten thousand bodies fit the budget and are drawn", async (t) => {
  const page = await open(t, "pile", "--frames", "240");
  assert.ok(statSync(join(folder, "page.html")).size < 33e6);
  assert.match(await page.textContent("#counts"), /^10,0\d\d bodies$/);
  await page.fill("#scrub", "240");
  await settled(page);
  await page.click("#fit");
  assert.ok((await picture(page, "pile")).share > 0.1);
  assert.equal((await inspect(page, MIDDLE)).kind, "dynamic");
  await page.uncheck("#xray");
  assert.equal((await picture(page)).share, 0, "its walls are high");
});
