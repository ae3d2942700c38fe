// Calls to the server, and the token that they need.

const PATIENCE_MS = 10000;

export const NEW_TOKEN = "The server has a new token. Paste its new link, or the token.";

/** The server answered, and said no. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const hasToken = () => Boolean(sessionStorage.token);

// A header is bytes. Text that was not made into them would make fetch() throw before it asks.
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text.slice(0, 4096)));

async function request(token, path, query, body) {
  const { status, text } = await fetch(`api/${path}?${new URLSearchParams(query)}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${asBytes(token)}` },
    body: typeof body === "object" ? JSON.stringify(body) : body,
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).then(async (response) => ({ status: response.status, text: await response.text() }))
    .catch(() => {
      throw new Error("The server does not answer.");
    });
  const answer = text.startsWith("{") ? JSON.parse(text) : { error: text || `status ${status}` };
  if (status !== 200) {
    throw new Refusal(status, answer.error);
  }
  return { ...answer, received_s: performance.now() / 1000 };
}

/** A GET, or with a body a POST. */
export async function call(path, query = {}, body = undefined) {
  const { token = "" } = sessionStorage;
  try {
    return await request(token, path, query, body);
  } catch (error) {
    if (error.status !== 401) {
      throw error;
    }
    if (sessionStorage.token === token) {
      delete sessionStorage.token;
    }
    throw new Refusal(401, NEW_TOKEN);
  }
}

/** What someone may have meant, who copied a token or a link with something stuck to it. */
function readings(text) {
  const given = text.replace(/\p{Cc}/gu, "").trim();
  const bare = given.replace(/^https?:\/\/[^#]*#/, "").replace(/^[\p{P}\p{S}\p{Z}\p{Cf}]+|[\p{P}\p{S}\p{Z}\p{Cf}]+$/gu, "");
  return new Set([given, bare]);
}

/** Keeps a token only once the server has taken it, so that a wrong one costs nothing. */
export async function signIn(text) {
  for (const token of readings(text)) {
    try {
      await request(token, "bans", {});
      sessionStorage.token = token;
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
    }
  }
  return false;
}
