// One actor of the replica, and where it is, from its last few courses.
//
// Being attached is one more kind of course, so a change of parent has a tick like any other change
// of motion, and the past is drawn with the parent of the past.

import {
  add,
  addScaled,
  type Outline,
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

/** How far behind the newest frame to draw: 100 ms. */
export const DELAY_TICKS = 3;

const COURSES_KEPT = DELAY_TICKS + 1;
/** Before its oldest course an actor is taken to have been on it already, but not for long. */
const FARTHEST_BACK_TICKS = 2 * COURSES_KEPT;

export const LOOKS = [
  "ball",
  "sheep",
  "dog",
  "wolf",
  "person",
  "car",
  "van",
  "rock",
  "marker",
  "water",
  "road",
  "ground",
  "planks",
  "mud",
  "sand",
  "straw",
  "lamb",
  "apple",
  "coin",
  "lantern",
  "lever",
  "lever_on",
  "star",
  "signpost",
  "tree",
  "bush",
  "crate",
  "barn",
] as const;
export type Look = (typeof LOOKS)[number];

export enum Component {
  Flock,
  Spawner,
  Pen,
  PlayerStart,
  Herder,
  Trigger,
  Script,
  Obstacle,
  ControlPoint,
  Route,
  Vehicle,
}

/** Bits. */
export enum Change {
  Appearance = 1,
  Properties = 2,
  Outline = 4,
  Parent = 8,
  Teleported = 16,
}

export type Value = number | boolean | string;

export interface Appearance {
  readonly kind: string;
  /** "ball" for one of the scene's own. */
  readonly look: Look;
  /** For Art.look(). */
  readonly lookNumber: number;
  /** 0xFFRRGGBB, or 0 to leave the choice to the client. */
  readonly colour: number;
  readonly radius: number;
  readonly maxSpeed: number;
  readonly neighbourRadius: number;
  readonly cullDistance: number;
  /** A bit for each Component. */
  readonly components: number;
  readonly owned: boolean;
}

/** @internal Where an actor was at a tick and how it was moving: in its parent's frame, if it has one. */
export interface Course extends Sample {
  readonly tick: number;
  /** Degrees in each tick. */
  readonly turn: number;
  readonly jumped: boolean;
  readonly parent?: Actor;
}

const NOWHERE: Course = {
  tick: 0,
  position: ZERO,
  velocity: ZERO,
  heading: 0,
  turn: 0,
  jumped: false,
};

function follow(course: Course, tick: number): Course {
  const ticks = Math.max(tick - course.tick, -FARTHEST_BACK_TICKS);
  return {
    ...course,
    position: addScaled(course.position, course.velocity, ticks / TICKS_PER_SECOND),
    heading: wrapDegrees(course.heading + course.turn * ticks),
  };
}

function carry(rider: Sample, parent: Course): Sample {
  const arm = rotate(rider.position, parent.heading);
  const radiansPerS = (parent.turn * TICKS_PER_SECOND * Math.PI) / 180;
  const carried = addScaled(parent.velocity, perp(arm), radiansPerS);
  return {
    position: add(parent.position, arm),
    velocity: add(carried, rotate(rider.velocity, parent.heading)),
    heading: wrapDegrees(parent.heading + rider.heading),
  };
}

export class Actor {
  readonly id: number;
  /** @internal */
  readonly handle: number;
  appearance: Appearance;
  /** Those that components show are named "component.what". */
  readonly properties = new Map<string, Value>();
  outline: Outline | undefined;
  /** @internal Some actor may have a course that rides on this one. */
  hasCarried = false;
  /** The newest first. */
  private courses: Course[] = [];

  /** @internal */
  constructor(id: number, handle: number, appearance: Appearance) {
    this.id = id;
    this.handle = handle;
    this.appearance = appearance;
  }

  get parent(): Actor | undefined {
    return this.courses[0]?.parent;
  }

  has(component: Component): boolean {
    return ((this.appearance.components >> component) & 1) === 1;
  }

  /** @internal Whether it is the actor of that id, or rides on that however indirectly. */
  movesWith(id: number): boolean {
    let carrier: Actor | undefined = this;
    for (let depth = 0; carrier && carrier.id !== id && depth < 32; depth++) {
      carrier = carrier.parent;
    }
    return carrier?.id === id;
  }

  /** @internal */
  hasJustJumped(newestTick: number): boolean {
    const course = this.courses[0] ?? NOWHERE;
    return course.jumped && course.tick + DELAY_TICKS >= newestTick;
  }

  /** Within 10 cm of the truth, at whole ticks from 3 before the newest, if nothing was lost. */
  sample(tick: number): Sample {
    return this.sampleEased(tick, 1);
  }

  /** @internal For drawing: each correction is spread over the ticks before it, so nothing twitches. */
  sampleSmooth(tick: number): Sample {
    return this.sampleEased(tick, DELAY_TICKS);
  }

  /** @internal Returns what that changed, as bits of Change. */
  addCourse(course: Course): number {
    // A newer frame overrules whatever was said about the same ticks.
    const hadJumped = this.courses.some((old) => old.tick >= course.tick && old.jumped);
    const kept = this.courses.filter((old) => old.tick < course.tick).slice(0, COURSES_KEPT - 1);
    const changes =
      (course.parent === this.parent ? 0 : Change.Parent) |
      (course.jumped && !hadJumped ? Change.Teleported : 0);
    this.courses = [hadJumped ? { ...course, jumped: true } : course, ...kept];
    return changes;
  }

  /** @internal Replaces each ride on the parent, or only the newest, by the way that it really went. */
  getOff(parent: Actor, newestTick: number, newestOnly = false): void {
    for (let at = 0; at < (newestOnly ? 1 : this.courses.length); at++) {
      if (this.courses[at].parent === parent) {
        this.straighten(at, at > 0 ? this.courses[at - 1].tick : newestTick);
      }
    }
  }

  private straighten(at: number, ends: number): void {
    const ride = this.courses[at];
    const first = Math.max(ends - COURSES_KEPT, ride.tick);
    const last = Math.max(ends - 1, first);
    const from = this.sample(first);
    const to = this.sample(last);
    const perTick = last > first ? 1 / (last - first) : 0;
    const velocity = scale(subtract(to.position, from.position), perTick * TICKS_PER_SECOND);
    if (first !== ride.tick) {
      this.courses.length = at + 1;
    }
    this.courses[at] = {
      ...from,
      tick: first,
      velocity: { x: Math.round(velocity.x), y: Math.round(velocity.y) },
      turn: wrapDegrees(to.heading - from.heading) * perTick,
      jumped: ride.jumped,
    };
  }

  // Each course starts a little way off from where the one before had led. That gap is closed over
  // the `easeTicks` before the new course begins.
  private sampleLocally(tick: number, easeTicks: number): Course {
    const courses = this.courses;
    let at = 0;
    while (at + 1 < courses.length && courses[at].tick > tick) {
      at++;
    }
    const local = follow(courses[at] ?? NOWHERE, tick);
    let position: Vec2 = local.position;
    let heading = local.heading;
    for (; at > 0; at--) {
      const next = courses[at - 1];
      const share = 1 - (next.tick - tick) / easeTicks;
      if (share <= 0 || next.jumped || next.parent !== courses[at].parent) {
        break;
      }
      const led = follow(courses[at], next.tick);
      position = addScaled(position, subtract(next.position, led.position), share);
      heading = wrapDegrees(heading + wrapDegrees(next.heading - led.heading) * share);
    }
    return { ...local, position, heading };
  }

  private sampleEased(tick: number, easeTicks: number): Sample {
    let local = this.sampleLocally(tick, easeTicks);
    let sample: Sample = {
      position: local.position,
      velocity: local.velocity,
      heading: local.heading,
    };
    // Courses from different ticks can form a ring.
    const climbed = new Set<Actor>();
    while (local.parent && !climbed.has(local.parent)) {
      climbed.add(local.parent);
      local = local.parent.sampleLocally(tick, easeTicks);
      sample = carry(sample, local);
    }
    return sample;
  }
}
