// The package as its users have it, against a real server. tests/system/npm_case.py installs it,
// checks this file's types against it, and gives the server's link and key.

import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { test } from "node:test";
import * as drover from "drover-client";
import { Client, type ClientOptions, connect, FileCache, listRooms } from "drover-client";

const { LINK = "", KEY = "", PATIENCE_SECONDS } = process.env;
const password = "sesame";

const join = (options: ClientOptions, link = LINK) => connect(link, { password, ...options });

async function until<T>(condition: () => T): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + 1000 * Number(PATIENCE_SECONDS); Date.now() < deadline; ) {
    const value = condition();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`gave up waiting for ${condition}`);
}

test("it exports these values, which must therefore be kept", () => {
  assert.deepEqual(Object.keys(drover), [
    ...["Change", "Client", "Component", "Ended", "FileCache", "PAD_NAMES", "Session"],
    ...["TICKS_PER_SECOND", "connect", "listRooms", "newSecretKey", "readBackdrop", "spellNumber"],
  ]);
});

test("each way not to get in has its reason", async () => {
  const rude = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(rude, "listening");
  rude.unref();
  const nobody = `127.0.0.1:${(rude.address() as AddressInfo).port}`;
  const attempts: [string, ClientOptions, string?][] = [
    ["bad_address", {}, ""],
    ["bad_address", {}, "ftp://127.0.0.1/"],
    ["bad_address", {}, "127.0.0.1:99999"],
    ["no_answer", {}, nobody],
    ["bad_name", { name: "a".repeat(65) }],
    ["password_needed", { password: undefined }],
    ["wrong_password", { password: "barley" }],
    ["bad_server_key", {}, `${LINK}#key=12`],
    ["wrong_server", {}, `${LINK}#key=${"ab".repeat(32)}`],
    ["bad_token", {}, `${LINK}#token=cut`],
    ["no_such_room", {}, `${LINK}?room=ZZZZZ`],
  ];
  for (const [reason, options, link] of attempts) {
    await assert.rejects(join(options, link), { name: "Ended", reason });
  }
  await assert.rejects(listRooms(nobody), { reason: "no_answer" });
  const impatient = new Client(LINK);
  impatient.close();
  await assert.rejects(impatient.ready, { reason: "closed" });
});

test("a room is opened and listed, and its people chat until one is kicked", async () => {
  const heard: string[] = [];
  const ada = await join({
    open: { listed: true },
    events: { chatted: ({ name, text }) => heard.push(`${name}: ${text}`) },
  });
  const code = ada.room?.code;
  assert.ok((await listRooms(LINK)).rooms.some((room) => room.code === code));
  const bo = await join({ name: "Bö" }, `${LINK}?room=${code}#key=${KEY}`);
  assert.ok(bo.chat("héllo") && ada.leads && !bo.startRoom());
  assert.equal(await until(() => heard[0]), "Bö: héllo");
  assert.ok(ada.kick(bo.status.player));
  assert.equal((await bo.ended).reason, "kicked");
  ada.leave();
  assert.equal((await ada.ended).reason, "left");
});

test("a herder is steered, and is got back in the room that its player opened", async () => {
  const first = await join({ open: {} });
  const herder = await until(() => first.herder);
  first.steer({ x: 0, y: 1 });
  await until(() => herder.sample(first.replica.tick).position.y > 2100);
  const second = await first.reconnect();
  assert.equal((await first.ended).reason, "closed");
  const again = await until(() => second.herder);
  assert.deepEqual(
    [second.room?.code, second.status.player],
    [first.room?.code, first.status.player],
  );
  assert.ok(second.sample(again).position.y > 2100);
  second.leave();
});

test("files come, a button opens a menu, and a choice closes it", async () => {
  const client = await join({ files: new FileCache() });
  const sound = await until(() => client.art.file(client.art.sound("yip"))?.bytes);
  assert.equal(new TextDecoder().decode(sound.subarray(0, 4)), "RIFF");
  await until(() => client.press("open"));
  await until(() => client.choose("c", "hat"));
  await until(() => client.screen.widgets.length === 0);
  client.leave();
});

// @ts-expect-error: what is internal is not declared.
export type Internal = drover.Replica["applyFrame"];
