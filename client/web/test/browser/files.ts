// A scene's files in the page: the bar while they come, and the browser's own store.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { type Stage, until } from "./stage";

const SIZE = 700_000;

const countStored = (page: Page) =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        const opening = indexedDB.open("drover-files");
        opening.onsuccess = () => {
          const counting = opening.result.transaction("files").objectStore("files").count();
          counting.onsuccess = () => resolve(counting.result);
        };
      }),
  );

async function filesAreFetchedOnce(stage: Stage) {
  const start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">';
  stage.write("fox.svg", `${start}${" ".repeat(SIZE)}</svg>`);
  const { url } = await stage.serve("world: {size: [3000, 3000]}\nlooks: {fox: fox.svg}");
  const page = await stage.visit("about:blank", { viewport: { width: 640, height: 360 } });
  await page.addInitScript(`new MutationObserver(() => {
    const bar = document.getElementById("loading");
    window.hasFilled ||= bar?.value > 0 && !bar.hidden;
  }).observe(document, { subtree: true, attributes: true })`);
  await page.goto(`${url}?name=Ada`);
  const bar = page.locator("#loading");
  await until("the bar to fill", () => page.evaluate("window.hasFilled"));
  await bar.waitFor({ state: "hidden" });
  await until("the file to be stored", () => countStored(page));

  let [bytes, messages] = [0, 0];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      bytes += payload.length;
      messages++;
    }),
  );
  // Otherwise the page would give up on a store that is slow, and fetch the file.
  await page.addInitScript("window.setTimeout = () => 0");
  await page.reload();
  await until("a second of play", () => messages > 30);
  await bar.waitFor({ state: "hidden" });
  assert.ok(bytes < SIZE / 10, `${bytes} bytes came after the reload`);
}

export const FILE_PLAYS = {
  "a scene's files show a bar while they come, and outlast a reload": filesAreFetchedOnce,
};
