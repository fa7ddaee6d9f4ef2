// @ts-check
// Replays pages of `puzzle run --html` in headless Chromium. Start it with `./run`.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { PUZZLE = "puzzle", CHROMIUM } = process.env;
const folder = mkdtempSync(join(tmpdir(), "puzzle-page-"));
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs a test on a puzzle's page, which must log nothing and load nothing.
 * @param {string} name
 * @param {string[]} call
 * @param {(page: Page) => Promise<void>} steps
 * @param {import("playwright-core").BrowserContextOptions} [device]
 */
function onPage(name, call, steps, device) {
  test(name, async () => {
    const path = join(folder, "page.html");
    const { status } = spawnSync(PUZZLE, ["run", ...call, "--quiet", "--html", path]);
    assert.ok(status === 0 || status === 1);
    const [page, url] = [await browser.newPage(device), pathToFileURL(path).href];
    /** @type {string[]} */
    const noise = [];
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.on("request", (request) => request.url() === url || noise.push(request.url()));
    await page.goto(url);
    await steps(page);
    await page.close();
    assert.deepEqual(noise, []);
  });
}

/**
 * Waits until the one piece on view lies exactly over these cells: top, left, bottom and right.
 * @type {(page: Page, cells: number[]) => Promise<unknown>}
 */
const liesOn = (page, cells) =>
  page.waitForFunction((cells) => {
    /** @type {(selector: string) => DOMRect[]} */
    const boxes = (selector) =>
      [...document.querySelectorAll(selector)].map((it) => it.getBoundingClientRect()).filter((box) => box.width > 0);
    const [[floor], bodies] = [boxes(".floor"), boxes(".body")];
    const cell = floor.width / 5;
    const { top, left, bottom, right } = bodies[0];
    // A body ends a quarter of a cell inside its cells.
    const sides = [top - floor.top, left - floor.left, bottom - floor.top, right - floor.left];
    const isThere = sides.every((side, at) => Math.abs(side / cell - cells[at] - (at < 2 ? 0.25 : 0.75)) < 0.01);
    return bodies.length === 1 && isThere;
  }, cells);

const TURN = join(folder, "turn.puzzle");
writeFileSync(TURN, `grid 5 by 5 piece arm shape "##" at (0, 0) move arm step right
  move arm rotate cw about (0, 0) when from meets (0, 2) goal arm == (0, 1) | (1, 1)`);

onPage("buttons, keys, the list and the scrubber step through the moves", [TURN], async (page) => {
  await liesOn(page, [0, 0, 0, 1]);
  await page.click("#forward");
  await liesOn(page, [0, 1, 0, 2]);
  assert.equal(await page.getAttribute(".lit", "d"), "");
  await page.keyboard.press("ArrowRight");
  await liesOn(page, [0, 1, 1, 1]);
  assert.equal(await page.getAttribute(".lit", "d"), "M80 40h40v40h-40z");
  assert.equal(await page.textContent("[aria-current]"), "arm: rotate clockwise about (0, 1)");
  await page.keyboard.press("ArrowLeft");
  await liesOn(page, [0, 1, 0, 2]);
  await page.click("li:first-child");
  await liesOn(page, [0, 0, 0, 1]);
  await page.fill("#scrubber", "2");
  await liesOn(page, [0, 1, 1, 1]);
});

onPage("a piece swings about its pivot", [TURN], async (page) => {
  await page.evaluate("replay.draw(1.5)");
  const transform = await page.getAttribute(".sprite[display=inline] .piece", "transform");
  assert.match(transform ?? "", /^rotate\(4[45][.\d]* 60 20\) translate\(40 0\)$/);
});

