// Today's page, with 2,000 of a scene's own sprites on two full layers of tiles, against the last
// release's with 2,000 sheep. Each watches all of its world on a real server, and they take turns in
// one Chromium with no GPU. A frame's time is all of the page's work, up to its finished pixels.
//
// tests/bench/page_race.sh bundles and runs this. It prints the two medians, in milliseconds.

import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { runPlay, type Stage, until } from "./stage";

const LAPTOP = { viewport: { width: 1280, height: 720 } };
const SPRITES = 2000;
const [COLUMNS, ROWS] = [100, 50];
const TURNS = 5;
const FRAMES_A_TURN = 10;
const GROUNDS = ["mud", "sand", "water", "road"];

const herd = (look: string) => `
kinds: {sheep: {look: ${look}, flock: {cruise_speed: 200}}}
actors: [{at: [5000, 2500], spawner: {kind: sheep, count: ${SPRITES}, spread: [9800, 4800]}}]`;

function tileMap(): string {
  const tiles = [...GROUNDS, "grass"].map(
    (name, id) => `<tile id="${id}"><image source="${name}.svg" width="256" height="256"/></tile>`,
  );
  const layer = (tile: (cell: number) => number) =>
    `<layer width="${COLUMNS}" height="${ROWS}"><data encoding="csv">
     ${Array.from({ length: COLUMNS * ROWS }, (_, cell) => tile(cell))}</data></layer>`;
  return `<map orientation="orthogonal" width="${COLUMNS}" height="${ROWS}" tilewidth="256" tileheight="256">
    <tileset firstgid="1" tilewidth="256" tileheight="256" columns="0">${tiles.join("")}</tileset>
    ${layer((cell) => 1 + (((cell * cell) % 7) % 4))}${layer(() => 5)}</map>`;
}

interface Held {
  runFrames(count: number): void;
}

/** Runs in the page, which from then on has frames only when it is told to. */
function holdFrames() {
  let waiting: FrameRequestCallback[] = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  (window as unknown as Held).runFrames = (count) => {
    const field = document.getElementById("field") as HTMLCanvasElement;
    for (let frame = 0; frame < count && waiting.length > 0; frame++) {
      const due = waiting;
      waiting = [];
      for (const callback of due) callback(performance.now());
      field.getContext("2d")?.getImageData(0, 0, 1, 1);
    }
  };
}

const runFrames = (page: Page, count: number) =>
  page.evaluate((frames) => (window as unknown as Held).runFrames(frames), count);

/** The processor time of the page's thread for one frame, which a busy machine disturbs little. */
async function timeAFrame(page: Page): Promise<number> {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const seconds = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime")?.value ?? Number.NaN;
  };
  const start = await seconds();
  await runFrames(page, FRAMES_A_TURN);
  const spent = (await seconds()) - start;
  await tools.detach();
  return (1000 * spent) / FRAMES_A_TURN;
}

/** The shares of the field that are wool and untinted tiles, which show that all is there to be painted. */
const survey = (page: Page) =>
  page.evaluate(() => {
    const field = document.getElementById("field") as HTMLCanvasElement;
    const data = field.getContext("2d")?.getImageData(0, 0, field.width, field.height).data ?? [];
    const shares = { wool: 0, tiles: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [red, green, blue] = [data[i], data[i + 1], data[i + 2]];
      if (Math.min(red, green, blue) > 200) shares.wool += 4 / data.length;
      else if (red - green > 100 && blue - green > 100) shares.tiles += 4 / data.length;
    }
    return shares;
  });

/** Today's server gives the document, and the release's script first fills it with its own. */
async function putInTheRelease(page: Page) {
  const read = (name: string) => readFileSync(`release/${name}`, "utf8");
  const [body] = read("index.html").match(/<body.*<\/body>/s) ?? [];
  const script = `document.body.innerHTML = ${JSON.stringify(body)};${read("game.js")}`;
  await page.route("**/style.css", (route) => route.fulfill({ path: "release/style.css" }));
  await page.route("**/game.js", (route) =>
    route.fulfill({ body: script, contentType: "text/javascript; charset=utf-8" }),
  );
}

async function watch(stage: Stage, url: string, release: boolean): Promise<Page> {
  const page = await stage.visit("about:blank", LAPTOP);
  await page.addInitScript(holdFrames);
  if (release) await putInTheRelease(page);
  await page.goto(`${url}?spectate`);
  await until("a full field", async () => {
    await runFrames(page, 1);
    const { wool, tiles } = await survey(page);
    return wool > 0.1 && (release || tiles > 0.15);
  });
  return page;
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];

async function race(stage: Stage): Promise<number[]> {
  for (const name of [...GROUNDS, "grass", "sheep"])
    stage.write(
      `${name}.svg`,
      readFileSync(`${process.env.DROVER_SOURCE}/art/${name}.svg`, "utf8"),
    );
  stage.write("map.tmx", tileMap());
  const quiet = ["--every", "100000"];
  const today = await stage.serve(
    `world: {map: {file: map.tmx, cell: 100}}
looks: {ewe: {image: sheep.svg, size: 230, frames: 4, tint: true, colour: "#fbf7ec"}}${herd("ewe")}`,
    ...quiet,
  );
  const release = await stage.serve(
    `world: {size: [10000, 5000]}${herd("sheep")}`,
    ...quiet,
    "--trace",
    "other",
  );
  const pages = [await watch(stage, today.url, false), await watch(stage, release.url, true)];
  const times: number[][] = [[], []];
  for (let turn = 0; turn <= TURNS; turn++) {
    for (const [side, page] of pages.entries()) {
      const ms = await timeAFrame(page);
      if (turn > 0) times[side].push(ms);
    }
  }
  return times.map(median);
}

runPlay(race).then((times) => console.log(times.join(" ")));
