// A client's copy of its part of the world, and how frames change it.
//
// A frame may repeat what an earlier one said, and may speak of an actor whose spawn was lost. The
// first changes nothing, and the second is passed over: the server will say it all again.

import {
  type Box,
  boundingRadius,
  boxAround,
  type Edge,
  headingOf,
  outlineEdges,
  overlaps,
  scale,
  type Vec2,
  ZERO,
} from "../../common/geometry";
import { Actor, type Appearance, Change, type Course } from "./actor";
import {
  type Call,
  entriesOf,
  insist,
  NO_STANDING,
  readAppearance,
  readCall,
  readOutline,
  readValue,
  type Standing,
  type WallChunk,
} from "./decode";
import type * as wire from "./generated/drover/v1/frame_pb";
import type { Scene, Call as WireCall } from "./generated/drover/v1/world_pb";

const DEPARTURES = ["out_of_view", "destroyed", "lifespan", "unloaded", "shutdown"] as const;
export type Departure = (typeof DEPARTURES)[number];

const SLOTS = 2 ** 21;
const PALETTE_SIZE = 32;
const CM_PER_UNIT = 1 / 16;
const DEGREES_PER_UNIT = 360 / 65536;

/**
 * A frame's despawns come first, each while its actor is still there; its spawns, changes and calls
 * come once all of the frame is in. Plain movement is not a change.
 */
export interface ReplicaEvents {
  spawned?(actor: Actor, tick: number): void;
  despawned?(actor: Actor, departure: Departure, tick: number): void;
  /** `changes` is bits of Change. */
  changed?(actor: Actor, changes: number, tick: number): void;
  called?(call: Call, tick: number): void;
}

