// What the page paints, read from the pixels of its canvas. A spectator sees all of a small world,
// so each place in it has a known pixel. Maps are held to Tiled's own tmxrasterizer.
//
// tests/system/web_picture_test.py bundles and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { type Stage, testPlays, until } from "./stage";

type Rgb = number[];

/** Of a world 4,000 by 2,400 cm, this shows 10 cm to a pixel, with its corner at CORNER. */
const VIEWPORT = { width: 416, height: 300 };
const CORNER = { x: 8, y: 30 };

class Pixels {
  constructor(
    readonly width: number,
    readonly data: Buffer,
  ) {}

  /** Of the page's field, or of a PNG file laid on a colour. */
  static async of(page: Page, png?: Buffer, under = "#000"): Promise<Pixels> {
    const [width, text] = await page.evaluate(
      async ([file, colour]) => {
        let canvas = document.querySelector("canvas") as HTMLCanvasElement;
        if (file) {
          const image = Object.assign(new Image(), { src: `data:image/png;base64,${file}` });
          await image.decode();
          canvas = document.createElement("canvas");
          [canvas.width, canvas.height] = [image.width, image.height];
          const brush = canvas.getContext("2d") as CanvasRenderingContext2D;
          brush.fillStyle = colour;
          brush.fillRect(0, 0, image.width, image.height);
          brush.drawImage(image, 0, 0);
        }
        const all = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
        return [
          canvas.width,
          new TextDecoder("utf-16le").decode(Uint16Array.from(all?.data ?? [])),
        ] as const;
      },
      [png?.toString("base64") ?? "", under],
    );
    return new Pixels(width, Buffer.from(text, "latin1"));
  }

  at(x: number, y: number): Rgb {
    const start = 4 * (Math.floor(y) * this.width + Math.floor(x));
    return [...this.data.subarray(start, start + 3)];
  }

  inWorld = (x: number, y: number) => this.at(CORNER.x + x / 10, CORNER.y + y / 10);

  /** The share of a rectangle's pixels that pass a test. */
  share([left, top, right, bottom]: number[], passes: (rgb: Rgb, x: number, y: number) => boolean) {
    let count = 0;
    for (let y = top; y < bottom; y++)
      for (let x = left; x < right; x++) count += Number(passes(this.at(x, y), x, y));
    return count / ((right - left) * (bottom - top));
  }
}

const isNear = (a: Rgb, b: Rgb, slack = 4) => a.every((it, i) => Math.abs(it - b[i]) <= slack);

/** Waits for a picture of which `check` does not throw, and otherwise fails as that last did. */
async function untilPicture(page: Page, check: (pixels: Pixels) => void) {
  let complaint: unknown;
  await until("the picture", async () => {
    const pixels = await Pixels.of(page);
    try {
      check(pixels);
      return true;
    } catch (error) {
      complaint = error;
      return false;
    }
  }).catch((error) => Promise.reject(complaint ?? error));
}

function assertColours(pixels: Pixels, expected: Record<string, [number, number, Rgb]>) {
  for (const [what, [x, y, rgb]] of Object.entries(expected))
    assert.ok(isNear(pixels.inWorld(x, y), rgb), `${what} is ${pixels.inWorld(x, y)}`);
}

/** `colourAt` gives 0xRRGGBBAA. */
async function writePng(
  stage: Stage,
  page: Page,
  [name, width, height]: [string, number, number],
  colourAt: (x: number, y: number) => number,
) {
  const colours = Array.from({ length: width * height }, (_, i) =>
    colourAt(i % width, Math.floor(i / width)),
  );
  const url = await page.evaluate(
    ({ colours, width, height }) => {
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const image = new ImageData(width, height);
      for (const [i, rgba] of colours.entries())
        new DataView(image.data.buffer).setUint32(4 * i, rgba);
      canvas.getContext("2d")?.putImageData(image, 0, 0);
      return canvas.toDataURL();
    },
    { colours, width, height },
  );
  stage.write(name, Buffer.from(url.split(",")[1], "base64"));
}

const layer = (attributes: string, gid: (cell: number) => number, inside = "") =>
  `<layer width="25" height="15" ${attributes}>${inside}<data encoding="csv">
   ${Array.from({ length: 25 * 15 }, (_, cell) => gid(cell))}</data></layer>`;
const flipped = (gid: number, flips: number) => gid + (flips % 8) * 2 ** 29;
const map = (body: string) =>
  `<map version="1.8" orientation="orthogonal" width="25" height="15" tilewidth="16" tileheight="16">
   <tileset firstgid="1" name="a" tilewidth="16" tileheight="16" margin="1" spacing="2" tilecount="4" columns="4">
    <image source="tiles.png" width="72" height="18"/></tileset>${body}</map>`;
const MAP_SCENE = `world: {map: {file: map.tmx, cell: 160}, colour: "#204060"}`;

