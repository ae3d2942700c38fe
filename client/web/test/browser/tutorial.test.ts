// The game of docs/tutorial.md, played with keys from the first card to the second level.
//
// tests/system/tutorial_page_test.py puts its files in the folder "game", and runs this. With
// TUTORIAL_PICTURE set to a path, it leaves the manual's picture there.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  DESKTOP,
  isHerder,
  lookOut,
  runPlay,
  type Server,
  type Stage,
  until,
  untilText,
} from "./stage";

const read = (name: string) => readFileSync(`game/${name}`, "utf8");
const coins = async (page: Page) => Number(await page.textContent("[data-id=coins] b"));

const untilSpeed = (stage: Stage, over: number) =>
  stage.untilEver(`a speed over ${over}`, (line) => isHerder(line) && line.vx > over);

/** The wolf does not wait for a slow browser, so the game is paused until the key is down. */
async function setOff(stage: Stage, server: Server) {
  const [page] = await Promise.all([
    stage.visit(`${server.url}?name=Ada`, DESKTOP),
    stage.untilState("a herder", isHerder).then(() => server.api("pause")),
  ]);
  await server.catchUp(page);
  await untilText(page, "#hint", /QWhistle.*BShop/);
  await page.keyboard.down("d");
  await server.api("resume");
  await untilSpeed(stage, 0);
  return page;
}

/** The result lasts three seconds, so the game is paused for a page that has yet to show it. */
async function winTheField(stage: Stage, { api }: Server, page: Page) {
  const untilWolfRuns = await lookOut(page, "#lines", /The wolf runs off\./);
  const untilBest = await lookOut(page, "[data-id=best]", /Ada\s*\d/);
  const untilResult = await lookOut(page, "#board", /Home in [\d.]+ seconds\s*You win!/);
  await page.keyboard.press("q");
  await until("the end of the round", () => stage.trace("round_end")[0]);
  await api("pause");
  await untilWolfRuns();
  await untilBest();
  assert.doesNotMatch(await untilResult(), /bark/);
  await page.keyboard.up("d");
  await api("resume");
  if (!process.env.TUTORIAL_PICTURE) return;
  await page.locator("#paused").waitFor({ state: "hidden" });
  await page.screenshot({ path: process.env.TUTORIAL_PICTURE });
}

async function buyBootsInTheWood(stage: Stage, server: Server, page: Page) {
  await stage.untilState("the wood", ({ kind }) => kind === "tree");
  // The wolves would end the round while a slow browser shops.
  await server.api("do", { do: "destroy", tag: "wolf" });
  await server.catchUp(page);
  await page.locator("[data-id=best]").waitFor({ state: "detached" });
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
  await winTheField(stage, server, page);
  await buyBootsInTheWood(stage, server, page);
  assert.deepEqual(server.events("script_error"), []);
}

test("the tutorial's game is won, and its coins buy boots in the next level", () => runPlay(play));
