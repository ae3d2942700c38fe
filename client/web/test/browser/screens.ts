// A scene's own buttons and its widgets, with keys, fingers and a gamepad.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { BrowserContextOptions, Page } from "playwright-core";
import { type Stage, until, untilText } from "./stage";

const DESKTOP = { viewport: { width: 1024, height: 576 } };
const phone = (width: number, height: number) => ({
  viewport: { width, height },
  hasTouch: true,
  isMobile: true,
});
const MARKUP = "<img src=x>%s";

/** The manual's own example. */
async function serveTheShop(stage: Stage) {
  const manual = readFileSync(`${process.env.DROVER_SOURCE}/docs/screens.md`, "utf8");
  const [scene, script] = [...manual.matchAll(/```\w+\n([^`]*)```/g)].map((block) => block[1]);
  stage.write("shop.lua", script);
  return stage.serve(scene);
}

const untilCoins = (page: Page, coins: number) =>
  untilText(page, "[data-id=coins] b", new RegExp(`^${coins}$`));

async function buyBoots(
  page: Page,
  dig: () => Promise<void>,
  shop: () => Promise<void>,
  buy: () => Promise<void>,
) {
  await untilCoins(page, 0);
  await shop();
  await page.locator("[data-id=shop] button:disabled").waitFor();
  for (const coins of [1, 2, 3]) {
    await dig();
    await untilCoins(page, coins);
  }
  await shop();
  await page.locator("[data-id=shop] button:disabled").waitFor({ state: "detached" });
  await buy();
  await untilCoins(page, 0);
  assert.equal(await page.locator("[data-id=shop]").count(), 0);
}

async function withKeys(stage: Stage) {
  const { url } = await serveTheShop(stage);
  const page = await stage.visit(`${url}?name=${encodeURIComponent(MARKUP)}`, DESKTOP);
  const key = (name: string) => () => page.keyboard.press(name);
  await untilText(page, "#hint", /SpaceDig.*BShop/);
  assert.doesNotMatch((await page.textContent("#all-keys")) ?? "", /bark|hurdle|use/);
  await buyBoots(page, key("Space"), key("b"), key("1"));

  // Neither the line's space nor its b is a press.
  await page.keyboard.press("Enter");
  await page.keyboard.type("<b>a b</b>");
  await page.keyboard.press("Enter");
  const late = await stage.visit(`${url}?spectate`, DESKTOP);
  await untilText(late, "[data-id='last words']", /^<img src=x>%s<b>a b<\/b>$/);
  assert.equal(await late.locator("[data-id=coins], #widgets img, #widgets b").count(), 0);
  await untilText(page, "[data-id='last words']", /a b/);
  await untilCoins(page, 0);
}

async function withFingers(stage: Stage) {
  const page = await stage.visit(`${(await serveTheShop(stage)).url}?name=Ada`, phone(568, 320));
  const tap = (name: string) => () => page.getByRole("button", { name }).tap();
  await buyBoots(page, tap("Dig"), tap("Shop"), tap("Boots"));
  assert.deepEqual(await page.locator("#buttons button:visible").allInnerTexts(), ["Dig", "Shop"]);
}

// No browser offers a virtual gamepad, so this one stands in at the Gamepad API.
async function withAGamepad(stage: Stage) {
  const page = await stage.visit(`${(await serveTheShop(stage)).url}?name=Ada`, DESKTOP);
  const hold = (down: number, x = 0) =>
    page.evaluate(
      async (state) => {
        const buttons = Array.from({ length: 16 }, (_, i) => ({ pressed: i === state.down }));
        const pad = { mapping: "standard", axes: [state.x, 0], buttons };
        navigator.getGamepads = () => [null, pad as unknown as Gamepad];
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      },
      { down, x },
    );
  const [A, X, DOWN, NONE] = [0, 2, 13, -1];
  const push =
    (...buttons: number[]) =>
    async () => {
      for (const button of buttons.flatMap((one) => [one, NONE])) await hold(button);
    };
  await buyBoots(page, push(A), push(X), push(DOWN, A));
  await untilText(page, "#hint", /ADig.*XShop/);
  await hold(NONE, 1);
  await stage.untilState(
    "running",
    ({ kind }) => kind === "herder",
    ({ vx }) => vx > 1000,
  );
}

const CROWDED = `
world: {size: [6000, 4000]}
controls: {buttons: [{name: a, label: Whistle}, {name: b, label: Throw the ball}]}
actors: [{script: crowded.lua}, {at: [3000, 2000], player_start: {}}]
game: {round_seconds: 3600}`;

const CROWDED_SCRIPT = `return { join = function(self, herder)
  local rows = {}
  for i = 1, 16 do rows[i] = { i, ("W"):rep(64), 1000 * i } end
  world.show("best", { table = rows, label = ("W"):rep(64) })
  world.show("goal", ("W"):rep(256))
  world.show("news", { text = "The gate is open.", at = "bottom" })
  for i = 1, 5 do herder:show("bar " .. i, { bar = i, max = 9, label = ("W"):rep(64) }) end
  herder:show("shop", { menu = { "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "last" } })
end, on = { choose = function(self, herder) herder:show("shop", nil) end } }`;

/** The regions that leave the screen, or lie on another panel. */
const findClashes = (page: Page) =>
  page.evaluate(() => {
    const shown = ".region, #bar, nav, #minimap, #hint, #buttons button";
    const boxes = [...document.querySelectorAll(shown)]
      .map((one) => Object.assign(one.getBoundingClientRect(), { id: one.id }))
      .filter(({ width }) => width > 0);
    const overlap = (a: DOMRect, b: DOMRect) =>
      a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    return boxes
      .filter(({ id }) => id.startsWith("at-"))
      .flatMap((a) => [
        ...boxes.filter((b) => a !== b && overlap(a, b)).map((b) => `${a.id} on ${b.id}`),
        ...(a.left < 0 || a.right > innerWidth || a.bottom > innerHeight || a.height < 16
          ? [a.id]
          : []),
      ]);
  });

async function tooMuchStillFits(stage: Stage) {
  stage.write("crowded.lua", CROWDED_SCRIPT);
  const { url } = await stage.serve(CROWDED);
  const screens: BrowserContextOptions[] = [phone(568, 320), phone(360, 640), DESKTOP];
  for (const screen of screens) {
    const page = await stage.visit(`${url}?name=Ada`, screen);
    await page.locator("#at-centre.scrolls").waitFor();
    await page.getByRole("button", { name: "last" }).click();
    await page.locator("[data-id=shop]").waitFor({ state: "detached" });
    await until("a clear layout", async () => (await findClashes(page)).length === 0).catch(
      async () => assert.deepEqual(await findClashes(page), [], JSON.stringify(screen)),
    );
    await page.close();
  }
}

export const SCREEN_PLAYS = {
  "the manual's shop is played with keys, and a player's words stay text": withKeys,
  "the manual's shop is played with fingers": withFingers,
  "the manual's shop is played with a gamepad": withAGamepad,
  "too many widgets scroll, and cover no other panel": tooMuchStillFits,
};
