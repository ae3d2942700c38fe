// A drawing for every look. An animal is dozens of shapes and there may be hundreds in sight, so
// the frames of its roll are painted once and then copied.

import { direction, scale, type Vec2 } from "../geometry";
import { type DrawAnimal, drawBall, drawDog, drawSheep, drawWolf, VARIANTS } from "./animals";
import {
  type Brush,
  box,
  type Colour,
  css,
  disc,
  fill,
  glow,
  hash,
  lit,
  path,
  SIDES,
  sprite,
  stroke,
  TAU,
  within,
} from "./paint";
import { anyColour, INK, SHADOW, STONE, STRAW, WOOL } from "./palette";
import { drawFlag, drawStone } from "./scenery";

export interface Pose {
  look: string;
  colour: Colour;
  seed: number;
  position: Vec2;
  /** In radians. */
  facing: number;
  radius: number;
  /** The distance that it has come, in radii, which is also how far it has rolled. */
  stride: number;
  /** From 0 at rest to 1 at a run. */
  pace: number;
  braking: boolean;
}

type Draw = (brush: Brush, pose: Pose, unitPx: number) => void;

const ROLL_FRAMES = 16;
/** The first that is large enough is used, since shrinking a picture far is slow and grainy. */
const SPRITE_SIZES_PX = [24, 40, 64, 96, 144];
const SPRITE_REACH = 2;
const MOST_SPRITES = 800;
const sprites = new Map<string, HTMLCanvasElement>();

function animal(draw: DrawAnimal, variants = 1): Draw {
  return (brush, pose, unitPx) => {
    const variant = Math.floor(hash(pose.seed) * variants);
    const frame = Math.floor((pose.stride / Math.PI) * ROLL_FRAMES) % ROLL_FRAMES;
    const sizePx = SPRITE_SIZES_PX.find((size) => size >= unitPx * SPRITE_REACH * 2);
    const key = `${pose.look} ${pose.colour} ${variant} ${frame} ${sizePx}`;
    let image = sprites.get(key);
    if (!image && sizePx && sprites.size < MOST_SPRITES) {
      const roll = (frame / ROLL_FRAMES) * Math.PI;
      image = sprite(sizePx, SPRITE_REACH, (own) => draw(own, pose.colour, roll, variant));
      sprites.set(key, image);
    }
    if (image) {
      brush.drawImage(image, -SPRITE_REACH, -SPRITE_REACH, 2 * SPRITE_REACH, 2 * SPRITE_REACH);
    } else {
      draw(brush, pose.colour, pose.stride, variant);
    }
  };
}

const drawPerson: Draw = (brush, { colour, stride, pace }) => {
  const swing = Math.sin(stride * 1.6) * Math.min(pace * 3, 1);
  for (const side of SIDES) {
    const hand = swing * side * -0.55 + 0.15;
    stroke(path(brush, 0, 0.32 * side, swing * side * 0.7 + 0.15, 0.32 * side), 0.42, "#3a3230");
    disc(brush, hand * 1.2, 0.92 * side, 0.19, "#e5b48c");
    stroke(path(brush, 0, 0.8 * side, hand * 0.9, 0.83 * side), 0.38, lit(colour, -0.25));
  }
  stroke(path(brush, -0.05, -0.52, -0.05, 0.52), 1.02, lit(colour, -0.5));
  stroke(brush, 0.9, css(colour));
  disc(brush, 0.1, 0, 0.56, css(STRAW));
  disc(brush, 0.06, 0, 0.37, lit(colour, -0.4));
  disc(brush, 0.06, 0, 0.3, lit(STRAW, 0.35));
};

const GLASS = "#27384a";

// Vehicles are drawn in centimetres.
function chassis(brush: Brush, { colour, braking }: Pose, cornerRadius: number) {
  for (const side of SIDES) {
    for (const x of [-160, 110]) stroke(path(brush, x, 86 * side, x + 50, 86 * side), 26, css(INK));
  }
  fill(box(brush, -221, -86, 221, 86, cornerRadius), css(colour));
  stroke(brush, 8, lit(colour, -0.45));
  for (const side of SIDES) {
    stroke(path(brush, 210, 38 * side, 201, 62 * side), 20, "#fff6cf");
    if (braking) glow(brush, { x: -235, y: 55 * side }, 105, 0xff2a1a, 0.7);
    path(brush, -214, 36 * side, -208, 64 * side);
    stroke(brush, braking ? 30 : 16, braking ? "#ffb39e" : "#7a1d1a");
  }
}

