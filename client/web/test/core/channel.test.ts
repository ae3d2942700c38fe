// A session's way in, against a server that is honest, mistaken or false.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Refusal } from "../../package/src/generated/drover/v1/greeting_pb";
import {
  ClientMessageSchema,
  ServerMessageSchema,
} from "../../package/src/generated/drover/v1/wire_pb";
import type { Credentials } from "../../package/src/greeting";
import { generatorOf, multiply } from "../../package/src/secure/cpace";
import { newSecretKey, publicKeyOf } from "../../package/src/secure/noise";
import { Session } from "../../package/src/session";
import { EMPTY, hmac, openAs, Responder, sealAs } from "./responder";

type ServerBody = MessageInitShape<typeof ServerMessageSchema>["body"];

const TOKEN = "aGVhZA.Y2xhaW1z.c2lnbmF0dXJl";
const GOODBYE: ServerBody = { case: "goodbye", value: { reason: Refusal.KICKED } };

const pack = (body: ServerBody) =>
  toBinary(ServerMessageSchema, create(ServerMessageSchema, { body }));
const welcome = (proof?: Uint8Array): ServerBody => ({
  case: "welcome",
  value: { version: 1, ticksPerSecond: 30, player: 1, proof },
});

/** A session, and a server's end that the test works by hand. */
class Call {
  readonly sent: Uint8Array[] = [];
  readonly session: Session;
  keys?: ReturnType<Responder["finish"]>;
  private counter = 0;

  constructor(
    credentials: Credentials = {},
    readonly server = new Responder(),
  ) {
    const send = (bytes: Uint8Array) => this.sent.push(bytes);
    this.session = new Session({ ...credentials, name: "Zoë", send }, 0);
  }

  take() {
    const bytes = this.sent.shift();
    assert.ok(bytes, "the client has sent nothing more");
    const plain = this.keys ? openAs(this.keys.receiving, bytes) : bytes;
    return fromBinary(ClientMessageSchema, plain).body;
  }

  takeHandshake() {
    const body = this.take();
    assert.ok(body.case === "handshake");
    return body.value;
  }

  takeHello() {
    const body = this.take();
    assert.ok(body.case === "hello");
    return body.value;
  }

  wrap(body: ServerBody) {
    return this.keys ? sealAs(this.keys.sending, this.counter++, true, pack(body)) : pack(body);
  }

  say(body: ServerBody) {
    this.session.receive(this.wrap(body), 0);
    return this;
  }

  answer(change = (second: Buffer) => second) {
    return this.say({ case: "handshake", value: change(this.server.answer(this.takeHandshake())) });
  }

  shakeHands() {
    this.keys = this.server.finish(this.answer().takeHandshake());
    return this.takeHello();
  }

  /** CPace's initiator. Gives the client's proof, and each end's by this password. */
  challenge(password: string) {
    const session = this.server.hash;
    const scalar = newSecretKey();
    const setting = { password: Buffer.from(password), channel: Buffer.from("drover"), session };
    const own = multiply(scalar, generatorOf(setting)) ?? EMPTY;
    const { share, proof } = this.say({ case: "challenge", value: { share: own } }).takeHello();
    const hash = createHash("sha512");
    const shared = multiply(scalar, share) ?? EMPTY;
    for (const part of ["CPaceRistretto255_ISK", session, shared, own, "", share, ""]) {
      hash.update(Buffer.of(part.length)).update(part);
    }
    const key = hash.digest();
    const by = (role: string) => hmac("sha512", key, role).subarray(0, 32);
    return { proof: Buffer.from(proof), responder: by("responder"), initiator: by("initiator") };
  }

  /** It ended so, and sent nothing more. */
  assertEnded(refusal: string) {
    this.session.update(1);
    this.session.leave();
    assert.deepEqual([this.session.status.reason, this.sent], [refusal, []]);
  }
}

function greeted(credentials?: Credentials): Call {
  const call = new Call(credentials);
  call.shakeHands();
  return call;
}

test("the server learns the player's key, and all after the handshake is sealed", () => {
  const secretKey = newSecretKey();
  const call = new Call({ secretKey });
  assert.equal(call.shakeHands().name, "Zoë");
  assert.deepEqual(call.keys?.player, Buffer.from(publicKeyOf(secretKey)));
  assert.equal(call.session.status.serverKey, call.server.identity.bytes.toString("hex"));

  call.say(welcome()).session.update(0);
  call.session.leave();
  assert.deepEqual(
    call.sent.map((bytes) => bytes[0]),
    [0, 2, 3],
  );
  assert.deepEqual(
    [0, 1, 2].map(() => call.take().case),
    ["input", "ping", "leave"],
  );
});

test("a client that was given a key tells no other server who it is", () => {
  const server = new Responder();
  const serverKey = server.identity.bytes.toString("hex").toUpperCase();
  assert.equal(new Call({ serverKey }, server).shakeHands().name, "Zoë");
  new Call({ serverKey }).answer().assertEnded("wrong_server");
  for (const damaged of ["", serverKey.slice(1), `${serverKey}00`, `g${serverKey.slice(1)}`]) {
    new Call({ serverKey: damaged }).assertEnded("bad_server_key");
  }
  new Call({ serverKey, plain: true }).assertEnded("bad_server_key");
});

