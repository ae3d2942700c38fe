// What has come from the server, as each input reports it.

const MISSED_BITS = 64;

export class Receipts {
  /** The number of the newest frame; 0 before the first. */
  acknowledged = 0n;
  /** A bit for each of the frames before that, from the newest back: set if it did not come. */
  missed = 0n;
  streamBytes = 0;

  /** It must be newer than any before. */
  noteFrame(sequence: bigint): void {
    const skipped = Number(sequence - this.acknowledged) - 1;
    const shift = BigInt(Math.min(skipped, MISSED_BITS));
    this.missed = BigInt.asUintN(MISSED_BITS, (this.missed << (shift + 1n)) | ((1n << shift) - 1n));
    this.acknowledged = sequence;
  }
}
