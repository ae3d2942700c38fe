// What a session is asked to be, and what it says of how that has gone.

import type { Vec2 } from "../../common/geometry";
import type { ChatLine, Feature } from "./company";
import type { FileCache } from "./files";
import type { Credentials } from "./greeting";
import type { ReplicaEvents } from "./replica";

export interface NewRoom {
  /** One that is on offer; by default the first. */
  scene?: string;
  bots?: number;
  /** Anyone can find it. Otherwise it takes the code to get in. */
  listed?: boolean;
  /** People play without bots until its leader starts it. */
  warmUp?: boolean;
}

export interface SessionEvents extends ReplicaEvents {
  chatted?(line: ChatLine): void;
}

export interface SessionOptions extends Credentials {
  name?: string;
  team?: string;
  spectator?: boolean;
  /** A spectator who has yet to decide whether to join, and takes no seat. */
  onlooker?: boolean;
  /** A spectator's first; otherwise the middle of the world. */
  viewpoint?: Vec2;
  /** From an earlier session's status, to get the same herder back. It needs the same `secretKey`. */
  ticket?: Uint8Array;
  /** If the ticket's player is connected, they stay so, and this session joins as a newcomer. */
  keepConnected?: boolean;
  /** The code of the room to join; by default the main one. */
  room?: string;
  /** With no code: open a room, and lead it. */
  open?: NewRoom;
  /** @internal To ask the server for; by default, all. */
  features?: readonly Feature[];
  /** Without it, none of the files that the art names are asked for. */
  files?: FileCache;
  /** Takes each message for the server. */
  send(bytes: Uint8Array, reliable: boolean): void;
  events?: SessionEvents;
}

export class SessionStatus {
  state: "greeting" | "joined" | "ended" = "greeting";
  /** Why it ended: "full", "password_needed", "closed", "left" and so on. */
  reason = "";
  /** The same, for the player to read. */
  message = "";
  /** This client's number; 0 for a spectator. */
  player = 0;
  /** The server's public key in hexadecimal, after the handshake. */
  serverKey = "";
  /** For a later session to get the same herder back. */
  ticket: Uint8Array = new Uint8Array();
  /** Of the last ping; 0 before the first. */
  roundTripS = 0;
}
