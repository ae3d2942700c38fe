// The game of docs/tutorial.md, played with keys from the first card to the second level.
//
// tests/system/tutorial_page_test.py puts its files in the folder "game", and runs this. With
// TUTORIAL_PICTURE set to a path, it leaves the manual's picture there.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { chromium, type Page } from "playwright-core";
import { Stage, until, untilText } from "./stage";

const DESKTOP = { viewport: { width: 1024, height: 576 } };

const read = (name: string) => readFileSync(`game/${name}`, "utf8");
const coins = async (page: Page) => Number(await page.textContent("[data-id=coins] b"));

const untilSpeed = (stage: Stage, over: number) =>
  until(`a speed over ${over}`, () =>
    stage.trace("state").some(({ kind, vx }) => kind === "herder" && vx > over),
  );

/** The wolf does not wait for a slow browser, so the game is paused until the key is down. */
async function setOff(stage: Stage, { url, api }: Awaited<ReturnType<Stage["serve"]>>) {
  const [page] = await Promise.all([
    stage.visit(`${url}?name=Ada`, DESKTOP),
    stage.untilState("a herder", ({ kind }) => kind === "herder").then(() => api("pause")),
  ]);
  await untilText(page, "#hint", /QWhistle.*BShop/);
  await page.keyboard.down("d");
  await api("resume");
  await untilSpeed(stage, 0);
  return page;
}

async function winTheField(page: Page) {
  await page.keyboard.press("q");
  await page.getByText("The wolf runs off.").first().waitFor();
  await Promise.all([
    untilText(page, "[data-id=best]", /Ada\s*\d/),
    untilText(page, "#board", /Home in [\d.]+ seconds\s*You win!/),
  ]);
  await page.keyboard.up("d");
  assert.doesNotMatch((await page.textContent("#board")) ?? "", /bark/);
  if (process.env.TUTORIAL_PICTURE) await page.screenshot({ path: process.env.TUTORIAL_PICTURE });
}

async function buyBootsInTheWood(stage: Stage, page: Page) {
  await page.locator("[data-id=best]").waitFor({ state: "detached" });
  await stage.untilState("the wood", ({ kind }) => kind === "tree");
  const earned = await coins(page);
  assert.ok(earned >= 7, `${earned} coins`);
  await page.keyboard.press("b");
  await page.getByRole("button", { name: "Boots" }).click();
  await until("the price to be paid", async () => (await coins(page)) === earned - 5);
  await page.keyboard.down("d");
  await untilSpeed(stage, 800);
}

async function play(stage: Stage) {
  for (const name of readdirSync("game")) stage.write(name, read(name));
  const server = await stage.serve(read("field.yaml"), "--state", "state");
  const page = await setOff(stage, server);
  await winTheField(page);
  await buyBootsInTheWood(stage, page);
  assert.deepEqual(server.events("script_error"), []);
}

test("the tutorial's game is won, and its coins buy boots in the next level", async () => {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--no-proxy-server"],
  });
  const stage = new Stage(browser);
  await play(stage)
    .finally(() => stage.strike())
    .finally(() => browser.close());
});
