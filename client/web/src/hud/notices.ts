// What the page tells the player in words: the scene's lines, and the state of the connection.

import { type Connection, type Ending, nowSeconds } from "../connection";
import { MAIN_ROOM } from "../room_link";
import { element, make, setText, show } from "./dom";

const MOST_LINES = 4;

export function addLine(text: string, isWarning: boolean) {
  const lines = element("lines");
  [...lines.children].find((line) => line.textContent === text)?.remove();
  if (lines.childElementCount >= MOST_LINES) lines.lastChild?.remove();
  const line = make("p", isWarning ? "panel alarm" : "panel", text);
  // They are laid out from the bottom, so that the newest stays in sight where room is short.
  lines.prepend(line);
  setTimeout(() => line.remove(), (isWarning ? 1000 : 4000) + 60 * text.length);
}

export function showPing(connection: Connection) {
  const roundTripS = connection.session?.status.roundTripS ?? 0;
  const silent = (connection.session?.silentS ?? 0) > 1;
  setText(
    "ping",
    silent ? "no signal" : roundTripS > 0 ? `${Math.round(roundTripS * 1000)} ms` : "…",
  );
  element("ping").classList.toggle("alarm", silent || roundTripS >= 0.2);
}

/** Why a visitor is back in the lobby; absent for an ending that does not lead there. */
export function explainReturn({ refusal, text }: Ending, room?: string): string | undefined {
  switch (refusal) {
    case "no_such_room":
      return `There is no room ${room}. It may have closed, or the code may be mistyped.`;
    case "room_closed":
      return room ? `Room ${room} has been closed.` : text;
    case "kicked":
      return room && room !== MAIN_ROOM ? `You were removed from room ${room}.` : undefined;
    case "too_many_guesses":
      return room && text;
    case "rooms_full":
      return "The server has no space for another room. Join an open one, or try again later.";
    case "too_many_rooms":
    case "unknown_scene":
      return text;
    default:
      return undefined;
  }
}

/** The card that stands in for the game while there is none. */
export function showStatus({ ending, hasBeenIn }: Connection) {
  const refused = ending?.refusal !== "none";
  const waitS = Math.ceil((ending?.retryS ?? 0) - nowSeconds());
  const failure = hasBeenIn ? "Disconnected" : refused ? "Refused" : "No answer";
  setText("status-title", ending ? failure : "Connecting");
  setText("status-text", ending?.text ?? location.host);
  setText("status-retry", waitS > 1 ? `Trying again in ${waitS} s` : "Trying again");
  show("status-retry", Number.isFinite(ending?.retryS));
}
