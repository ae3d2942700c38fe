// Keeps servers' files between visits, in IndexedDB. When it is full, those that have gone unused
// longest are deleted. A browser may refuse it or never answer; files are then only fetched again.

import type { FileStore } from "drover-client";

const MOST_BYTES = 128 * 2 ** 20;
/** Any file counts as at least this, which bounds their number too. */
const LEAST_FILE_BYTES = 32 * 2 ** 10;
const PATIENCE_MS = 3000;

/** These are apart from the bytes, so that all can be listed without reading any file. */
interface Use {
  hash: string;
  bytes: number;
  at: number;
}

const resultOf = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open("drover-files", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("files");
    request.result.createObjectStore("uses", { keyPath: "hash" });
  };
  return resultOf(request);
}

const useOf = (hash: string, { length }: Uint8Array): Use => ({
  hash,
  bytes: Math.max(length, LEAST_FILE_BYTES),
  at: Date.now(),
});

export class BrowserFileStore implements FileStore {
  private database?: Promise<IDBDatabase>;

  load(hash: string): Promise<Uint8Array | undefined> {
    return new Promise((resolve) => {
      setTimeout(resolve, PATIENCE_MS, undefined);
      this.read(hash).then(resolve, () => resolve(undefined));
    });
  }

  save(hash: string, bytes: Uint8Array): void {
    this.write(hash, bytes).catch(() => {});
  }

  private async begin(): Promise<{ files: IDBObjectStore; uses: IDBObjectStore }> {
    this.database ??= openDatabase();
    const transaction = (await this.database).transaction(["files", "uses"], "readwrite");
    return { files: transaction.objectStore("files"), uses: transaction.objectStore("uses") };
  }

  private async read(hash: string): Promise<Uint8Array | undefined> {
    const { files, uses } = await this.begin();
    const bytes: unknown = await resultOf(files.get(hash));
    if (!(bytes instanceof Uint8Array)) return undefined;
    uses.put(useOf(hash, bytes));
    return bytes;
  }

  private async write(hash: string, bytes: Uint8Array): Promise<void> {
    const { files, uses } = await this.begin();
    files.put(bytes, hash);
    uses.put(useOf(hash, bytes));
    const all: Use[] = await resultOf(uses.getAll());
    let total = 0;
    for (const use of all.sort((a, b) => b.at - a.at)) {
      total += use.bytes;
      if (total <= MOST_BYTES) continue;
      files.delete(use.hash);
      uses.delete(use.hash);
    }
  }
}
