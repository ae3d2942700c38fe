// A server's end of the channel for the tests, on Node's own cryptography and not the client's.

import crypto from "node:crypto";

export const EMPTY = Buffer.alloc(0);

export const hmac = (hash: string, key: Uint8Array | string, data: Uint8Array | string) =>
  crypto.createHmac(hash, key).update(data).digest();

function nonceBytes(nonce: bigint): Buffer {
  const bytes = Buffer.alloc(12);
  bytes.writeBigUInt64LE(nonce, 4);
  return bytes;
}

const CIPHER = "chacha20-poly1305";

function encrypt(key: Uint8Array, nonce: bigint, associated: Buffer, plain: Uint8Array): Buffer {
  const cipher = crypto.createCipheriv(CIPHER, key, nonceBytes(nonce), { authTagLength: 16 });
  cipher.setAAD(associated, { plaintextLength: plain.length });
  return Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

function decrypt(key: Uint8Array, nonce: bigint, associated: Buffer, bytes: Uint8Array): Buffer {
  const cipher = crypto.createDecipheriv(CIPHER, key, nonceBytes(nonce), { authTagLength: 16 });
  cipher.setAAD(associated, { plaintextLength: bytes.length - 16 }).setAuthTag(bytes.subarray(-16));
  return Buffer.concat([cipher.update(bytes.subarray(0, -16)), cipher.final()]);
}

const nonceOf = (counter: number, reliable: boolean) =>
  BigInt(counter) + (reliable ? 2n ** 63n : 0n);

export function sealAs(key: Uint8Array, counter: number, reliable: boolean, plain: Uint8Array) {
  const header = Buffer.alloc(3);
  header.writeUIntLE((counter % 2 ** 23) * 2 + Number(reliable), 0, 3);
  return Buffer.concat([header, encrypt(key, nonceOf(counter, reliable), EMPTY, plain)]);
}

/** For counters that fit the header. It throws if the message does not open. */
export function openAs(key: Uint8Array, sealed: Uint8Array): Buffer {
  const header = Buffer.from(sealed).readUIntLE(0, 3);
  return decrypt(key, nonceOf(header >> 1, header % 2 === 1), EMPTY, sealed.subarray(3));
}

function keyPair() {
  const { privateKey, publicKey } = crypto.generateKeyPairSync("x25519");
  return { privateKey, bytes: publicKey.export({ format: "der", type: "spki" }).subarray(-32) };
}

export class Responder {
  readonly identity = keyPair();
  hash: Buffer = Buffer.from("Noise_XX_25519_ChaChaPoly_SHA256");
  private readonly ephemeral = keyPair();
  private chainingKey = this.hash;
  private key: Buffer = EMPTY;

  /** Takes the first Noise message, and gives the second. */
  answer(first: Uint8Array, payload = EMPTY): Buffer {
    for (const data of [Buffer.from("drover 1"), first, EMPTY, this.ephemeral.bytes]) {
      this.mixHash(data);
    }
    this.mixKey(this.ephemeral.privateKey, first);
    const identity = this.mixHash(encrypt(this.key, 0n, this.hash, this.identity.bytes));
    this.mixKey(this.identity.privateKey, first);
    const rest = this.mixHash(encrypt(this.key, 0n, this.hash, payload));
    return Buffer.concat([this.ephemeral.bytes, identity, rest]);
  }

  finish(third: Uint8Array) {
    const player = decrypt(this.key, 1n, this.hash, third.subarray(0, 48));
    this.mixHash(third.subarray(0, 48));
    this.mixKey(this.ephemeral.privateKey, player);
    decrypt(this.key, 0n, this.hash, third.subarray(48));
    this.mixHash(third.subarray(48));
    const [receiving, sending] = this.derive(EMPTY);
    return { player, receiving, sending };
  }

  private mixHash(data: Uint8Array): Uint8Array {
    this.hash = crypto.createHash("sha256").update(this.hash).update(data).digest();
    return data;
  }

  private mixKey(privateKey: crypto.KeyObject, remote: Uint8Array): void {
    const key = { kty: "OKP", crv: "X25519", x: Buffer.from(remote).toString("base64url") };
    const publicKey = crypto.createPublicKey({ key, format: "jwk" });
    [this.chainingKey, this.key] = this.derive(crypto.diffieHellman({ privateKey, publicKey }));
  }

  private derive(material: Buffer): Buffer[] {
    const secret = hmac("sha256", this.chainingKey, material);
    const first = hmac("sha256", secret, Buffer.of(1));
    return [first, hmac("sha256", secret, Buffer.concat([first, Buffer.of(2)]))];
  }
}
