// Reads the wire's shapes and values into the replica's own, and checks them on the way.

import { fromBinary } from "@bufbuild/protobuf";
import type { Box, Edge, Outline } from "../../common/geometry";
import { type Appearance, LOOKS, type Value } from "./actor";
import type * as frame from "./generated/drover/v1/frame_pb";
import { type ServerMessage, ServerMessageSchema } from "./generated/drover/v1/wire_pb";
import type * as world from "./generated/drover/v1/world_pb";
import type { HerderState } from "./prediction";

/** The server sent something that no server should. */
export class ProtocolError extends Error {}

export function insist(condition: unknown, what: string): asserts condition {
  if (!condition) {
    throw new ProtocolError(what);
  }
}

export interface WallChunk {
  readonly bounds: Box;
  /** The blocked area, to draw. */
  readonly solids: readonly Outline[];
  /** Its border, to collide with. */
  readonly edges: readonly Edge[];
}

const PHASES = ["none", "waiting", "playing", "over"] as const;
const OUTCOMES = ["unsaid", "won", "lost", "team_won", "player_won"] as const;

export interface Standing {
  readonly phase: (typeof PHASES)[number];
  readonly round: number;
  /** The ticks between which the phase runs. `ends` is 0 if it has no clock. */
  readonly started: number;
  readonly ends: number;
  readonly flock: number;
  readonly penned: number;
  /** The round ends when so many are penned; 0 for no goal. */
  readonly goal: number;
  /** At least one: with no teams, all play in one that has no name. */
  readonly teams: readonly { readonly name: string; readonly score: number }[];
  /** By the host: ticks stand still, and steering does nothing. */
  readonly paused: boolean;
  /** What the game says of a round that is over; may be empty. */
  readonly result: string;
  /** Who the game has said that the winner is. */
  readonly outcome: (typeof OUTCOMES)[number];
  /** For "team_won", an index into `teams`; for "player_won", a player's number. */
  readonly winner: number;
}

export const NO_STANDING: Standing = {
  phase: "none",
  result: "",
  outcome: "unsaid",
  winner: 0,
  round: 0,
  started: 0,
  ends: 0,
  flock: 0,
  penned: 0,
  goal: 0,
  teams: [{ name: "", score: 0 }],
  paused: false,
};

/** A named message about an actor, or with actor 0 about the game as a whole. */
export interface Call {
  readonly actor: number;
  readonly name: string;
  readonly args: readonly Value[];
  readonly reliable: boolean;
}

export interface Room {
  /** What others need to join it. */
  readonly code: string;
  readonly listed: boolean;
  /** A player's number, or 0 for nobody. */
  readonly leader: number;
  readonly scene: string;
  readonly bots: number;
  readonly warmUp: boolean;
}

/** @internal */
export function unpack(bytes: Uint8Array): ServerMessage {
  try {
    return fromBinary(ServerMessageSchema, bytes);
  } catch {
    throw new ProtocolError("a message is not protobuf");
  }
}

/** Cuts a flat list into its entries. */
export function entriesOf(list: readonly number[], size: number): number[][] {
  insist(list.length % size === 0 && list.every(Number.isFinite), "a list is malformed");
  return Array.from({ length: list.length / size }, (_, i) => list.slice(i * size, (i + 1) * size));
}

/** @internal */
export function readValue(wire: world.Value | undefined): Value {
  const value = wire?.value.value;
  insist(value !== undefined, "a value is missing");
  insist(typeof value !== "number" || Number.isFinite(value), "a number is not finite");
  return value;
}

/** @internal */
export function readCall(wire: world.Call, reliable: boolean): Call {
  return {
    actor: Number(wire.actor),
    name: wire.name,
    args: wire.arguments.map(readValue),
    reliable,
  };
}

/** @internal */
export function readOutline({ points, thickness, aligned, solid }: world.Outline): Outline {
  insist(thickness >= 0 && Number.isFinite(thickness), "an outline has a bad thickness");
  return { points: entriesOf(points, 2).map(([x, y]) => ({ x, y })), thickness, aligned, solid };
}

/** @internal */
export function readWallChunk(wire: world.WallChunk): WallChunk {
  return {
    bounds: { min: { x: wire.left, y: wire.top }, max: { x: wire.right, y: wire.bottom } },
    solids: wire.solids.map(readOutline),
    edges: entriesOf(wire.edges, 5).map(([x1, y1, x2, y2, radius]) => ({
      a: { x: x1, y: y1 },
      b: { x: x2, y: y2 },
      radius,
    })),
  };
}

/** @internal */
export function readStanding(wire: world.Standing): Standing {
  const teams = wire.teams.map(({ name, score }) => ({ name, score }));
  return {
    phase: PHASES[wire.phase] ?? "none",
    round: wire.round,
    started: Number(wire.started),
    ends: Number(wire.ends),
    flock: wire.flock,
    penned: wire.penned,
    goal: wire.goal,
    result: wire.result,
    outcome: OUTCOMES[wire.outcome] ?? "unsaid",
    winner: wire.winner,
    teams: teams.length > 0 ? teams : NO_STANDING.teams,
    paused: wire.paused,
  };
}

/** @internal */
export function readAppearance(wire: frame.Appearance, kind: string): Appearance {
  const { colour, radius, maxSpeed, neighbourRadius, cullDistance, components } = wire;
  const sizes = { radius, maxSpeed, neighbourRadius, cullDistance };
  insist(
    Object.values(sizes).every((size) => size >= 0 && Number.isFinite(size)),
    "an appearance has a bad size",
  );
  const look = LOOKS[wire.look] ?? "ball";
  return { kind, look, lookNumber: wire.look, colour, ...sizes, components, owned: false };
}

/** @internal */
export function readRoom({ code, listed, leader, scene, bots, warmUp }: Room): Room {
  return { code, listed, leader, scene, bots, warmUp };
}

/** @internal With no herder, its id is 0. */
export function readHerder(wire: frame.Frame["herder"]): HerderState {
  const { actor = 0n, x = 0, y = 0, vx = 0, vy = 0 } = wire ?? {};
  const { vehicle = 0n, heading = 0, speed = 0, maxSpeed = 0 } = wire ?? {};
  insist(Number.isFinite(x + y + vx + vy), "the herder is nowhere");
  insist(Number.isFinite(heading + speed + maxSpeed) && maxSpeed >= 0, "the vehicle is nowhere");
  const chassis = { position: { x, y }, velocity: { x: vx, y: vy }, heading, speed };
  return { ...chassis, id: Number(actor), vehicle: Number(vehicle), maxSpeed };
}
