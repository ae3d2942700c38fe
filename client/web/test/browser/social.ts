// Several pages in one room: who is on, teams, chat and the vote.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import {
  DESKTOP,
  holdOnGamepad,
  type Line,
  lookOut,
  PHONE,
  type Stage,
  until,
  untilText,
} from "./stage";

const MARKUP = "<img src=x onerror=alert(1)>";

// The teams start far out of each other's sight.
const FIELD = `
world: {size: [100000, 3000]}
actors:
  - {at: [1500, 1500], player_start: {team: Blue, spread: 0}}
  - {at: [90000, 1500], player_start: {team: Orange, spread: 0}}
game: {round_seconds: 3600, teams: [Blue, Orange]}
`;

const rowsOf = (page: Page) => page.locator("#rows li > :is(bdi, span)").allTextContents();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function untilRows(page: Page, ...rows: string[]) {
  const areShown = async () => `${await rowsOf(page)}` === `${rows}`;
  await until("the rows", areShown).catch(async () => assert.deepEqual(await rowsOf(page), rows));
}

async function say(page: Page, text: string) {
  await page.click("#chat-button");
  await page.fill("#chat-text", text);
  await page.keyboard.press("Enter");
}

async function typingDoesNotSteer(stage: Stage, ada: Page) {
  const isAda = ({ kind, x }: Line) => kind === "herder" && x < 50000;
  await ada.keyboard.down("d");
  await stage.untilState("a run", isAda, ({ vx }) => vx > 0);
  await ada.keyboard.press("Enter");
  await stage.untilState("a stop", isAda, ({ vx }) => vx === 0);
  await ada.keyboard.up("d");
  await ada.keyboard.type("wasd fe 1h");
  // A click beside the box takes the focus, but not the keys.
  await ada.click("#chat", { position: { x: 3, y: 3 } });
  await ada.keyboard.down("s");
  const traced = stage.trace("state").filter(isAda).length;
  await until("more ticks", () => stage.trace("state").filter(isAda).length > traced + 1);
  await ada.keyboard.up("s");
  await ada.keyboard.press("Enter");
  await untilText(ada, "#chat-log p", /Ada wasd fe 1hs$/);
  await stage.untilState("a standstill", isAda, ({ vx }) => vx === 0);
  const isAstray = (line: Line) => isAda(line) && (line.vx < 0 || line.y !== 1500);
  assert.deepEqual(stage.trace("state").filter(isAstray), []);
  await ada.keyboard.down("Tab");
  await untilText(ada, "#rows li", /^Ada\s*you\s*0 barks$/);
  await ada.keyboard.up("Tab");
  assert.ok(await ada.isHidden("#menu"));
}

async function aMuteOutlastsReloads(ada: Page, bo: Page) {
  await bo.tap("#chat-button");
  await bo.locator("#chat-log").getByRole("button", { name: "Mute Ada" }).tap();
  await bo.locator("#chat-log p", { hasText: "wasd" }).waitFor({ state: "detached" });
  await Promise.all([ada.reload(), bo.reload()]);
  await say(ada, "unheard");
  await untilText(ada, "#chat-log p", /unheard/);
  await say(bo, "heard");
  await untilText(bo, "#chat-log p", /heard/);
  await bo.tap("#chat-button");
  await untilText(bo, "#chat-log p", /> <img/);
  assert.doesNotMatch(await bo.innerText("#chat-log"), /Ada/);
  await bo.keyboard.press("Escape");
  await bo.tap("nav [data-command=board]");
  await press(bo, "Unmute Ada").tap();
  await bo.tap("#chat-button");
  await untilText(bo, "#chat-log p", /unheard/);
  await bo.keyboard.press("Escape");
}

// The lines go all at once, however slow the machine is.
async function aRefusedLineComesBack(page: Page) {
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("ö".repeat(200));
  await page.locator("#chat-text").evaluate((input: HTMLInputElement) => {
    for (const line of [..."123456789", input.value]) {
      input.value = line;
      input.form?.requestSubmit();
    }
  });
  await page
    .locator("#chat-log .alarm", { hasText: /too fast/ })
    .first()
    .waitFor();
  assert.equal(await page.inputValue("#chat-text"), "ö".repeat(128));
}

