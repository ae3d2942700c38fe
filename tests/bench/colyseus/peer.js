// Usage: node peer.js plain|reckoning ACTORS VIEWPOINTS CULL_CM TICKS_PER_TURN
//
// Replicates a trace with @colyseus/schema, encoding as a Colyseus room does: a map of actors
// behind a StateView for each client, one shared pass in a tick and then one for each view.
//
// A tick of the trace is the float x and y of every actor, and then of every viewpoint. For each
// turn of ticks on its input, it prints the processor seconds, the bytes, the visible actors summed
// over ticks and clients, and the largest error in centimetres that a decoding client has seen.
//
// Colyseus leaves it to the game to find what each client can see. That is done here off the clock.

import { readSync, writeSync } from "node:fs";
import { Decoder, Encoder, StateView, schema, t } from "@colyseus/schema";
import { plainMotion, reckonedMotion } from "./motion.js";

const LEAVE_MARGIN = 1.05;
// To keep the run short, only one client in so many decodes what it is sent.
const DECODING_STRIDE = 25;

const [actorCount, clientCount, cullCm, turnTicks] = process.argv.slice(3).map(Number);
/** @type {import("./motion.js").Motion<any>} */
const motion = process.argv[2] === "reckoning" ? reckonedMotion(actorCount) : plainMotion();

// Room for every view's patch, so that the encoder never has to grow its buffer and start again.
Encoder.BUFFER_SIZE = 4 << 20;
const State = schema({ tick: t.uint16(), actors: t.map(motion.Actor).view() }, "State");
const state = new State();
const encoder = new Encoder(state);
const actors = Array.from({ length: actorCount }, () => new motion.Actor());
// Keys cross the wire, so they are as short as can be.
const KEY_RADIX = 36;
for (const [i, actor] of actors.entries()) {
  state.actors.set(i.toString(KEY_RADIX), actor);
}

const clients = Array.from({ length: clientCount }, (_, i) => ({
  view: new StateView(),
  sees: new Uint8Array(actorCount),
  seenCount: 0,
  decoder: i % DECODING_STRIDE === 0 ? new Decoder(new State()) : null,
}));

/**
 * What one client is told in one tick.
 * @typedef {{entering: number[], leaving: number[], seenCount: number, patch?: Uint8Array}} Sight
 * @typedef {{number: number, positions: Float32Array, sights: Sight[]}} Tick
 */

/** @type {(client: typeof clients[0], positions: Float32Array, x: number, y: number) => Sight} */
function look(client, positions, x, y) {
  const reachSquared = [cullCm ** 2, (cullCm * LEAVE_MARGIN) ** 2];
  const entering = [];
  const leaving = [];
  for (let i = 0; i < actorCount; i++) {
    const dx = positions[2 * i] - x;
    const dy = positions[2 * i + 1] - y;
    const saw = client.sees[i];
    if (Number(dx * dx + dy * dy <= reachSquared[saw]) !== saw) {
      client.sees[i] = 1 - saw;
      saw ? leaving.push(i) : entering.push(i);
    }
  }
  client.seenCount += entering.length - leaving.length;
  return { entering, leaving, seenCount: client.seenCount };
}

/**
 * All that is timed. Returns the bytes sent.
 * @param {Tick} tick
 */
function replicate({ number, positions, sights }) {
  state.tick = number;
  motion.update(actors, positions, number);
  for (let i = 0; i < clientCount; i++) {
    for (const actor of sights[i].entering) clients[i].view.add(actors[actor]);
    for (const actor of sights[i].leaving) clients[i].view.remove(actors[actor]);
  }
  const cursor = { offset: 0 };
  encoder.encode(cursor);
  const sharedOffset = cursor.offset;
  let bytes = 0;
  for (let i = 0; i < clientCount; i++) {
    const patch = encoder.encodeView(clients[i].view, sharedOffset, cursor);
    bytes += patch.byteLength;
    if (clients[i].decoder) sights[i].patch = patch;
  }
  encoder.discardChanges();
  return bytes;
}

/**
 * Returns the largest error in what the decoding clients now believe.
 * @param {Tick} tick
 */
function decode({ number, positions, sights }) {
  let worstCm = 0;
  for (const [i, { decoder }] of clients.entries()) {
    const { patch, seenCount } = sights[i];
    if (!decoder || !patch) continue;
    decoder.decode(patch);
    const known = decoder.state.actors;
    if (known.size !== seenCount) {
      throw new Error(`at tick ${number}, client ${i} has ${known.size} actors of ${seenCount}`);
    }
    for (const [key, actor] of known) {
      const at = 2 * Number.parseInt(key, KEY_RADIX);
      const [x, y] = motion.locate(actor, decoder.state.tick);
      worstCm = Math.max(worstCm, Math.hypot(x - positions[at], y - positions[at + 1]));
    }
  }
  return worstCm;
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/**
 * Returns false at the end of the input.
 * @param {Float32Array} into
 */
function readFully(into) {
  for (let done = 0; done < into.byteLength; ) {
    const size = readSync(0, into, done, into.byteLength - done, null);
    if (size === 0) return false;
    done += size;
  }
  return true;
}

const tickFloats = 2 * (actorCount + clientCount);
const trace = new Float32Array(turnTicks * tickFloats);
for (let firstTick = 0; readFully(trace); firstTick += turnTicks) {
  const ticks = Array.from({ length: turnTicks }, (_, i) => {
    const positions = trace.subarray(i * tickFloats, i * tickFloats + 2 * actorCount);
    const eyes = trace.subarray(i * tickFloats + 2 * actorCount);
    const sights = clients.map((client, c) =>
      look(client, positions, eyes[2 * c], eyes[2 * c + 1]),
    );
    return { number: firstTick + i, positions, sights };
  });

  const started = cpuSeconds();
  const bytes = ticks.reduce((sum, tick) => sum + replicate(tick), 0);
  const seconds = cpuSeconds() - started;

  const visible = ticks.flatMap((tick) => tick.sights).reduce((sum, s) => sum + s.seenCount, 0);
  writeSync(1, `${seconds} ${bytes} ${visible} ${Math.max(...ticks.map(decode))}\n`);
}
