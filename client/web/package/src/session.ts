// The client's end of the protocol: the secure channel, the replica, the clock to draw by, and the
// prediction of the player's own herder. Bytes and the time go in, and bytes come out; it touches no
// socket, clock or page. Times are seconds on any clock that never goes back.

import { hexToBytes } from "@noble/hashes/utils";
import {
  add,
  limit,
  rotate,
  type Sample,
  scale,
  subtract,
  TICKS_PER_SECOND,
  type Vec2,
  wrapDegrees,
  ZERO,
} from "../../common/geometry";
import type { Actor } from "./actor";
import { Art } from "./art";
import { Company, FEATURES } from "./company";
import {
  type Call,
  insist,
  ProtocolError,
  type Room,
  readHerder,
  readRoom,
  readStanding,
  readWallChunk,
  unpack,
} from "./decode";
import { DrawnClock } from "./drawn_clock";
import {
  type ClientBody,
  callFits,
  nameFits,
  pack,
  type RoomCommand,
  valueFits,
  writeValue,
} from "./encode";
import type { Frame } from "./generated/drover/v1/frame_pb";
import { type Goodbye, Refusal, type Welcome } from "./generated/drover/v1/greeting_pb";
import type { ServerMessage } from "./generated/drover/v1/wire_pb";
import { Greeting, Refused } from "./greeting";
import { Prediction, STEER_FULL } from "./prediction";
import { Receipts } from "./receipts";
import { Replica, type Steps } from "./replica";
import { Screen } from "./screen";
import type { Sealer } from "./secure/sealer";
import { type SessionOptions, SessionStatus } from "./session_options";

const PROTOCOL_VERSION = 1;
const STEERS_AT_MOST = 8;
const HASHES_AT_MOST = 32;
const TICK_S = 1 / TICKS_PER_SECOND;
/** After a longer stall, the steers that it missed are not made up. */
const CATCH_UP_TICKS = 4;
const PING_EVERY_S = 1;

/** A game with no socket and no clock, for a transport of your own. `Client` has both. */
export class Session {
  readonly status = new SessionStatus();
  readonly replica: Replica;
  readonly company = new Company();
  readonly screen = new Screen();
  readonly art: Art;
  /** A new object at each change. A server that can have only one room never tells of it. */
  room?: Room;

  private readonly greeting: Greeting;
  private sealer?: Sealer;
  private readonly prediction: Prediction;
  private readonly clock = new DrawnClock();
  private steps: Steps = { positionStep: 0, velocityStep: 0 };
  private wantedSteer = ZERO;
  private viewpoint: Vec2 | undefined;
  /** The player round whose herder a spectator sees, wherever they look; or 0. */
  follows = 0;
  private readonly receipts = new Receipts();
  private steerApplied = 0;
  private unreliableCalls = 0n;
  private nextInputS = 0;
  private nextPingS = 0;

  /** Make one once the carrier is connected: it sends its first message at once. */
  constructor(
    private readonly options: SessionOptions,
    private readonly beganS: number,
  ) {
    this.replica = new Replica(options.events ?? {});
    this.art = new Art(options.files, (hashes) => this.requestFiles(hashes));
    this.prediction = new Prediction(this.replica);
    this.viewpoint = options.spectator ? options.viewpoint : undefined;
    this.status.ticket = options.ticket ?? this.status.ticket;
    this.greeting = new Greeting(options);
    this.orEnd(() => this.begin());
  }

  /** The player's own herder, while there is one. */
  get herder(): Actor | undefined {
    return this.prediction.herder;
  }

  get leads(): boolean {
    return this.status.player !== 0 && this.status.player === this.room?.leader;
  }

  /** The id of the vehicle that it drives, and that is predicted with it; or 0. */
  get vehicleId(): number {
    return this.prediction.vehicleId;
  }

  /** Whether a frame has come. On a WebSocket, the scene and its teams are then known. */
  get hasFrame(): boolean {
    return this.receipts.acknowledged > 0n;
  }

  /** When update() next has something to do. */
  get nextUpdateS(): number {
    return this.status.state === "joined" ? this.nextInputS : Number.POSITIVE_INFINITY;
  }

  /** The tick to draw. It runs evenly, however unevenly frames come. */
  drawnTick(nowS: number): number {
    return this.clock.read(nowS);
  }

