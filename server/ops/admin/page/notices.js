// Tells the host what came of each thing that they asked for. A notice says that it is waiting
// until the server has said that the thing has happened, or has not.

import { call, Refusal } from "./api.js";
import { byId, make, setText, sleep } from "./dom.js";

const MOST_NOTICES = 4;
const SHOWN_MS = { done: 3000, failed: 10000 };

/** Adds a notice, and returns the function that gives it its text and its state. */
function addNotice() {
  const notices = byId("notices");
  const notice = make("p");
  notices.append(notice);
  if (notices.childElementCount > MOST_NOTICES) {
    notices.firstChild.remove();
  }
  return (text, state) => {
    setText(notice, text);
    notice.className = state;
    if (state !== "waiting") {
      notices.append(notice);
      setTimeout(() => notice.remove(), SHOWN_MS[state]);
    }
  };
}

export const notify = (text, state) => addNotice()(text, state);

/**
 * Does `work`, which returns what to say or throws, and can meanwhile say what it waits for.
 * Returns whether it worked.
 */
export async function attempt(work) {
  const say = addNotice();
  try {
    say(await work((text) => say(text, "waiting")), "done");
    return true;
  } catch (error) {
    const isCertain = error instanceof Refusal;
    say(isCertain ? `Failed: ${error.message}` : `${error.message} This may not have happened.`, "failed");
    return false;
  } finally {
    dispatchEvent(new Event("outdated"));
  }
}

/** Asks `check` until it gives a value. `what` begins the sentence that says why that takes time. */
export async function awaitTick(room, what, wait, check) {
  for (let tries = 0; ; tries++) {
    await sleep(Math.min(40 * 2 ** tries, 500));
    const status = await call("status", { room });
    const found = await check(status);
    if (found) {
      return found;
    }
    wait(status.paused ? `${what} when you resume.` : `${what} on the room's next tick.`);
  }
}

/**
 * Has a room's world do an action. `target` holds the `room`, the `instance` that the host was
 * looking at, and perhaps an `actor`. `describe` words the outcome of one that is done.
 */
export function act(target, action, what, describe) {
  return attempt(async (wait) => {
    const { room, instance } = target;
    const { number } = await call("do", target, action);
    const outcome = await awaitTick(room, what, wait, async () => {
      const found = await call("action", { room, instance, number });
      return found.state !== "waiting" && found;
    });
    if (outcome.state === "failed") {
      throw new Refusal(200, `${outcome.failure}.`);
    }
    return outcome.state === "done" ? describe(outcome)
      : `Started; it needs ${outcome.seconds} s of the game's time.`;
  });
}
