// Moves the player's own herder at once, without waiting for the server, and with it any vehicle
// that it drives.
//
// Each frame says where the herder really was after some steer. Taking the later steers again from
// there gives where it will be. Any difference from the last guess is hidden at first and then let
// go, so the picture never jumps.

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
  overlaps,
  type Sample,
  scale,
  subtract,
  TICKS_PER_SECOND,
  type Vec2,
  wrapDegrees,
  ZERO,
} from "../../common/geometry";
import { type Actor, Component } from "./actor";
import { type Chassis, drivingReach, sidesOf, stepDriving } from "./driving";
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
  const { radius, maxSpeed } = herder.appearance;
  const wanted = scale(steer, maxSpeed);
  const change = limit(subtract(wanted, motion.velocity), SPEED_CHANGE_PER_TICK);
  const velocity = toFloats(add(motion.velocity, change));
  const { position } = motion;
  const edges = replica.edgesNear(
    boxAround(position, position, radius + length(velocity) * TICK_S + 2),
    herder.id,
  );
  return slideStep({ position, velocity }, radius, { worldSize: replica.size, edges });
}

/** Where a vehicle that moves will be is not known, so a crash with one is left to the server. */
function stepVehicle(chassis: Chassis, steer: Vec2, wheel: Wheel, replica: Replica): Chassis {
  const { position, speed } = chassis;
  const box = boxAround(position, position, drivingReach(speed, wheel.maxSpeed));
  const edges = replica.edgesNear(box, wheel.vehicle);
  for (const other of replica.actors.values()) {
    if (other.has(Component.Vehicle) && other.id !== wheel.vehicle && !other.parent) {
      const at = other.sample(replica.tick);
      const sides = equal(at.velocity, ZERO) ? sidesOf(at) : [];
      edges.push(...sides.filter(({ a, b }) => overlaps(box, boxAround(a, b, 0))));
    }
  }
  return stepDriving(chassis, steer, wheel.maxSpeed, { worldSize: replica.size, edges });
}

/** What the herder drives; vehicle 0 for nothing. */
interface Wheel {
  readonly vehicle: number;
  readonly maxSpeed: number;
}

/** What a frame says of the herder; id 0 for none. On foot only its motion counts. */
export interface HerderState extends Chassis, Wheel {
  readonly id: number;
}

export class Prediction {
  /** The number of the newest steer. */
  newest = 0;
  /** The last few, oldest first. */
  readonly steers: Vec2[] = [];
  private newestS = 0;
  private herderId = 0;
  private wheel: Wheel = { vehicle: 0, maxSpeed: 0 };
  private chassis: Chassis = { position: ZERO, velocity: ZERO, heading: 0, speed: 0 };
  /** Of a vehicle in the newest step, in degrees. */
  private turn = 0;
  /** The part of the corrections that was not yet shown at `hiddenS`. */
  private hidden = ZERO;
  private hiddenDegrees = 0;
  private hiddenS = 0;

  constructor(private readonly replica: Replica) {}

  get herder(): Actor | undefined {
    return this.replica.actors.get(this.herderId);
  }

  /** The id of the vehicle that it drives, or 0. */
  get vehicleId(): number {
    return this.herder ? this.wheel.vehicle : 0;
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
      this.takeSteers([steer], herder);
      if (this.wheel.vehicle === 0 && !equal(this.chassis.velocity, ZERO)) {
        this.chassis = { ...this.chassis, heading: headingOf(this.chassis.velocity) };
      }
    }
  }

  /** The steers after the one of this number, but no more than the newest `most`. */
  steersAfter(number: number, most = MOST_TICKS_AHEAD): Vec2[] {
    return this.steers.slice(this.steers.length - Math.min(this.newest - number, most));
  }

  /** Takes the server's word. */
  correct(truth: HerderState, steerNumber: number, nowS: number): void {
    const { actors, tick } = this.replica;
    const herder = actors.get(truth.id);
    const isNew = this.herder !== herder || this.wheel.vehicle !== truth.vehicle;
    this.herderId = herder ? truth.id : 0;
    if (!herder) {
      return;
    }
    const shown = this.sample(nowS);
    const drives = truth.vehicle !== 0;
    this.wheel = truth;
    this.chassis = drives ? truth : { ...truth, heading: this.chassis.heading };
    this.turn = drives ? this.turn : 0;
    this.takeSteers(this.steersAfter(steerNumber), herder);

    this.hidden = ZERO;
    this.hiddenDegrees = 0;
    this.hiddenS = nowS;
    const corrected = this.sample(nowS);
    const gap = subtract(shown.position, corrected.position);
    const hasJumped = (drives ? actors.get(truth.vehicle) : herder)?.hasJustJumped(tick);
    if (!isNew && !hasJumped && length(gap) < LONGEST_EASED_CM) {
      this.hidden = gap;
      this.hiddenDegrees = wrapDegrees(shown.heading - corrected.heading);
    }
  }

  sample(nowS: number): Sample {
    // The newest step is drawn over the tick that follows its steer.
    const leftS = clamp(this.newestS + TICK_S - nowS, 0, TICK_S);
    const { position, velocity, heading } = this.chassis;
    const stillHidden = Math.exp(Math.min(0, this.hiddenS - nowS) / EASING_S);
    const stepped = heading - this.turn * leftS * TICKS_PER_SECOND;
    return {
      position: addScaled(addScaled(position, velocity, -leftS), this.hidden, stillHidden),
      velocity,
      heading: wrapDegrees(stepped + this.hiddenDegrees * stillHidden),
    };
  }

  private takeSteers(steers: Vec2[], herder: Actor): void {
    const { replica, wheel } = this;
    if (replica.standing.paused) {
      this.chassis = { ...this.chassis, velocity: ZERO };
      this.turn = 0;
      return;
    }
    for (const steer of steers) {
      const share = limit(scale(steer, 1 / STEER_FULL), 1);
      const before = this.chassis;
      this.chassis =
        wheel.vehicle === 0
          ? { ...before, ...stepHerder(before, share, herder, replica) }
          : stepVehicle(before, share, wheel, replica);
      this.turn = wrapDegrees(this.chassis.heading - before.heading);
    }
  }
}
