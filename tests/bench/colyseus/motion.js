// The two ways in which the peer describes a moving actor. Both round as drover does, and neither
// sends a heading, since a sheep faces the way that it goes.

import { schema, t } from "@colyseus/schema";

const TICKS_PER_SECOND = 30;
const POSITION_STEP_CM = 2;
const VELOCITY_STEP_CM_PER_S = 4;
const TOLERANCE_CM = 10;

/**
 * @template {typeof import("@colyseus/schema").Schema} Type
 * @typedef {object} Motion
 * @property {Type} Actor
 * @property {(actors: InstanceType<Type>[], positions: Float32Array, tick: number) => void} update
 *   The server's work for a tick.
 * @property {(actor: InstanceType<Type>, tick: number) => number[]} locate
 *   Where a client believes that an actor is.
 */

const Placed = schema({ x: t.uint16(), y: t.uint16() }, "Placed");

/**
 * The usual way: assign every position, and let Colyseus see which have changed.
 * @returns {Motion<typeof Placed>}
 */
export function plainMotion() {
  return {
    Actor: Placed,
    update(actors, positions) {
      for (let i = 0; i < actors.length; i++) {
        actors[i].x = Math.round(positions[2 * i] / POSITION_STEP_CM);
        actors[i].y = Math.round(positions[2 * i + 1] / POSITION_STEP_CM);
      }
    },
    locate: (actor) => [actor.x * POSITION_STEP_CM, actor.y * POSITION_STEP_CM],
  };
}

const Reckoned = schema(
  { x: t.uint16(), y: t.uint16(), vx: t.int16(), vy: t.int16(), since: t.uint16() },
  "Reckoned",
);

/** @type {(start: number, velocity: number, ticks: number) => number} */
const reckon = (start, velocity, ticks) =>
  start * POSITION_STEP_CM + (velocity * VELOCITY_STEP_CM_PER_S * ticks) / TICKS_PER_SECOND;

/**
 * drover's rule, added by hand: an actor gets a new course only when the old one is 10 cm out, and
 * the new one leans into its acceleration, as in server/replication/courses.c.
 * @param {number} count
 * @returns {Motion<typeof Reckoned>}
 */
export function reckonedMotion(count) {
  const last = new Float32Array(2 * count);
  const beforeLast = new Float32Array(2 * count);

  /** @type {(actor: InstanceType<typeof Reckoned>, i: number, x: number, y: number) => void} */
  function setCourse(actor, i, x, y) {
    const vx = (x - last[2 * i]) * TICKS_PER_SECOND;
    const vy = (y - last[2 * i + 1]) * TICKS_PER_SECOND;
    const ax = (x - 2 * last[2 * i] + beforeLast[2 * i]) * TICKS_PER_SECOND ** 2;
    const ay = (y - 2 * last[2 * i + 1] + beforeLast[2 * i + 1]) * TICKS_PER_SECOND ** 2;
    const leanSeconds = Math.min(0.2, Math.sqrt(6 / Math.sqrt(ax * ax + ay * ay)));
    actor.x = Math.round(x / POSITION_STEP_CM);
    actor.y = Math.round(y / POSITION_STEP_CM);
    actor.vx = Math.round((vx + ax * leanSeconds) / VELOCITY_STEP_CM_PER_S);
    actor.vy = Math.round((vy + ay * leanSeconds) / VELOCITY_STEP_CM_PER_S);
  }

  return {
    Actor: Reckoned,
    update(actors, positions, tick) {
      if (tick === 0) {
        last.set(positions);
        beforeLast.set(positions);
      }
      for (let i = 0; i < actors.length; i++) {
        const actor = actors[i];
        const age = tick - actor.since;
        const dx = reckon(actor.x, actor.vx, age) - positions[2 * i];
        const dy = reckon(actor.y, actor.vy, age) - positions[2 * i + 1];
        if (tick === 0 || dx * dx + dy * dy > TOLERANCE_CM ** 2) {
          setCourse(actor, i, positions[2 * i], positions[2 * i + 1]);
          actor.since = tick;
        }
      }
      beforeLast.set(last);
      last.set(positions);
    },
    locate: (actor, tick) => [
      reckon(actor.x, actor.vx, tick - actor.since),
      reckon(actor.y, actor.vy, tick - actor.since),
    ],
  };
}
