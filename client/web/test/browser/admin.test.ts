// The admin page in Chromium, with a player's page beside it.
//
// tests/system/admin_page_test.py bundles and runs this.

import assert from "node:assert/strict";
import type { Page, Route } from "playwright-core";
import {
  findColour,
  LASTING_PORT,
  type Line,
  lookOut,
  phone,
  type Stage,
  testPlays,
  touchScreen,
  until,
  untilPlaying,
  untilText,
} from "./stage";

const LARGE = { viewport: { width: 1200, height: 800 } };
const TINY = { viewport: { width: 400, height: 300 } };
const OBSTACLE = [0x8a, 0x5a, 0x2e];
const NAME = "<img src=x>Åsa";

// The crate has no name, and is all that is drawn in its colour.
const YARD = `
world: {size: [8000, 6000]}
kinds: {sheep: {flock: {}}, crate: {obstacle: {shape: square, half_width: 400}}}
actors:
  - {name: dolly, kind: sheep, at: [6000, 1000], properties: {mood: "<b>calm"}}
  - {name: billy, kind: sheep, at: [1000, 1000], flock: {fear: 900}}
  - {kind: crate, at: [2000, 3000]}
  - {at: [7000, 5500], player_start: {spread: 0}}
`;

const CROWD = `
world: {size: [60000, 60000]}
kinds: {sheep: {flock: {}}}
actors: [{name: barn, at: [30000, 30000], spawner: {kind: sheep, count: 3000, spread: 29000}}]
`;

const isCrate = (line: Line) => line.kind === "crate";
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const untilRow = (page: Page, name: string) =>
  page.getByRole("cell", { name, exact: true }).waitFor();

async function pressForNotice(page: Page, name: string, notice: RegExp) {
  const untilNotice = await lookOut(page, "#notices p", notice);
  await press(page, name);
  await untilNotice();
}

async function serve(stage: Stage, scene: string, ...words: string[]) {
  const server = await stage.serve(scene, ...words);
  const { admin_port, admin_token } = server.events("listening")[0];
  const origin = `http://127.0.0.1:${admin_port}/`;
  return { ...server, origin, link: `${origin}#${admin_token}` };
}

async function join(stage: Stage, url: string, name: string) {
  const page = await stage.visit(url, TINY);
  await page.fill("#name", name);
  await page.click("#play");
  await untilPlaying(page);
  return page;
}

/** Where a place in the yard is on the screen, while the map shows all of it. */
async function onScreen(page: Page, x: number, y: number) {
  await untilText(page, "#map-note", /in view/);
  await page.locator("#map").scrollIntoViewIfNeeded();
  const box = await page.locator("#map").boundingBox();
  assert.ok(box);
  const scale = 0.96 * Math.min(box.width / 8000, box.height / 6000);
  return {
    x: box.x + box.width / 2 + (x - 4000) * scale,
    y: box.y + box.height / 2 + (y - 3000) * scale,
  };
}

