// How a session asks for a scene's files, puts them together and keeps them.

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Art } from "../../package/src/art";
import { ProtocolError } from "../../package/src/decode";
import { FileCache } from "../../package/src/files";
import { ArtSchema, FileType } from "../../package/src/generated/drover/v1/art_pb";
import {
  ClientMessageSchema,
  ServerMessageSchema,
} from "../../package/src/generated/drover/v1/wire_pb";
import { Session } from "../../package/src/session";
import { Gallery } from "../../src/art/gallery";

const hashOf = (bytes: Uint8Array) => createHash("sha256").update(bytes).digest();
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const settle = () => new Promise((resolve) => setImmediate(resolve));

function join(files: FileCache, contents: Uint8Array[], description = {}) {
  const asked: string[] = [];
  const send = (bytes: Uint8Array) => {
    const { body } = fromBinary(ClientMessageSchema, bytes);
    if (body.case === "fileRequest") asked.push(...body.value.hashes.map(hex));
  };
  const session = new Session({ plain: true, files, send }, 0);
  const tell = (body: MessageInitShape<typeof ServerMessageSchema>["body"]) =>
    session.receive(toBinary(ServerMessageSchema, create(ServerMessageSchema, { body })), 0);
  const art = {
    files: contents.map((bytes) => ({
      ...{ hash: hashOf(bytes), size: bytes.length, type: FileType.WAV },
      ...description,
    })),
  };
  const tellScene = () => tell({ case: "scene", value: { width: 1, height: 1, art } });
  const chunk = (offset: number, data: Uint8Array) =>
    tell({ case: "fileChunk", value: { file: 1, offset, data } });
  tell({ case: "welcome", value: { version: 1, ticksPerSecond: 30 } });
  tellScene();
  return { session, asked, chunk, tellScene };
}

test("each file is asked for once, and kept for the next session", () => {
  const contents = Array.from({ length: 70 }, () => randomBytes(100));
  const cache = new FileCache();
  const { session, asked, chunk, tellScene } = join(cache, contents);
  chunk(0, contents[0].subarray(0, 60));
  tellScene();
  assert.deepEqual(session.art.progress, { bytes: 60, totalBytes: 7000 });
  assert.equal(session.art.file(1)?.bytes, undefined);
  chunk(60, contents[0].subarray(60));
  assert.equal(hex(session.art.file(1)?.bytes as Uint8Array), hex(contents[0]));
  assert.deepEqual(asked, contents.map(hashOf).map(hex));

  cache.accept(hex(hashOf(contents[1])), contents[1]);
  assert.deepEqual(join(cache, contents).asked, asked.slice(2));
});

test("what a store gives is believed only if it has its hash", async () => {
  const [good, bad] = [randomBytes(9), randomBytes(9)];
  const { session, asked } = join(new FileCache({ load: async () => good, save() {} }), [
    good,
    bad,
  ]);
  await settle();
  assert.deepEqual(asked, [hex(hashOf(bad))]);
  assert.deepEqual(session.art.progress, { bytes: 9, totalBytes: 18 });
});

test("a file that is not as described is shown to nobody", () => {
  const huge = Buffer.from("89504e470d0a1a0a0000000d494844520000ea600000ea60", "hex");
  const cases: [object, number, Uint8Array][] = [
    [{}, 0, randomBytes(24)],
    [{}, 0, randomBytes(25)],
    [{}, 1, huge.subarray(1)],
    [{ size: 8 * 2 ** 20 + 1 }, 0, huge],
    [{ type: FileType.PNG, width: 16, height: 16 }, 0, huge],
    [{ type: FileType.PNG, width: 60000, height: 60000 }, 0, huge],
  ];
  for (const [description, offset, data] of cases) {
    const { session, chunk } = join(new FileCache(), [huge], description);
    chunk(offset, data);
    assert.equal(session.status.reason, "bad_message");
    assert.equal(session.art.file(1)?.bytes, undefined);
  }
});

test("a full cache forgets what has gone unused longest", () => {
  const cache = new FileCache();
  const large = new Uint8Array(8 * 2 ** 20);
  for (const name of "abcdefgh") cache.accept(name, large);
  cache.get("a");
  cache.accept("i", large);
  assert.equal([..."abcdefghi"].filter((name) => !cache.get(name)).join(), "b");
});

test("art is taken up to each limit, and refused past it", () => {
  const MIB = 2 ** 20;
  const times = <T>(count: number, one: T): T[] => new Array(count).fill(one);
  const sound = (size: number) => ({ type: FileType.WAV, size });
  const picture = (width: number, height: number) => ({
    type: FileType.PNG,
    size: 1,
    width,
    height,
  });
  for (const more of [0, 1]) {
    const cases = [
      { files: [sound(8 * MIB + more)] },
      { files: [...times(7, sound(4 * MIB)), sound(4 * MIB + more)] },
      { files: times(256 + more, sound(1)) },
      { files: [picture(4096 + more, 1)] },
      { files: [picture(1, 4096 + more)] },
      { files: [...times(7, picture(4096, 2048)), picture(4096, 2048 + more)] },
      { looks: times(224 + more, {}) },
      { looks: [{ frames: 64 + more }] },
      { sounds: times(128 + more, {}) },
    ];
    for (const { files = [], ...rest } of cases) {
      const hashed = files.map((file) => ({ ...file, hash: randomBytes(32) }));
      const art = create(ArtSchema, { ...rest, files: hashed });
      const apply = () => new Art(undefined, () => {}).apply(art);
      if (more) assert.throws(apply, ProtocolError);
      else apply();
    }
  }
});

test("vehicles wear no tracks into ground that a map is yet to cover", () => {
  const wearsTracks = (art: Partial<Art>) => {
    const gallery = new Gallery();
    gallery.update({ files: [], ground: 0, map: 0, file: () => undefined, ...art } as Art);
    return gallery.wearsTracks;
  };
  assert.deepEqual([{}, { map: 1 }, { ground: 0xff123456 }].map(wearsTracks), [true, false, false]);
});
