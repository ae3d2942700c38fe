// The page's hold on its server: one WebSocket after another, for as long as trying again may help.
//
// A hidden tab gets no animation frames, so messages and a timer drive it as well.

import { FileCache } from "./core/files";
import type { Credentials } from "./core/greeting";
import { Session, type SessionOptions } from "./core/session";
import { BrowserFileStore } from "./file_store";
import { type Claim, findClaim, forgetPlace, occupyPlace, vacatePlace } from "./place";
import { linkedRoom, setLinkedRoom } from "./room_link";

export const nowSeconds = () => performance.now() / 1000;

/** All of the page's connections share it. */
const files = new FileCache(new BrowserFileStore());

/** How long a server may say nothing, at first or later. */
const PATIENCE_S = 10;

const RETRY_DELAYS_S: Record<string, number | undefined> = {
  none: 1,
  no_greeting: 1,
  stalled: 1,
  shutting_down: 1,
  replaced: 0,
  full: 5,
  address_full: 5,
};

/** After these the server holds no place, and a reload should not try for one. */
const FINAL_REFUSALS = ["kicked", "banned", "replaced", "no_such_room", "room_closed"];

/** A WebSocket's close code is this plus the refusal's number. */
const FIRST_REFUSAL_CODE = 4000;

/** The session speaks of keys and tokens, but a player has only a link. */
function explain(refusal: string, text: string, hasToken: boolean): string {
  const sentence = `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
  switch (refusal) {
    case "wrong_server":
      return `This is not the server that you meant to join: ${text}. Ask the host for a new link.`;
    case "bad_server_key":
      return "Your link is cut short or damaged. Copy all of it, or ask the host for another.";
    case "bad_handshake":
      return "A secure connection could not be made. Something on the network may be changing it.";
    case "bad_token":
      return hasToken
        ? `Your link does not let you in. ${sentence} Get a new link where you got this one.`
        : "This game is by invitation. To join it, open the link that you were given.";
    default:
      return sentence;
  }
}

/** What the page shows of itself on every connection, and what it asks of the server. */
export type Pass = Pick<Credentials, "secretKey" | "token" | "serverKey">;

/** The room to join is the one in the page's address. */
export type Wish = Pick<
  SessionOptions,
  "name" | "team" | "spectator" | "onlooker" | "password" | "open"
>;

export interface Ending {
  /** As the protocol names it; "none" if the server gave no reason. */
  refusal: string;
  text: string;
  /** When the next attempt starts; infinite if only the player can start one. */
  retryS: number;
}

export class Connection {
  /** How the last attempt ended, until another gets in. */
  ending?: Ending;
  hasBeenIn = false;
  private socket?: WebSocket;
  private attempt?: Session;
  private heardS = 0;
  private timer = 0;
  private claim: Claim;
  /** The tab's stored place is this connection's, and no copy of another tab's. */
  private hasPlace = false;
  private isSuspended = false;

  constructor(
    public wish: Wish,
    private readonly pass: Pass,
    private readonly events: SessionOptions["events"],
  ) {
    this.claim = wish.open ? {} : findClaim(wish);
    this.open();
  }

  /** Absent until there is enough of the world to draw. */
  get session(): Session | undefined {
    return this.attempt?.replica.sceneSerial ? this.attempt : undefined;
  }

  get silentS(): number {
    return nowSeconds() - this.heardS;
  }

  update() {
    if (this.isSuspended) return;
    if (!this.socket) {
      if (this.ending && nowSeconds() >= this.ending.retryS) this.open();
    } else if (this.silentS > PATIENCE_S) {
      this.fail("none", "The server does not answer.");
    } else {
      this.attempt?.update(nowSeconds());
    }
  }

  /** For good: the server does not hold the herder. */
  leave() {
    this.attempt?.leave();
    this.close();
    this.givePlaceUp();
  }

  /** The page is being frozen, put aside or unloaded. The server holds the herder. */
  suspend() {
    if (this.hasPlace) vacatePlace();
    this.isSuspended ||= this.socket !== undefined || Number.isFinite(this.ending?.retryS);
    this.close();
  }

  /** The page or its network is back, so there is no more reason to wait. */
  resume() {
    const isLost = !this.socket && this.ending?.refusal === "none";
    if (this.isSuspended || isLost) this.open();
    this.isSuspended = false;
  }

  private givePlaceUp() {
    if (this.hasPlace) forgetPlace();
    [this.claim, this.hasPlace] = [{}, false];
  }

  private setTimer() {
    const dueS = this.socket ? this.heardS + PATIENCE_S : (this.ending?.retryS ?? Infinity);
    clearTimeout(this.timer);
    if (dueS === Infinity) return;
    this.timer = window.setTimeout(
      () => {
        this.update();
        this.setTimer();
      },
      (dueS - nowSeconds()) * 1000 + 1,
    );
  }

  private close() {
    clearTimeout(this.timer);
    const { socket } = this;
    this.socket = this.attempt = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  private open() {
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const send = (bytes: Uint8Array) =>
        socket.readyState === WebSocket.OPEN && socket.send(bytes);
      const { wish, pass, claim, events } = this;
      const room = linkedRoom();
      const options = { ...wish, ...pass, ...claim, room, events, files, send };
      this.attempt = new Session(options, nowSeconds());
      this.follow(this.attempt);
    };
    socket.onmessage = ({ data }) => this.receive(new Uint8Array(data));
    socket.onclose = ({ code }) => {
      const { attempt, hasBeenIn } = this;
      attempt?.closed(code - FIRST_REFUSAL_CODE);
      if (attempt && attempt.status.refusal !== "none") this.follow(attempt);
      else
        this.fail("none", hasBeenIn ? "The connection was lost." : "The server does not answer.");
    };
    this.socket = socket;
    this.heardS = nowSeconds();
    this.setTimer();
  }

  private receive(bytes: Uint8Array) {
    const { attempt } = this;
    const nowS = nowSeconds();
    if (!attempt?.receive(bytes, nowS)) return;
    this.heardS = nowS;
    attempt.update(nowS);
    this.follow(attempt);
  }

  private follow({ status, room }: Session) {
    const { state, refusal, refusalText, ticket } = status;
    if (room && this.wish.open) {
      setLinkedRoom(room.code);
      this.wish = { ...this.wish, open: undefined };
    }
    // A place is kept under the page's address, which must therefore name the room first.
    const hasPlace = state === "joined" && !this.wish.onlooker && !this.wish.open;
    if (state === "ended") {
      this.fail(refusal, explain(refusal, refusalText, Boolean(this.pass.token)));
    } else if (hasPlace && this.claim.ticket !== ticket) {
      [this.claim, this.hasPlace] = [{ ticket }, true];
      occupyPlace(this.wish, ticket);
    }
    if (this.session) [this.ending, this.hasBeenIn] = [undefined, true];
  }

  private fail(refusal: string, text: string) {
    // An onlooker who makes room for another has seen the teams, and can still join.
    const madeRoom = this.wish.onlooker && this.session && refusal.endsWith("full");
    this.close();
    if (FINAL_REFUSALS.includes(refusal)) this.givePlaceUp();
    const retryS = nowSeconds() + (RETRY_DELAYS_S[refusal] ?? Infinity);
    this.ending = madeRoom ? undefined : { refusal, text, retryS };
    this.setTimer();
  }
}
