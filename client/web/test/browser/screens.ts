// A scene's own buttons and its widgets, with keys, fingers and a gamepad.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { holdOnGamepad, type Stage, untilText } from "./stage";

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
  assert.equal(await late.locator("[data-id=coins], .region img, .region b").count(), 0);
  await untilText(page, "[data-id='last words']", /a b/);
  await untilCoins(page, 0);
}

async function withFingers(stage: Stage) {
  const page = await stage.visit(`${(await serveTheShop(stage)).url}?name=Ada`, phone(568, 320));
  const tap = (name: string) => () => page.getByRole("button", { name }).tap();
  await buyBoots(page, tap("Dig"), tap("Shop"), tap("Boots"));
  assert.deepEqual(await page.locator("#buttons button:visible").allInnerTexts(), ["Dig", "Shop"]);
}

async function withAGamepad(stage: Stage) {
  const page = await stage.visit(`${(await serveTheShop(stage)).url}?name=Ada`, DESKTOP);
  const hold = (down: number, x = 0) => holdOnGamepad(page, down, x);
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

export const SCREEN_PLAYS = {
  "the manual's shop is played with keys, and a player's words stay text": withKeys,
  "the manual's shop is played with fingers": withFingers,
  "the manual's shop is played with a gamepad": withAGamepad,
};