const drawCar: Draw = (brush, pose) => {
  chassis(brush, pose, 54);
  fill(box(brush, -160, -70, 105, 70, 44), GLASS);
  fill(box(brush, -112, -58, 42, 58, 24), lit(pose.colour, 0.2));
};

const drawVan: Draw = (brush, pose) => {
  chassis(brush, pose, 30);
  fill(box(brush, 90, -72, 168, 72, 26), GLASS);
  fill(box(brush, -198, -74, 120, 74, 14), lit(pose.colour, 0.3));
  for (const y of [-40, 0, 40]) stroke(path(brush, -170, y, 60, y), 9, lit(pose.colour, -0.14));
};

const drawRock: Draw = (brush, { seed, colour, facing }, unitPx) => {
  const corners = Array.from({ length: 8 }, (_, i) =>
    scale(direction(((i + hash(seed, i) / 2) * TAU) / 8), 0.9 + 0.22 * hash(seed, i, 1)),
  );
  drawStone(brush, corners, facing, colour, 1 / unitPx);
};

const drawMarker: Draw = (brush, pose) => {
  brush.rotate(-pose.facing);
  drawFlag(brush, pose.colour);
};

interface Drawing {
  draw: Draw;
  /** Absent for one that differs from actor to actor. */
  colour?: Colour;
  /** In radii, as bodies read better a little large. Absent for a vehicle. */
  size?: number;
}

const BALL: Drawing = { draw: animal(drawBall), colour: 0xd9534a, size: 1.05 };
const DRAWINGS: Record<string, Drawing | undefined> = {
  sheep: { draw: animal(drawSheep, VARIANTS), colour: WOOL, size: 1.15 },
  dog: { draw: animal(drawDog), colour: 0x9a6238, size: 1.3 },
  wolf: { draw: animal(drawWolf), colour: 0x7b808c, size: 1.3 },
  person: { draw: drawPerson, colour: 0x3f7fc9, size: 1.4 },
  car: { draw: drawCar },
  van: { draw: drawVan, colour: 0xe4e1d6 },
  rock: { draw: drawRock, colour: STONE, size: 1 },
  marker: { draw: drawMarker, colour: 0xf2b53c, size: 1 },
};

export function defaultColour(look: string, seed: number): Colour {
  return (DRAWINGS[look] ?? BALL).colour ?? anyColour(seed);
}

/** `pixelCm` is how much of the world one of the device's pixels covers. */
export function drawLook(brush: Brush, pose: Pose, pixelCm: number) {
  const { draw, size } = DRAWINGS[pose.look] ?? BALL;
  const unit = size ? Math.max(pose.radius * size, pixelCm) : 1;
  if (size && unit < 2.2 * pixelCm) {
    disc(brush, pose.position.x, pose.position.y, unit * 1.2, css(pose.colour));
  } else {
    within(brush, pose.position, pose.facing, unit, () => draw(brush, pose, unit / pixelCm));
  }
}

const ROUND_SHADOW = sprite(24, 1, (brush) => glow(brush, { x: 0, y: 0 }, 1, 0x142810, 0.36));

export function drawShadow(brush: Brush, { look, position, facing, radius }: Pose) {
  const { size } = DRAWINGS[look] ?? BALL;
  if (!size) {
    const at = { x: position.x + 22, y: position.y + 30 };
    within(brush, at, facing, 1, () => fill(box(brush, -225, -90, 225, 90, 50), SHADOW));
  } else if (look !== "marker") {
    const unit = radius * size;
    const [left, top] = [position.x - 1.1 * unit, position.y - unit];
    brush.drawImage(ROUND_SHADOW, left, top, 2.8 * unit, 2.8 * unit);
  }
}