async function aPauseIsSeenAndNothingIsDoneEarly(stage: Stage) {
  const server = await serve(stage, YARD);
  const player = await join(stage, server.url, NAME);
  const page = await stage.visit(server.link, LARGE);
  await untilRow(page, NAME);
  await press(page, "Pause");
  await player.getByText("Paused by the host").waitFor();
  await page.getByLabel("A line for the players").fill('<i>Tea "now"');
  const untilSaid = await lookOut(player, "#lines", /<i>Tea "now"/);
  await press(page, "Say");
  await untilSaid();

  assert.equal(await page.getByLabel("rest_distance").inputValue(), "200");
  await untilText(page, "#settings", /rest_distancecm/);
  assert.equal(await page.locator("[name=fear]").getAttribute("placeholder"), "400–900");
  await page.getByLabel("rest_distance").fill("250");
  await pressForNotice(page, "Apply", /will be tuned when you resume/);
  await pressForNotice(page, "Resume", /^Tuned 2\./);
  await player.getByText("Paused by the host").waitFor({ state: "hidden" });
  await player.context().close();

  for (const [action, words] of [
    ['{"do": "sya"}', /Failed: .*did you mean "say"/],
    ['{"do": "destroy", "actors": ["nobody"]}', /Failed: no actor matches/],
    ['{"do": "destroy", "actors": ["billy"]}', /Done, to 1 actor\./],
  ] as const) {
    await page.getByLabel("An action").fill(action);
    await pressForNotice(page, "Do it", words);
  }
  const fear = page.locator("[name=fear]");
  await until("the one fear that is left", async () => (await fear.inputValue()) === "400");

  page.once("dialog", (question) => question.dismiss());
  await press(page, "Restart the round");
  page.once("dialog", (question) => question.accept());
  await pressForNotice(page, "Restart the round", /Restarted the round/);
  const restarts = () => server.events("admin").filter(({ path }) => path === "/api/restart");
  assert.equal(await until("the restart in the log", () => restarts().length), 1);
}

async function aTabOutlivesItsServer(stage: Stage) {
  const port = ["--admin-port", `${LASTING_PORT + 1}`];
  const first = await serve(stage, YARD, ...port);
  const page = await stage.visit(`${first.origin}#wrong…%`, LARGE);
  await untilText(page, "#notices", /not the server's token/);
  await page.getByLabel("Admin token").fill(`${first.link.split("#")[1]}…`);
  await press(page, "Open");
  const troll = await join(stage, first.url, "Troll");
  await untilRow(page, "Troll");

  // The page is kept from hearing of the restart, as a tab that sleeps is.
  await page.route("**/api/players?*", (route) => route.abort());
  await untilText(page, "#trouble", /does not answer/);
  await troll.context().close();
  await first.stop();
  const second = await serve(stage, YARD, ...port, "--admin-token", first.link.split("#")[1]);
  const ann = await join(stage, second.url, "Ann");
  await pressForNotice(page, "Kick", /Failed: Troll is no longer/);
  page.once("dialog", (question) => question.accept());
  await pressForNotice(page, "Ban", /Banned Troll/);
  await page.unrouteAll();
  await untilRow(page, "Ann");
  await press(page, "Kick");
  await untilText(ann, "#problem", /host ended/);
  await page.getByText("Nobody is connected.").waitFor();
  await ann.context().close();

  const bo = await join(stage, second.url, "Bo");
  await untilRow(page, "Bo");
  await bo.goto("about:blank");
  await pressForNotice(page, "Give it up", /Gave up the place of Bo/);
  await page.getByText("A place is held").waitFor({ state: "detached" });
  await bo.context().close();

  await second.stop();
  const third = await serve(stage, YARD, ...port);
  await untilText(page, "#trouble", /new token/);
  await page.goto(third.link);
  await pressForNotice(page, "Pause", /Paused\./);
  assert.equal(page.url(), third.origin);
}

async function theMapIsUsedWithAMouse(stage: Stage) {
  const page = await stage.visit((await serve(stage, YARD)).link, LARGE);
  const dolly = await onScreen(page, 6000, 1000);
  await page.mouse.click(dolly.x, dolly.y);
  await untilText(page, "#actor", /dolly.*mood<b>calm/);

  const before = await until("the crate", () => findColour(page, OBSTACLE));
  const [from, to] = [await onScreen(page, 2200, 3200), await onScreen(page, 5200, 4200)];
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 3 });
  const untilMoved = await lookOut(page, "#notices p", /Moved crate/);
  await page.mouse.up();
  await untilMoved();
  await stage.untilState("moving", isCrate, ({ x, y }) => Math.hypot(x - 5000, y - 4000) < 30);
  await until("the crate to be drawn there", async () => {
    const now = await findColour(page, OBSTACLE);
    return now && Math.abs(now.x - before.x - (to.x - from.x)) < 3;
  });

  await untilText(page, "#actor", /crate/);
  await page.getByLabel("heading").fill("30");
  await press(page, "Move");
  await stage.untilState("turning", isCrate, ({ heading }) => heading === 30);
}

