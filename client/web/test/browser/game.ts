// The page in Chromium, driven by keys, a mouse and fingers. What they did is read from the server's
// trace, from the page's text, or from the pixels of its canvas.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { distance, type Vec2 } from "../../common/geometry";
import {
  DESKTOP,
  findColour,
  isHerder,
  type Line,
  lookOut,
  PHONE,
  type Stage,
  touchScreen,
  until,
  untilPlaying,
  untilText,
} from "./stage";

const STRIPES = [0xfb, 0xf7, 0xec];
const ORANGE = [0xe6, 0x9f, 0x00];
const BLUE = [0x00, 0x72, 0xb2];
const RED = [0xff, 0x00, 0x00];
const YELLOW = [0xff, 0xf2, 0x7a];
const STRAW = [0xdc, 0xc5, 0x87];
const NAME = "<img src=x>Åsa";

// The sheep is just out of the herder's reach, and anywhere to the right of it is pen. The other
// team starts in a small yard, where it stays in sight.
const FIELD = `
world: {size: [100000, 100000]}
actors:
  - {at: [1, 1], script: use.lua}
  - {at: [50000, 50000], player_start: {team: Blue, spread: 0}}
  - {at: [50000, 48700], player_start: {team: Orange, spread: 0}}
  - at: [50000, 48700]
    obstacle: {shape: fence, points: [[-900, -250], [900, -250], [900, 250], [-900, 250], [-900, -250]]}
  - {at: [52100, 50000], look: sheep, flock: {}}
  - {at: [72200, 50000], pen: {half_width: 20000, half_height: 20000, team: Blue}}
  - {at: [10000, 10000], pen: {half_width: 100, half_height: 100, team: Orange}}
  - {at: [90000, 90000], look: sheep, flock: {}}
game: {round_seconds: 3600, goal: 1, teams: [Blue, Orange]}
`;

const USE_SCRIPT = `return { use = function(self, herder) herder:set("used", true) end }`;

/** One way of playing. */
interface Hands {
  runRight(): Promise<void>;
  stop(): Promise<void>;
  bark(): Promise<void>;
  use(): Promise<void>;
  placeHurdle(): Promise<void>;
  drag(from: Vec2, to: Vec2): Promise<void>;
  turnHurdle(): Promise<void>;
  removeHurdle(): Promise<void>;
  click(selector: string): Promise<void>;
}

function mouseAndKeys(page: Page): Hands {
  const { mouse, keyboard } = page;
  return {
    runRight: () => keyboard.down("d"),
    stop: () => keyboard.up("d"),
    bark: () => keyboard.press("Space"),
    use: () => keyboard.press("e"),
    placeHurdle: () => mouse.click(512 + 50, 288, { button: "right" }),
    drag: async (from, to) => {
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(to.x, to.y, { steps: 3 });
      await mouse.up();
    },
    turnHurdle: () => mouse.wheel(0, 100),
    removeHurdle: async () => {
      await mouse.down({ button: "right" });
      await mouse.up({ button: "right" });
    },
    click: (selector) => page.click(selector),
  };
}

async function fingers(page: Page): Promise<Hands> {
  const touch = await touchScreen(page);
  return {
    runRight: async () => {
      await touch("touchStart", { x: 120, y: 450 });
      await touch("touchMove", { x: 190, y: 450 });
    },
    stop: () => touch("touchEnd"),
    bark: () => page.tap("#bark"),
    use: () => page.tap("#use"),
    placeHurdle: () => page.tap("#hurdle"),
    drag: async (from, to) => {
      await touch("touchStart", from);
      await touch("touchMove", to);
      await touch("touchEnd");
    },
    turnHurdle: () => page.tap("#turn"),
    removeHurdle: () => page.tap("#remove"),
    click: (selector) => page.tap(selector),
  };
}

type Device = typeof DESKTOP | typeof PHONE;

