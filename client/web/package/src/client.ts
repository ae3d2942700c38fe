// A session on a WebSocket, with a clock of its own.
//
// Both messages and a timer drive it, since a hidden tab's timers are slowed and its messages are not.

import { type Sample, TICKS_PER_SECOND } from "../../common/geometry";
import type { Actor } from "./actor";
import { Ended } from "./ended";
import { readLink } from "./link";
import { newSecretKey } from "./secure/noise";
import { Session } from "./session";
import type { SessionEvents, SessionOptions } from "./session_options";

/** How long a server may say nothing, at first or later. */
const PATIENCE_S = 10;
/** A WebSocket's close code is this plus the refusal's number. */
const FIRST_REFUSAL_CODE = 4000;

const nowSeconds = () => performance.now() / 1000;

export interface ClientEvents extends SessionEvents {
  /** A message from the server has been applied. */
  heard?(): void;
}

export interface ClientOptions extends Omit<SessionOptions, "send" | "events"> {
  events?: ClientEvents;
}

/** Holds what is sent until the socket is open. */
class Outbox {
  private waiting: Uint8Array[] = [];
  private socket?: WebSocket;

  send(bytes: Uint8Array): void {
    if (!this.socket) this.waiting.push(bytes);
    else if (this.socket.readyState === this.socket.OPEN) this.socket.send(bytes);
  }

  openOn(socket: WebSocket): void {
    this.socket = socket;
    for (const bytes of this.waiting.splice(0)) this.send(bytes);
  }
}

/** One connection to a server. Its times are seconds of `performance.now()`. */
export class Client extends Session {
  /** Settles with the first frame, or rejects with an `Ended`. */
  readonly ready: Promise<void>;
  /** Settles when the connection has ended, for any reason. It never rejects. */
  readonly ended: Promise<Ended>;

  private readonly page: URL;
  private readonly wishes: ClientOptions;
  private socket?: WebSocket;
  private timer?: ReturnType<typeof setInterval>;
  private heardS = nowSeconds();
  private onReady = () => {};
  private onEnded = (_: Ended) => {};

  /** Starts to connect. Throws an `Ended` if that is no link. */
  constructor(link: string | URL, options: ClientOptions = {}) {
    const { page, ...linked } = readLink(link);
    const wishes = {
      ...options,
      room: options.room ?? linked.room,
      token: options.token ?? linked.token,
      serverKey: options.serverKey ?? linked.serverKey,
      secretKey: options.secretKey ?? newSecretKey(),
    };
    const outbox = new Outbox();
    super({ ...wishes, send: (bytes) => outbox.send(bytes) }, nowSeconds());
    this.page = page;
    this.wishes = wishes;
    this.ended = new Promise((resolve) => {
      this.onEnded = resolve;
    });
    this.ready = new Promise((resolve, reject) => {
      this.onReady = resolve;
      this.ended.then(reject);
    });
    // Whoever waits only for `ended` has not overlooked a failure.
    this.ready.catch(() => {});
    if (this.status.state === "ended") this.follow();
    else this.dial(outbox);
  }

  /** How long the server has said nothing. */
  get silentS(): number {
    return nowSeconds() - this.heardS;
  }

  /** Where to draw an actor; by default, now. */
  override sample(actor: Actor, nowS = this.catchUp()): Sample {
    return super.sample(actor, nowS);
  }

  override drawnTick(nowS = nowSeconds()): number {
    return super.drawnTick(nowS);
  }

  /** Gives up the herder, and closes the connection. */
  override leave(): void {
    super.leave();
    this.follow();
  }

  /** Closes the connection. The server holds the herder for a while, for `reconnect`. */
  close(): void {
    this.abandon("closed", "the client closed the connection");
  }

  /** Closes this client, and makes another that tries for the same room and herder. */
  reconnect(): Promise<Client> {
    this.close();
    const { ticket } = this.status;
    const place = this.room && { room: this.room.code, open: undefined };
    return connect(this.page, { ...this.wishes, ...place, ticket, keepConnected: false });
  }

  private dial(outbox: Outbox): void {
    const socket = new WebSocket(new URL("ws", this.page).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => outbox.openOn(socket);
    socket.onmessage = ({ data }) => this.hear(new Uint8Array(data));
    // A close follows. In Node, an error that has no listener would end the process.
    socket.onerror = () => {};
    socket.onclose = ({ code }) => {
      this.closed(code - FIRST_REFUSAL_CODE);
      if (this.status.reason === "closed" && !this.hasFrame) this.end("no_answer", this.noAnswer);
      this.follow();
    };
    this.socket = socket;
    this.timer = setInterval(() => this.wake(), 1000 / TICKS_PER_SECOND);
  }

  /** A browser does not let a page tell a refused origin from a server that is not there. */
  private get noAnswer(): string {
    const origin = globalThis.location?.origin ?? this.page.origin;
    const hint = origin === this.page.origin ? "" : `, or it lacks --allow-origin ${origin}`;
    return `the server at ${this.page.host} does not answer${hint}`;
  }

  private catchUp(): number {
    const nowS = nowSeconds();
    this.update(nowS);
    return nowS;
  }

  private wake(): void {
    if (this.silentS <= PATIENCE_S) this.catchUp();
    else if (this.hasFrame) this.abandon("silent", "the server has gone silent");
    else this.abandon("no_answer", this.noAnswer);
  }

  private hear(bytes: Uint8Array): void {
    if (!this.receive(bytes, nowSeconds())) return;
    this.heardS = this.catchUp();
    this.follow();
    if (this.status.state !== "ended") this.wishes.events?.heard?.();
  }

  private abandon(reason: string, message: string): void {
    if (this.status.state !== "ended") this.end(reason, message);
    this.follow();
  }

  /** Brings the socket, the timer and the promises into line with the session. */
  private follow(): void {
    const { socket, status } = this;
    if (this.hasFrame) this.onReady();
    if (status.state !== "ended") return;
    clearInterval(this.timer);
    this.socket = undefined;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    socket?.close();
    this.onEnded(new Ended(status.reason, status.message));
  }
}

/**
 * Joins a server, and gives the client once it has the scene and a first frame. Rejects with an
 * `Ended`. The link is as the server prints it, or HOST[:PORT]; an option wins over what it says.
 */
export async function connect(link: string | URL, options: ClientOptions = {}): Promise<Client> {
  const client = new Client(link, options);
  await client.ready;
  return client;
}