async function theMapIsUsedWithAFinger(stage: Stage) {
  const page = await stage.visit((await serve(stage, YARD)).link, phone(360, 740));
  const [from, to] = [await onScreen(page, 2000, 3000), await onScreen(page, 5000, 4000)];
  await page.touchscreen.tap(from.x, from.y);
  await untilText(page, "#actor", /crate/);
  const touch = await touchScreen(page);
  await touch("touchStart", from);
  await touch("touchMove", to);
  await touch("touchEnd");
  await stage.untilState("moving", isCrate, ({ x, y }) => Math.hypot(x - 5000, y - 4000) < 80);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
}

async function anyOfACrowdIsInspected(stage: Stage) {
  const page = await stage.visit((await serve(stage, CROWD, "--every", "0")).link, LARGE);
  await untilText(page, "#map-note", /3,001 actors in view. Brighter/);
  await page.locator("#map").click({ position: { x: 300, y: 200 } });
  await untilText(page, "#actor", /barn\.\d+/);
  await page.getByLabel("An actor's name").fill("barn.2999");
  await press(page, "Find");
  await untilText(page, "#actor", /barn\.2999/);
  await press(page, "Zoom in");
  await press(page, "Zoom in");
  await untilText(page, "#map-note", /^\d+ actors in view\.$/);
}

async function theMapOutlastsAStall(stage: Stage) {
  const server = await serve(stage, YARD);
  const page = await stage.visit("about:blank", LARGE);
  const stall = async (route: Route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), cost_ms: 5000 } });
  await page.route("**/api/map?*", stall, { times: 1 });
  await page.goto(server.link);
  await untilText(page, "#map-note", /^4 actors/);
  await server.api("do", { do: "destroy", actors: ["billy"] });
  await untilText(page, "#map-note", /^3 actors/);
}

async function roomsAreOpenedShownAndClosed(stage: Stage) {
  const page = await stage.visit((await serve(stage, YARD, "--max-rooms", "2")).link, LARGE);
  await press(page, "Open a room");
  await untilText(page, "#room-title", /^Room [A-Z0-9]{6}$/);
  const code = new URL(page.url()).searchParams.get("room") ?? "";
  const row = (text: string) => page.locator("#rooms tr").filter({ hasText: text });
  await pressForNotice(page, "Open a room", /Failed: the server has no space/);

  await page.getByLabel("An action").fill('{"do": "destroy", "actors": ["billy"]}');
  await press(page, "Do it");
  await untilText(page, "#map-note", /^3 actors/);
  await press(page, "Pause");
  await row(code).getByText("paused").waitFor();
  await row("main").getByText("Show").click();
  await untilText(page, "#map-note", /^4 actors/);
  assert.equal(await page.locator("#paused").isVisible(), false);

  page.once("dialog", (question) => question.accept());
  await row(code).getByText("Close").click();
  await row(code).waitFor({ state: "detached" });
  await page.goto(`${page.url()}?room=${code}`);
  await untilText(page, "#room-title", /There is no room/);
  assert.equal(await page.locator("#pause").isVisible(), false);
  await row("main").getByText("Show").click();
  await page.locator("#pause").waitFor();
}

testPlays("the admin page", {
  "a pause is seen, and nothing is said to be done before it is": aPauseIsSeenAndNothingIsDoneEarly,
  "a tab outlives its server, and harms nobody new": aTabOutlivesItsServer,
  "the map is used with a mouse": theMapIsUsedWithAMouse,
  "the map is used with a finger": theMapIsUsedWithAFinger,
  "any one of a crowd is inspected": anyOfACrowdIsInspected,
  "the map goes on after an answer over which the server stalled": theMapOutlastsAStall,
  "rooms are opened, shown and closed": roomsAreOpenedShownAndClosed,
});
