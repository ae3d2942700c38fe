// Noise and CPace against the vectors that their authors publish, in DROVER_TEST_VECTORS.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { generatorOf, multiply, respond } from "../../package/src/secure/cpace";
import { decrypt, encrypt, NoiseInitiator, publicKeyOf } from "../../package/src/secure/noise";

const read = (name: string) =>
  JSON.parse(readFileSync(`${process.env.DROVER_TEST_VECTORS}/${name}`, "utf8"));
const bytes = (hex: string) => Uint8Array.from(Buffer.from(hex, "hex"));

test("Noise agrees with cacophony", () => {
  const vector = read("noise.json").vectors.find(
    (each: Record<string, string>) => each.protocol_name === "Noise_XX_25519_ChaChaPoly_SHA256",
  );
  const messages: { payload: string; ciphertext: string }[] = vector.messages;
  const plain = messages.map(({ payload }) => bytes(payload));
  const wire = messages.map(({ ciphertext }) => bytes(ciphertext));
  const noise = new NoiseInitiator(
    bytes(vector.init_prologue),
    bytes(vector.init_static),
    bytes(vector.init_ephemeral),
  );
  assert.deepEqual(noise.writeFirst(plain[0]), wire[0]);
  assert.deepEqual(noise.readSecond(wire[1]), {
    remoteStatic: publicKeyOf(bytes(vector.resp_static)),
    payload: plain[1],
  });
  assert.deepEqual(noise.writeThird(plain[2]), wire[2]);
  assert.deepEqual(noise.hash, bytes(vector.handshake_hash));

  const { sending, receiving } = noise.split();
  assert.deepEqual(decrypt(receiving, 0n, wire[3]), plain[3]);
  assert.deepEqual(encrypt(sending, 0n, plain[4]), wire[4]);
  assert.deepEqual(decrypt(receiving, 1n, wire[5]), plain[5]);
});

test("CPace agrees with its draft", () => {
  const vector = read("cpace.json").G_Coffee25519;
  const setting = {
    password: bytes(vector.PRS),
    channel: bytes(vector.CI),
    session: bytes(vector.sid),
    initiatorData: bytes(vector.ADa),
    responderData: bytes(vector.ADb),
  };
  assert.deepEqual(generatorOf(setting), bytes(vector.g));
  assert.deepEqual(multiply(bytes(vector.yb), bytes(vector.Ya)), bytes(vector.K));
  assert.deepEqual(respond(setting, bytes(vector.Ya), bytes(vector.yb)), {
    share: bytes(vector.Yb),
    key: bytes(vector.ISK_IR),
  });
});

test("CPace refuses the points that its draft says to", () => {
  const points = read("cpace.json").G_Coffee25519_points;
  const scalar = bytes(points.Valid.s);
  assert.deepEqual(
    multiply(scalar, bytes(points.Valid.X)),
    bytes(points.Valid["G.scalar_mult_vfy(s,X)"]),
  );
  assert.equal(multiply(scalar, bytes(points["Invalid Y1"])), undefined);
  assert.equal(multiply(scalar, bytes(points["Invalid Y2"])), undefined);
});
