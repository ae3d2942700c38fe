// Sealed messages on a path that forges, cuts, repeats, reorders and reflects them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Sealer } from "../../package/src/secure/sealer";
import { seeded } from "./random";
import { sealAs } from "./responder";

const KEYS = { sending: new Uint8Array(32).fill(1), receiving: new Uint8Array(32).fill(2) };
const TEXT = new TextEncoder().encode("come by");

const arriving = (counter: number, reliable: boolean) =>
  sealAs(KEYS.receiving, counter, reliable, TEXT);

test("each kind of message counts by itself, and is laid out as the protocol says", () => {
  const sealer = new Sealer(KEYS);
  const random = seeded(1);
  const counters = [0, 0];
  for (let i = 0; i < 700; i++) {
    const kind = random(2);
    const plain = new Uint8Array(random(200)).fill(i);
    const expected = sealAs(KEYS.sending, counters[kind]++, kind === 1, plain);
    assert.deepEqual(Buffer.from(sealer.seal(plain, kind === 1)), expected);
  }
});

test("a message that is changed, cut, lengthened or reflected changes nothing", () => {
  for (const reliable of [false, true]) {
    const sealer = new Sealer(KEYS);
    const sealed = arriving(0, reliable);
    for (let bit = 0; bit < 8 * sealed.length; bit++) {
      const changed = Uint8Array.from(sealed);
      changed[bit >> 3] ^= 1 << (bit & 7);
      assert.equal(sealer.open(changed), "dropped", `bit ${bit}`);
    }
    for (let size = 0; size < sealed.length; size++) {
      assert.equal(sealer.open(sealed.subarray(0, size)), "dropped", `${size} bytes`);
    }
    assert.equal(sealer.open(Buffer.concat([sealed, Buffer.of(0)])), "dropped");
    assert.equal(sealer.open(sealer.seal(TEXT, reliable)), "dropped");
    assert.deepEqual(sealer.open(sealed), TEXT);
  }
});

test("reliable messages open once each, and a missing one is noticed", () => {
  const sealer = new Sealer(KEYS);
  const results = [0, 0, 1, 0, 3].map((counter) => sealer.open(arriving(counter, true)));
  assert.deepEqual(results, [TEXT, "dropped", TEXT, "dropped", "gap"]);
});

test("the window takes a message 255 behind the highest, and none further", () => {
  const sealer = new Sealer(KEYS);
  const results = [1000, 744, 745, 745].map((counter) => sealer.open(arriving(counter, false)));
  assert.deepEqual(results, [TEXT, "dropped", TEXT, "dropped"]);
});

test("the window agrees with a set of all that was opened, as counters wrap and pass 2^32", () => {
  const sealer = new Sealer(KEYS);
  const random = seeded(2);
  const opened = new Set<number>();
  let highest = 0;
  let repeats = 0;
  while (highest < 2 ** 32 + 2 ** 24) {
    const toNextWrap = 2 ** 22 - (highest % 2 ** 22) - random(40);
    const step = random(4) === 0 ? toNextWrap : [random(30) - 20, random(600) - 300][random(2)];
    const counter = Math.max(0, highest + step);
    const isNew = !opened.has(counter) && highest - counter < 256;
    assert.deepEqual(sealer.open(arriving(counter, false)), isNew ? TEXT : "dropped", `${counter}`);
    repeats += Number(opened.has(counter));
    if (isNew) opened.add(counter);
    highest = Math.max(highest, counter);
  }
  assert.ok(repeats > 100, `${repeats} repeats`);
});
