// The core's geometry, and what drawing needs besides. Angles here are in radians.

import {
  add,
  type Box,
  clamp,
  cross,
  dot,
  length,
  overlaps,
  scale,
  subtract,
  type Vec2,
  ZERO,
} from "../common/geometry";

export * from "../common/geometry";

export const lerp = (a: Vec2, b: Vec2, share: number) => add(a, scale(subtract(b, a), share));
export const unit = (v: Vec2) => scale(v, 1 / (length(v) || 1));

export const direction = (angle: number): Vec2 => ({ x: Math.cos(angle), y: Math.sin(angle) });
export const angleOf = (v: Vec2) => Math.atan2(v.y, v.x);
export const radians = (heading: number) => (heading * Math.PI) / 180;

export const around = (centre: Vec2, half: Vec2): Box => ({
  min: subtract(centre, half),
  max: add(centre, half),
});

export const clampTo = ({ min, max }: Box, at: Vec2): Vec2 => ({
  x: clamp(at.x, min.x, max.x),
  y: clamp(at.y, min.y, max.y),
});

export const reaches = ({ min, max }: Box, at: Vec2, margin = 0) =>
  at.x >= min.x - margin &&
  at.x <= max.x + margin &&
  at.y >= min.y - margin &&
  at.y <= max.y + margin;

/** A rectangle that is turned about its centre, such as a pen's floor. */
export interface OrientedBox {
  readonly centre: Vec2;
  readonly half: Vec2;
  readonly angle: number;
}

function inFrameOf({ centre, angle }: OrientedBox, at: Vec2): Vec2 {
  const [facing, offset] = [direction(angle), subtract(at, centre)];
  return { x: dot(facing, offset), y: cross(facing, offset) };
}

function boundsOf({ centre, half, angle }: OrientedBox): Box {
  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
  return around(centre, { x: half.x * cos + half.y * sin, y: half.x * sin + half.y * cos });
}

export const orientedContains = (box: OrientedBox, at: Vec2) =>
  reaches(around(ZERO, box.half), inFrameOf(box, at));

/** Two rectangles are apart only if an axis of one of them separates them. */
export function orientedOverlaps(box: OrientedBox, upright: Box): boolean {
  const middle = lerp(upright.min, upright.max, 0.5);
  const half = subtract(upright.max, middle);
  const other = { centre: inFrameOf(box, middle), half, angle: -box.angle };
  return overlaps(boundsOf(box), upright) && overlaps(boundsOf(other), around(ZERO, box.half));
}

/** The share of a gap that is closed in `seconds` by something that halves it every `halfLifeS`. */
export const easeShare = (seconds: number, halfLifeS: number) => 1 - 2 ** (-seconds / halfLifeS);

/** The item that costs least, if any costs no more than `most`. */
export function least<T>(items: Iterable<T>, cost: (item: T) => number, most = Infinity) {
  let best: T | undefined;
  let bestCost = most;
  for (const item of items) {
    const own = cost(item);
    if (own <= bestCost) [best, bestCost] = [item, own];
  }
  return best;
}