async function peopleMeetAndTalk(stage: Stage) {
  const { url } = await stage.serve(FIELD);
  const ada = await stage.visit(`${url}?name=Ada&team=BLUE`, DESKTOP);
  const bo = await stage.visit(`${url}?name=${encodeURIComponent(MARKUP)}&team=orange`, PHONE);
  const cy = await stage.visit(`${url}?name=Cy&spectate`, DESKTOP);
  await bo.tap("nav [data-command=board]");
  await untilRows(bo, "Blue", "Ada", "Orange", MARKUP, "Watching", "Cy");
  await cy.close();
  await untilRows(bo, "Blue", "Ada", "Orange", MARKUP);
  await bo.tap("#result");

  await untilText(ada, ".team", /Blue \(you\)/);
  await typingDoesNotSteer(stage, ada);
  await say(bo, MARKUP);
  await untilText(ada, "#chat-log p", /<img src=x onerror=alert\(1\)> <img src=x/);
  assert.equal(await ada.locator("#chat img, #rows img").count(), 0);
  await aMuteOutlastsReloads(ada, bo);

  await press(bo, "Join Blue").tap();
  await untilRows(bo, "Blue", MARKUP, "Ada", "Orange");
  await untilText(bo, ".team", /Blue \(you\)/);
  await aRefusedLineComesBack(ada);
}

async function aTeamIsChosenBehindAPassword(stage: Stage) {
  const { url, events } = await stage.serve(FIELD, "--password", "fleece");
  const page = await stage.visit(url, PHONE);
  await page.fill("#password", "wool");
  await page.tap("#look");
  await untilText(page, "#problem", /wrong/);
  assert.equal(await page.locator("#choices input").count(), 0);
  await page.fill("#password", "fleece");
  await page.tap("#look");
  await page.getByLabel("Orange").tap();
  assert.equal(events("join").filter(({ spectator }) => !spectator).length, 0);
  await page.tap("#play");
  await untilText(page, ".team", /Orange \(you\)/);
}

async function aVoteChoosesTheNextScene(stage: Stage) {
  const server = await stage.serve(`name: High Moor\n${FIELD}`, "derby", "patrol", "workshop");
  const ada = await stage.visit(`${server.url}?name=Ada&team=Blue`, DESKTOP);
  const bo = await stage.visit(`${server.url}?name=Bo&team=Orange`, PHONE);
  for (const page of [ada, bo]) await untilText(page, ".team", /\(you\)/);
  await server.api("do", { do: "end_round" });
  await until("the end of the round", () => stage.trace("round_end").length > 0);
  await server.api("pause"); // so that a slow machine has time to vote

  await untilText(bo, "#candidates", /^1High Moor again2Derby3Workshop$/);
  await bo.getByRole("button", { name: "Workshop" }).tap();
  await untilText(ada, "#next", /^Workshop starts in/);
  await ada.keyboard.press("2");
  await untilText(bo, "#candidates", /Derby1.*Workshop1/);
  await ada.keyboard.press("3");
  await untilText(ada, "#candidates [aria-pressed=true]", /Workshop2/);
  const [LEFT_STICK, RIGHT_STICK, NONE] = [10, 11, -1];
  for (const scene of [/High Moor again/, /Derby/, /Workshop/]) {
    for (const button of [RIGHT_STICK, NONE]) await holdOnGamepad(ada, button);
    await untilText(ada, "#candidates [aria-pressed=true]", scene);
  }
  await holdOnGamepad(ada, LEFT_STICK);
  const untilNewTeam = await lookOut(ada, ".team", /Orange \(you\)/);
  const untilWelcome = await lookOut(ada, "#lines", /blue marker/);
  await server.api("resume");
  await untilNewTeam();
  await untilWelcome();
  for (const page of [ada, bo]) await page.locator("#board").waitFor({ state: "hidden" });
  await untilText(ada, "#role", /^Workshop$/);
  await bo.tap("nav [data-command=board]");
  await untilRows(bo, "Everyone", "Bo", "Ada");
  await bo.locator("#vote").waitFor({ state: "hidden" });
  await bo.touchscreen.tap(180, 250);
  await bo.locator("#board").waitFor({ state: "hidden" });
}

export const SOCIAL_PLAYS = {
  "people see who is on, talk, mute and change teams": peopleMeetAndTalk,
  "a team is chosen behind a password": aTeamIsChosenBehindAPassword,
  "a vote chooses the next scene": aVoteChoosesTheNextScene,
};
