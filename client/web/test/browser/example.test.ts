// The package's example on three.js, served as its README says, and drawn by SwiftShader.
//
// With EXAMPLE_PICTURE set to a path, it leaves a picture there.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { isHerder, type Line, runPlay, type Stage, until, untilText } from "./stage";

const SOURCE = process.env.DROVER_SOURCE;
const WINDOW = { viewport: { width: 800, height: 450 } };
const START = { x: 4200, y: 8500 };
const SHEEP = [3700, 3900, 4600, 4900, 5100].map((x) => ({ x, y: 8250 }));

interface Ball {
  position: { x: number; y: number; z: number };
  quaternion: { z: number; w: number };
}

declare const drawn: { children: Ball[] };

/** npm starts a shell, which starts esbuild, so they get a group to be stopped by. */
function serveExample() {
  const npm = spawn("npm", ["run", "--prefix", `${SOURCE}/client/web`, "example"], {
    env: { ...process.env, PORT: "0", NO_COLOR: "1" },
    detached: true,
  });
  let log = "";
  npm.stderr.on("data", (data) => {
    log += data;
  });
  return {
    origin: until("the example", () => /http:\/\/127\.0\.0\.1:\d+(?=\/)/.exec(log)?.[0]),
    stop: () => npm.pid && process.kill(-npm.pid),
  };
}

/**
 * three.js shows its scenes and renderers to whatever stands where its browser extension would.
 * Nothing is rendered until `mayRender` is set: on a busy machine SwiftShader can hold the page up
 * for so long that the server drops it.
 */
function watchScenes() {
  const tools = new EventTarget();
  tools.addEventListener("observe", (event) => {
    const { detail } = event as CustomEvent;
    if (detail.isScene) Object.assign(window, { drawn: detail });
    if (!detail.isWebGLRenderer) return;
    const render = detail.render.bind(detail);
    detail.render = (...given: unknown[]) => "mayRender" in window && render(...given);
  });
  Object.assign(window, { __THREE_DEVTOOLS__: tools });
}

/** Where the ball is that stands on that spot, and how far it has turned clockwise about z. */
const untilBallAt = (page: Page, spot: () => Pick<Line, "x" | "y" | "vx"> | undefined) =>
  until("a ball where the server has it", () =>
    page.evaluate((line) => {
      const isThere = ({ position: { x, z } }: Ball) =>
        line && line.vx === 0 && Math.hypot(100 * x - line.x, 100 * z - line.y) < 2;
      const ball = drawn.children.find((one) => "isMesh" in one && isThere(one));
      const turn = ball ? -2 * Math.atan2(ball.quaternion.z, ball.quaternion.w) : 0;
      return ball && { x: ball.position.x, radius: ball.position.y, turn };
    }, spot()),
  );

/** How many of the screen's pixels are of each thing's colour. */
async function countPixels(page: Page) {
  const png = await page.screenshot({ path: process.env.EXAMPLE_PICTURE });
  return page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const { width, height } = image;
    const brush = new OffscreenCanvas(width, height).getContext("2d");
    brush?.drawImage(image, 0, 0);
    const data = brush?.getImageData(0, 0, width, height).data ?? [];
    const counts = { grass: 0, herder: 0, wool: 0, straw: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b, down] = [data[i], data[i + 1], data[i + 2], i / 4 / width / height];
      const isMiddle = Math.abs(((i / 4) % width) / width - 0.5) < 0.05;
      // The mist and the texts are above and below this, and the herder's band is in the middle.
      if (down < 0.4 || down > 0.85) continue;
      if (g > r + 20 && g > b + 40) counts.grass++;
      else if (b > r + 100) counts.herder++;
      else if (r > g && g > b + 50) counts.straw++;
      else if (r >= g && b > 170 && !isMiddle) counts.wool++;
    }
    return counts;
  }, png.toString("base64"));
}

async function play(stage: Stage, origin: string) {
  // The meadow, but that the herder starts at a known spot, near the pen and some sheep.
  const sheep = SHEEP.map(({ x, y }) => `\n  - {kind: sheep, at: [${x}, ${y}], max_speed: 0}`);
  const meadow = readFileSync(`${SOURCE}/scenes/meadow.yaml`, "utf8").replace(
    /\{at: .*player_start.*/,
    `{at: [${START.x}, ${START.y}], player_start: {spread: 0}}${sheep.join("")}`,
  );
  const strict = await stage.serve(meadow);
  const page = await stage.visit(`${origin}/#${strict.url}`, WINDOW);
  await untilText(page, "#score", new RegExp(`--allow-origin ${origin}`));
  await strict.stop();

  const server = await stage.serve(meadow, "--allow-origin", origin);
  await page.addInitScript(watchScenes);
  await page.goto(`${origin}/?again#${server.url}#key=${server.key}`);
  await untilText(page, "#score", /\d+ of 18\d penned/);
  const herder = () => stage.trace("state").filter(isHerder).pop();
  const before = await untilBallAt(page, herder);
  await page.keyboard.down("d");
  await until("the herder to move", () => (herder()?.x ?? 0) > 100 * before.x + 110);
  await page.keyboard.up("d");
  const after = await untilBallAt(page, herder);
  assert.ok(after.x > before.x + 1);
  const slip = after.turn - before.turn - (after.x - before.x) / after.radius;
  assert.ok(Math.cos(slip) > 0.99, `the ball slipped by ${slip} radians`);

  // There is no telling how far the herder has run, so the picture is of a new round.
  await server.api("restart");
  for (const spot of [START, ...SHEEP]) await untilBallAt(page, () => ({ ...spot, vx: 0 }));
  await page.evaluate("window.mayRender = true");
  await until("grass, the herder, wool and straw", async () => {
    const { grass, herder: blue, wool, straw } = await countPixels(page);
    return grass > 30000 && blue > 150 && wool > 300 && straw > 2000;
  });
  await server.stop();
  await untilText(page, "#score", /No game/);
}

test("the meadow is drawn in 3D, and the herder rolls where it is steered", async () => {
  const example = serveExample();
  const drawing = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  await example.origin
    .then((origin) => runPlay((stage) => play(stage, origin), drawing))
    .finally(example.stop);
});