/** The rounding of moves, from the server's welcome. */
export interface Steps {
  readonly positionStep: number;
  readonly velocityStep: number;
}

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Replica {
  /** Of the newest frame. */
  tick = 0;
  /** 0 until the scene is known; changes whenever it is replaced. */
  sceneSerial = 0;
  sceneName = "";
  /** The world runs from (0, 0) to here. */
  size: Vec2 = ZERO;
  /** Those that the viewpoint has been near. */
  walls: WallChunk[] = [];
  standing: Standing = NO_STANDING;
  /** By id. */
  readonly actors = new Map<number, Actor>();

  private readonly byHandle = new Map<number, Actor>();
  private readonly outlineRadii = new Map<Actor, number>();
  private readonly names = new Map<number, string>([[0, ""]]);
  private readonly palette: (Appearance | undefined)[] = [];
  private readonly parcels = new Map<number, wire.Parcel>();
  /** What the frame being applied has done: bits of Change. */
  private readonly notices = new Map<Actor, number | "spawn">();

  /** @internal */
  constructor(private readonly events: ReplicaEvents) {}

  /** @internal The solid edges, of walls and of outlines at the newest tick, that may touch the box. */
  edgesNear(box: Box, body = 0): Edge[] {
    const edges = this.walls
      .filter((chunk) => overlaps(chunk.bounds, box))
      .flatMap((chunk) => chunk.edges);
    for (const [actor, radius] of this.outlineRadii) {
      const { position, heading } = actor.sample(this.tick);
      const isNear = overlaps(box, boxAround(position, position, radius));
      if (actor.outline?.solid && isNear && !actor.movesWith(body)) {
        edges.push(...outlineEdges(actor.outline, position, heading));
      }
    }
    return edges;
  }

  // The rest is for the session. Each throws a ProtocolError for a message that makes no sense.

  /** @internal */
  applyScene({ name, width, height }: Scene): void {
    insist(width > 0 && height > 0 && Number.isFinite(width + height), "the world has a bad size");
    this.sceneSerial++;
    this.sceneName = name;
    this.size = { x: width, y: height };
    this.walls = [];
  }

  /** @internal */
  holdParcel(parcel: wire.Parcel): void {
    insist(parcel.details, "a parcel is empty");
    this.learnNames(parcel.names);
    this.parcels.set(parcel.details.handle, parcel);
  }

  /** @internal */
  applyCall(message: WireCall, reliable: boolean): void {
    const call = readCall(message, reliable);
    if (call.actor === 0 || this.actors.has(call.actor)) {
      this.events.called?.(call, Number(message.tick));
    }
  }

  /** @internal */
  applyFrame(frame: wire.Frame, steps: Steps): void {
    insist(frame.tick >= this.tick, "a frame goes back in time");
    this.tick = Number(frame.tick);
    for (const despawn of frame.despawns) {
      this.remove(this.byHandle.get(despawn >>> 3), DEPARTURES[despawn & 7] ?? "destroyed");
    }
    this.learnNames(frame.names);
    for (const appearance of frame.appearances) {
      insist(appearance.index < PALETTE_SIZE, "an appearance is outside the palette");
      this.palette[appearance.index] = readAppearance(appearance, this.nameOf(appearance.kind));
    }
    for (const [handle, slot, generation, place] of entriesOf(frame.spawns, 4)) {
      this.applySpawn(handle, generation * SLOTS + slot, place);
    }
    this.applyMoves(frame, steps);
    this.applyPoses(frame.poses.map(Number));
    this.applyRides(frame.rides);
    for (const details of frame.details) {
      this.applyDetails(details);
    }
    this.announce();
    for (const call of frame.calls) {
      this.applyCall(call, false);
    }
  }

  private note(actor: Actor, changes: number): void {
    const notice = this.notices.get(actor) ?? 0;
    if (changes !== 0 && notice !== "spawn") {
      this.notices.set(actor, notice | changes);
    }
  }

  private announce(): void {
    const notices = [...this.notices];
    this.notices.clear();
    for (const [actor, notice] of notices) {
      if (notice === "spawn") {
        this.events.spawned?.(actor, this.tick);
      } else {
        this.events.changed?.(actor, notice, this.tick);
      }
    }
  }

  private learnNames(names: readonly wire.Name[]): void {
    for (const { number, text } of names) {
      if (text === "" && number !== 0) {
        this.names.delete(number);
      } else {
        this.names.set(number, text);
      }
    }
  }

  private nameOf(number: number): string {
    const name = this.names.get(number);
    insist(name !== undefined, "a name was never given");
    return name;
  }

  private remove(actor: Actor | undefined, departure: Departure): void {
    if (!actor) {
      return;
    }
    this.events.despawned?.(actor, departure, this.tick);
    for (const rider of actor.hasCarried ? this.actors.values() : []) {
      this.note(rider, rider.parent === actor ? Change.Parent : 0);
      rider.getOff(actor, this.tick);
    }
    this.notices.delete(actor);
    this.outlineRadii.delete(actor);
    this.byHandle.delete(actor.handle);
    this.actors.delete(actor.id);
  }

  private applySpawn(handle: number, id: number, place: number): void {
    const swatch = this.palette[place >>> 1];
    insist(swatch, "a spawn has no appearance");
    const appearance = { ...swatch, owned: (place & 1) === 1 };
    const known = this.byHandle.get(handle);
    if (known) {
      insist(known.id === id, "a handle is in use");
      this.note(known, isSame(known.appearance, appearance) ? 0 : Change.Appearance);
      known.appearance = appearance;
      return;
    }
    // It may have come back into view, with the despawn of its old handle lost.
    this.remove(this.actors.get(id), "out_of_view");
    const actor = new Actor(id, handle, appearance);
    this.byHandle.set(handle, actor);
    this.actors.set(id, actor);
    this.notices.set(actor, "spawn");
  }

  private addCourse(handle: number, course: Course): void {
    const actor = this.byHandle.get(handle);
    if (actor) {
      this.note(actor, actor.addCourse(course));
    }
  }

  private applyMoves({ moves, originX, originY }: wire.Frame, steps: Steps): void {
    let handle = 0;
    for (let i = 0; i < moves.length; i += 4) {
      const first = moves[i++];
      const age = first & 1 ? moves[i++] : 0;
      insist(i + 4 <= moves.length, "a move is cut short");
      handle += first >> 1;
      const rounded = { x: originX + moves[i], y: originY + moves[i + 1] };
      const velocity = scale({ x: moves[i + 2], y: moves[i + 3] }, steps.velocityStep);
      this.addCourse(handle, {
        tick: this.tick - age,
        position: scale(rounded, steps.positionStep * CM_PER_UNIT),
        velocity,
        heading: headingOf(velocity),
        turn: 0,
        jumped: false,
      });
    }
  }

  private applyPoses(poses: readonly number[]): void {
    for (const [handle, ageAndJump, x, y, vx, vy, heading, turn] of entriesOf(poses, 8)) {
      this.addCourse(handle, {
        tick: this.tick - Math.floor(ageAndJump / 2),
        position: scale({ x, y }, CM_PER_UNIT),
        velocity: { x: vx, y: vy },
        heading: heading * DEGREES_PER_UNIT,
        turn: turn * DEGREES_PER_UNIT,
        jumped: ageAndJump % 2 === 1,
      });
    }
  }

  private applyRides(rides: readonly number[]): void {
    for (const [handle, parentAndJump, x, y, heading] of entriesOf(rides, 5)) {
      const parent = this.byHandle.get(parentAndJump >> 1);
      insist(parent && parent.handle !== handle, "a ride has no parent");
      parent.hasCarried = true;
      // If the new parent seems to ride on the actor, word that it got off is still on its way.
      for (let above: Actor | undefined = parent; above; above = above.parent) {
        if (above.parent?.handle === handle) {
          above.getOff(above.parent, this.tick, true);
          this.note(above, Change.Parent);
        }
      }
      this.addCourse(handle, {
        tick: this.tick,
        position: scale({ x, y }, CM_PER_UNIT),
        velocity: ZERO,
        heading: heading * DEGREES_PER_UNIT,
        turn: 0,
        jumped: (parentAndJump & 1) === 1,
        parent,
      });
    }
  }

  private applyDetails(details: wire.Details): void {
    const actor = this.byHandle.get(details.handle);
    const parcel = this.parcels.get(details.handle);
    if (actor && details.parcel === 0n) {
      this.applyOpened(actor, details);
    } else if (actor && parcel?.details && parcel.number === details.parcel) {
      this.parcels.delete(details.handle);
      this.applyOpened(actor, parcel.details);
    }
  }

  private applyOpened(actor: Actor, details: wire.Details): void {
    const listed = new Map(
      details.properties.map(({ name, value }) => [this.nameOf(name), readValue(value)]),
    );
    for (const name of details.complete ? actor.properties.keys() : []) {
      if (!listed.has(name)) {
        actor.properties.delete(name);
        this.note(actor, Change.Properties);
      }
    }
    for (const [name, value] of listed) {
      this.note(actor, actor.properties.get(name) === value ? 0 : Change.Properties);
      actor.properties.set(name, value);
    }
    if (details.outline) {
      const outline = details.outline.points.length > 0 ? readOutline(details.outline) : undefined;
      this.note(actor, isSame(actor.outline, outline) ? 0 : Change.Outline);
      actor.outline = outline;
      if (outline) {
        this.outlineRadii.set(actor, boundingRadius(outline));
      } else {
        this.outlineRadii.delete(actor);
      }
    }
  }
}
