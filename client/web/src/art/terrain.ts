// The ground: a meadow within the world's edge and woods beyond it. Every flower and tree follows
// from a hash of where it is, so a world of any size costs the same.

import {
  around,
  type Box,
  boxAround,
  clampTo,
  distance,
  type OrientedBox,
  orientedOverlaps,
  type Vec2,
  ZERO,
} from "../geometry";
import {
  type Brush,
  box,
  brushOf,
  css,
  disc,
  hash,
  lit,
  mix,
  path,
  sprite,
  stroke,
  within,
} from "./paint";
import { SHADOW, STONE, STRAW, WOODS } from "./palette";

const TEXELS = 256;
const TEXEL_CM = 90;

/** Smooth noise from -1 to 1, with `cells` features across the texture, which it tiles. */
function noise(x: number, y: number, cells: number): number {
  const [u, v] = [(x * cells) / TEXELS, (y * cells) / TEXELS];
  const ease = (t: number) => t * t * (3 - 2 * t);
  let sum = 0;
  for (const column of [Math.floor(u), Math.floor(u) + 1]) {
    for (const row of [Math.floor(v), Math.floor(v) + 1]) {
      const weight = ease(1 - Math.abs(u - column)) * ease(1 - Math.abs(v - row));
      sum += (hash(column % cells, row % cells, cells) * 2 - 1) * weight;
    }
  }
  return sum;
}

