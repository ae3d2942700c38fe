// CPace over ristretto255 with SHA-512 (draft-irtf-cfrg-cpace). Two ends come to the same key only if
// they have the same password, and nothing that they send can be used to try guesses offline.

import { equalBytes } from "@noble/ciphers/utils";
import { ristretto255 } from "@noble/curves/ed25519";
import { bytesToNumberLE } from "@noble/curves/utils";
import { hmac } from "@noble/hashes/hmac";
import { sha512 } from "@noble/hashes/sha2";
import { concatBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils";

const DOMAIN = "CPaceRistretto255";
const HASH_BLOCK_BYTES = 128;
const SCALAR_BITS = 252;
const PROOF_BYTES = 32;
const NOTHING: Uint8Array = new Uint8Array();

export interface CpaceSetting {
  password: Uint8Array;
  /** The draft's CI, sid, ADa and ADb. */
  channel: Uint8Array;
  session: Uint8Array;
  initiatorData?: Uint8Array;
  responderData?: Uint8Array;
}

/** The draft's lv_cat(): each string after its length in LEB128. */
function joinWithLengths(...strings: Uint8Array[]): Uint8Array {
  const leb128 = (n: number): number[] => (n < 128 ? [n] : [(n & 127) | 128, ...leb128(n >> 7)]);
  return concatBytes(...strings.flatMap((bytes) => [Uint8Array.from(leb128(bytes.length)), bytes]));
}

export function generatorOf({ password, channel, session }: CpaceSetting): Uint8Array {
  const domain = utf8ToBytes(DOMAIN);
  const used = joinWithLengths(domain, password, NOTHING).length;
  const zeros = new Uint8Array(Math.max(0, HASH_BLOCK_BYTES - used));
  // In spite of its name this hashes nothing: it is RFC 9496's element derivation.
  return ristretto255.Point.hashToCurve(
    sha512(joinWithLengths(domain, password, zeros, channel, session)),
  ).toBytes();
}

/** The draft's scalar_mult_vfy(). Nothing, if the bytes are no element, or are the neutral one. */
export function multiply(scalar: Uint8Array, element: Uint8Array): Uint8Array | undefined {
  try {
    const factor = BigInt.asUintN(SCALAR_BITS, bytesToNumberLE(scalar));
    const product = ristretto255.Point.fromBytes(element).multiply(factor);
    return product.is0() ? undefined : product.toBytes();
  } catch {
    return undefined;
  }
}

/** The responder's share, and the key. Nothing, if the initiator's share must be refused. */
export function respond(
  setting: CpaceSetting,
  initiatorShare: Uint8Array,
  scalar = randomBytes(32),
): { share: Uint8Array; key: Uint8Array } | undefined {
  const share = multiply(scalar, generatorOf(setting));
  const shared = multiply(scalar, initiatorShare);
  if (!share || !shared) {
    return undefined;
  }
  const { session, initiatorData = NOTHING, responderData = NOTHING } = setting;
  const transcript = [initiatorShare, initiatorData, share, responderData];
  const key = sha512(joinWithLengths(utf8ToBytes(`${DOMAIN}_ISK`), session, shared, ...transcript));
  return { share, key };
}

type Role = "initiator" | "responder";

export function proofOf(role: Role, key: Uint8Array): Uint8Array {
  return hmac(sha512, key, utf8ToBytes(role)).slice(0, PROOF_BYTES);
}

export function isProofOf(role: Role, key: Uint8Array, proof: Uint8Array): boolean {
  return equalBytes(proofOf(role, key), proof);
}
