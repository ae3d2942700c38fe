// Drawings of what stands on the ground: fences, stones, walls, pens and flags.

import {
  add,
  cross,
  direction,
  distance,
  dot,
  lerp,
  type OrientedBox,
  type Outline,
  scale,
  subtract,
  unit,
  type Vec2,
} from "../geometry";
import {
  type Brush,
  box,
  type Colour,
  css,
  disc,
  fill,
  glow,
  lit,
  outline,
  path,
  ring,
  stroke,
  trace,
  within,
} from "./paint";
import { SHADOW, STONE, STRAW, type TeamLook, WOOD, WOOL } from "./palette";

const ORIGIN = { x: 0, y: 0 };
const SUN_ANGLE = -2.25;

/** Positive if the points run clockwise on the screen. */
function area(points: readonly Vec2[]): number {
  return points.reduce((sum, at, i) => sum + cross(at, points[(i + 1) % points.length]), 0) / 2;
}

/** Moves the drawing along the screen's axes, in a frame that is turned by `angle`. */
function shifted(brush: Brush, angle: number, length: number, draw: () => void) {
  within(brush, scale(direction(SUN_ANGLE - angle), -length), 0, 1, draw);
}

/** Absent unless the points are a rectangle's. */
function rectangleBreadth(points: readonly Vec2[]): number | undefined {
  if (points.length !== 4) return undefined;
  const [a, b, c, d] = points;
  const diagonalsMatch =
    distance(add(a, c), add(b, d)) < 1 && Math.abs(distance(a, c) - distance(b, d)) < 1;
  return diagonalsMatch ? Math.min(distance(a, b), distance(b, c)) : undefined;
}

/** A bevel on each side, lit by how it faces the sun. On a rectangle they meet, as a roof does. */
export function drawStone(
  brush: Brush,
  points: readonly Vec2[],
  angle: number,
  colour: Colour,
  hairline: number,
) {
  const at = (i: number) => points[(i + points.length) % points.length];
  const perimeter = points.reduce((sum, point, i) => sum + distance(point, at(i + 1)), 1e-6);
  const bevel = Math.max(-70, Math.min((0.7 * area(points)) / perimeter, 70));
  const breadth = rectangleBreadth(points);
  const depth = breadth ? Math.sign(bevel) * breadth * 0.47 : bevel;
  const inward = (i: number) => {
    const along = unit(subtract(at(i + 1), at(i)));
    return { x: -along.y, y: along.x };
  };
  const inset = (i: number) => {
    const [a, b] = [inward(i - 1), inward(i)];
    return add(at(i), scale(add(a, b), depth / Math.max(1 + dot(a, b), 0.5)));
  };
  fill(outline(brush, points, true), css(colour));
  points.forEach((point, i) => {
    const light = -dot(inward(i), direction(SUN_ANGLE - angle)) * Math.sign(depth);
    outline(brush, [point, at(i + 1), inset(i + 1), inset(i)], true);
    fill(brush, lit(colour, light * 0.3 - 0.08));
  });
  stroke(outline(brush, points, true), hairline * 1.2, lit(colour, -0.55));
}

/** Its foot is at the origin, and it is about 3 units tall. */
export function drawFlag(brush: Brush, colour: Colour) {
  stroke(path(brush, 0, 0, 1.5, 0.8), 0.26, SHADOW);
  disc(brush, 0, 0, 0.32, "#5a4630");
  fill(path(brush, 0, -2.9, 1.9, -2.25, 0, -1.6), css(colour));
  stroke(brush, 0.09, lit(colour, -0.45));
  stroke(path(brush, 0, 0, 0, -2.95), 0.2, css(WOOL));
}

function drawFence(brush: Brush, fence: Outline, angle: number, colour: Colour, pointCm: number) {
  const { points } = fence;
  const width = Math.max(fence.thickness, 26, 2.5 * pointCm);
  shifted(brush, angle, 37, () => stroke(outline(brush, points, false), width, SHADOW));
  stroke(outline(brush, points, false), width, lit(colour, -0.45));
  stroke(brush, width * 0.55, css(colour));
  if (pointCm > 20) return;
  brush.beginPath();
  for (let i = 1; i < points.length; i++) {
    const gaps = Math.min(Math.max(Math.round(distance(points[i - 1], points[i]) / 250), 1), 400);
    for (let post = 0; post <= gaps; post++) {
      const { x, y } = lerp(points[i - 1], points[i], post / gaps);
      brush.moveTo(x, y);
      brush.lineTo(x + 0.5, y);
    }
  }
  stroke(brush, width + 24, lit(colour, -0.55));
  stroke(brush, width + 9, lit(colour, 0.2));
}

