// Seals and opens the messages that follow the handshake.
//
//     3 bytes:  (counter mod 2^23) * 2 + reliable, low byte first
//     the rest: the message, encrypted, and its tag
//
// Counters are made whole again as QUIC's packet numbers are (RFC 9000, appendix A.3). The replay
// window is IPsec's (RFC 4303, section 3.4.3).

import { concatBytes } from "@noble/hashes/utils";
import { decrypt, encrypt, type Keys } from "./noise";

const HEADER_BYTES = 3;
const COUNTER_SPAN = 2 ** 23;
const REPLAY_WINDOW = 256;

const nonceOf = (counter: number, reliable: number) => BigInt(counter) | (BigInt(reliable) << 63n);

/** The counter with these low bits that is nearest to the expected one. */
function expandCounter(lowBits: number, expected: number): number {
  const lowest = Math.max(0, expected - COUNTER_SPAN / 2);
  return lowBits + Math.ceil((lowest - lowBits) / COUNTER_SPAN) * COUNTER_SPAN;
}

export class Sealer {
  // Of each pair, the first counts unreliable messages and the second reliable ones.
  private readonly sent = [0, 0];
  private readonly expected = [0, 0];
  /** The last unreliable counter that was opened, for each remainder. */
  private readonly seen = new Float64Array(REPLAY_WINDOW).fill(-1);

  constructor(private readonly keys: Keys) {}

  seal(plain: Uint8Array, isReliable: boolean): Uint8Array {
    const reliable = Number(isReliable);
    const counter = this.sent[reliable]++;
    const header = (counter % COUNTER_SPAN) * 2 + reliable;
    return concatBytes(
      Uint8Array.of(header, header >> 8, header >> 16),
      encrypt(this.keys.sending, nonceOf(counter, reliable), plain),
    );
  }

  /**
   * "dropped" is a forged, damaged, repeated or stale message, and changes nothing. "gap" is a true
   * reliable one that came before its turn, so someone has removed another.
   */
  open(sealed: Uint8Array): Uint8Array | "dropped" | "gap" {
    const header = sealed[0] | (sealed[1] << 8) | (sealed[2] << 16);
    const reliable = header & 1;
    const expected = this.expected[reliable];
    const counter = expandCounter(header >> 1, expected);
    const isReplay = reliable
      ? counter < expected
      : counter < expected - REPLAY_WINDOW || this.seen[counter % REPLAY_WINDOW] === counter;
    const plain =
      !isReplay &&
      decrypt(this.keys.receiving, nonceOf(counter, reliable), sealed.subarray(HEADER_BYTES));
    if (!plain) {
      return "dropped";
    }
    if (!reliable) {
      this.seen[counter % REPLAY_WINDOW] = counter;
    } else if (counter > expected) {
      return "gap";
    }
    this.expected[reliable] = Math.max(expected, counter + 1);
    return plain;
  }
}