test("a handshake that is changed, cut, repeated or of low order is refused", () => {
  const changes: ((second: Buffer) => Buffer)[] = [
    (second) => Buffer.concat([second, Buffer.of(0)]),
    (second) => second.fill(0, 0, 32),
    (second) => second.fill(0, 0, 32).fill(1, 0, 1),
  ];
  for (const at of [0, 31, 32, 63, 64, 79, 80, 95]) {
    changes.push((second) => second.subarray(0, at));
    changes.push((second) => second.fill(second[at] ^ 0x80, at, at + 1));
  }
  for (const change of changes) new Call().answer(change).assertEnded("bad_handshake");

  const call = new Call();
  const withPayload = call.server.answer(call.takeHandshake(), Buffer.of(1));
  call.say({ case: "handshake", value: withPayload }).assertEnded("bad_handshake");
  greeted().say({ case: "handshake", value: withPayload }).assertEnded("bad_handshake");
});

test("nothing that a server says makes the client go on without encryption", () => {
  const replies: [ServerBody, string][] = [
    [welcome(), "bad_message"],
    [{ case: "challenge", value: { nonce: new Uint8Array(32) } }, "bad_message"],
    [{ case: "scene", value: {} }, "bad_message"],
    [GOODBYE, "kicked"],
    [{ case: "goodbye", value: { reason: Refusal.BAD_MESSAGE } }, "wrong_version"],
  ];
  for (const [reply, refusal] of replies) {
    const call = new Call({ password: "fleece", token: TOKEN });
    call.takeHandshake();
    call.say(reply).assertEnded(refusal);
  }
  greeted({ password: "fleece" }).say(replies[1][0]).assertEnded("bad_handshake");
});

test("an unsealed or repeated message is dropped, and a removed one loses the connection", () => {
  const call = greeted();
  const sealed = call.wrap(welcome());
  assert.deepEqual(
    [pack(GOODBYE), sealed, sealed].map((bytes) => call.session.receive(bytes, 0)),
    [false, true, false],
  );
  assert.equal(call.session.status.state, "joined");
  call.wrap({ case: "scene", value: {} });
  call.say(GOODBYE).assertEnded("stalled");
});

test("the carrier's reason for closing is believed only before the welcome", () => {
  for (const [call, number, refusal] of [
    [greeted(), Refusal.BAD_HANDSHAKE, "bad_handshake"],
    [greeted(), 999, "closed"],
    [greeted().say(welcome()), Refusal.BANNED, "closed"],
    [greeted().say(GOODBYE), Refusal.BANNED, "kicked"],
  ] as const) {
    call.session.closed(number);
    call.assertEnded(refusal);
  }
});

test("both ends prove the password, whatever its length", () => {
  for (const password of ["é", "x".repeat(108), "x".repeat(300)]) {
    const call = greeted({ password });
    const { proof, responder, initiator } = call.challenge(password);
    assert.deepEqual(proof, responder);
    assert.equal(call.say(welcome(initiator)).session.status.state, "joined");
  }
});

test("a server that lacks the password gets one guess, and is not believed", () => {
  for (const choice of ["initiator", "proof", undefined] as const) {
    const call = greeted({ password: "fleece" });
    const proofs = call.challenge("wool");
    assert.notDeepEqual(proofs.proof, proofs.responder);
    call.say(welcome(choice && proofs[choice])).assertEnded("wrong_server");
  }
  const call = greeted({ password: "fleece" });
  call.challenge("wool");
  const share = generatorOf({ password: EMPTY, channel: EMPTY, session: EMPTY });
  call.say({ case: "challenge", value: { share } }).assertEnded("bad_message");
});

test("a server that asks for no password is believed only by its key", () => {
  greeted({ password: "fleece" }).say(welcome()).assertEnded("wrong_server");
  const server = new Responder();
  const known = new Call(
    { password: "fleece", serverKey: server.identity.bytes.toString("hex") },
    server,
  );
  known.shakeHands();
  for (const call of [known, greeted({ password: "" })]) {
    assert.equal(call.say(welcome()).session.status.state, "joined");
  }
});

test("a share that is no point, or the neutral one, is not answered", () => {
  for (const share of [Buffer.alloc(32), Buffer.alloc(32, 0xff), Buffer.alloc(31, 2)]) {
    const call = greeted({ password: "fleece" });
    call.say({ case: "challenge", value: { share } }).assertEnded("bad_handshake");
  }
});

test("a token's signature stays with the client", () => {
  const call = new Call({ token: TOKEN });
  const { token, tokenProof } = call.shakeHands();
  assert.equal(token, "aGVhZA.Y2xhaW1z.");
  assert.deepEqual(Buffer.from(tokenProof), hmac("sha256", "c2lnbmF0dXJl", call.server.hash));
  assert.equal(new Call({ token: TOKEN, plain: true }).takeHello().token, TOKEN);
});

test("a token that is misshapen or too long is refused, and not sent", () => {
  for (const token of ["secret", "a.b", `${TOKEN}.`]) new Call({ token }).assertEnded("bad_token");
  const call = new Call({ token: "a".repeat(1200) + TOKEN }).answer();
  call.takeHandshake();
  call.assertEnded("bad_token");
});