async function handleAHurdle(stage: Stage, page: Page, hands: Hands, { viewport }: Device) {
  const isHurdle = (line: Line) => line.x > 50100 && distance(line, { x: 50000, y: 50000 }) < 1000;
  await hands.placeHurdle();
  const placed = await stage.untilState("a hurdle", isHurdle);
  assert.ok(distance(placed, { x: 50400, y: 50000 }) < 20, `it is at ${placed.x}, ${placed.y}`);
  await page.waitForSelector("#remove:not([hidden])", { state: "attached" });

  const pointCm = 6100 / Math.sqrt(viewport.width * viewport.height);
  const from = { x: viewport.width / 2 + 400 / pointCm, y: viewport.height / 2 };
  await hands.drag(from, { x: from.x, y: from.y + 600 / pointCm });
  await stage.untilState("the drag", isHurdle, (line) => Math.abs(line.y - 50600) < 20);
  await until("the page to show it there", async () => {
    const seen = await findColour(page, STRIPES, from.y + 300 / pointCm);
    return seen && Math.abs(seen.y - from.y - 600 / pointCm) < 6;
  });
  await hands.turnHurdle();
  await stage.untilState("the turn", isHurdle, (line) => Math.abs(line.heading - 105) < 2);
  await hands.removeHurdle();
  await until("the removal", () => stage.trace("despawn").some(({ id }) => id === placed.id));
}

async function playAGame(stage: Stage, device: Device) {
  stage.write("use.lua", USE_SCRIPT);
  const server = await stage.serve(FIELD);
  const page = await stage.visit(server.url, device);
  const hands = "hasTouch" in device ? await fingers(page) : mouseAndKeys(page);

  await page.fill("#name", NAME);
  await hands.click("#choices label:has-text('Blue')");
  await hands.click("#play");
  await untilText(page, ".team", /Blue \(you\)\s*0/);
  await untilText(page, "#hint", /Drive the sheep/);
  const own = await stage.untilState("a herder", isHerder);
  const untilOwn = (what: string, condition: (line: Line) => boolean) =>
    stage.untilState(what, (line) => line.id === own.id, condition);

  assert.equal(await findColour(page, ORANGE), null);
  stage.start("drover-bots", `127.0.0.1:${server.port}`, "--behaviour", "wander");
  const first = await until("an ENet player to appear", () => findColour(page, ORANGE));
  await until(
    "the ENet player to move",
    async () => distance((await findColour(page, ORANGE)) ?? first, first) > 15,
  );

  await handleAHurdle(stage, page, hands, device);
  await hands.use();
  await untilOwn("the script's answer", (line) => line.properties?.used === true);
  await hands.bark();
  await hands.click("nav [data-command=board]");
  await untilText(page, "#rows li", /^<img src=x>Åsa\s*you\s*1 bark$/);
  assert.equal(await page.locator("#rows img").count(), 0);
  await hands.click("#board");

  await hands.runRight();
  await untilOwn("running right", (line) => line.vx > 850);
  await untilOwn("reaching the sheep", (line) => line.x > 51000);
  await hands.stop();
  await untilOwn("stopping", (line) => line.vx === 0);
  await untilText(page, ".team", /Blue \(you\)\s*1/);
  await until("word of the bark's cool-down", async () => {
    await hands.bark();
    return /out of breath/.test(await page.innerText("#lines"));
  });
}

const STILL_LIFE = `
world: {size: [6000, 6000]}
actors:
  - {at: [3000, 3000], look: marker, colour: "#ff0000", radius: 200}
  - {at: [500, 500], player_start: {}}
`;

// The other player is far out of sight of the middle of the world, and has room to run up.
const FAR_APART = `
world: {size: [100000, 100000]}
actors:
  - {at: [5000, 90000], player_start: {spread: 0}}
  - {at: [5000, 91500], look: ball, colour: "#ff0000", radius: 200}
  - {at: [90000, 90000], look: ball, flock: {}}
game: {round_seconds: 3600}`;

async function aStickOutlastsASecondFinger(stage: Stage, page: Page) {
  const touch = await touchScreen(page);
  const [first, second] = [
    { x: 120, y: 450, id: 1 },
    { x: 250, y: 250, id: 2 },
  ];
  await touch("touchStart", first);
  await touch("touchStart", first, second);
  await touch("touchEnd", second);
  await touch("touchMove", { ...first, y: 380 });
  await stage.untilState("running up", isHerder, (line) => line.vy < -850);
  await touch("touchEnd");
  await stage.untilState("stopping", isHerder, (line) => line.vy === 0);
}