/** A fence or a block of stone. One that stops nobody is only a dashed line. */
export function drawOutline(
  brush: Brush,
  shape: Outline,
  angle: number,
  own: Colour | undefined,
  pointCm: number,
) {
  const isFence = shape.thickness > 0;
  const colour = own ?? (isFence ? WOOD : STONE);
  if (!shape.solid) {
    outline(brush, shape.points, !isFence);
    if (!isFence) fill(brush, css(colour, 0.35));
    brush.setLineDash([6 * pointCm, 8 * pointCm]);
    stroke(brush, 2 * pointCm, lit(colour, 0.5));
    brush.setLineDash([]);
  } else if (isFence) {
    drawFence(brush, shape, angle, colour, pointCm);
  } else {
    shifted(brush, angle, 50, () => fill(outline(brush, shape.points, true), SHADOW));
    drawStone(brush, shape.points, angle, colour, pointCm);
  }
}

/** A striped bar along the x axis. */
export function drawHurdle(brush: Brush, half: number, angle: number, colour: Colour) {
  shifted(brush, angle, 30, () => fill(box(brush, -half, -20, half, 20, 12), SHADOW));
  for (const x of [-0.8 * half, 0.8 * half])
    stroke(path(brush, x, -44, x, 44), 22, lit(WOOD, -0.4));
  stroke(box(brush, -half, -20, half, 20, 10), 10, lit(colour, -0.6));
  fill(brush, css(colour));
  brush.fillStyle = css(WOOL);
  for (const stripe of [1, 3, 5])
    brush.fillRect(half * ((2 * stripe) / 7 - 1), -20, half / 3.5, 40);
}

/** Adds the filled ones to one path, all the same way round, so that they fill with no seams. */
export function traceSolids(brush: Brush, solids: readonly Outline[]): Brush {
  brush.beginPath();
  for (const { points } of solids.filter((solid) => solid.thickness === 0)) {
    trace(brush, area(points) > 0 ? points : [...points].reverse(), true);
  }
  return brush;
}

export function drawWalls(brush: Brush, solids: readonly Outline[], pointCm: number) {
  const sandstone = 0xc9bfa8;
  const layers = [
    { x: 34, y: 44, style: SHADOW },
    { x: 0, y: 0, style: lit(sandstone, -0.42) },
    { x: -10, y: -26, style: lit(sandstone, 0.35) },
    { x: -4, y: -19, style: css(sandstone) },
  ];
  for (const layer of layers) {
    within(brush, layer, 0, 1, () => fill(traceSolids(brush, solids), layer.style));
  }
  for (const fence of solids.filter((solid) => solid.thickness > 0)) {
    drawFence(brush, fence, 0, WOOD, pointCm);
  }
}

export interface Pen {
  floor: OrientedBox;
  /** The way out through the gate, in radians from the pen's heading. Absent for a pen with no fence. */
  gateAngle?: number;
  gateWidth: number;
  team: TeamLook;
}

// Arrows drift in through the gate, so that a newcomer sees where the sheep should go.
function drawGateArrows(brush: Brush, size: number, nowS: number) {
  for (let i = 0; i < 3; i++) {
    const progress = (nowS * 0.25 + i / 3) % 1;
    within(brush, { x: size * (2.6 - 4.2 * progress), y: 0 }, 0, size, () => {
      path(brush, 0, 0, 0.7, -1, 1.15, -1, 0.45, 0, 1.15, 1, 0.7, 1);
      fill(brush, css(0xffffff, 2.6 * progress * (1 - progress)));
    });
  }
}

/** All but its straw, which is part of the ground, and its fence, which is an outline. */
export function drawPen(brush: Brush, pen: Pen, nowS: number) {
  const { centre, half, angle } = pen.floor;
  within(brush, centre, angle, 1, () => {
    if (pen.gateAngle === undefined) {
      stroke(box(brush, -half.x, -half.y, half.x, half.y, 0), 24, css(pen.team.colour));
      return;
    }
    const out = direction(pen.gateAngle);
    const gate = { x: half.x * out.x, y: half.y * out.y };
    glow(brush, gate, pen.gateWidth * 0.5, STRAW, 1);
    const size = Math.min(pen.gateWidth * 0.15, 200);
    within(brush, gate, pen.gateAngle, 1, () => drawGateArrows(brush, size, nowS));
  });
  within(brush, centre, 0, Math.min(half.x, half.y) * 0.125, () => {
    const paint = css(pen.team.colour, 0.55);
    ring(brush, ORIGIN, 1.92, 0.21, paint);
    fill(outline(brush, pen.team.badge, true), paint);
  });
}
