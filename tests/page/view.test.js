// The 3D view in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";

const folder = mkdtempSync(join(tmpdir(), "lifewarp-"));
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--no-sandbox", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

async function open(input, generations, prepare = () => {}) {
  const file = join(folder, "page.html");
  execFileSync(process.env.LIFE ?? "target/debug/life", ["run", "-", "-g", generations, "-o", file], { input });
  const page = await browser.newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.evaluateOnNewDocument(prepare);
  await page.goto(`file://${file}`);
  await page.waitForFunction(() => document.querySelector("#now").value || !document.querySelector("#message").hidden);
  return page;
}

/** For the blue pixels and the green ones: their number, and their mean column and row. */
function colours(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const view = document.querySelector("canvas");
    const copy = new OffscreenCanvas(view.width, view.height).getContext("2d");
    copy.drawImage(view, 0, 0);
    const { data } = copy.getImageData(0, 0, view.width, view.height);
    const [blue, green] = [0, 1].map(() => ({ count: 0, x: 0, y: 0 }));
    for (let at = 0; at < data.length / 4; at++) {
      const [g, b] = [data[4 * at + 1], data[4 * at + 2]];
      const kind = b > 2 * g ? blue : g > 2 * b ? green : null;
      if (!kind) continue;
      kind.count++;
      kind.x += ((at % view.width) - kind.x) / kind.count;
      kind.y += (at / view.width - kind.y) / kind.count;
    }
    return { blue, green };
  });
}

const text = (page, id) => page.$eval(`#${id}`, (element) => element.textContent);

async function press(page, id, key) {
  await page.focus(`#${id}`);
  await page.keyboard.press(key);
}

test("it draws blue low and green high, and answers the slider and the play button", async () => {
  const page = await open(readFileSync("examples/gosper-gun.rle"), "60");
  const whole = await colours(page);
  assert.ok(whole.blue.count > 500 && whole.green.count > 500 && whole.blue.y > whole.green.y + 100);
  await press(page, "time", "Home");
  assert.equal(await text(page, "now"), "generation 0: 36 cells");
  const first = await colours(page);
  assert.ok(first.blue.count > 100 && first.green.count === 0);
  await page.click("#play");
  await page.waitForFunction(() => document.querySelector("#time").valueAsNumber > 3);
});

test("the mouse and fingers orbit, pan and zoom", async () => {
  const page = await open("bo$2bo$3o!", "20");
  const start = (await colours(page)).green;
  const drag = async (button) => {
    await page.mouse.move(400, 300);
    await page.mouse.down({ button });
    await page.mouse.move(500, 300);
    await page.mouse.up({ button });
  };
  const pinch = async () => {
    const fingers = [await page.touchscreen.touchStart(380, 300), await page.touchscreen.touchStart(420, 300)];
    await fingers[0].move(395, 300);
    for (const finger of fingers) await finger.end();
  };
  for (const [act, holds] of [
    [() => drag("left"), (green) => Math.hypot(green.x - start.x, green.y - start.y) > 5],
    [() => drag("right"), (green) => Math.abs(green.x - start.x - 100) < 2],
    [() => page.mouse.wheel({ deltaY: 300 }), (green) => green.count < start.count / 2],
    [pinch, (green) => green.count < start.count / 2],
  ]) {
    await act();
    await colours(page);
    assert.ok(holds((await colours(page)).green), String(act));
    await press(page, "reset", "Enter");
  }
});

test("three dimensions play as an animation", async () => {
  const page = await open(readFileSync("examples/bays-4555.rle3"), "40");
  assert.equal((await colours(page)).green.count, 0);
  await press(page, "time", "End");
  const last = await colours(page);
  assert.ok(last.blue.count === 0 && last.green.count > 100);
});

test("a name is only text", async () => {
  const name = '</script><img src=x> <!-- "run": null /* script */';
  const page = await open(`#N ${name}\n#C <b>bold</b>\n3o!`, "2");
  assert.deepEqual([await text(page, "name"), await text(page, "comments")], [name, "<b>bold</b>"]);
  assert.equal(await page.$("img, b"), null);
});

test("without WebGL it says so", async () => {
  const page = await open("3o!", "2", () => (HTMLCanvasElement.prototype.getContext = () => null));
  assert.match(await text(page, "message"), /no WebGL2/);
});
