// The page's hold on its server: one WebSocket after another, for as long as trying again may help.

import type { Credentials } from "./core/greeting";
import { Session, type SessionOptions } from "./core/session";

export const nowSeconds = () => performance.now() / 1000;

/** How long a server may say nothing, at first or later. */
const PATIENCE_S = 10;

const RETRY_DELAYS_S: Record<string, number | undefined> = {
  none: 1,
  no_greeting: 1,
  stalled: 1,
  shutting_down: 1,
  full: 5,
  address_full: 5,
};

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

export type Wish = Pick<SessionOptions, "name" | "team" | "spectator" | "password">;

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
  private ticket?: Uint8Array;

  constructor(
    readonly wish: Wish,
    private readonly pass: Pass,
    private readonly events: SessionOptions["events"],
  ) {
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
  }

  private close() {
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
      // The ticket gets the player their own herder back. It is never stored, because a duplicated
      // tab would then take this one's herder.
      const { wish, pass, ticket, events } = this;
      this.attempt = new Session({ ...wish, ...pass, ticket, events, send }, nowSeconds());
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
  }

  // A hidden tab gets no animation frames, so each message also has the session answer.
  private receive(bytes: Uint8Array) {
    const { attempt } = this;
    const nowS = nowSeconds();
    if (!attempt?.receive(bytes, nowS)) return;
    this.heardS = nowS;
    attempt.update(nowS);
    this.follow(attempt);
  }

  private follow({ status }: Session) {
    const { state, refusal, refusalText, ticket } = status;
    if (state === "ended") {
      this.fail(refusal, explain(refusal, refusalText, Boolean(this.pass.token)));
    } else if (this.session) {
      [this.ticket, this.ending, this.hasBeenIn] = [ticket, undefined, true];
    }
  }

  private fail(refusal: string, text: string) {
    this.close();
    this.ending = { refusal, text, retryS: nowSeconds() + (RETRY_DELAYS_S[refusal] ?? Infinity) };
  }
}
