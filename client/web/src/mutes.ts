// The people whose chat this browser does not show. Neither they nor the server are told.

import { recall, remember } from "./storage";

const ITEM = "drover.muted";
/** A person's number means nothing in another room, so the oldest are of least use. */
const MOST_KEPT = 1000;

export class Mutes {
  private readonly people = new Set(recall(ITEM)?.split(" ").filter(Boolean).map(Number));

  has(person: number): boolean {
    return this.people.has(person);
  }

  toggle(person: number) {
    if (!this.people.delete(person)) this.people.add(person);
    remember(ITEM, [...this.people].slice(-MOST_KEPT).join(" "));
  }
}