async function oneIsFollowedFromAfar(stage: Stage) {
  const server = await stage.serve(FAR_APART);
  const ada = await stage.visit(`${server.url}?name=Ada Lovelace`, PHONE);
  const watcher = await stage.visit(`${server.url}?spectate`, DESKTOP);
  await untilText(ada, "#hint", /Have a look around/);
  assert.doesNotMatch(await ada.innerText("#hud"), /sheep|pen/i);

  // Her name is 29 points above her, and a hurdle that she puts ahead 31.
  await aStickOutlastsASecondFinger(stage, ada);
  await server.catchUp(ada);
  await until("the camera to settle", async () => !(await findColour(ada, BLUE, 320 + 20)));
  await ada.tap("#hurdle");
  await until("her name to make way", () => findColour(ada, BLUE, 320 + 20));

  await untilText(watcher, "#headcount", /2/);
  await watcher.keyboard.press("Space");
  await untilText(watcher, "#role", /Watching Ada/);
  await server.api("restart");
  await until("a new round", () => stage.trace("round_start").length === 2);
  const untilBall = (what: string, holds: (below: number) => boolean) =>
    until(what, async () => holds(((await findColour(watcher, RED))?.y ?? Infinity) - 288));
  await untilBall("the ball, 1500 cm below her new herder", (below) => Math.abs(below - 189) < 4);
  await untilText(watcher, "#role", /Watching Ada/);

  await watcher.evaluate(() =>
    dispatchEvent(new KeyboardEvent("keydown", { key: "-", code: "Digit6" })),
  );
  await untilBall("a French minus to zoom out", (below) => below < 170);
}

async function aSpectatorPansAndPinches(stage: Stage) {
  const server = await stage.serve(STILL_LIFE);
  const page = await stage.visit(`${server.url}?spectate`, PHONE);
  const touch = await touchScreen(page);
  const flag = await until("the flag", () => findColour(page, RED));
  const untilFlagAt = (x: number) =>
    until(
      `the flag at ${x}`,
      async () => Math.abs(((await findColour(page, RED))?.x ?? 0) - x) < 4,
    );

  await touch("touchStart", { x: 100, y: 400 });
  await touch("touchMove", { x: 150, y: 400 });
  await touch("touchEnd");
  await untilFlagAt(flag.x + 50);
  await touch("touchStart", { x: 130, y: 400 }, { x: 230, y: 400 });
  await touch("touchMove", { x: 80, y: 400 }, { x: 280, y: 400 });
  await touch("touchEnd");
  await untilFlagAt(180 + 2 * (flag.x + 50 - 180));
  assert.deepEqual(stage.trace("join"), []);
}

async function linesAndTheResultAreShown(stage: Stage) {
  const server = await stage.serve(`
world: {size: [6000, 6000]}
actors:
  - {at: [3000, 3000], player_start: {spread: 0}}
  - at: [4500, 3000]
    trigger: {half_width: 1000, half_height: 3000, tasks: [{do: say, text: "<b>Tea</b> time"}, end_round]}
game: {round_seconds: 3600}`);
  const page = await stage.visit(`${server.url}?name=Ada`, DESKTOP);
  await untilPlaying(page);

  const untilLine = await lookOut(page, "#lines", /^<b>Tea<\/b> time$/);
  const untilResult = await lookOut(page, "#board", /The round is over.*next round/s);
  await page.mouse.move(900, 288);
  await page.mouse.down();
  await untilLine();
  await untilResult();
}

