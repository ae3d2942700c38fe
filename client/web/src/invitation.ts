// What a link says after its #, which a browser sends to no server: a join token, and the server's key.
//
// Both are moved from the address, which players copy for their friends, into the tab's history entry.
// There they outlast a reload, even where storage is blocked.

import type { Credentials } from "drover-client";

export type Invitation = Pick<Credentials, "token" | "serverKey">;

export function takeInvitation(): Invitation {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.has("token") || fields.has("key")) {
    const [token, serverKey] = ["token", "key"].map((name) => fields.get(name) ?? undefined);
    history.replaceState({ token, serverKey }, "", location.href.split("#")[0]);
  }
  const { token, serverKey } = history.state ?? {};
  return { token, serverKey };
}

/** A link that differs only after the # does not load the page again by itself. */
export function reloadOnAnother(invitation: Invitation) {
  addEventListener("popstate", () => {
    if (JSON.stringify(takeInvitation()) !== JSON.stringify(invitation)) location.reload();
  });
}

/** What the token leaves the player no choice in. It is the server that checks and enforces it. */
export function fixedBy({ token }: Invitation): { name?: string; team?: string; room?: string } {
  try {
    const base64 = (token ?? "").split(".")[1].replace(/-/g, "+").replace(/_/g, "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const claims = JSON.parse(new TextDecoder().decode(bytes));
    const text = (claim: unknown) => (typeof claim === "string" ? claim : undefined);
    return { name: text(claims.name), team: text(claims.team), room: text(claims.room) };
  } catch {
    return {};
  }
}
