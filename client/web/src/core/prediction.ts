// Moves the player's own herder at once, without waiting for the server.
//
// Each frame says where the herder really was after some steer. Taking the later steers again from
// there gives where it will be. Any difference from the last guess is hidden at first and then let
// go, so the picture never jumps.

import type { Actor } from "./actor";
import {
  add,
  addScaled,
  boxAround,
  clamp,
  equal,
  headingOf,
  length,
  limit,
  type Motion,
  type Sample,
  scale,
  subtract,
  TICKS_PER_SECOND,
  type Vec2,
  ZERO,
} from "./geometry";
import type { Replica } from "./replica";
import { slideStep, toFloats } from "./slide";

/** A steer's length for top speed. Steers are whole numbers. */
export const STEER_FULL = 127;

const TICK_S = 1 / TICKS_PER_SECOND;
const SPEED_CHANGE_PER_TICK = 2000 / TICKS_PER_SECOND;
const MOST_TICKS_AHEAD = 64;
const EASING_S = 0.1;
/** Past this a correction is shown as the jump that it is. */
const LONGEST_EASED_CM = 500;

/** One tick, as common/motion/herder.c takes it on the server. */
function stepHerder(motion: Motion, steer: Vec2, herder: Actor, replica: Replica): Motion {
  if (replica.standing.paused) {
    return { position: motion.position, velocity: ZERO };
  }
  const { radius, maxSpeed } = herder.appearance;
  const wanted = scale(limit(scale(steer, 1 / STEER_FULL), 1), maxSpeed);
  const change = limit(subtract(wanted, motion.velocity), SPEED_CHANGE_PER_TICK);
  const velocity = toFloats(add(motion.velocity, change));
  const { position } = motion;
  const edges = replica.edgesNear(
    boxAround(position, position, radius + length(velocity) * TICK_S + 2),
  );
  return slideStep({ position, velocity }, radius, { worldSize: replica.size, edges });
}

export class Prediction {
  /** The number of the newest steer. */
  newest = 0;
  /** The last few, oldest first. */
  readonly steers: Vec2[] = [];
  private newestS = 0;
  private herderId = 0;
  private motion: Motion = { position: ZERO, velocity: ZERO };
  private heading = 0;
  /** The part of the corrections that was not yet shown at `hiddenS`. */
  private hidden = ZERO;
  private hiddenS = 0;

  constructor(private readonly replica: Replica) {}

  get herder(): Actor | undefined {
    return this.replica.actors.get(this.herderId);
  }

  /** Takes the next steer, which is due at that time. */
  advance(steer: Vec2, dueS: number): void {
    this.newest++;
    this.newestS = dueS;
    if (this.steers.push(steer) > MOST_TICKS_AHEAD) {
      this.steers.shift();
    }
    const herder = this.herder;
    if (herder) {
      this.motion = stepHerder(this.motion, steer, herder, this.replica);
      if (!equal(this.motion.velocity, ZERO)) {
        this.heading = headingOf(this.motion.velocity);
      }
    }
  }

  /** The steers after the one of this number, but no more than the newest `most`. */
  steersAfter(number: number, most = MOST_TICKS_AHEAD): Vec2[] {
    return this.steers.slice(this.steers.length - Math.min(this.newest - number, most));
  }

  /** Takes the server's word, with id 0 for no herder. */
  correct(id: number, truth: Motion, steerNumber: number, nowS: number): void {
    const herder = this.replica.actors.get(id);
    const isNew = this.herder !== herder;
    this.herderId = herder ? id : 0;
    if (!herder) {
      return;
    }
    const shown = this.sample(nowS).position;
    this.motion = this.steersAfter(steerNumber).reduce(
      (motion, steer) => stepHerder(motion, steer, herder, this.replica),
      this.replica.standing.paused ? { position: truth.position, velocity: ZERO } : truth,
    );

    this.hidden = ZERO;
    this.hiddenS = nowS;
    const gap = subtract(shown, this.sample(nowS).position);
    if (!isNew && !herder.hasJustJumped(this.replica.tick) && length(gap) < LONGEST_EASED_CM) {
      this.hidden = gap;
    }
  }

  sample(nowS: number): Sample {
    // The newest step is drawn over the tick that follows its steer.
    const leftS = clamp(this.newestS + TICK_S - nowS, 0, TICK_S);
    const { position, velocity } = this.motion;
    const stillHidden = Math.exp(Math.min(0, this.hiddenS - nowS) / EASING_S);
    return {
      position: addScaled(addScaled(position, velocity, -leftS), this.hidden, stillHidden),
      velocity,
      heading: this.heading,
    };
  }
}