const RICH_MAP = map(`
  <tileset firstgid="5" name="b" tilewidth="24" tileheight="40" tilecount="1" columns="1">
   <tileoffset x="-3" y="5"/><image source="tall.png" trans="ff00ff" width="24" height="40"/></tileset>
  ${layer("", (cell) => (cell % 11 ? flipped(1 + (cell % 3), cell) : 0))}
  <imagelayer offsetx="250" offsety="20" opacity="0.6"><image source="tiles.png"/></imagelayer>
  ${layer('visible="0"', () => 4)}
  <group offsetx="5" offsety="-3" opacity="0.8">
   ${layer('opacity="0.5" tintcolor="#ff8040"', (cell) => (cell % 7 ? 0 : 3 + (cell % 2)))}
   ${layer("", (cell) => (cell % 5 ? 0 : 4))}</group>
  ${layer("", (cell) => (cell % 53 > 1 ? 0 : flipped(5, cell)))}
  <objectgroup>
   <object id="1" gid="5" x="60" y="150" width="48" height="80"/>
   <object id="2" gid="${flipped(2, 4)}" x="70" y="120" width="32" height="32"/>
   <object id="3" gid="3" x="200" y="100" width="32" height="16" rotation="90"/>
  </objectgroup>
  ${layer("", (cell) => (cell % 25 === 4 ? 3 : 0), '<properties><property name="above" type="bool" value="true"/></properties>')}`);

async function aMapLooksAsInTiled(stage: Stage) {
  const blank = await stage.visit("about:blank", {});
  const noise = (x: number, y: number) => (Math.imul(x * 131 + y * 7919, 0x9e3779b1) >>> 8) * 256;
  await writePng(stage, blank, ["tiles.png", 72, 18], (x, y) => noise(x, y) + (x < 54 ? 255 : 160));
  await writePng(stage, blank, ["tall.png", 24, 40], (x, y) =>
    x > y ? 0xff00ffff : noise(y, x) + 255,
  );
  stage.write("map.tmx", RICH_MAP);
  const { url } = await stage.serve(MAP_SCENE);
  for (const zoom of [1, 2]) {
    const files = [stage.path("map.tmx"), stage.path("tiled.png")];
    execFileSync("tmxrasterizer", ["--no-smoothing", "--scale", `${zoom}`, ...files], {
      env: { ...process.env, QT_QPA_PLATFORM: "offscreen" },
      stdio: "ignore",
    });
    const tiled = await Pixels.of(blank, readFileSync(files[1]), "#204060");
    const page = await stage.visit(`${url}?spectate`, {
      viewport: VIEWPORT,
      deviceScaleFactor: zoom,
    });
    // Tiled's picture grows to hold the layer that is shifted up.
    await untilPicture(page, (ours) => {
      const alike = ours.share(
        [8, 30, 408, 270].map((side) => side * zoom),
        (rgb, x, y) => isNear(rgb, tiled.at(x - CORNER.x * zoom, y - (CORNER.y - 3) * zoom)),
      );
      assert.equal(alike, 1, `at a zoom of ${zoom}`);
    });
    await page.close();
  }
}

async function tilesLeaveNoSeams(stage: Stage) {
  const page = await stage.visit("about:blank", { viewport: VIEWPORT });
  const isGutter = (x: number, y: number) => [x % 18, y].some((at) => at === 0 || at === 17);
  await writePng(stage, page, ["tiles.png", 72, 18], (x, y) => (isGutter(x, y) ? 255 : 0xf0e0a0ff));
  stage.write("map.tmx", map(layer("", (cell) => flipped(1 + (cell % 4), cell))));
  const { url } = await stage.serve(MAP_SCENE);
  for (const width of [197, 371, 613]) {
    await page.setViewportSize({ width, height: width });
    await page.goto(`${url}?spectate`);
    const middle = [0.04, 0.23, 0.96, 0.77].map((share) => Math.round(share * width));
    await untilPicture(page, (pixels) =>
      assert.equal(
        pixels.share(middle, (rgb) => isNear(rgb, [0xf0, 0xe0, 0xa0], 1)),
        1,
        `${width} pixels wide`,
      ),
    );
  }
}

const LOOKS = `
world: {size: [4000, 2400], colour: "#204060"}
looks:
  fox: {image: fox.png, size: 400, frames: 2, tint: true}
  cape: {image: fox.png, size: 400, frames: 2, tint: cape.svg, turns: false}
  lava: {flat: true, colour: "#ff8000", edge: "#000000"}
kinds:
  herder: {look: fox, colour: "#00ffff"}
actors:
  - {at: [500, 500], look: fox, colour: "#00ff00"}
  - {at: [1100, 500], look: fox, colour: "#ff0000", heading: 180}
  - {at: [1700, 500], look: cape, colour: "#ffff00", heading: 180}
  - {at: [2500, 500], look: fox, colour: "#00ff00"}
  - {at: [2500, 500], look: lava, obstacle: {shape: square, half_width: 400, solid: false}}
  - {at: [500, 1800], player_start: {spread: 0}}
  - {name: west, at: [1500, 1800], hidden: true, control_point: {}}
  - {name: east, at: [3500, 1800], hidden: true, control_point: {}}
  - {at: [1500, 1800], look: fox, route: {points: [east, west]}}
`;

