// The session that the C client recorded, played to this one. docs/protocol.md describes the file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { type Actor, type Sample, Session } from "drover-client";
import { seeded } from "./random";

interface Line {
  time: number;
  steer: [number, number];
  received: string[];
  replica?: unknown;
}

const DELAY_TICKS = 3;
const STEER_FULL = 127;
const TOLERANCE = 0.1;
const readLines = (name: string): Line[] =>
  readFileSync(`${process.env.DROVER_SOURCE}/tests/fixtures/${name}`, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const LINES = readLines("session-1.jsonl");

function assertAgrees(actual: unknown, expected: unknown, where: string): void {
  if (typeof actual === "number" && typeof expected === "number") {
    assert.ok(Math.abs(actual - expected) <= TOLERANCE, `${where} is ${actual}, not ${expected}`);
  } else if (actual instanceof Object && expected instanceof Object) {
    assert.deepEqual(Object.keys(actual).sort(), Object.keys(expected).sort(), where);
    for (const [key, value] of Object.entries(actual)) {
      assertAgrees(value, Reflect.get(expected, key), `${where}.${key}`);
    }
  } else {
    assert.equal(actual, expected, where);
  }
}

const describeSample = ({ position, heading }: Sample) => [position.x, position.y, heading];

function describeActor(actor: Actor, newestTick: number, drawnTick: number) {
  const { kind, look, colour, cullDistance, components, owned } = actor.appearance;
  return {
    ...{ kind, look, colour, cull_distance: cullDistance, components, owned },
    parent: actor.parent?.id ?? 0,
    corners: actor.outline?.points.length ?? 0,
    properties: Object.fromEntries(actor.properties),
    sample: describeSample(actor.sample(newestTick - DELAY_TICKS)),
    smooth: describeSample(actor.sampleSmooth(drawnTick)),
  };
}

function describeReplica({ replica }: Session, drawnTick: number) {
  const actors = [...replica.actors.values()];
  return {
    tick: replica.tick,
    scene: replica.sceneName,
    width: replica.size.x,
    wall_chunks: replica.walls.length,
    score: replica.standing.teams[0].score,
    actors: Object.fromEntries(
      actors.map((actor) => [actor.id, describeActor(actor, replica.tick, drawnTick)]),
    ),
  };
}

/** A session, and what it has sent and announced since the last line. */
class Player {
  readonly sent: string[] = [];
  private readonly events: [string, number, number][] = [];
  readonly session: Session;

  constructor(password?: string) {
    this.session = new Session(
      {
        name: "Zoë",
        password,
        plain: true,
        features: [],
        send: (bytes) => this.sent.push(Buffer.from(bytes).toString("base64")),
        events: {
          spawned: ({ id }, tick) => this.events.push(["spawn", id, tick]),
          despawned: ({ id }, _, tick) => this.events.push(["despawn", id, tick]),
          changed: ({ id }, _, tick) => this.events.push(["change", id, tick]),
          called: ({ actor }, tick) => this.events.push(["call", actor, tick]),
        },
      },
      0,
    );
  }

  /** Takes a line's time, steer and received messages, and returns the whole line. */
  play({ time, steer, received, replica }: Line, damage?: (bytes: Buffer) => void) {
    const session = this.session;
    session.steer({ x: steer[0] / STEER_FULL, y: steer[1] / STEER_FULL });
    for (const text of received) {
      const bytes = Buffer.from(text, "base64");
      damage?.(bytes);
      session.receive(bytes, time);
    }
    session.update(time);
    const drawnTick = session.drawnTick(time + 0.01);
    const { position, heading } = session.predictedHerder(time + 0.01);
    return {
      ...{ time, steer, received, sent: this.sent.splice(0), events: this.events.splice(0) },
      drawn_tick: drawnTick,
      ...(session.herder ? { herder: [position.x, position.y] } : {}),
      ...(session.vehicleId ? { heading } : {}),
      ...(replica ? { replica: describeReplica(session, drawnTick) } : {}),
    };
  }
}

function playAll(password?: string): Player {
  const player = new Player(password);
  for (const line of LINES) {
    player.play(line);
  }
  return player;
}

test("the replica, the prediction and every byte sent agree with the C client's", () => {
  const player = new Player("open sesame");
  for (const [index, line] of LINES.entries()) {
    assertAgrees(player.play(line), line, `line ${index + 1}`);
  }
  assert.equal(player.session.status.state, "joined");
});

test("so does the prediction of a vehicle, along a fence and into a parked car", () => {
  const player = new Player("open sesame");
  for (const [index, line] of readLines("session-2.jsonl").entries()) {
    assertAgrees(player.play(line), line, `line ${index + 1}`);
  }
});

test("a challenge with no password to hand ends the session", () => {
  assert.equal(playAll().session.status.reason, "password_needed");
});

test("a steer is never longer than full speed", () => {
  const { session, sent } = playAll("open sesame");
  session.steer({ x: 30, y: -40 });
  session.update(session.nextUpdateS);
  const zigzag = [2 * Math.round(0.6 * STEER_FULL), 2 * Math.round(0.8 * STEER_FULL) - 1];
  const input = sent.map((text) => Buffer.from(text, "base64")).find((bytes) => bytes[0] === 0x0a);
  assert.deepEqual([...(input?.subarray(-4) ?? [])], [zigzag[0], 1, zigzag[1], 1]);
});

test("a call is sent only on one's own actor, and within the limits", () => {
  const { session, sent } = playAll("open sesame");
  const other = [...session.replica.actors.values()].find((actor) => !actor.appearance.owned);
  assert.ok(session.herder && other);
  const call = { actor: session.herder.id, name: "use", args: [1.5, true, "é"], reliable: true };
  const text = "é".repeat(128);
  const wrongs = [
    { actor: other.id },
    { name: "" },
    { name: "a".repeat(65) },
    { args: [Number.NaN] },
    { args: [`${text}a`] },
    { args: Array(9).fill(0) },
    { args: Array(5).fill(text) },
  ];
  for (const wrong of wrongs) {
    assert.equal(session.call({ ...call, ...wrong }), false, JSON.stringify(wrong));
  }
  assert.deepEqual(sent, []);
  assert.ok(session.call(call));
  assert.equal(sent.length, 1);
});

test("damaged messages end the session or are borne, and never throw", () => {
  const random = seeded(1);
  let ended = 0;
  for (let run = 0; run < 60; run++) {
    const player = new Player("open sesame");
    for (const line of LINES.slice(0, 70)) {
      player.play(line, (bytes) => {
        bytes[random(bytes.length)] ^= random(15) === 0 ? 1 << random(8) : 0;
      });
    }
    ended += Number(player.session.status.reason === "bad_message");
  }
  assert.ok(ended > 10, `${ended} ended`);
});
