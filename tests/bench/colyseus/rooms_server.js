// Usage: node rooms_server.js SHEEP PLAYERS
//
// A whole Colyseus server of meadows, on a free port of loopback. It has Colyseus's own input
// buffers and fixed timestep, and sends a patch after each step. The state is as small as it can
// be: positions in 16 bits, no headings, and no views, so a room encodes once for all its clients.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Flock, SIDE_CM } from "./flock.js";

const TICKS_PER_SECOND = 30;
const HERDER_SPEED = 900;
const STEER_FULL = 127;

const [sheepCount, seats] = process.argv.slice(2).map(Number);

const Place = schema({ x: t.uint16(), y: t.uint16() }, "Place");
const State = schema({ sheep: t.array(Place), herders: t.map(Place) }, "State");
const Steer = schema({ x: t.int8(), y: t.int8() }, "Steer");

/** @type {(cm: number) => number} */
const keepInside = (cm) => Math.min(Math.max(cm, 0), SIDE_CM);

class Meadow extends Room {
  maxClients = seats;
  state = new State();
  steers = this.defineInput(Steer);
  flock = new Flock(sheepCount);
  sheep = Array.from({ length: sheepCount }, () => new Place({ x: 0, y: 0 }));
  /** @type {{id: string, x: number, y: number, place: InstanceType<typeof Place>}[]} */
  herders = [];

  onCreate() {
    this.state.sheep.push(...this.sheep);
    this.setFixedTimestep(({ dt }) => this.step(dt), TICKS_PER_SECOND);
    this.patchRate = null;
  }

  /** @param {import("@colyseus/core").Client} client */
  onJoin({ sessionId }) {
    const herder = { id: sessionId, x: 3000, y: 7500, place: new Place({ x: 3000, y: 7500 }) };
    this.herders.push(herder);
    this.state.herders.set(sessionId, herder.place);
  }

  /** @param {import("@colyseus/core").Client} client */
  onLeave({ sessionId }) {
    this.herders = this.herders.filter(({ id }) => id !== sessionId);
    this.state.herders.delete(sessionId);
  }

  /** @param {number} dt */
  step(dt) {
    const stride = (HERDER_SPEED * dt) / STEER_FULL;
    for (const herder of this.herders) {
      for (const steer of this.steers.get(herder.id)) {
        herder.x = keepInside(herder.x + steer.x * stride);
        herder.y = keepInside(herder.y + steer.y * stride);
      }
      herder.place.x = Math.round(herder.x);
      herder.place.y = Math.round(herder.y);
    }
    this.flock.step(dt, this.herders);
    for (let i = 0; i < sheepCount; i++) {
      this.sheep[i].x = Math.round(this.flock.x[i]);
      this.sheep[i].y = Math.round(this.flock.y[i]);
    }
    this.broadcastPatch();
  }
}

const transport = new WebSocketTransport({ perMessageDeflate: false, pingInterval: 0 });
const server = defineServer({ greet: false, transport, rooms: { meadow: defineRoom(Meadow) } });
await server.listen(0, "127.0.0.1");
const { port } = /** @type {import("node:net").AddressInfo} */ (transport.server?.address() ?? {});
console.error(JSON.stringify({ event: "listening", port }));
