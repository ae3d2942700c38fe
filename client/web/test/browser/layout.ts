// No panel lies on another or leaves the screen, however much a scene shows and on any screen.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { PHONE, phone, type Stage, until, untilFrames, untilText } from "./stage";

const SIDEWAYS = phone(568, 320);
const TOUCH_SIZES = "568x320 802x293 932x430 640x500 1024x768 320x568 360x640";
const MOUSE_SIZES = "568x320 800x300 720x500 900x600 1280x720";

const crowded = (buttons: number) => `
world: {size: [6000, 4000]}
controls: {buttons: [${["Whistle", "Throw the ball", ..."cdefgh"]
  .slice(0, buttons)
  .map((label, i) => `{name: b${i}, label: ${label}}`)}]}
actors:
  - {script: crowded.lua}
  - {at: [3000, 2000], player_start: {}}
  - {at: [500, 500], look: sheep, flock: {}}
  - {at: [5500, 3500], pen: {half_width: 300, half_height: 300}}
game: {round_seconds: 3600${buttons > 2 ? ", teams: [Blue, Orange, Pink, Yellow]" : ""}}`;

const SCRIPT = `return { join = function(self, herder)
  local rows = {}
  for i = 1, 16 do rows[i] = { i, ("W"):rep(64), 1000 * i } end
  world.show("best", { table = rows, label = ("W"):rep(64) })
  world.show("goal", ("W"):rep(256))
  world.show("news", { text = "The gate is open.", at = "bottom" })
  for i = 1, 5 do herder:show("bar " .. i, { bar = i, max = 9, label = ("W"):rep(64) }) end
  herder:show("shop", { menu = { "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "last" } })
end,
begin_play = function(self) self:every(1, "talk") end,
talk = function() for i = 1, 4 do world.act("say", { text = ("A long line. "):rep(i) }) end end,
use = function() end,
on = { choose = function(self, herder) herder:show("shop", nil) end } }`;

/** The panels that lie on another, leave the screen, or have too little room to be read. */
const findClashes = (page: Page) =>
  page.evaluate(() => {
    const panels =
      ".region, #role, #bar, nav > *, #minimap, #hint, #chat, #lines, #warm-up, #paused, #board, .round";
    const boxes = [...document.querySelectorAll(panels)]
      .filter((one) => one.clientWidth > 0 && getComputedStyle(one).visibility === "visible")
      .map((one) => Object.assign(one.getBoundingClientRect(), { id: one.id || one.textContent }));
    const overlap = (a: DOMRect, b: DOMRect) =>
      a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    const isLost = ({ left, top, right, bottom, height }: DOMRect) =>
      left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || height < 16;
    return boxes.flatMap((a, i) => [
      ...boxes.slice(i + 1).flatMap((b) => (overlap(a, b) ? `${a.id} on ${b.id}` : [])),
      ...(isLost(a) ? [a.id] : []),
    ]);
  });

async function resize(page: Page, size: string) {
  const [width, height] = size.split("x").map(Number);
  await page.setViewportSize({ width, height });
  await page.waitForFunction(`innerWidth === ${width} && innerHeight === ${height}`);
  // The widgets notice their new size in one frame, and fit themselves to it in the next.
  await untilFrames(page, 2);
}

/** With LAYOUT_PICTURES, each screen is also saved in that folder. */
export async function assertClear(page: Page, what: string, sizes = TOUCH_SIZES) {
  const [before, folder] = [page.viewportSize(), process.env.LAYOUT_PICTURES];
  const clashes: string[] = [];
  for (const size of sizes.split(" ")) {
    await resize(page, size);
    if (folder) await page.screenshot({ path: join(folder, `${what}-${size}.png`) });
    clashes.push(...(await findClashes(page)).map((clash) => `${what}, ${size}: ${clash}`));
  }
  if (before) await page.setViewportSize(before);
  assert.deepEqual(clashes, []);
}

async function crowd(page: Page) {
  await page.locator("#at-centre.scrolls").waitFor();
  for (const line of ["Hello there", "W".repeat(200)]) {
    await page.click("#chat-button");
    await page.fill("#chat-text", line);
    await page.keyboard.press("Enter");
  }
  await untilText(page, "#chat-log p", /WWW/);
  await untilText(page, "#lines", /long line/);
  // As wide as when it says that there is no signal.
  await page.locator("#ping").evaluate(({ style }) => {
    style.cssText = "display: block; min-width: 6em";
  });
  if (!(await page.isVisible("#hurdle"))) return;
  await page.tap("#hurdle");
  await page.waitForSelector("#turn");
}

