// What a server's link says: where it is and, perhaps, a room, a join token and the server's key.

import { Ended } from "./ended";

const USUAL_PORT = 7777;

export interface Link {
  /** The game's page, beside which are the server's other routes. */
  page: URL;
  room?: string;
  token?: string;
  serverKey?: string;
}

function parse(text: string): URL | undefined {
  const hasScheme = /^[a-z]+:\/\//i.test(text);
  try {
    const url = new URL(hasScheme ? text.replace(/^ws/i, "http") : `http://${text}`);
    if (!hasScheme && !/^[^/?#]*:\d+([/?#]|$)/.test(text)) url.port = `${USUAL_PORT}`;
    return /^https?:$/.test(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

export function readLink(link: string | URL): Link {
  const url = typeof link === "string" || link instanceof URL ? parse(`${link}`.trim()) : undefined;
  // The message leaves the link out, since that may hold a token.
  if (!url) throw new Ended("bad_address", "a link is HOST, HOST:PORT or http(s)://HOST:PORT/");
  const fields = new URLSearchParams(url.hash.slice(1));
  return {
    page: new URL(".", url),
    room: url.searchParams.get("room") ?? undefined,
    token: fields.get("token") ?? undefined,
    serverKey: fields.get("key") ?? undefined,
  };
}
