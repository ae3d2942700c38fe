// Today's page, with 2,000 of a scene's own sprites on two full layers of tiles, against the last
// release's with 2,000 sheep. Each watches all of its world on a real server, and they take turns in
// one Chromium with no GPU. A frame's time is all of the page's work, up to its finished pixels.
//
// tests/bench/page_race.sh bundles and runs this. It prints the two medians, in milliseconds.

import { readFileSync } from "node:fs";
import { chromium, type Page } from "playwright-core";
import { Stage, until } from "./stage";

const LAPTOP = { viewport: { width: 1280, height: 720 } };
const SPRITES = 2000;
const [COLUMNS, ROWS] = [100, 50];
const TURNS = 7;
const FRAMES_A_TURN = 30;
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

interface Timed {
  timeFrames(count: number): Promise<number[]>;
}

/** Runs in the page. From then on it gets animation frames only when they are being timed. */
function holdFrames() {
  const request = window.requestAnimationFrame.bind(window);
  let waiting: FrameRequestCallback[] = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  (window as unknown as Timed).timeFrames = async (count) => {
    const times = [];
    const field = document.getElementById("field") as HTMLCanvasElement;
    while (times.length < count) {
      const [now, due] = [await new Promise(request), waiting];
      waiting = [];
      const start = performance.now();
      for (const callback of due) callback(now);
      if (due.length > 0) field.getContext("2d")?.getImageData(0, 0, 1, 1);
      times.push(performance.now() - start);
    }
    return times;
  };
}

const timeFrames = (page: Page, count: number) =>
  page.evaluate((frames) => (window as unknown as Timed).timeFrames(frames), count);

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

async function watch(stage: Stage, url: string, release: boolean): Promise<Page> {
  const page = await stage.visit("about:blank", LAPTOP);
  await page.addInitScript(holdFrames);
  if (release)
    await page.route(/\/(game\.js|style\.css|\?spectate)$/, async (route) => {
      const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
      const response = await route.fetch();
      await route.fulfill({ response, body: readFileSync(`release/${name}`) });
    });
  await page.goto(`${url}?spectate`);
  await until("a full field", async () => {
    await timeFrames(page, 5);
    const { wool, tiles } = await survey(page);
    return wool > 0.1 && (release || tiles > 0.3);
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
  const release = await stage.serve(`world: {size: [10000, 5000]}${herd("sheep")}`, ...quiet);
  const pages = [await watch(stage, today.url, false), await watch(stage, release.url, true)];
  const times: number[][] = [[], []];
  for (let turn = 0; turn <= TURNS; turn++) {
    for (const [side, page] of pages.entries()) {
      const frames = await timeFrames(page, FRAMES_A_TURN);
      if (turn > 0) times[side].push(...frames);
    }
  }
  return times.map(median);
}

chromium
  .launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--no-proxy-server"] })
  .then(async (browser) => {
    const stage = new Stage(browser);
    const times = await race(stage).finally(() => stage.strike().finally(() => browser.close()));
    console.log(times.join(" "));
  });