async function aScenesLooksArePlacedTurnedAndTinted(stage: Stage) {
  const page = await stage.visit("about:blank", { viewport: VIEWPORT });
  // The first frame is white behind and half magenta in front. The second is blue.
  await writePng(stage, page, ["fox.png", 16, 8], (x) =>
    x < 4 ? 0xffffffff : x < 8 ? 0x800080ff : 0x0000ffff,
  );
  stage.write(
    "cape.svg",
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 8"><path d="M0 0h4v4H0z" fill="#808080"/></svg>`,
  );
  const { url, port } = await stage.serve(LOOKS);
  await page.goto(`${url}?spectate`);
  stage.start("drover-bots", `127.0.0.1:${port}`, "--behaviour", "idle");
  await untilPicture(page, (pixels) =>
    assertColours(pixels, {
      "the ground": [3500, 500, [0x20, 0x40, 0x60]],
      "what is not magenta": [400, 500, [255, 255, 255]],
      "what is magenta": [600, 500, [0, 128, 0]],
      "what is just past its size": [720, 500, [0x20, 0x40, 0x60]],
      "the front of one that has turned": [1000, 500, [128, 0, 0]],
      "a tint picture that does not turn": [1600, 400, [128, 128, 0]],
      "an area": [2850, 500, [255, 128, 0]],
      "its edge": [2912, 500, [0, 0, 0]],
      "what stands on it": [2600, 500, [0, 128, 0]],
      "a herder with a colour of its own": [600, 1900, [0, 128, 128]],
    }),
  );
  for (const frame of [
    [0, 0, 255],
    [255, 255, 255],
  ])
    await untilPicture(page, (pixels) =>
      assert.ok(pixels.share([150, 205, 370, 215], (rgb) => isNear(rgb, frame)) > 0.05, `${frame}`),
    );
}

async function nightIsDarkButForItsLights(stage: Stage) {
  const { url } = await stage.serve(`
world: {size: [4000, 2400], colour: "#c0c0c0", night: 0.9}
actors: [{at: [700, 500], look: lantern}, {at: [1500, 1800], vehicle: {}}]`);
  const page = await stage.visit(`${url}?spectate`, { viewport: VIEWPORT });
  await untilPicture(page, ({ inWorld }) => {
    const green = (x: number, y: number) => inWorld(x, y)[1];
    assert.ok(green(3000, 400) < 40, "away from the lights");
    assert.ok(green(950, 500) > 170, "by the lantern");
    assert.ok(green(1300, 500) > 70 && green(1300, 500) < 140, "at the rim of its light");
    assert.ok(green(2400, 1800) > 130 && green(600, 1800) < 40, "before and behind the car");
  });
}

async function woodsSurroundTheWorld(stage: Stage) {
  const { url } = await stage.serve("world: {size: [1000, 2000]}");
  const page = await stage.visit(`${url}?spectate`, { viewport: { width: 1200, height: 246 } });
  const isGrass = ([red, green, blue]: Rgb) => green > 150 && green > red + 20 && blue < 120;
  await untilPicture(page, (pixels) => {
    assert.ok(pixels.share([565, 40, 635, 200], isGrass) > 0.8);
    assert.equal(pixels.share([660, 0, 1200, 246], isGrass), 0);
    assert.equal(pixels.share([0, 0, 540, 246], isGrass), 0);
    assert.equal(pixels.share([0, 233, 1200, 246], isGrass), 0);
  });
}

async function aFlockReachesTheScreensSides(stage: Stage) {
  const { url } = await stage.serve(
    `
world: {size: [12000, 12000], colour: "#000000"}
kinds: {sheep: {flock: {responsiveness: 0, fear: 0}, net: {cull_distance: 3000}}}
actors:
  - {at: [6000, 6000], player_start: {spread: 0}}
  - {at: [6000, 6000], spawner: {kind: sheep, count: 1500, spread: [11900, 11900]}}`,
    ...["--every", "100000"],
  );
  const page = await stage.visit(`${url}?name=Ann`, { viewport: { width: 800, height: 300 } });
  await untilPicture(page, (pixels) => {
    for (const left of [0, 760])
      assert.ok(pixels.share([left, 0, left + 40, 300], ([red]) => red > 200) > 0.01);
  });
}

testPlays("the picture", {
  "a map looks as it does in Tiled": aMapLooksAsInTiled,
  "tiles leave no seams": tilesLeaveNoSeams,
  "a scene's looks are placed, turned and tinted": aScenesLooksArePlacedTurnedAndTinted,
  "night is dark but for its lights": nightIsDarkButForItsLights,
  "woods surround the world": woodsSurroundTheWorld,
  "a flock reaches the screen's sides": aFlockReachesTheScreensSides,
});
