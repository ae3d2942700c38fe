// Fits looks to outlines: stretched over them, repeated along them, or repeated within them.
// art/README.md has the rules. `zoom` is the device's pixels to a centimetre throughout.

import {
  angleOf,
  type Box,
  boxAround,
  cross,
  distance,
  length,
  lerp,
  type Outline,
  rotate,
  subtract,
  type Vec2,
  ZERO,
} from "../geometry";
import { BUILT_IN, PARTS } from "./built_in";
import { aspectOf, drawLook, type Look, patternOf } from "./look";
import {
  type Brush,
  type Colour,
  css,
  fill,
  lit,
  outline,
  stroke,
  TAU,
  trace,
  within,
} from "./paint";
import { SHADOW, STONE } from "./palette";

const NARROWEST_BARN_CM = 300;
const FEWEST_SIDES_OF_A_CIRCLE = 5;
/** A fence's rail fills so much of its picture's height. */
const RAIL_SHARE = 0.4;
const MOST_RAILS_A_SIDE = 400;
/** Rails that would be fewer pixels long are drawn as a line. */
const SHORTEST_RAIL_PX = 12;
const WALL_SHADOW = { x: 34, y: 44 };
const WALL_TOP = { x: -5, y: -20 };

function boundsOf(points: readonly Vec2[]): Box {
  const corner = (pick: typeof Math.min) =>
    points.reduce((a, b) => ({ x: pick(a.x, b.x), y: pick(a.y, b.y) }));
  return boxAround(corner(Math.min), corner(Math.max), 0);
}

/** Positive if the points run clockwise on the screen. */
function area(points: readonly Vec2[]): number {
  return points.reduce((sum, at, i) => sum + cross(at, points[(i + 1) % points.length]), 0) / 2;
}

/** Adds the filled ones to one path, all the same way round, so that they fill with no seams. */
export function traceSolids(brush: Brush, solids: readonly Outline[]): Brush {
  brush.beginPath();
  for (const { points } of solids.filter((solid) => solid.thickness === 0)) {
    trace(brush, area(points) > 0 ? points : [...points].reverse(), true);
  }
  return brush;
}

function drawStretched(brush: Brush, bounds: Box, look: Look, colour: Colour, zoom: number) {
  const [{ x, y }, grown] = [subtract(bounds.max, bounds.min), look.radii / 2];
  const isUpended = look === BUILT_IN.barn && y > x;
  const [width, height] = isUpended ? [y, x] : [x, y];
  within(brush, lerp(bounds.min, bounds.max, 0.5), isUpended ? -TAU / 4 : 0, 1, () =>
    drawLook(brush, look, colour, zoom, width * grown, height * grown),
  );
}

function drawAlong(brush: Brush, line: Outline, look: Look, colour: Colour, zoom: number) {
  const { points, thickness } = line;
  const isFence = look === PARTS.fence;
  const natural = look.size * aspectOf(look);
  const height = isFence ? Math.max(natural, thickness / RAIL_SHARE) : natural || thickness;
  const pitch = look.size || height / aspectOf(look);
  if (isFence && pitch * zoom < SHORTEST_RAIL_PX) {
    stroke(outline(brush, points, false), Math.max(thickness, 2.5 / zoom), lit(colour, -0.3));
    return;
  }
  const joints = [points[0]];
  points.slice(1).forEach((to, side) => {
    const [from, span] = [points[side], distance(points[side], to)];
    const count = Math.min(Math.max(Math.round(span / pitch), 1), MOST_RAILS_A_SIDE);
    for (let i = 0; i < count; i++) {
      joints.push(lerp(from, to, (i + 1) / count));
      within(brush, lerp(from, to, (i + 0.5) / count), angleOf(subtract(to, from)), 1, () =>
        drawLook(brush, look, colour, zoom, span / count, height),
      );
    }
  });
  for (const joint of isFence ? joints : [])
    within(brush, joint, 0, 1, () => drawLook(brush, PARTS.post, colour, zoom, height));
}

/** The top is shifted toward the sun, so that the far sides show beneath it. */
function drawMasonry(brush: Brush, solids: Outline[], angle: number, zoom: number, own?: Colour) {
  const colour = own ?? PARTS.wall.colour ?? STONE;
  const layers = [
    { shift: WALL_SHADOW, paint: SHADOW },
    { shift: ZERO, paint: lit(colour, -0.5) },
    { shift: WALL_TOP, paint: patternOf(brush, PARTS.wall, zoom, colour) },
  ];
  for (const { shift, paint } of layers) {
    within(brush, rotate(shift, (-angle * 360) / TAU), 0, 1, () =>
      fill(traceSolids(brush, solids), paint),
    );
  }
}

const drawFence = (brush: Brush, line: Outline, zoom: number, own?: Colour) =>
  drawAlong(brush, line, PARTS.fence, own ?? PARTS.fence.colour ?? STONE, zoom);

export function drawWalls(brush: Brush, solids: Outline[], zoom: number) {
  if (solids.length > 0) drawMasonry(brush, solids, 0, zoom);
  for (const solid of solids) if (solid.thickness > 0) drawFence(brush, solid, zoom);
}

/** For what stops nobody, and for a picture that has not come. */
function drawSketch(brush: Brush, shape: Outline, colour: Colour, zoom: number) {
  outline(brush, shape.points, shape.thickness === 0);
  if (shape.thickness === 0) fill(brush, css(colour, 0.35));
  brush.setLineDash([8 / zoom, 10 / zoom]);
  stroke(brush, 2.5 / zoom, lit(colour, 0.5));
  brush.setLineDash([]);
}

/** An obstacle that has been given no look of its own goes by its shape. */
export function drawObstacle(
  brush: Brush,
  shape: Outline,
  angle: number,
  zoom: number,
  own?: Colour,
) {
  const { points } = shape;
  const bounds = boundsOf(points);
  const { x, y } = subtract(bounds.max, bounds.min);
  const radius = length(points[0]);
  const isBox = points.length === 4 && Math.abs(area(points)) > 0.999 * x * y;
  const isRound =
    points.length >= FEWEST_SIDES_OF_A_CIRCLE &&
    points.every((point) => Math.abs(length(point) - radius) < 1);
  if (!shape.solid) {
    drawSketch(brush, shape, own ?? STONE, zoom);
  } else if (shape.thickness > 0) {
    drawFence(brush, shape, zoom, own);
  } else if (isBox && Math.min(x, y) >= NARROWEST_BARN_CM) {
    drawStretched(brush, bounds, BUILT_IN.barn, own ?? BUILT_IN.barn.colour ?? STONE, zoom);
  } else if (isRound) {
    drawStretched(brush, bounds, BUILT_IN.rock, own ?? STONE, zoom);
  } else {
    drawMasonry(brush, [shape], angle, zoom, own);
  }
}

export function drawFitted(brush: Brush, shape: Outline, look: Look, colour: Colour, zoom: number) {
  if (!look.image) drawSketch(brush, shape, colour, zoom);
  else if (shape.thickness > 0) drawAlong(brush, shape, look, colour, zoom);
  else drawStretched(brush, boundsOf(shape.points), look, colour, zoom);
}
