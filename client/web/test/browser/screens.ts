// A scene's own buttons and its widgets, with keys, fingers and a gamepad.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { BrowserContextOptions, Page } from "playwright-core";
import { DESKTOP, holdOnGamepad, isHerder, phone, type Stage, untilText } from "./stage";

const MARKUP = "<img src=x>%s";

/** The manual's own example. */
async function enterTheShop(stage: Stage, name: string, device: BrowserContextOptions) {
  const manual = readFileSync(`${process.env.DROVER_SOURCE}/docs/screens.md`, "utf8");
  const [scene, script] = [...manual.matchAll(/```\w+\n([^`]*)```/g)].map((block) => block[1]);
  stage.write("shop.lua", script);
  const server = await stage.serve(scene);
  const page = await stage.visit(`${server.url}?name=${encodeURIComponent(name)}`, device);
  await stage.untilHerder(server, page);
  return { page, url: server.url };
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
  await page.locator("[data-id=shop]").waitFor({ state: "detached" });
}

async function withKeys(stage: Stage) {
  const { page, url } = await enterTheShop(stage, MARKUP, DESKTOP);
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
  const { page } = await enterTheShop(stage, "Ada", phone(568, 320));
  const tap = (name: string) => () => page.getByRole("button", { name }).tap();
  await buyBoots(page, tap("Dig"), tap("Shop"), tap("Boots"));
  assert.deepEqual(await page.locator("#buttons button:visible").allInnerTexts(), ["Dig", "Shop"]);
}

async function withAGamepad(stage: Stage) {
  const { page } = await enterTheShop(stage, "Ada", DESKTOP);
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
  await stage.untilEver("running", (line) => isHerder(line) && line.vx > 1000);
}

export const SCREEN_PLAYS = {
  "the manual's shop is played with keys, and a player's words stay text": withKeys,
  "the manual's shop is played with fingers": withFingers,
  "the manual's shop is played with a gamepad": withAGamepad,
};