  /** @internal Where to draw the herder: ahead of the server, and with corrections eased in. */
  predictedHerder(nowS: number): Sample {
    // A herder that is being carried does not go where it is steered.
    const herder = this.herder;
    return herder?.parent && this.vehicleId === 0
      ? herder.sampleSmooth(this.drawnTick(nowS))
      : this.prediction.sample(nowS);
  }

  /** Where to draw any actor. The herder, its vehicle and what rides on them are ahead of the rest. */
  sample(actor: Actor, nowS: number): Sample {
    const { herder } = this;
    const vehicle = this.replica.actors.get(this.vehicleId);
    if (actor === herder || actor === vehicle) {
      return this.predictedHerder(nowS);
    }
    const tick = this.drawnTick(nowS);
    const sample = actor.sampleSmooth(tick);
    const carrier = vehicle ?? herder;
    if (!carrier || !actor.movesWith(carrier.id)) {
      return sample;
    }
    const [past, ahead] = [carrier.sampleSmooth(tick), this.predictedHerder(nowS)];
    const turn = vehicle ? ahead.heading - past.heading : 0;
    return {
      position: add(ahead.position, rotate(subtract(sample.position, past.position), turn)),
      velocity: sample.velocity,
      heading: wrapDegrees(sample.heading + turn),
    };
  }

  /** A share of top speed along each axis. It holds until it is set again. */
  steer(share: Vec2): void {
    const { x, y } = scale(limit(share, 1), STEER_FULL);
    this.wantedSteer = { x: Math.round(x) || 0, y: Math.round(y) || 0 };
  }

  /** Where a spectator looks. */
  lookAt({ x, y }: Vec2): void {
    if (this.options.spectator && Number.isFinite(Math.fround(x) + Math.fround(y))) {
      this.viewpoint = { x, y };
    }
  }

  /**
   * By default it is reliable, and on the herder. False, with nothing sent, unless this client owns
   * the actor and the call is within the limits.
   */
  call(call: Pick<Call, "name"> & Partial<Call>): boolean {
    const { actor = this.herder?.id ?? 0, name, args = [], reliable = true } = call;
    const isAllowed =
      this.status.state === "joined" &&
      this.replica.actors.get(actor)?.appearance.owned === true &&
      callFits(name, args);
    if (!isAllowed) {
      return false;
    }
    const number = reliable ? 0n : ++this.unreliableCalls;
    const value = { actor: BigInt(actor), name, arguments: args.map(writeValue), number };
    return this.send({ case: "call", value }, reliable);
  }

  /** These two are false, with nothing sent, unless there is a herder and that is on offer. */
  press(button: string): boolean {
    const isOffered = this.screen.controls.buttons.some(({ name }) => name === button);
    return isOffered && this.call({ name: "herder.press", args: [button] });
  }

  choose(menu: string, option: string): boolean {
    const args = [menu, option];
    return this.screen.offers(menu, option) && this.call({ name: "herder.choose", args });
  }

  /** These three are false, with nothing sent, without the feature or with over 256 bytes. */
  chat(text: string): boolean {
    return this.sendText("chat", text);
  }

  /** A player's. The name can be in any letter case. */
  chooseTeam(name: string): boolean {
    return this.status.player !== 0 && this.sendText("team", name);
  }

  /** A player's, for one of the company's candidates. It replaces their earlier vote. */
  vote(scene: string): boolean {
    return this.status.player !== 0 && this.sendText("vote", scene);
  }

  /** These four are false, with nothing sent, unless this player leads. The first also restarts. */
  startRoom(): boolean {
    return this.command({ case: "start", value: true });
  }

  kick(player: number): boolean {
    return this.command({ case: "kick", value: player });
  }

  setRoomScene(scene: string): boolean {
    return this.command({ case: "scene", value: scene });
  }

  setRoomBots(count: number): boolean {
    return this.command({ case: "bots", value: count });
  }

  /**
   * One whole message. One that breaks the protocol ends the session. False if it was dropped as
   * forged or repeated, and so is no sign that the server is there.
   */
  receive(bytes: Uint8Array, nowS: number): boolean {
    const opened = this.sealer?.open(bytes) ?? bytes;
    if (this.status.state === "ended" || opened === "dropped") {
      return false;
    }
    if (opened === "gap") {
      this.end("stalled", "a message from the server went missing on its way");
    } else {
      this.orEnd(() => this.dispatch(unpack(opened), opened.length, nowS));
    }
    return true;
  }

