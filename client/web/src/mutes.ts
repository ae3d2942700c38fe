// The people whose chat this browser does not show. Neither they nor the server are told.

import { recall, remember } from "./storage";

const ITEM = "drover.muted";
/** A person's number means nothing in another room, so the oldest are of least use. */
const MOST_KEPT = 1000;

const parse = (text: string) => new Set(text.split(" ").filter(Boolean).map(Number));

export class Mutes {
  private readonly people = parse(recall(ITEM) ?? "");

  has(person: number): boolean {
    return this.people.has(person);
  }

  toggle(person: number) {
    // Another tab may have changed the list since this one read it.
    const kept = parse(recall(ITEM) ?? "");
    kept.delete(person);
    if (!this.people.delete(person)) for (const set of [this.people, kept]) set.add(person);
    remember(ITEM, [...kept].slice(-MOST_KEPT).join(" "));
  }
}
