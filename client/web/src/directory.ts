// What the server has to choose from: its scenes and its listed rooms.

import { type ListedRoom, listRooms } from "drover-client";
import { nowSeconds, serverLink } from "./connection";

const FRESH_S = 2;
/** One tap goes to a room that has company, but not a crowd. */
const CROWD = 8;

export class Directory {
  scenes: string[] = [];
  rooms: ListedRoom[] = [];
  /** Whether visitors can open rooms. Absent until the server has answered. */
  hasRooms?: boolean;
  private dueS = 0;

  /** Asks again if what it has is stale. It never fails: without an answer, all stays as it was. */
  async refresh() {
    if (nowSeconds() < this.dueS || this.hasRooms === false) return;
    this.dueS = Infinity;
    try {
      const { scenes, rooms, canOpen } = await listRooms(serverLink());
      [this.scenes, this.rooms, this.hasRooms] = [scenes, rooms, canOpen];
    } catch {
      // The connection tells the player when the server is away.
    }
    this.dueS = nowSeconds() + FRESH_S;
  }

  /** The listed rooms that play a scene, the fullest first. */
  playing(scene: string): ListedRoom[] {
    return this.rooms.filter((room) => room.scene === scene).sort((a, b) => b.players - a.players);
  }

  bestRoomFor(scene: string): ListedRoom | undefined {
    return this.playing(scene).find(({ players }) => players < CROWD);
  }
}