  /**
   * The carrier has closed, perhaps with a refusal's number. That is not sealed, so it counts only
   * before the welcome, where the server's Goodbye may have been one that could not be sealed either.
   */
  closed(refusal = 0): void {
    if (this.status.state === "greeting" && refusal > 0 && refusal in Refusal) {
      this.receiveGoodbye({ reason: refusal, text: "the server broke off the handshake" });
    } else if (this.status.state !== "ended") {
      this.end("closed", "the connection was lost");
    }
  }

  /** Gives up the herder; close the carrier next. Without this, the server holds it. */
  leave(): void {
    if (this.status.state === "ended") {
      return;
    }
    if (this.sealer) {
      this.send({ case: "leave", value: true }, true);
    }
    this.end("left", "the player left");
  }

  /** Sends the inputs and acknowledgements that are due. Call it at least once a tick. */
  update(nowS: number): void {
    // A caller that wakes every tick should not miss one for the last bits of a double.
    const soonS = nowS + 1e-6;
    if (soonS < this.nextUpdateS) {
      return;
    }
    this.nextInputS = Math.max(this.nextInputS, nowS - CATCH_UP_TICKS * TICK_S);
    for (; this.nextInputS <= soonS; this.nextInputS += TICK_S) {
      if (this.status.player !== 0) {
        this.prediction.advance(this.wantedSteer, this.nextInputS);
      }
    }
    const steers = this.prediction.steersAfter(this.steerApplied, STEERS_AT_MOST);
    this.send({
      case: "input",
      value: {
        acknowledged: this.receipts.acknowledged,
        missed: this.receipts.missed,
        streamBytes: BigInt(this.receipts.streamBytes),
        newestSteer: BigInt(this.prediction.newest),
        steers: steers.flatMap(({ x, y }) => [x, y]),
        viewpoint: this.viewpoint,
        follows: this.follows,
      },
    });
    if (soonS >= this.nextPingS) {
      this.nextPingS = nowS + PING_EVERY_S;
      this.send({ case: "ping", value: BigInt(Math.round((nowS - this.beganS) * 1e6)) });
    }
  }

  private send(body: ClientBody, reliable = false): boolean {
    const bytes = pack(body);
    if (bytes) {
      this.options.send(this.sealer?.seal(bytes, reliable) ?? bytes, reliable);
    }
    return bytes !== undefined;
  }

  private requestFiles(hashes: string[]): void {
    for (let i = 0; i < hashes.length && this.status.state === "joined"; i += HASHES_AT_MOST) {
      const value = { hashes: hashes.slice(i, i + HASHES_AT_MOST).map(hexToBytes) };
      this.send({ case: "fileRequest", value }, true);
    }
  }

  private command(body: RoomCommand): boolean {
    const isAllowed = this.status.state === "joined" && this.leads;
    return isAllowed && this.send({ case: "roomCommand", value: { body } }, true);
  }

  private sendText(feature: "chat" | "team" | "vote", value: string): boolean {
    return (
      this.status.state === "joined" &&
      this.company.has(feature) &&
      valueFits(value) &&
      this.send({ case: feature, value }, true)
    );
  }

  /** @internal */
  protected end(reason: string, message: string): void {
    Object.assign(this.status, { state: "ended", reason, message });
  }

