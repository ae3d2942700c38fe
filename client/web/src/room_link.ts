// The page's address says which room it is in, so that a reload or a copy of it leads there too.

export const MAIN_ROOM = "main";

/** What a link may say of one visit to one room. */
const OF_A_VISIT = ["room", "name", "team", "spectate"];
const MOST_CODE_LENGTH = 16;

/** As the server spells it. People add spaces and dashes, and paste whole links. */
export function readCode(typed: string): string {
  const text = /[?&]room=([^&#]*)/.exec(typed)?.[1] ?? typed;
  const code = text.replace(/[\s-]/g, "").replace(/\W/g, "?").slice(0, MOST_CODE_LENGTH);
  return code.toLowerCase() === MAIN_ROOM ? MAIN_ROOM : code.toUpperCase();
}

export const linkedRoom = (): string | undefined =>
  readCode(new URLSearchParams(location.search).get("room") ?? "") || undefined;

function addressOf(code: string | undefined): URL {
  const url = new URL(location.href);
  for (const key of OF_A_VISIT) url.searchParams.delete(key);
  if (code) url.searchParams.set("room", code);
  return url;
}

/** With no code, the address is the lobby's. */
export const setLinkedRoom = (code?: string) =>
  history.replaceState(history.state, "", addressOf(code));

/** For friends. It passes on the server's key, but not the token, which is one player's. */
export function linkTo(code: string, serverKey?: string): string {
  return Object.assign(addressOf(code), { hash: serverKey ? `key=${serverKey}` : "" }).href;
}

export const isOnlyLocal = () => /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
