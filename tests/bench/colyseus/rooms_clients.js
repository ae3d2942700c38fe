// Usage: node rooms_clients.js ADDRESS ROOMS PLAYERS_IN_EACH SECONDS
//
// Clients of Colyseus's own SDK for rooms_server.js. Like `drover-bots --behaviour wander`, each
// strolls from one random spot to the next and sends its steer 30 times a second, and they take
// their turns eight times a tick. At the end it prints what they have seen, as JSON.

import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";
import { SIDE_CM } from "./flock.js";

const TICK_MS = 1000 / 30;
const TURN_MS = TICK_MS / 8;
const STROLL_STEER = 0.5 * 127;
const ARRIVED_CM = 200;

const [address, rooms, seats, seconds] = process.argv.slice(2);
const endMs = performance.now() + 1000 * Number(seconds);
const client = new Client(`ws://${address}`);
const randomSpot = () => ({ x: Math.random() * SIDE_CM, y: Math.random() * SIDE_CM });

/** @param {import("@colyseus/sdk").Room} room */
function makeBot(room) {
  room.reconnection.enabled = false;
  const joinedMs = performance.now();
  const bot = { room, goal: randomSpot(), joinedMs, dueMs: joinedMs, patches: 0, isIn: true };
  room.onStateChange(() => bot.patches++);
  room.onLeave(() => {
    bot.isIn = false;
  });
  return bot;
}

/** @param {ReturnType<typeof makeBot>} bot */
function steer(bot) {
  const self = bot.room.state?.herders?.get(bot.room.sessionId) ?? bot.goal;
  const dx = bot.goal.x - self.x;
  const dy = bot.goal.y - self.y;
  const distance = Math.max(Math.hypot(dx, dy), 1);
  bot.goal = distance < ARRIVED_CM ? randomSpot() : bot.goal;
  /** @type {import("@colyseus/sdk").InputHandle<{x: number, y: number}>} */
  const input = bot.room.input();
  input.data.x = Math.round((STROLL_STEER * dx) / distance);
  input.data.y = Math.round((STROLL_STEER * dy) / distance);
  input.send();
}

/** @type {ReturnType<typeof makeBot>[]} */
const bots = [];
setInterval(() => {
  const nowMs = performance.now();
  for (const bot of bots) {
    if (bot.isIn && bot.dueMs <= nowMs) {
      bot.dueMs = Math.max(bot.dueMs + TICK_MS, nowMs - TICK_MS);
      steer(bot);
    }
  }
}, TURN_MS);

/** @type {(count: number, work: () => Promise<unknown>) => Promise<unknown>} */
const atOnce = (count, work) => Promise.all(Array.from({ length: count }, work));
await atOnce(Number(rooms), async () => {
  const first = await client.create("meadow");
  bots.push(makeBot(first));
  await atOnce(Number(seats) - 1, async () => {
    bots.push(makeBot(await client.joinById(first.roomId)));
  });
});
const joinedS = performance.now() / 1000;
await sleep(endMs - performance.now());

/** @type {(of: (bot: typeof bots[0]) => number) => number} */
const mean = (of) => bots.reduce((sum, bot) => sum + of(bot), 0) / bots.length;
const report = {
  connected: bots.length,
  joined_s: joinedS,
  dropped: bots.filter((bot) => !bot.isIn).length,
  rooms: new Set(bots.map((bot) => bot.room.roomId)).size,
  visible_mean: mean(({ room }) => room.state.sheep?.length + room.state.herders?.size),
  patches_per_s: mean((bot) => (1000 * bot.patches) / (performance.now() - bot.joinedMs)),
};
console.log(JSON.stringify(report));
process.exit();
