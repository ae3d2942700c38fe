// The player's place in a game, kept for the page that comes after this one.
//
// A reload finds it in the tab's own storage. So does a duplicate of the tab, which must not take the
// first one's herder. A page therefore marks the place as vacated when it goes, and any other ticket
// is offered only in case the server is holding its place. The last place to be vacated is also left
// in local storage, for a player who closes the tab and opens the link again.

import { bytesToHex, hexToBytes } from "@noble/hashes/utils";
import type { SessionOptions } from "drover-client";
import type { Wish } from "./connection";
import { listItems, recall, recallForTab, remember, rememberForTab } from "./storage";

const PREFIX = "drover.place";
/** In local storage, where every room that was ever visited would otherwise leave one. */
const MOST_PLACES = 32;

interface Place {
  wish: Wish;
  /** In hexadecimal; a spectator's is empty. */
  ticket: string;
  isVacated: boolean;
  /** When it was left in local storage, by Date.now(). */
  leftAt?: number;
}

export type Claim = Pick<SessionOptions, "ticket" | "keepConnected">;

/** A place belongs to one link, and so to the room that the link names. */
const item = () => PREFIX + location.search;

function parse(text: string | undefined): Place | undefined {
  try {
    const place = JSON.parse(text ?? "");
    return place.wish && /^([0-9a-f]{2})*$/.test(place.ticket) ? place : undefined;
  } catch {
    return undefined;
  }
}

/** What this tab was doing before it was loaded again, if it was playing or watching. */
export const recallWish = (): Wish | undefined => parse(recallForTab(item()))?.wish;

/** Whoever asks for another name or team means to start afresh. */
export function findClaim({ name, team, spectator }: Wish): Claim {
  const place = [recallForTab(item()), recall(item())]
    .map(parse)
    .find(
      (place) => place?.ticket && place.wish.name === name && (!team || place.wish.team === team),
    );
  if (spectator || !place) return {};
  return { ticket: hexToBytes(place.ticket), keepConnected: !place.isVacated };
}

export function occupyPlace(wish: Wish, ticket: Uint8Array) {
  const place: Place = { wish, ticket: bytesToHex(ticket), isVacated: false };
  rememberForTab(item(), JSON.stringify(place));
  if (parse(recall(item()))?.ticket === place.ticket) remember(item(), undefined);
}

function makeRoomForPlace() {
  const others = listItems(PREFIX)
    .filter((other) => other !== item())
    .map((other) => ({ other, leftAt: parse(recall(other))?.leftAt ?? 0 }))
    .sort((a, b) => b.leftAt - a.leftAt);
  for (const { other } of others.slice(MOST_PLACES - 1)) remember(other, undefined);
}

export function vacatePlace() {
  const place = parse(recallForTab(item()));
  if (!place) return;
  rememberForTab(item(), JSON.stringify({ ...place, isVacated: true }));
  if (!place.ticket) return;
  makeRoomForPlace();
  // Any tab may find this copy, and it outlasts the visit, so it has no password.
  const wish = { ...place.wish, password: undefined };
  remember(item(), JSON.stringify({ ...place, wish, isVacated: false, leftAt: Date.now() }));
}

export const forgetPlace = () => rememberForTab(item(), undefined);