function patches(): HTMLCanvasElement {
  const canvas = sprite(TEXELS, 1, () => {});
  const image = new ImageData(TEXELS, TEXELS);
  const pixels = new DataView(image.data.buffer);
  for (let i = 0; i < TEXELS * TEXELS; i++) {
    const [x, y] = [i % TEXELS, Math.floor(i / TEXELS)];
    const shade = 0.3 * noise(x, y, 3) + 0.42 * noise(x, y, 10) + 0.26 * noise(x, y, 36);
    pixels.setUint32(4 * i, mix(0x629b4c, 0x9ac264, (shade + 1) / 2) * 256 + 255);
  }
  brushOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

function strewn(brush: Brush) {
  brush.fillStyle = css(STRAW);
  brush.fillRect(-600, -600, 1200, 1200);
  for (let i = 0; i < 64; i++) {
    const [x, y] = [((i % 8) + hash(i)) * 136 - 544, ((i >> 3) + hash(i, 1)) * 140 - 560];
    path(brush, x, y, x + 90 * hash(i, 2) - 45, y + 60 * hash(i, 3) - 30);
    stroke(brush, 7, hash(i, 4) < 0.5 ? css(0xfff2c0, 0.45) : css(0x907030, 0.25));
  }
}

function pattern(brush: Brush, image: HTMLCanvasElement, texelCm: number, degrees: number) {
  const tiled = brush.createPattern(image, "repeat");
  tiled?.setTransform(new DOMMatrix().rotate(degrees).scale(texelCm));
  return tiled;
}

/** Calls `draw` for one spot in each cell that is in sight, or within a cell of it. */
function scatter(
  shown: Box,
  cellCm: number,
  draw: (at: Vec2, roll: (n: number) => number) => void,
) {
  const first = (cm: number) => Math.floor(cm / cellCm) - 1;
  for (let row = first(shown.min.y); (row - 1) * cellCm < shown.max.y; row++) {
    for (let column = first(shown.min.x); (column - 1) * cellCm < shown.max.x; column++) {
      const roll = (n: number) => hash(column, row, n);
      draw({ x: (column + roll(0)) * cellCm, y: (row + roll(1)) * cellCm }, roll);
    }
  }
}

const PLANTS = [
  { share: 0.42, width: 7, style: css(0x386e30, 0.35), blooms: false },
  { share: 0.62, width: 7, style: css(0xc4e08a, 0.38), blooms: false },
  { share: 0.67, width: 18, style: css(0xfff3b0, 0.8), blooms: true },
  { share: 0.71, width: 18, style: css(0xf7d358, 0.8), blooms: true },
  { share: 0.75, width: 18, style: css(0xe9c4e8, 0.75), blooms: true },
];

/** What of a world is part of its ground. */
export interface Land {
  size: Vec2;
  penFloors: OrientedBox[];
}

function cover(brush: Brush, { min, max }: Box, style: CanvasPattern | string) {
  brush.fillStyle = style;
  brush.fillRect(min.x, min.y, max.x - min.x, max.y - min.y);
}

export class Terrain {
  private readonly patches = patches();
  private readonly straw = sprite(400, 600, strewn);

  draw(brush: Brush, shown: Box, pointCm: number, land?: Land) {
    cover(
      brush,
      boxAround(shown.min, shown.max, pointCm),
      pattern(brush, this.patches, TEXEL_CM, 30) ?? "#7cad58",
    );
    drawPlants(brush, shown, pointCm);
    if (!land) return;
    for (const floor of land.penFloors.filter((one) => orientedOverlaps(one, shown))) {
      const straw = pattern(brush, this.straw, 3, 0) ?? css(STRAW);
      within(brush, floor.centre, floor.angle, 1, () =>
        cover(brush, around(ZERO, floor.half), straw),
      );
    }
    drawWoods(brush, shown, land.size, pointCm);
  }
}

function drawPlants(brush: Brush, shown: Box, pointCm: number) {
  if (pointCm > 16) return;

  const paths = PLANTS.map(() => new Path2D());
  scatter(shown, 300, ({ x, y }, roll) => {
    const sort = PLANTS.findIndex(({ share }) => roll(2) < share);
    for (let i = -1; i <= 1 && sort >= 0; i++) {
      const bloom = PLANTS[sort].blooms && [x + 100 * roll(4 + i), y + 80 * roll(7 + i)];
      const [footX, footY] = bloom || [x + 9 * i, y];
      paths[sort].moveTo(footX, footY);
      paths[sort].lineTo(bloom ? footX + 1 : x + 22 * i, bloom ? footY : y - 33 + 12 * i * i);
    }
  });
  brush.globalAlpha = Math.min(16 / pointCm - 1, 1);
  brush.lineCap = "round";
  PLANTS.forEach(({ width, style }, sort) => {
    brush.lineWidth = width;
    brush.strokeStyle = style;
    brush.stroke(paths[sort]);
  });
  brush.globalAlpha = 1;
}

function drawWoods(brush: Brush, shown: Box, size: Vec2, pointCm: number) {
  const { min, max } = shown;
  if (min.x > 100 && min.y > 100 && max.x < size.x && max.y < size.y) return;
  brush.beginPath();
  brush.rect(
    Math.min(min.x, 0),
    Math.min(min.y, 0),
    max.x - min.x + size.x,
    max.y - min.y + size.y,
  );
  brush.rect(0, 0, size.x, size.y);
  brush.fillStyle = css(WOODS);
  brush.fill("evenodd");
  stroke(box(brush, -4, 4, size.x + 56, size.y + 64, 0), 60, SHADOW);
  stroke(box(brush, -30, -30, size.x + 30, size.y + 30, 0), 60, lit(STONE, -0.4));
  stroke(brush, 38, css(STONE));
  if (pointCm > 60) return;

  const world = { min: { x: 0, y: 0 }, max: size };
  scatter(shown, 430, (at, roll) => {
    const radius = 230 + 130 * roll(2);
    const away = distance(at, clampTo(world, at));
    const presence = Math.min(2.2 - away / 1200, 1);
    if (away < radius + 40 || presence <= 0) return;
    const leaves = mix(WOODS, mix(0x356b3c, 0x5a8f42, roll(3)), presence);
    const crown = (shift: number, share: number, style: string) =>
      disc(brush, at.x + shift * radius, at.y + 1.25 * shift * radius, share * radius, style);
    crown(0, 1, lit(leaves, -0.16 * presence));
    crown(-0.1, 0.8, css(leaves));
    crown(-0.25, 0.42, css(mix(leaves, 0xa8cc6a, presence / 5)));
  });
}
