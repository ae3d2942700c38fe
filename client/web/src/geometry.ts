// The core's geometry, and what drawing needs besides. Angles here are in radians.

import { add, type Box, clamp, length, scale, subtract, type Vec2 } from "./core/geometry";

export * from "./core/geometry";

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
