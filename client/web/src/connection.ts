// The page's hold on its server: one WebSocket after another, for as long as trying again may help.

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

  /** The server takes a closed socket for a goodbye. */
  close(afterS = 0) {
    const { socket } = this;
    this.socket = this.attempt = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    setTimeout(() => socket.close(), afterS * 1000);
  }

  private open() {
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const send = (bytes: Uint8Array) =>
        socket.readyState === WebSocket.OPEN && socket.send(bytes);
      // The ticket gets the player their own herder back.
      const { wish, ticket, events } = this;
      this.attempt = new Session({ ...wish, ticket, events, send }, nowSeconds());
    };
    socket.onmessage = ({ data }) => this.receive(new Uint8Array(data));
    socket.onclose = () =>
      this.fail(
        "none",
        this.hasBeenIn ? "The connection was lost." : "The server does not answer.",
      );
    this.socket = socket;
    this.heardS = nowSeconds();
  }

  // A hidden tab gets no animation frames, so each message also has the session answer.
  private receive(bytes: Uint8Array) {
    const { attempt } = this;
    if (!attempt) return;
    this.heardS = nowSeconds();
    attempt.receive(bytes, this.heardS);
    attempt.update(this.heardS);
    const { state, refusal, refusalText, ticket } = attempt.status;
    if (state === "ended") {
      this.fail(refusal, `${refusalText.charAt(0).toUpperCase()}${refusalText.slice(1)}.`);
    } else if (this.session) {
      [this.ticket, this.ending, this.hasBeenIn] = [ticket, undefined, true];
    }
  }

  private fail(refusal: string, text: string) {
    // A silent socket is left open a while, so that its goodbye cannot overtake the ticket.
    this.close(2 * PATIENCE_S);
    this.ending = { refusal, text, retryS: nowSeconds() + (RETRY_DELAYS_S[refusal] ?? Infinity) };
  }
}
