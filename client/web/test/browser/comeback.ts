// Nobody loses their dog, whatever the browser does to the page; and nobody takes another's.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import type { BareTab } from "./bare_tab";
import {
  LASTING_PORT,
  PHONE,
  type Server,
  SMALL,
  type Stage,
  until,
  untilPlaying,
  untilText,
} from "./stage";

// Running right scores a point.
const YARD = `
world: {size: [900000, 6000]}
actors:
  - {at: [3000, 3000], player_start: {spread: 0}}
  - at: [4300, 3000]
    trigger: {half_width: 1000, half_height: 3000, tasks: [{do: score, team: Orange, points: 1}]}
game: {round_seconds: 3600, teams: [Blue, Orange]}
`;

const adas = (server: Server, event: string) =>
  server.events(event).filter(({ name }) => name === "Ada");
const herders = (stage: Stage) => stage.trace("join").filter(({ player }) => player === "Ada");

async function play(page: Page) {
  await page.fill("#name", "Ada");
  await page.click("#play");
  await untilPlaying(page);
}

const untilSpeed = (stage: Stage, herder: number, condition: (vx: number) => boolean) =>
  stage.untilState(
    `a speed for which ${condition}`,
    ({ id }) => id === herder,
    ({ vx }) => condition(vx),
  );

async function steers(stage: Stage, page: Page, herder: number) {
  await untilPlaying(page);
  await untilSpeed(stage, herder, (vx) => vx === 0);
  await page.keyboard.down("d");
  await untilSpeed(stage, herder, (vx) => vx > 800);
}

/** Ada's first herder runs for this tab, whose key stays down. */
async function runs(stage: Stage, tab: BareTab): Promise<number> {
  const { id } = await until("a herder", () => herders(stage)[0]);
  await until("the game, in sight", () => tab.evaluate("!hud.hidden && !document.hidden"));
  await untilSpeed(stage, id, (vx) => vx === 0);
  await tab.holdRight();
  await untilSpeed(stage, id, (vx) => vx > 800);
  return id;
}

async function aReloadComesBack(stage: Stage) {
  const server = await stage.serve(YARD, "--password", "fleece", "--bots", "1");
  const page = await stage.visit(server.url, SMALL);
  await page.fill("#password", "fleece");
  await play(page);
  await page.keyboard.down("d");
  await untilText(page, ".team", /Orange \(you\)\s*[1-9]/);
  await page.keyboard.up("d");
  // Her joining the bot began the round anew, and her herder was the last to appear in it.
  await until("the second round", () => stage.trace("round_start")[1]);
  const [{ id }] = stage.trace("spawn").slice(-1);

  await page.reload();
  await untilText(page, ".team", /Orange \(you\)\s*[1-9]/);
  await steers(stage, page, id);
  assert.deepEqual([herders(stage).length, stage.trace("round_start").length], [1, 2]);

  await page.click("nav [data-command=menu]");
  await page.click("#menu [data-command=leave]");
  await until("the herder to go", () => stage.trace("leave")[0]);
  await page.reload();
  await page.waitForSelector("#play");
}

async function aPageThatIsPutAsideComesBack(stage: Stage) {
  const server = await stage.serve(YARD);
  const tab = await stage.visitBare(`${server.url}?name=Ada`);
  await runs(stage, tab);
  const other = await stage.visitBare("about:blank");
  await tab.send("Page.setWebLifecycleState", { state: "frozen" });
  assert.match((await until("the freeze", () => adas(server, "leave")[0])).message, /cut off/);
  await tab.send("Page.setWebLifecycleState", { state: "active" });
  await until("the thaw", () => adas(server, "join")[1]);
  await other.bringToFront();
  await tab.bringToFront();
  await runs(stage, tab);

  await tab.evaluate("window.isTheSamePage = true; location.href = 'icon.svg'");
  await until("the next page", () => tab.evaluate("location.pathname === '/icon.svg'"));
  await until("the page to be put aside", () => adas(server, "leave")[1]);
  await tab.evaluate("history.back()");
  await until("the page to be back", () => adas(server, "join")[2]);
  assert.equal(await tab.evaluate("window.isTheSamePage"), true);
  await runs(stage, tab);
  assert.deepEqual([herders(stage).length, stage.trace("leave")], [1, []]);
}

async function aDuplicateIsAnotherHerder(stage: Stage) {
  const server = await stage.serve(YARD);
  const page = await stage.visit(server.url, SMALL);
  await play(page);
  // As a duplicated tab does, this one starts with a copy of its opener's session storage.
  const [copy] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(() => void open(location.href)),
  ]);
  await until("two herders", () => herders(stage).length === 2);
  assert.deepEqual(adas(server, "leave"), []);
  await untilPlaying(copy);

  await page.close({ runBeforeUnload: true });
  await until("the tab to close", () => adas(server, "leave")[0]);
  const again = await copy.context().newPage();
  await again.goto(server.url);
  await until("the place that it left", () => again.evaluate("localStorage['drover.place']"));
  await play(again);
  await steers(stage, again, herders(stage)[0].id);
  assert.deepEqual([herders(stage).length, adas(server, "leave").length], [2, 1]);
}

async function aLostConnectionIsRetried(stage: Stage) {
  const serve = () => stage.serve(YARD, "--port", `${LASTING_PORT}`);
  const first = await serve();
  const page = await stage.visit(`${first.url}?name=Ada`, PHONE);
  await page.waitForSelector("#bark");
  await first.stop();
  await untilText(page, "#status", /Disconnected.*Trying again/s);
  await serve();
  await page.waitForSelector("#bark");
}

async function aHiddenTabStopsAndReconnects(stage: Stage) {
  const serve = () => stage.serve(YARD, "--state", "state", "--port", `${LASTING_PORT}`);
  const first = await serve();
  const tab = await stage.visitBare(`${first.url}?name=Ada`);
  const herder = await runs(stage, tab);
  await tab.evaluate("dispatchEvent(new Event('blur'))");
  await runs(stage, tab);
  await stage.visitBare("about:blank");
  await until("the tab to be hidden", () => tab.evaluate("document.hidden"));
  await untilSpeed(stage, herder, (vx) => vx === 0);
  await first.stop();
  const second = await serve();
  await until("the hidden tab to be back", () => adas(second, "join")[0]);
  assert.equal(await tab.evaluate("document.hidden"), true);
}

async function theFirstCardTakesNoSeat(stage: Stage) {
  const server = await stage.serve(YARD, "--max-players", "1");
  const looker = await stage.visit(server.url, SMALL);
  await untilText(looker, "#choices", /Orange/);
  await play(await stage.visit(server.url, SMALL));
  await looker.click("#play");
  await untilText(looker, "#status-text", /^The server is full\.$/);
}

export const COMEBACK_PLAYS: Record<string, (stage: Stage) => Promise<void>> = {
  "a reload comes back to the same herder, team, score and round": aReloadComesBack,
  "a frozen page comes back, and so does one in the back/forward cache":
    aPageThatIsPutAsideComesBack,
  "a duplicated tab is another herder, and a closed one can be opened again":
    aDuplicateIsAnotherHerder,
  "a lost connection is shown and retried": aLostConnectionIsRetried,
  "a herder stops when its tab loses focus or is hidden, and a hidden tab reconnects":
    aHiddenTabStopsAndReconnects,
  "the first card takes no seat, and a refusal names no flag": theFirstCardTakesNoSeat,
};