async function aRefereeGivesTheResultAndMovesOn(stage: Stage) {
  stage.write(
    "game.lua",
    `return {use = function(self, herder)
      self.uses = (self.uses or 0) + 1
      if self.uses == 4 then world.act("change_scene", {scene = "next.yaml"}) end
      local herders = world.herders()
      local won = ({false, herder, herders[herders[1] == herder and 2 or 1], false})[self.uses]
      world.act("end_round", {text = "The <b>fox</b> has had the last of your sheep", won = won})
      world.set_clock(3600)
    end}`,
  );
  stage.write("next.yaml", "world: {size: [3000, 3000]}\ngame: {teams: [Rams, Ewes]}");
  const server = await stage.serve(
    "world: {size: [6000, 6000]}\ngame: {script: game.lua}",
    "--bots",
    "1",
  );
  const page = await stage.visit(`${server.url}?name=Ada`, DESKTOP);
  // Her joining the bot begins the round anew, with another herder.
  await until("the second round", () => stage.trace("round_start")[1]);
  await server.catchUp(page);

  await page.keyboard.press("e");
  await untilText(page, "#board", /The <b>fox<\/b> has had the last of your sheep\s*You lose/);
  await page.keyboard.press("e");
  await untilText(page, "#tally", /^You win!$/);
  await page.keyboard.press("e");
  await untilText(page, "#tally", /^Bot 1 wins!$/);
  await page.keyboard.press("e");
  await untilText(page, "#teams", /Rams.*Ewes/);
}

// Nothing moves in the top third of the picture, where all but the herder and the flag are.
async function eachOverlayDraws(stage: Stage) {
  const server = await stage.serve(`
world: {size: [10000, 100000]}
actors:
  - {at: [5000, 5000], player_start: {spread: 0}}
  - {at: [5000, 3600], look: ball, colour: "#ff0000", flock: {fear: 0}, net: {cull_distance: 1800}}
  - {at: [3500, 3500], vehicle: {}}
  - {at: [6500, 3500], obstacle: {shape: square, half_width: 300}}
  - {at: [5000, 2000], control_point: {reach: 1200}}`);
  const page = await stage.visit(`${server.url}?name=Ada`, DESKTOP);
  await until("the ball", () => findColour(page, RED));
  const topThird = () =>
    page.evaluate(async () => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      const copy = Object.assign(document.createElement("canvas"), { width: 1024, height: 192 });
      copy.getContext("2d")?.drawImage(document.querySelector("canvas") as HTMLCanvasElement, 0, 0);
      return copy.toDataURL();
    });
  for (const key of "13456") {
    await until(`overlay ${key} to come and go`, async () => {
      const before = await topThird();
      await page.keyboard.press(key);
      const during = await topThird();
      await page.keyboard.press(key);
      return during !== before && (await topThird()) === before;
    });
  }
  assert.equal(await findColour(page, YELLOW), null);
  await page.keyboard.press("2");
  await page.keyboard.down("s");
  await until("the herder's velocity", () => findColour(page, YELLOW));
}

// The pen's near end is in the picture only if it is turned, and then up and to the right.
async function aTurnedPenIsDrawnTurned(stage: Stage) {
  const server = await stage.serve(`
world: {size: [100000, 100000]}
actors:
  - {at: [50000, 50000], player_start: {spread: 0}}
  - {at: [60000, 40000], heading: 135, pen: {half_width: 13500, half_height: 400}}`);
  const page = await stage.visit(`${server.url}?name=Ada`, DESKTOP);
  await until("straw on the diagonal", async () => {
    const straw = await findColour(page, STRAW);
    return straw && straw.x > 600 && Math.abs(straw.x - 512 - (288 - straw.y)) < 40;
  });
}

export const GAME_PLAYS = {
  "a game is played with keys and a mouse": (stage: Stage) => playAGame(stage, DESKTOP),
  "a game is played with fingers on a phone": (stage: Stage) => playAGame(stage, PHONE),
  "a turned pen is drawn turned": aTurnedPenIsDrawnTurned,
  "a spectator pans and pinches": aSpectatorPansAndPinches,
  "a stick outlasts a second finger, and its player is followed from afar": oneIsFollowedFromAfar,
  "each overlay draws on the field": eachOverlayDraws,
  "a scene's line and the result are shown": linesAndTheResultAreShown,
  "a referee gives the result, and moves the room on": aRefereeGivesTheResultAndMovesOn,
};
