// Slides a ball's step along the edges in its way, as common/geometry/edge_slide.c does on the server.
//
// Try the step; of the edges that it hits, take the tangent of the nearest; find the step closest to
// the wanted one that stays in front of all the tangents so far; and try again.

import {
  add,
  addScaled,
  type Box,
  boxAround,
  clamp,
  cross,
  dot,
  type Edge,
  length,
  type Motion,
  overlaps,
  perp,
  scale,
  subtract,
  TICKS_PER_SECOND,
  type Vec2,
  ZERO,
} from "../../common/geometry";

const MOST_LIMITS = 8;
const LEAST_SLACK_CM = 0.01;
const FLOAT_EPSILON = 2 ** -23;

export interface Barriers {
  readonly worldSize: Vec2;
  readonly edges: readonly Edge[];
}

/** A step may go `gap` against the normal, and no more. */
interface Limit {
  readonly normal: Vec2;
  readonly gap: number;
}

interface Slide {
  readonly edges: readonly Edge[];
  readonly start: Vec2;
  readonly radius: number;
  /** Where the world's wall lets the centre be. */
  readonly room: Box;
  readonly slack: number;
}

/** Rounded as the server's 32-bit floats are. */
export const toFloats = (v: Vec2): Vec2 => ({ x: Math.fround(v.x), y: Math.fround(v.y) });

/** From the nearest point of the segment ab to the point. */
export function fromSegment(a: Vec2, b: Vec2, point: Vec2): Vec2 {
  const along = subtract(b, a);
  const fromA = subtract(point, a);
  const progress = dot(fromA, along);
  return progress <= 0
    ? fromA
    : addScaled(fromA, along, -Math.min(progress / dot(along, along), 1));
}

/** Whether a step from the origin comes nearer than `reach` to ab, given that its start does not. */
function stepHits(step: Vec2, a: Vec2, b: Vec2, reach: number): boolean {
  const along = subtract(b, a);
  const crosses =
    cross(step, a) * cross(step, b) < 0 && cross(along, a) * cross(along, subtract(a, step)) < 0;
  const gaps = [fromSegment(a, b, step), fromSegment(ZERO, step, a), fromSegment(ZERO, step, b)];
  return crosses || gaps.some((gap) => dot(gap, gap) < reach * reach);
}

function edgeLimit(slide: Slide, edge: Edge, step: Vec2): Limit[] {
  const a = subtract(edge.a, slide.start);
  const b = subtract(edge.b, slide.start);
  const away = fromSegment(a, b, ZERO);
  const apart = length(away);
  const touching = Math.max(slide.radius + edge.radius, 2 * slide.slack);
  if (apart === 0 || !stepHits(step, a, b, Math.min(touching - slide.slack, apart))) {
    return [];
  }
  const normal = { x: away.x / apart, y: away.y / apart };
  return [{ normal, gap: Math.max(apart - touching, -slide.slack) }];
}

function wallLimits({ start, room }: Slide, end: Vec2): Limit[] {
  const walls = [
    { isHit: end.x < room.min.x, normal: { x: 1, y: 0 }, gap: start.x - room.min.x },
    { isHit: end.x > room.max.x, normal: { x: -1, y: 0 }, gap: room.max.x - start.x },
    { isHit: end.y < room.min.y, normal: { x: 0, y: 1 }, gap: start.y - room.min.y },
    { isHit: end.y > room.max.y, normal: { x: 0, y: -1 }, gap: room.max.y - start.y },
  ];
  return walls.filter((wall) => wall.isHit);
}

/** The nearest thing that the step to `end` hits. A tie goes by the normal. */
function findLimit(slide: Slide, end: Vec2): Limit | undefined {
  const swept = boxAround(slide.start, end, slide.radius + 1);
  return slide.edges
    .filter((edge) => overlaps(swept, boxAround(edge.a, edge.b, edge.radius)))
    .flatMap((edge) => edgeLimit(slide, edge, subtract(end, slide.start)))
    .concat(wallLimits(slide, end))
    .sort((a, b) => a.gap - b.gap || a.normal.x - b.normal.x || a.normal.y - b.normal.y)[0];
}

/** The step nearest to the wanted one that runs along one limit and respects the others. */
function bestStep(wanted: Vec2, limit: Limit, others: readonly Limit[]): Vec2 {
  const base = scale(limit.normal, -limit.gap);
  const tangent = perp(limit.normal);
  let along = dot(wanted, tangent);
  for (const other of others) {
    const rate = dot(tangent, other.normal);
    const shortfall = -other.gap - dot(base, other.normal);
    if (Math.abs(rate) > 1e-9) {
      along = (rate > 0 ? Math.max : Math.min)(along, shortfall / rate);
    }
  }
  return addScaled(base, tangent, along);
}

/** Moves a ball for one tick. If it met anything, the velocity is that of the step that it took. */
export function slideStep(motion: Motion, radius: number, barriers: Barriers): Motion {
  const size = barriers.worldSize;
  const min = { x: Math.min(radius, size.x / 2), y: Math.min(radius, size.y / 2) };
  const max = toFloats(subtract(size, min));
  const { x, y } = motion.position;
  const start = { x: clamp(x, min.x, max.x), y: clamp(y, min.y, max.y) };
  const slack = LEAST_SLACK_CM + Math.max(size.x, size.y) * FLOAT_EPSILON;
  const slide = { edges: barriers.edges, start, radius, room: { min, max }, slack };

  const free = toFloats(scale(motion.velocity, Math.fround(1 / TICKS_PER_SECOND)));
  const freeEnd = toFloats(add(start, free));
  let limit = findLimit(slide, freeEnd);
  if (!limit) {
    return { position: freeEnd, velocity: motion.velocity };
  }
  const wanted = subtract(freeEnd, start);
  const earlier: Limit[] = [];
  while (earlier.length < MOST_LIMITS) {
    const step = bestStep(wanted, limit, earlier);
    // Being eased out from between two nearly parallel edges could fling a ball any distance.
    if (length(step) > length(wanted) + 2 * slack) {
      break;
    }
    const end = toFloats(add(start, step));
    earlier.push(limit);
    limit = findLimit(slide, end);
    if (!limit) {
      return { position: end, velocity: toFloats(scale(subtract(end, start), TICKS_PER_SECOND)) };
    }
  }
  return { position: start, velocity: ZERO };
}
