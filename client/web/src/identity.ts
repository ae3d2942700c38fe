// The player's secret key, which is who they are to a server. It is kept in local storage.
//
// Local storage has no lock, and a page on plain http has no Web Locks, so two tabs that both find it
// empty would each keep a key of their own. An IndexedDB transaction settles whose stands.

import { bytesToHex, hexToBytes } from "@noble/hashes/utils";
import { newSecretKey } from "drover-client";
import { recall, recallForTab, remember, rememberForTab } from "./storage";

const ITEM = "drover.key";
const STORE = "keys";
/** A browser may leave a request for a database unanswered. */
const PATIENCE_MS = 5000;

const asKey = (kept: unknown) =>
  typeof kept === "string" && /^[0-9a-f]{64}$/i.test(kept) ? kept : undefined;

/** The first key that any tab has offered. */
function settle(offer: string): Promise<string> {
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE_MS);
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

/** Where the browser stores nothing, the key lasts as long as the tab. */
export async function loadSecretKey(): Promise<Uint8Array> {
  const kept = () => asKey(recall(ITEM));
  const offer = asKey(recallForTab(ITEM)) ?? bytesToHex(newSecretKey());
  const key = kept() ?? (await settle(offer).catch(() => kept() ?? offer));
  remember(ITEM, key);
  if (!kept()) rememberForTab(ITEM, key);
  return hexToBytes(key);
}
