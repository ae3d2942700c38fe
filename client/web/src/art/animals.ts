// Balls that roll under a head that stays level, in units of their radius and facing +x.
//
// Every marking has a twin on the far side, so half a turn brings a ball back to how it was, and a
// few frames cover all of its roll.

import { type Brush, type Colour, css, disc, fill, lit, path, SIDES, stroke, TAU } from "./paint";
import { textOn, WOOL } from "./palette";

export type DrawAnimal = (brush: Brush, colour: Colour, roll: number, variant: number) => void;

export const VARIANTS = 3;
const DYES = [0xe8907e, 0x86aedc, 0xc2a98a];

const TUFTS = [
  [0, 0.53, 0.85],
  [0, -0.53, 0.85],
  [0.53, 0.85, 0],
  [-0.53, 0.85, 0],
  [0.85, 0, 0.53],
  [0.85, 0, -0.53],
  [0.58, 0.58, 0.58],
  [-0.58, 0.58, 0.58],
  [0.58, -0.58, 0.58],
  [0.58, 0.58, -0.58],
];

/** A point of the ball and its twin after rolling forward, with z toward the viewer. */
function rolled([x, y, z]: number[], roll: number) {
  const forward = x * Math.cos(roll) + z * Math.sin(roll);
  const up = z * Math.cos(roll) - x * Math.sin(roll);
  return SIDES.map((side) => ({ x: forward * side, y: y * side, z: up * side }));
}

function spot(brush: Brush, point: number[], roll: number, size: number, style: string) {
  for (const { x, y, z } of rolled(point, roll).filter((at) => at.z > 0)) {
    const out = Math.sqrt(1 - size * size);
    brush.beginPath();
    brush.ellipse(x * out, y * out, size * z, size, Math.atan2(y, x), 0, TAU);
    fill(brush, style);
  }
}

function eyes(brush: Brush, x: number, y: number, white: string) {
  for (const side of SIDES) {
    disc(brush, x, y * side, 0.105, white);
    disc(brush, x + 0.03, y * side, 0.055, "#101014");
  }
}

function sphere(brush: Brush, colour: Colour, roll: number, marking: string) {
  disc(brush, 0, 0, 1.06, lit(colour, -0.6));
  disc(brush, 0, 0, 1, css(colour));
  spot(brush, [0, 0.42, 0.91], roll, 0.34, marking);
  spot(brush, [0.91, -0.42, 0], roll, 0.34, marking);
  const shade = brush.createRadialGradient(0, 0, 0, 0, 0, 1);
  shade.addColorStop(0, css(0xffffff, 0.25));
  shade.addColorStop(0.55, css(colour, 0));
  shade.addColorStop(1, css(0x0c1420, 0.35));
  brush.beginPath();
  brush.arc(0, 0, 1, 0, TAU);
  fill(brush, shade);
}

function moveToHead(brush: Brush, roll: number) {
  brush.translate(0.86, 0);
  brush.rotate(Math.sin(2 * roll) * 0.14);
  brush.scale(1.12, 1.12);
}

export const drawBall: DrawAnimal = (brush, colour, roll) =>
  sphere(brush, colour, roll, css(textOn(colour)));

export const drawSheep: DrawAnimal = (brush, colour, roll, variant) => {
  disc(brush, 0, 0, 0.95, lit(colour, -0.25));
  const tufts = TUFTS.flatMap((tuft) => rolled(tuft, roll)).sort((a, b) => a.z - b.z);
  for (const { x, y, z } of tufts.filter((tuft) => tuft.z > -0.5)) {
    disc(brush, x * 0.72, y * 0.72, 0.45, lit(colour, (z - 1) * 0.1 - 0.12));
    disc(brush, x * 0.72, y * 0.72, 0.41, lit(colour, (z - 0.8) * 0.1));
  }
  spot(brush, [0, (variant - 1) * 0.3, 0.95], roll, 0.28, css(DYES[variant]));

  const face = "#3b3538";
  moveToHead(brush, roll);
  stroke(path(brush, -0.05, -0.56, 0.08, 0, -0.05, 0.56), 0.25, face);
  disc(brush, 0.12, 0, 0.36, face);
  disc(brush, 0.4, 0, 0.28, face);
  disc(brush, -0.16, 0, 0.25, css(colour));
  eyes(brush, 0.25, 0.19, "#fff");
};

interface Coat {
  fur: string;
  blaze: string;
  marking: string;
  eyes: string;
  earTipY: number;
}

function canine(brush: Brush, colour: Colour, roll: number, coat: Coat) {
  const swing = Math.sin(2 * roll) * 0.4;
  stroke(path(brush, -0.8, 0, -1.62, swing), 0.4, coat.fur);
  disc(brush, -1.62, swing, 0.21, coat.blaze);
  sphere(brush, colour, roll, coat.marking);

  moveToHead(brush, roll);
  for (const side of SIDES) {
    fill(path(brush, 0.22, 0.36 * side, -0.42, coat.earTipY * side, -0.34, 0.12 * side), coat.fur);
  }
  disc(brush, 0.05, 0, 0.48, coat.fur);
  stroke(path(brush, 0.45, 0, 0.66, 0), 0.38, coat.blaze);
  stroke(path(brush, -0.2, 0, 0.4, 0), 0.13, coat.blaze);
  disc(brush, 0.8, 0, 0.12, "#101014");
  eyes(brush, 0.2, 0.24, coat.eyes);
}

export const drawDog: DrawAnimal = (brush, colour, roll) =>
  canine(brush, colour, roll, {
    fur: "#2a2629",
    blaze: css(WOOL),
    marking: lit(colour, 0.8),
    eyes: "#fff",
    earTipY: 0.78,
  });

export const drawWolf: DrawAnimal = (brush, colour, roll) =>
  canine(brush, colour, roll, {
    fur: lit(colour, -0.35),
    blaze: lit(colour, 0.5),
    marking: lit(colour, -0.4),
    eyes: "#ffd23c",
    earTipY: 0.6,
  });
