// What a browser does to a page: takes its focus, hides it, freezes it, puts it in the back/forward
// cache, and unloads it. None of those is the player's leaving.

import type { Connection } from "./connection";

/** After these, a key or a finger that is lifted may never be heard of. */
export function onLookingAway(letGo: () => void) {
  addEventListener("blur", letGo);
  addEventListener("pagehide", letGo);
  document.addEventListener("visibilitychange", () => document.hidden && letGo());
}

export function followLifecycle(connection: () => Connection) {
  // A hidden page gets no animation frame in which to notice that the keys are up.
  onLookingAway(() => connection().session?.steer({ x: 0, y: 0 }));
  addEventListener("pagehide", () => connection().suspend());
  document.addEventListener("freeze", () => connection().suspend());

  const resume = () => connection().resume();
  addEventListener("pageshow", ({ persisted }) => persisted && resume());
  addEventListener("online", resume);
  document.addEventListener("resume", resume);
  document.addEventListener("visibilitychange", () => document.hidden || resume());
}
