// What a server has to choose from, which it tells over HTTP to anyone.

import { Ended } from "./ended";
import { readLink } from "./link";

const PATIENCE_MS = 5000;

export interface ListedRoom {
  readonly code: string;
  readonly scene: string;
  readonly players: number;
  readonly spectators: number;
  readonly bots: number;
  readonly warmUp: boolean;
}

export interface RoomList {
  /** Private ones are left out. */
  rooms: ListedRoom[];
  /** Those that a new room can play. */
  scenes: string[];
  /** False on a server that can have only one room. */
  canOpen: boolean;
}

function readRoom(room: ListedRoom & { warm_up: boolean }): ListedRoom {
  const { code, scene, players, spectators, bots, warm_up } = room;
  return { code, scene, players, spectators, bots, warmUp: warm_up };
}

/** Rejects with an `Ended` if no list comes within 5 s. */
export async function listRooms(link: string | URL): Promise<RoomList> {
  const url = new URL("rooms", readLink(link).page);
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const response = await fetch(url, { cache: "no-store", signal: patience.signal });
    const { rooms, scenes, can_open } = await response.json();
    return { rooms: rooms.map(readRoom), scenes: [...scenes], canOpen: can_open === true };
  } catch {
    throw new Ended("no_answer", `${url.host} gave no list of rooms`);
  } finally {
    clearTimeout(timer);
  }
}