async function onTouchScreens(stage: Stage) {
  stage.write("crowded.lua", SCRIPT);
  const server = await stage.serve(crowded(2), "derby", "workshop", "meadow", "--max-rooms", "2");
  const page = await stage.visit(`${server.url}?name=Ada&room=main`, SIDEWAYS);
  await crowd(page);
  await assertClear(page, "playing");
  await page.tap("#chat-button");
  await assertClear(page, "chatting", "802x293 320x568");
  await page.keyboard.press("Escape");

  await server.api("do", { do: "end_round" });
  await until("the end of the round", () => stage.trace("round_end").length > 0);
  await server.api("pause");
  await page.waitForSelector("#paused", { state: "attached" });
  await page.waitForSelector("#vote");
  await assertClear(page, "voting");
  for (const size of [PHONE.viewport, SIDEWAYS.viewport]) {
    await page.setViewportSize(size);
    await page.waitForFunction((wanted) => innerWidth === wanted, size.width);
    assert.ok(await page.isVisible("[data-id=best]"), "a table is in sight beside the result");
  }
  await page.getByRole("button", { name: "Workshop" }).tap();
  await untilText(page, "#candidates [aria-pressed=true]", /Workshop/);
  await page.tap("#close-board");
  await page.locator("#board").waitFor({ state: "hidden" });
  await assertClear(page, "paused", "802x293 568x320 320x568");
}

async function withEveryButton(stage: Stage) {
  stage.write("crowded.lua", SCRIPT);
  const { url } = await stage.serve(crowded(8));
  const screens = [
    [SIDEWAYS, TOUCH_SIZES],
    [{ viewport: SIDEWAYS.viewport }, MOUSE_SIZES],
  ] as const;
  for (const [screen, sizes] of screens) {
    const page = await stage.visit(`${url}?name=Ada`, screen);
    await crowd(page);
    await assertClear(page, screen === SIDEWAYS ? "buttons" : "mouse", sizes);
    await page.getByRole("button", { name: "last" }).click();
    await page.locator("[data-id=shop]").waitFor({ state: "detached" });
    await page.close();
  }
}

/** The buttons that move when the signal is lost and the chat fills, as they may during a tap. */
const findJumps = (page: Page) =>
  page.evaluate(() => {
    const [ping, log] = ["ping", "chat-log"].map(
      (id) => document.getElementById(id) as HTMLElement,
    );
    const buttons = [...document.querySelectorAll("#hud button")];
    const places = () => buttons.map((one) => JSON.stringify(one.getBoundingClientRect()));
    [ping.textContent, ping.className] = ["1 ms", "panel"];
    const calm = places();
    [ping.textContent, ping.className] = ["no signal", "panel alarm"];
    for (const textContent of Array(5).fill("Hello"))
      log.append(Object.assign(document.createElement("p"), { textContent }));
    return places().flatMap((place, i) => (place === calm[i] ? [] : buttons[i].textContent));
  });

async function underAFinger(stage: Stage) {
  const scene = `
world: {size: [6000, 4000]}
actors: [{at: [3000, 2000], player_start: {}}]
game: {round_seconds: 3600, teams: [Blue, Orange]}`;
  const jumps: string[] = [];
  for (const rooms of ["1", "2"]) {
    const { url, stop } = await stage.serve(scene, "--max-rooms", rooms);
    const page = await stage.visit(`${url}?name=Ada&room=main`, PHONE);
    await page.tap("nav [data-command=board]");
    await untilText(page, "#rows li", /Ada/);
    for (const size of `${TOUCH_SIZES} 390x844`.split(" ")) {
      await resize(page, size);
      jumps.push(...(await findJumps(page)).map((text) => `${rooms} rooms, ${size}: ${text}`));
    }
    await page.close();
    await stop();
  }
  assert.deepEqual(jumps, []);
}

// The first card changes its size when the server's answer comes, which may be during a tap.
async function whileTheCardMoves(stage: Stage) {
  const { url, events } = await stage.serve("world: {size: [4000, 3000]}");
  const page = await stage.visit(url, PHONE);
  await page.fill("#name", "Ada");
  await page.locator("#motto").waitFor({ state: "hidden" });
  await page.locator("#play").evaluate((play) => {
    play.addEventListener("touchstart", () => play.style.setProperty("translate", "0 100px"));
  });
  await page.tap("#play");
  await until("Ada to play", () => events("join").some(({ name }) => name === "Ada"));
}

export const LAYOUT_PLAYS = {
  "layout: a tap presses the button that it began on": whileTheCardMoves,
  "layout: no button moves when the signal is lost or the chat fills": underAFinger,
  "layout: no panel covers another, in play, in the chat or in a vote": onTouchScreens,
  "layout: too many widgets scroll, beside every button and team": withEveryButton,
};