onPage("it plays, pauses, and ends on the last board", ["robot"], async (page) => {
  await page.evaluate("togglePlay(); togglePlay()");
  await page.waitForTimeout(1200);
  assert.match((await page.textContent("#counter")) ?? "", /^[01] \/ 7$/);
  await page.click("#play");
  await page.waitForSelector("#counter:text('7 / 7')");
  await page.waitForSelector("#play[aria-label=Play]");
  const [floor, body] = await Promise.all([".floor", ".sprite[display=inline] .body"].map((it) => page.locator(it).boundingBox()));
  assert.ok(floor && body);
  assert.ok(body.x + body.width > floor.x + 0.9 * floor.width && body.y + body.height > floor.y + 0.9 * floor.height);
});

onPage("it leads through several solutions", ["queens", "--set", "n=6"], async (page) => {
  const seen = new Set();
  for (let solution = 1; solution <= 4; solution++) {
    assert.equal(await page.locator("section:visible").getAttribute("data-name"), `Solution ${solution}`);
    seen.add(await page.locator("section:visible .drawing").innerHTML());
    await page.keyboard.press("ArrowRight");
  }
  assert.equal(seen.size, 4);
  assert.ok(await page.isDisabled("#next"));
});

const MARKUP = ["<img src=x onerror=alert(1)>", "</script><!--", "'&amp;"];
const TITLE = "</title><script>alert(1)</script>";
const MARKED = join(folder, "markup.puzzle");
writeFileSync(MARKED, `puzzle "${TITLE}" grid ${JSON.stringify([MARKUP])}
  piece pen at (0, 0) move pen step right prune revisit goal trail == board find all by spelled`);

onPage("a title and glyphs full of markup stay text", [MARKED], async (page) => {
  assert.deepEqual([await page.title(), await page.textContent("h1")], [TITLE, TITLE]);
  assert.deepEqual(await page.locator(".glyph").allTextContents(), MARKUP);
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 1]);
  await page.keyboard.press("End");
  assert.equal(await page.getAttribute(".trail path", "d"), "M20 20l40 0M60 20l40 0");
});

onPage("it fits a phone, in the dark", ["sokoban"], async (page) => {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(18, 22, 28)");
}, { viewport: { width: 360, height: 640 }, colorScheme: "dark" });

const ROLL = join(folder, "roll.puzzle");
writeFileSync(ROLL, `grid wrapped 5 by 5 wall (0, 2) | (3, 3) piece ball at (0, 0)
  move push: ball step left when from == (0, 0) then repeat { every ball step left }
  then repeat { every ball step down }
  move ball step right when from == (2, 3) goal ball == (2, 4)`);

onPage("effects play in turn under their move, and over the rim of a wrapped board", [ROLL], async (page) => {
  assert.deepEqual(await page.locator("li.effect").allTextContents(), ["ball left", "ball down 2"]);
  await page.evaluate("replay.draw(0.5)");
  assert.match((await page.getAttribute(".sprite .piece", "transform")) ?? "", /^translate\(180(\.0+\d)? 0\)$/);
  await page.keyboard.press("ArrowRight");
  await liesOn(page, [2, 3, 2, 3]);
  assert.equal(await page.textContent("#counter"), "1 / 2");
  assert.equal(await page.textContent("figcaption"), "ball: push left · ball down 2");
  await page.click("li.effect");
  await liesOn(page, [0, 3, 0, 3]);
  await page.fill("#scrubber", "2");
  await liesOn(page, [2, 4, 2, 4]);
});

const LOOSE = join(folder, "loose.puzzle");
writeFileSync(LOOSE, "grid 1 by 2 mark fence on borders(board) goal loop(fence) find unique");

onPage("two solutions of a pencil puzzle stand side by side", [LOOSE], async (page) => {
  const [first, second] = await Promise.all([0, 1].map((index) => page.locator(".sheet").nth(index).boundingBox()));
  assert.ok(first && second && first.y === second.y && first.x + first.width < second.x);
  assert.ok((await page.locator(".differs").count()) > 0);
});

onPage("the solutions of a pencil puzzle are turned like pages", [LOOSE, "--find", "all"], async (page) => {
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.locator("section:visible").getAttribute("data-name"), "Solution 2");
  assert.equal(await page.locator("section:visible .line").count(), 1);
});
