// The limits of what a browser keeps, each met and passed, on stand-ins for its storage.

import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Company } from "../../package/src/company";
import { FileCache } from "../../package/src/files";
import type { Chat } from "../../package/src/generated/drover/v1/social_pb";
import { BrowserFileStore } from "../../src/file_store";
import { Mutes } from "../../src/mutes";
import { findClaim, occupyPlace, vacatePlace } from "../../src/place";

const [KIB, MIB] = [2 ** 10, 2 ** 20];
const range = (count: number) => Array.from({ length: count }, (_, i) => i + 1);
const settle = () => new Promise((resolve) => setImmediate(resolve));

/** As in a browser, its items are its own enumerable properties. */
class FakeStorage {
  getItem(item: string) {
    return Reflect.get(this, item) ?? null;
  }
  setItem(item: string, text: string) {
    Reflect.set(this, item, text);
  }
  removeItem(item: string) {
    Reflect.deleteProperty(this, item);
  }
}

function answer<T>(result: T) {
  const request = { result, onupgradeneeded() {}, onsuccess() {} };
  queueMicrotask(() => request.onsuccess());
  return request;
}

class FakeObjectStore {
  readonly rows = new Map<string, object>();
  put = (row: { hash: string }, key = row.hash) => this.rows.set(key, row);
  get = (key: string) => answer(this.rows.get(key));
  getAll = () => answer([...this.rows.values()]);
  delete = (key: string) => this.rows.delete(key);
}

function openDatabase() {
  const stores = { files: new FakeObjectStore(), uses: new FakeObjectStore() };
  const transaction = () => ({ objectStore: (name: keyof typeof stores) => stores[name] });
  Object.assign(globalThis, { indexedDB: { open: () => answer({ transaction }) } });
  return stores;
}

function openTab(search: string) {
  Object.assign(globalThis, { sessionStorage: new FakeStorage(), location: { search } });
}

beforeEach(() => {
  let now = 0;
  Date.now = () => ++now;
  Object.assign(globalThis, { localStorage: new FakeStorage(), history: {} });
});

test("a cache holds 64 MiB, and 1,024 files", () => {
  for (const more of [0, 1]) {
    const [large, many] = [new FileCache(), new FileCache()];
    large.accept("1", new Uint8Array(1 + more));
    large.accept("2", new Uint8Array(64 * MIB - 1));
    for (const name of range(1024 + more)) many.accept(`${name}`, new Uint8Array(1));
    for (const cache of [large, many]) {
      assert.deepEqual([!cache.get("1"), !cache.get("2")], [more > 0, false]);
    }
  }
});

test("the browser's storage holds 128 MiB, and counts a small file as 32 KiB", async (t) => {
  // Otherwise the deadline of each load would keep Node waiting.
  t.mock.method(globalThis, "setTimeout", () => {});
  for (const more of [0, 1]) {
    const { files, uses } = openDatabase();
    const store = new BrowserFileStore();
    store.save("used", new Uint8Array(1));
    await settle();
    store.save("unused", new Uint8Array(128 * MIB - 64 * KIB + more));
    await settle();
    assert.ok(await store.load("used"));
    store.save("new", new Uint8Array(1));
    await settle();
    for (const { rows } of [files, uses]) {
      assert.deepEqual([...rows.keys()], more ? ["used", "new"] : ["used", "unused", "new"]);
    }
  }
});

test("the latest 1,000 mutes outlast the page", () => {
  const mutes = new Mutes();
  const forgotten = () => {
    const reloaded = new Mutes();
    return range(1001).filter((person) => !reloaded.has(person));
  };
  for (const person of range(1000)) mutes.toggle(person);
  assert.deepEqual(forgotten(), [1001]);
  mutes.toggle(1001);
  assert.deepEqual(forgotten(), [1]);
});

test("two tabs keep each other's mutes", () => {
  const [one, other] = [new Mutes(), new Mutes()];
  one.toggle(5001);
  one.toggle(5002);
  other.toggle(5003);
  one.toggle(5002);
  const reloaded = new Mutes();
  assert.deepEqual(
    [5001, 5002, 5003].map((person) => reloaded.has(person)),
    [true, false, true],
  );
});

test("the last 100 lines of chat are kept", () => {
  const company = new Company();
  for (const number of range(101)) {
    company.applyChat({ lines: [{ text: `${number}` }] } as Chat);
    assert.equal(company.lines[0].text, number <= 100 ? "1" : "2");
  }
});

test("places in the latest 32 rooms are remembered", () => {
  const wish = { name: "Ann" };
  const visit = (room: number) => {
    openTab(`?room=${room}`);
    occupyPlace(wish, Uint8Array.of(room));
    vacatePlace();
  };
  const forgotten = () =>
    range(33).filter((room) => {
      openTab(`?room=${room}`);
      return findClaim(wish).ticket?.[0] !== room;
    });
  localStorage.setItem("drover.name", "Ann");
  for (const room of [...range(32), 1]) visit(room);
  assert.deepEqual(forgotten(), [33]);
  visit(33);
  assert.deepEqual(forgotten(), [2]);
  assert.equal(localStorage.getItem("drover.name"), "Ann");
  assert.equal(Object.keys(localStorage).length, 1 + 32);
});
