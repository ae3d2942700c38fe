// One tick of a vehicle under a player's steering, as common/motion/driving.c and chassis.c take it
// on the server. Those files give the reasons for the numbers.

import {
  add,
  addScaled,
  clamp,
  cross,
  dot,
  type Edge,
  equal,
  length,
  perp,
  rotate,
  type Sample,
  scale,
  subtract,
  TICKS_PER_SECOND,
  type Vec2,
  wrapDegrees,
  ZERO,
} from "../../common/geometry";
import { type Barriers, fromSegment, slideStep, toFloats } from "./slide";

const TICK_S = 1 / TICKS_PER_SECOND;
const HALF = { x: 225, y: 90 };
const WHEELBASE_CM = 270;
const FULL_LOCK_RADIANS = (35 * Math.PI) / 180;
const ENGINE_CM_S2 = 400;
const BRAKES_CM_S2 = 1200;
const DRAG_PER_S = 0.1;
const REVERSE_SPEED = 450;

const REVERSE_COSINE = -0.766;
const STILL_REVERSE_COSINE = -0.259;
const STEER_GAIN = 2.5;
const STEER_GAIN_SPEED = 1200;
const TURNING_SHARE = 0.6;
const SCRAPING_SPEED = 300;
const STALLING_SPEED = 10;
const SKIN_CM = 0.5;
const NO_DEPTH_CM = 0.01;
const NO_STEP_CM = 0.1;
const MOST_CONTACTS = 4;

export interface Chassis extends Sample {
  /** Of the wheels; negative in reverse. */
  readonly speed: number;
}

interface Pose {
  readonly position: Vec2;
  readonly heading: number;
}

/** The way out of an edge. The depth is not positive if they are apart. */
interface Contact {
  readonly normal: Vec2;
  readonly depth: number;
}

const topSpeed = (reverses: boolean, maxSpeed: number) =>
  reverses ? Math.min(maxSpeed, REVERSE_SPEED) : maxSpeed;

const toLocal = (pose: Pose, point: Vec2) => rotate(subtract(point, pose.position), -pose.heading);

const longestStepCm = (speed: number) => 2 * Math.abs(speed) * TICK_S + 2 * SKIN_CM;

/** No edge that is farther from the centre matters to the next step. */
export const drivingReach = (speed: number, maxSpeed: number) =>
  2 * length(HALF) + longestStepCm(Math.max(Math.abs(speed), maxSpeed));

function ringOf(corners: Vec2[]): Edge[] {
  return corners.map((a, i) => ({ a, b: corners[(i + 1) % corners.length], radius: 0 }));
}

/** A vehicle that stands is a barrier like any other, and these are its edges. */
export function sidesOf({ position, heading }: Pose): Edge[] {
  const corners = [HALF, { x: -HALF.x, y: HALF.y }, scale(HALF, -1), { x: HALF.x, y: -HALF.y }];
  return ringOf(corners.map((corner) => add(position, rotate(corner, heading))));
}

/** The next speed, and the wheel from -1 to 1, for a steer that is no longer than 1. */
function control({ speed, heading }: Chassis, steer: Vec2, maxSpeed: number) {
  const share = length(steer);
  const pace = Math.abs(speed);
  const coasting = pace * (1 - DRAG_PER_S * TICK_S);
  const braked = Math.max(coasting - BRAKES_CM_S2 * TICK_S, 0);
  const local = share > 0 ? rotate(scale(steer, 1 / share), -heading) : ZERO;
  const reverses = local.x < (speed < 0 ? STILL_REVERSE_COSINE : REVERSE_COSINE);
  if (share === 0 || (pace > 0 && reverses !== speed < 0)) {
    return { speed: Math.sign(speed) * braked, wheel: 0 };
  }
  const onward = Math.max(0, reverses ? -local.x : local.x);
  const sine = onward > 0 ? local.y : Math.sign(local.y);
  const gain = (STEER_GAIN * STEER_GAIN_SPEED) / Math.max(pace, STEER_GAIN_SPEED);
  const cap = share * topSpeed(reverses, maxSpeed) * (TURNING_SHARE + (1 - TURNING_SHARE) * onward);
  const next = clamp(cap, braked, coasting + ENGINE_CM_S2 * TICK_S);
  return { speed: reverses ? -next : next, wheel: clamp(sine * gain, -1, 1) };
}

/** The kinematic bicycle model. */
function roll(from: Pose, speed: number, wheel: number): Chassis {
  const curvature = Math.tan(wheel * FULL_LOCK_RADIANS) / WHEELBASE_CM;
  const slip = (curvature * WHEELBASE_CM) / 2;
  const axleCm = (speed * TICK_S) / Math.hypot(1, slip);
  const turn = (axleCm * curvature * 180) / Math.PI;
  const step = rotate({ x: axleCm, y: axleCm * slip }, from.heading + turn / 2);
  return {
    position: toFloats(add(from.position, step)),
    velocity: scale(step, TICKS_PER_SECOND),
    heading: Math.fround(wrapDegrees(from.heading + turn)),
    speed,
  };
}

