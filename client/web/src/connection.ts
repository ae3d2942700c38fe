// The page's hold on its server: one client after another, for as long as trying again may help.

import { Client, type ClientOptions, type Credentials, type Ended, FileCache } from "drover-client";
import { BrowserFileStore } from "./file_store";
import { type Claim, findClaim, forgetPlace, occupyPlace, vacatePlace } from "./place";
import { linkedRoom, setLinkedRoom } from "./room_link";

export const nowSeconds = () => performance.now() / 1000;

/** Without the room, the token and the key, which the page keeps for itself. */
export const serverLink = () => new URL(".", location.href);

/** All of the page's connections and previews share it. */
export const files = new FileCache(new BrowserFileStore());

const RETRY_DELAYS_S: Record<string, number | undefined> = {
  none: 1,
  no_greeting: 1,
  stalled: 1,
  shutting_down: 1,
  replaced: 0,
  full: 5,
  address_full: 5,
};

/** The ways to end in which the server has given no reason. */
const LOSSES = ["no_answer", "silent", "closed"];

/** After these the server holds no place, and a reload should not try for one. */
const FINAL_REFUSALS = ["kicked", "banned", "replaced", "no_such_room", "room_closed"];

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
  ClientOptions,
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
  private attempt?: Client;
  private timer = 0;
  private claim: Claim;
  /** The tab's stored place is this connection's, and no copy of another tab's. */
  private hasPlace = false;
  private isSuspended = false;

  constructor(
    public wish: Wish,
    private readonly pass: Pass,
    private readonly events: ClientOptions["events"],
  ) {
    this.claim = wish.open ? {} : findClaim(wish);
    this.open();
  }

  /** Absent until there is enough of the world to draw. */
  get session(): Client | undefined {
    return this.attempt?.replica.sceneSerial ? this.attempt : undefined;
  }

  update() {
    if (this.isSuspended) return;
    if (this.attempt) this.attempt.update(nowSeconds());
    else if (this.ending && nowSeconds() >= this.ending.retryS) this.open();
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
    this.isSuspended ||= this.attempt !== undefined || Number.isFinite(this.ending?.retryS);
    this.close();
  }

  /** The page or its network is back, so there is no more reason to wait. */
  resume() {
    const isLost = !this.attempt && this.ending?.refusal === "none";
    if (this.isSuspended || isLost) this.open();
    this.isSuspended = false;
  }

  private givePlaceUp() {
    if (this.hasPlace) forgetPlace();
    [this.claim, this.hasPlace] = [{}, false];
  }

  /** A hidden tab gets no animation frames in which to try again. */
  private setTimer() {
    const dueS = this.ending?.retryS ?? Infinity;
    if (this.attempt || dueS === Infinity) return;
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
    this.attempt?.close();
    this.attempt = undefined;
  }

  private open() {
    const { wish, pass, claim } = this;
    const events = { ...this.events, heard: () => this.follow(attempt) };
    const options = { ...wish, ...pass, ...claim, room: linkedRoom(), events, files };
    const attempt: Client = new Client(serverLink(), options);
    clearTimeout(this.timer);
    this.attempt = attempt;
    attempt.ended.then((ended) => this.attempt === attempt && this.fail(ended));
  }

  private follow({ status, room }: Client) {
    const { state, ticket } = status;
    if (room && this.wish.open) {
      setLinkedRoom(room.code);
      this.wish = { ...this.wish, open: undefined };
    }
    // A place is kept under the page's address, which must therefore name the room first.
    const hasPlace = state === "joined" && !this.wish.onlooker && !this.wish.open;
    if (hasPlace && this.claim.ticket !== ticket) {
      [this.claim, this.hasPlace] = [{ ticket }, true];
      occupyPlace(this.wish, ticket);
    }
    if (this.session) [this.ending, this.hasBeenIn] = [undefined, true];
  }

  private fail({ reason, message }: Ended) {
    const refusal = LOSSES.includes(reason) ? "none" : reason;
    const isLost = this.hasBeenIn && reason !== "silent";
    const loss = isLost ? "The connection was lost." : "The server does not answer.";
    const text = refusal === "none" ? loss : explain(reason, message, Boolean(this.pass.token));
    // An onlooker who makes room for another has seen the teams, and can still join.
    const madeRoom = this.wish.onlooker && this.session && refusal.endsWith("full");
    this.close();
    if (FINAL_REFUSALS.includes(refusal)) this.givePlaceUp();
    const retryS = nowSeconds() + (RETRY_DELAYS_S[refusal] ?? Infinity);
    this.ending = madeRoom ? undefined : { refusal, text, retryS };
    this.setTimer();
  }
}
