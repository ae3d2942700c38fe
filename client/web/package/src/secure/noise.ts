// The initiator's side of Noise_XX_25519_ChaChaPoly_SHA256, after revision 34 of the Noise Protocol
// Framework, whose names it keeps.
//
//     -> e
//     <- e, ee, s, es
//     -> s, se

import { chacha20poly1305 } from "@noble/ciphers/chacha";
import { x25519 } from "@noble/curves/ed25519";
import { hkdf } from "@noble/hashes/hkdf";
import { sha256 } from "@noble/hashes/sha2";
import { concatBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils";

const KEY_BYTES = 32;
const TAG_BYTES = 16;
const NOTHING: Uint8Array = new Uint8Array();
/** It is as long as a hash, so it is the first hash as it stands. */
const PROTOCOL_NAME = "Noise_XX_25519_ChaChaPoly_SHA256";

/** Who a player is to servers. Keep it secret. */
export const newSecretKey = (): Uint8Array => randomBytes(KEY_BYTES);

export const publicKeyOf = (secretKey: Uint8Array): Uint8Array => x25519.getPublicKey(secretKey);

function cipher(key: Uint8Array, nonce: bigint, associated?: Uint8Array) {
  const bytes = new Uint8Array(12);
  new DataView(bytes.buffer).setBigUint64(4, nonce, true);
  return chacha20poly1305(key, bytes, associated);
}

export function encrypt(key: Uint8Array, nonce: bigint, plain: Uint8Array): Uint8Array {
  return cipher(key, nonce).encrypt(plain);
}

/** Nothing, if the message was not made with this key and nonce. */
export function decrypt(key: Uint8Array, nonce: bigint, bytes: Uint8Array): Uint8Array | undefined {
  try {
    return cipher(key, nonce).decrypt(bytes);
  } catch {
    return undefined;
  }
}

export interface Keys {
  sending: Uint8Array;
  receiving: Uint8Array;
}

/** Call the methods once each, in their order here. */
export class NoiseInitiator {
  /** After the third message, both ends have the same, and no other connection has it. */
  hash: Uint8Array = utf8ToBytes(PROTOCOL_NAME);
  private chainingKey = this.hash;
  private key = NOTHING;
  private nonce = 0n;
  private remoteEphemeral = NOTHING;

  constructor(
    prologue: Uint8Array,
    private readonly staticKey: Uint8Array,
    private readonly ephemeralKey = newSecretKey(),
  ) {
    this.mixHash(prologue);
  }

  writeFirst(payload = NOTHING): Uint8Array {
    const ephemeral = publicKeyOf(this.ephemeralKey);
    this.mixHash(ephemeral);
    this.mixHash(payload);
    return concatBytes(ephemeral, payload);
  }

  /** Nothing, if the message is cut short, does not open, or holds a key of low order. */
  readSecond(message: Uint8Array): { remoteStatic: Uint8Array; payload: Uint8Array } | undefined {
    const payloadAt = 2 * KEY_BYTES + TAG_BYTES;
    try {
      this.remoteEphemeral = Uint8Array.from(message.subarray(0, KEY_BYTES));
      this.mixHash(this.remoteEphemeral);
      this.mixKey(this.ephemeralKey, this.remoteEphemeral);
      const remoteStatic = this.decryptAndHash(message.subarray(KEY_BYTES, payloadAt));
      this.mixKey(this.ephemeralKey, remoteStatic);
      return { remoteStatic, payload: this.decryptAndHash(message.subarray(payloadAt)) };
    } catch {
      return undefined;
    }
  }

  writeThird(payload = NOTHING): Uint8Array {
    const sealedKey = this.encryptAndHash(publicKeyOf(this.staticKey));
    this.mixKey(this.staticKey, this.remoteEphemeral);
    return concatBytes(sealedKey, this.encryptAndHash(payload));
  }

  split(): Keys {
    const [sending, receiving] = this.derive(NOTHING);
    return { sending, receiving };
  }

  private derive(material: Uint8Array): Uint8Array[] {
    const both = hkdf(sha256, material, this.chainingKey, NOTHING, 2 * KEY_BYTES);
    return [both.slice(0, KEY_BYTES), both.slice(KEY_BYTES)];
  }

  private mixHash(data: Uint8Array): void {
    this.hash = sha256(concatBytes(this.hash, data));
  }

  private mixKey(secretKey: Uint8Array, publicKey: Uint8Array): void {
    [this.chainingKey, this.key] = this.derive(x25519.getSharedSecret(secretKey, publicKey));
    this.nonce = 0n;
  }

  private encryptAndHash(plain: Uint8Array): Uint8Array {
    const bytes = cipher(this.key, this.nonce++, this.hash).encrypt(plain);
    this.mixHash(bytes);
    return bytes;
  }

  private decryptAndHash(bytes: Uint8Array): Uint8Array {
    const plain = cipher(this.key, this.nonce++, this.hash).decrypt(bytes);
    this.mixHash(bytes);
    return plain;
  }
}