/** By the separating axis test, with the rectangle grown by the margin. */
function findContact(pose: Pose, edge: Edge, margin: number): Contact {
  const [a, b] = [toLocal(pose, edge.a), toLocal(pose, edge.b)];
  const half = add(HALF, { x: edge.radius + margin, y: edge.radius + margin });
  const along = equal(a, b) ? { x: 1, y: 0 } : subtract(b, a);
  const across = scale(perp(along), (cross(along, a) > 0 ? -1 : 1) / length(along));
  const reach = half.x * Math.abs(across.x) + half.y * Math.abs(across.y);
  const { normal, depth } = [
    { normal: across, depth: reach + dot(across, a) },
    { normal: { x: -1, y: 0 }, depth: half.x - Math.min(a.x, b.x) },
    { normal: { x: 1, y: 0 }, depth: half.x + Math.max(a.x, b.x) },
    { normal: { x: 0, y: -1 }, depth: half.y - Math.min(a.y, b.y) },
    { normal: { x: 0, y: 1 }, depth: half.y + Math.max(a.y, b.y) },
  ].reduce((best, other) => (other.depth < best.depth ? other : best));
  return { normal: rotate(normal, pose.heading), depth };
}

const touches = (pose: Pose, edge: Edge) => findContact(pose, edge, 0).depth >= 0;

/** Where the end of a step is once out of the edges, and the share of its way that they leave it. */
function pushOut(from: Pose, to: Chassis, { edges, worldSize }: Barriers) {
  const world = ringOf([ZERO, { x: worldSize.x, y: 0 }, worldSize, { x: 0, y: worldSize.y }]);
  const ahead = [...edges, ...world].filter((edge) => !touches(from, edge));
  const way = rotate({ x: Math.sign(to.speed), y: 0 }, to.heading);
  let { position } = to;
  let left = way;
  for (let i = 0; i < MOST_CONTACTS; i++) {
    const [deepest] = ahead
      .map((edge) => findContact({ position, heading: to.heading }, edge, SKIN_CM))
      .filter(({ depth }) => depth > NO_DEPTH_CM)
      .sort((a, b) => b.depth - a.depth || b.normal.x - a.normal.x || b.normal.y - a.normal.y);
    if (!deepest) {
      break;
    }
    position = toFloats(addScaled(position, deepest.normal, deepest.depth));
    left = addScaled(left, deepest.normal, -Math.min(0, dot(left, deepest.normal)));
  }
  return { position, share: equal(left, way) ? 1 : dot(left, way) };
}

function keepWithin(position: Vec2, heading: number, size: Vec2): Vec2 {
  const facing = rotate({ x: 1, y: 0 }, heading);
  const x = HALF.x * Math.abs(facing.x) + HALF.y * Math.abs(facing.y);
  const y = HALF.x * Math.abs(facing.y) + HALF.y * Math.abs(facing.x);
  return { x: clamp(position.x, x, size.x - x), y: clamp(position.y, y, size.y - y) };
}

/** An edge that it touches already lets it move away. */
function isBlocked(from: Pose, to: Pose, barriers: Barriers): boolean {
  const distance = ({ a, b }: Edge, { position }: Pose) => length(fromSegment(a, b, position));
  const blocks = (edge: Edge) =>
    touches(to, edge) && (!touches(from, edge) || distance(edge, to) < distance(edge, from));
  const velocity = scale(subtract(to.position, from.position), TICKS_PER_SECOND);
  return (
    barriers.edges.some(blocks) ||
    !equal(slideStep({ position: from.position, velocity }, 0, barriers).velocity, velocity)
  );
}

export function stepDriving(
  from: Chassis,
  steer: Vec2,
  maxSpeed: number,
  barriers: Barriers,
): Chassis {
  const standing = { ...from, velocity: ZERO, speed: 0 };
  const { speed, wheel } = control(from, steer, maxSpeed);
  if (speed === 0) {
    return standing;
  }
  const free = roll(from, speed, wheel);
  const { heading } = free;
  const pushed = pushOut(from, free, barriers);
  const isFlung =
    !equal(pushed.position, free.position) &&
    length(subtract(pushed.position, from.position)) > longestStepCm(speed);
  const position = keepWithin(pushed.position, heading, barriers.worldSize);
  if (isFlung || isBlocked(from, { position, heading }, barriers)) {
    return standing;
  }
  const step = subtract(position, from.position);
  const velocity = equal(position, free.position) ? free.velocity : scale(step, TICKS_PER_SECOND);
  if (pushed.share >= 1) {
    return { position, velocity, heading, speed };
  }
  const cap = Math.max(
    pushed.share * topSpeed(speed < 0, maxSpeed),
    SCRAPING_SPEED * Math.abs(wheel),
  );
  const kept = cap < STALLING_SPEED ? 0 : clamp(speed, -cap, cap);
  return kept === 0 && length(step) < NO_STEP_CM
    ? standing
    : { position, velocity, heading, speed: kept };
}
