// Short names for the shapes that every drawing is made of, and arithmetic on colours.

import type { Vec2 } from "../geometry";

export type Brush = CanvasRenderingContext2D;
/** 0xRRGGBB */
export type Colour = number;
export type Paint = string | CanvasPattern;

export const TAU = 2 * Math.PI;

/** From "#rrggbb". */
export const parseColour = (text: string): Colour => Number.parseInt(text.slice(1), 16);

export function css(colour: Colour, opacity = 1): string {
  return `rgba(${colour >> 16},${(colour >> 8) & 255},${colour & 255},${opacity})`;
}

export function mix(from: Colour, to: Colour, share: number): Colour {
  const channel = (shift: number) =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  return channel(16) | channel(8) | channel(0);
}

/** Toward white for an amount up to 1, and toward a cool black for one down to -1. */
export function lit(colour: Colour, amount: number): string {
  return css(amount > 0 ? mix(colour, 0xffffff, amount) : mix(colour, 0x0c1420, -amount));
}

/** From 0 up to 1, and always the same for the same three numbers. */
export function hash(a: number, b = 0, c = 0): number {
  let bits = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca77) ^ Math.imul(c + 1, 0xc2b2ae3d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** Draws with the origin at `at`, turned by `angle` radians, and `unit` old units to a new one. */
export function within(brush: Brush, at: Vec2, angle: number, unit: number, draw: () => void) {
  brush.save();
  brush.translate(at.x, at.y);
  brush.rotate(angle);
  brush.scale(unit, unit);
  draw();
  brush.restore();
}

export function fill(brush: Brush, style: Paint) {
  brush.fillStyle = style;
  brush.fill();
}

export function stroke(brush: Brush, width: number, style: Paint) {
  brush.lineWidth = width;
  brush.lineCap = brush.lineJoin = "round";
  brush.strokeStyle = style;
  brush.stroke();
}

export function disc(brush: Brush, x: number, y: number, radius: number, style: string) {
  brush.beginPath();
  brush.arc(x, y, radius, 0, TAU);
  fill(brush, style);
}

export function ring(brush: Brush, at: Vec2, radius: number, width: number, style: string) {
  brush.beginPath();
  brush.arc(at.x, at.y, Math.max(radius, 0), 0, TAU);
  stroke(brush, width, style);
}

/** Starts a path through x, y, x, y and so on. */
export function path(brush: Brush, ...numbers: number[]): Brush {
  brush.beginPath();
  for (let i = 0; i < numbers.length; i += 2) brush.lineTo(numbers[i], numbers[i + 1]);
  return brush;
}

/** Adds to the path. */
export function trace(brush: Brush, points: readonly Vec2[], closed: boolean) {
  points.forEach(({ x, y }, i) => {
    if (i === 0) brush.moveTo(x, y);
    else brush.lineTo(x, y);
  });
  if (closed) brush.closePath();
}

export function outline(brush: Brush, points: readonly Vec2[], closed: boolean): Brush {
  brush.beginPath();
  trace(brush, points, closed);
  return brush;
}

/** Starts a path round a box with round corners. Safari before 16 has no roundRect. */
export function box(brush: Brush, x0: number, y0: number, x1: number, y1: number, radius: number) {
  brush.beginPath();
  brush.moveTo((x0 + x1) / 2, y0);
  brush.arcTo(x1, y0, x1, y1, radius);
  brush.arcTo(x1, y1, x0, y1, radius);
  brush.arcTo(x0, y1, x0, y0, radius);
  brush.arcTo(x0, y0, x1, y0, radius);
  brush.closePath();
  return brush;
}

export function blankCanvas(width: number, height: number): HTMLCanvasElement {
  return Object.assign(document.createElement("canvas"), { width, height });
}

export function brushOf(canvas: HTMLCanvasElement, alpha = true): Brush {
  const brush = canvas.getContext("2d", { alpha });
  if (!brush) throw new Error("This browser cannot draw on a canvas.");
  return brush;
}
