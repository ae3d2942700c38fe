// Files by their hash, kept in memory from scene to scene and from session to session. The longest
// unused are forgotten once there are too many.

import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";

const CACHE_BYTES = 64 * 2 ** 20;
const CACHE_FILES = 1024;

/** A file's name: the SHA-256 of its bytes, in hexadecimal. */
const fileHash = (bytes: Uint8Array): string => bytesToHex(sha256(bytes));

/** Somewhere that outlasts the cache. Nothing that it gives is trusted, and it must not reject. */
export interface FileStore {
  load(hash: string): Promise<Uint8Array | undefined>;
  save(hash: string, bytes: Uint8Array): void;
}

export class FileCache {
  /** The longest unused first. */
  private readonly files = new Map<string, Uint8Array>();
  private bytes = 0;

  constructor(readonly store?: FileStore) {}

  /** @internal From memory alone. */
  get(hash: string): Uint8Array | undefined {
    const bytes = this.files.get(hash);
    if (bytes) {
      this.remember(hash, bytes);
    }
    return bytes;
  }

  /** @internal From the store. */
  async load(hash: string): Promise<Uint8Array | undefined> {
    const bytes = await this.store?.load(hash);
    if (!bytes || fileHash(bytes) !== hash) {
      return undefined;
    }
    this.remember(hash, bytes);
    return bytes;
  }

  /** @internal Keeps a file from a server, here and in the store. The caller has checked its hash. */
  accept(hash: string, bytes: Uint8Array): void {
    this.remember(hash, bytes);
    this.store?.save(hash, bytes);
  }

  private remember(hash: string, bytes: Uint8Array): void {
    this.bytes += this.files.delete(hash) ? 0 : bytes.length;
    this.files.set(hash, bytes);
    for (const [oldest, { length }] of this.files) {
      if (this.bytes <= CACHE_BYTES && this.files.size <= CACHE_FILES) {
        break;
      }
      this.files.delete(oldest);
      this.bytes -= length;
    }
  }
}
