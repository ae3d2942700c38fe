// The player's secret key, which is who they are to a server. It is kept in local storage.
//
// Local storage has no lock, and a page on plain http has no Web Locks, so two tabs that both find it
// empty would each keep a key of their own. An IndexedDB transaction settles whose stands.

import { bytesToHex, hexToBytes } from "@noble/hashes/utils";
import { newSecretKey } from "drover-client";
import { recall, recallForTab, remember, rememberForTab } from "./storage";

const ITEM = "drover.key";
const STORE = "keys";
const RETRY_MS = 1000;
const TRIES_BETWEEN_QUESTIONS = 30;
const QUESTION =
  "This browser is slow to open its storage, which says who you are. " +
  "Play as a guest in this tab, without your saved progress? Cancel goes on waiting.";

const asKey = (kept: unknown) =>
  typeof kept === "string" && /^[0-9a-f]{64}$/i.test(kept) ? kept : undefined;

/** The first key that any tab has offered. */
function settle(offer: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("drover");
    opening.onerror = reject;
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, "readwrite");
      const store = transaction.objectStore(STORE);
      const reading = store.get(ITEM);
      reading.onsuccess = () => asKey(reading.result) ?? store.put(offer, ITEM);
      transaction.oncomplete = () => resolve(asKey(reading.result) ?? offer);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

/**
 * A browser may leave a request for a database unanswered, so it is made again and again.
 * Only the player may give up, and then there is no key.
 */
function settlePatiently(offer: string): Promise<string | undefined> {
  let timer: ReturnType<typeof setInterval>;
  return new Promise<string | undefined>((resolve, reject) => {
    let tries = 0;
    const ask = () => settle(offer).then(resolve, reject);
    timer = setInterval(() => {
      if (++tries % TRIES_BETWEEN_QUESTIONS === 0 && confirm(QUESTION)) resolve(undefined);
      else ask();
    }, RETRY_MS);
    ask();
  }).finally(() => clearInterval(timer));
}

/** A guest's key lasts as long as the tab, as does any where the browser stores nothing. */
export async function loadSecretKey(): Promise<Uint8Array> {
  const kept = () => asKey(recall(ITEM));
  const offer = asKey(recallForTab(ITEM)) ?? bytesToHex(newSecretKey());
  const key = kept() ?? (await settlePatiently(offer).catch(() => kept() ?? offer));
  if (key) remember(ITEM, key);
  if (!kept()) rememberForTab(ITEM, key ?? offer);
  return hexToBytes(key ?? offer);
}