  private orEnd(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (error instanceof Refused) {
        this.end(error.refusal, error.message);
      } else if (error instanceof ProtocolError) {
        this.end("bad_message", `the server broke the protocol: ${error.message}`);
      } else {
        throw error;
      }
    }
  }

  private begin(): void {
    const { name = "", team = "" } = this.options;
    if (!nameFits(name) || !nameFits(team)) {
      throw new Refused("bad_name", "a name is at most 64 bytes of printable UTF-8");
    }
    const first = this.greeting.begin();
    if (first) {
      this.send({ case: "handshake", value: first }, true);
    } else {
      this.greet();
    }
  }

  private receiveHandshake(second: Uint8Array): void {
    const { third, sealer } = this.greeting.finishHandshake(second);
    this.send({ case: "handshake", value: third }, true);
    this.sealer = sealer;
    this.status.serverKey = this.greeting.serverKey;
    this.greet();
  }

  private greet(): void {
    const { name, team, spectator, onlooker, keepConnected, room, open } = this.options;
    const { viewpoint, status, greeting } = this;
    const hello = {
      version: PROTOCOL_VERSION,
      name,
      team,
      spectator,
      onlooker,
      viewpoint,
      room,
      open,
    };
    const features = [...(this.options.features ?? FEATURES)];
    const value = { ...hello, features, ...greeting.proofs, ticket: status.ticket, keepConnected };
    if (!this.send({ case: "hello", value }, true)) {
      throw new Refused("bad_token", "the token is too long to send");
    }
  }

  private dispatch({ body }: ServerMessage, size: number, nowS: number): void {
    insist(
      !this.greeting.isShakingHands || body.case === "handshake" || body.case === "goodbye",
      "it did not answer the handshake",
    );
    switch (body.case) {
      case "frame":
        // It is of use only once the scene is known, and only if none newer has been applied.
        if (this.receipts.streamBytes > 0 && body.value.sequence > this.receipts.acknowledged) {
          this.receiveFrame(body.value, nowS);
        }
        break;
      case "handshake":
        this.receiveHandshake(body.value);
        break;
      case "challenge":
        insist(this.status.state === "greeting", "a challenge came after the welcome");
        this.greeting.answer(body.value);
        this.greet();
        break;
      case "welcome":
        this.receiveWelcome(body.value, nowS);
        break;
      case "goodbye":
        this.receiveGoodbye(body.value);
        break;
      case "room":
        this.room = readRoom(body.value);
        break;
      case "pong":
        this.status.roundTripS = Math.max(0, nowS - this.beganS - Number(body.value) / 1e6);
        break;
      case "probe":
      case undefined:
        break;
      default:
        this.receiveStreamed(body, size);
    }
  }

  private receiveGoodbye({ reason, text }: Pick<Goodbye, "reason" | "text">): void {
    if (this.greeting.isShakingHands && reason === Refusal.BAD_MESSAGE) {
      this.end(
        "wrong_version",
        "the server is too old to encrypt the game; ask its host to update it",
      );
    } else {
      const name = (reason && Refusal[reason]) || "other";
      this.end(name.toLowerCase(), text || "the server ended the connection");
    }
  }

  private receiveWelcome(welcome: Welcome, nowS: number): void {
    insist(this.status.state === "greeting", "a second welcome came");
    this.greeting.checkWelcome(welcome);
    if (welcome.version !== PROTOCOL_VERSION || welcome.ticksPerSecond !== TICKS_PER_SECOND) {
      this.end("wrong_version", "the server speaks another protocol version");
      return;
    }
    const { player, ticket } = welcome;
    Object.assign(this.status, { state: "joined", player, ticket: ticket.slice() });
    this.steps = welcome;
    this.company.applyWelcome(welcome);
    this.nextInputS = nowS;
    this.nextPingS = nowS;
  }

  private receiveStreamed(body: ServerMessage["body"], size: number): void {
    insist(this.status.state === "joined", "the stream began before the welcome");
    insist(
      this.receipts.streamBytes > 0 || body.case === "scene",
      "the stream began without a scene",
    );
    this.receipts.streamBytes += size;
    if (body.case === "scene") {
      this.screen.applyControls(body.value.controls);
      this.replica.applyScene(body.value);
      this.art.apply(body.value.art);
    } else if (body.case === "fileChunk") {
      this.art.applyChunk(body.value);
    } else if (body.case === "wallChunk") {
      this.replica.walls.push(readWallChunk(body.value));
    } else if (body.case === "standing") {
      this.replica.standing = readStanding(body.value);
    } else if (body.case === "parcel") {
      this.replica.holdParcel(body.value);
    } else if (body.case === "call") {
      this.replica.applyCall(body.value, true);
    } else if (body.case === "roster") {
      this.company.applyRoster(body.value);
    } else if (body.case === "chat") {
      for (const line of this.company.applyChat(body.value)) this.options.events?.chatted?.(line);
    } else if (body.case === "screen") {
      this.screen.apply(body.value);
    } else if (body.case === "ballot") {
      this.company.applyBallot(body.value);
    }
  }

  private receiveFrame(frame: Frame, nowS: number): void {
    this.receipts.noteFrame(frame.sequence);
    this.replica.applyFrame(frame, this.steps);
    this.clock.noteFrame(this.replica.tick, nowS);
    const truth = readHerder(frame.herder);
    const steer = Number(frame.herder?.steer ?? this.steerApplied);
    this.steerApplied = Math.min(steer, this.prediction.newest);
    this.prediction.correct(truth, this.steerApplied, nowS);
  }
}
