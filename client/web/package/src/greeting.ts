// How a client gets in: the Noise handshake, and then what its Hello shows of a password or a token.
// docs/protocol.md has the steps.

import { equalBytes } from "@noble/ciphers/utils";
import { hmac } from "@noble/hashes/hmac";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils";
import { insist } from "./decode";
import type { Challenge, Hello, Welcome } from "./generated/drover/v1/greeting_pb";
import { isProofOf, proofOf, respond } from "./secure/cpace";
import { NoiseInitiator, newSecretKey } from "./secure/noise";
import { Sealer } from "./secure/sealer";

const PROLOGUE = "drover 1";
const CPACE_CHANNEL = "drover";

export interface Credentials {
  /** The player's identity: 32 secret bytes, kept from visit to visit. Without it, a new one. */
  secretKey?: Uint8Array;
  /** The server's public key, as 64 hexadecimal digits. Any other server is refused. */
  serverKey?: string;
  password?: string;
  /** A JSON Web Token, for a server that asks for one. */
  token?: string;
  /** No encryption, for a tool on the server's own machine. Nothing else ever turns it off. */
  plain?: boolean;
}

/** The client will not go on. The message is for the player. */
export class Refused extends Error {
  constructor(
    readonly refusal: string,
    text: string,
  ) {
    super(text);
  }
}

const isKeyText = (text: string): boolean => /^[0-9a-f]{64}$/i.test(text);

/** @internal */
export class Greeting {
  /** What the next Hello is to show. */
  readonly proofs: Partial<Pick<Hello, "token" | "tokenProof" | "share" | "proof">> = {};
  /** The key that the server has shown to be its own. */
  serverKey = "";
  private noise?: NoiseInitiator;
  /** Both proofs are bound to it, so that neither is of use on another connection. */
  private handshakeHash?: Uint8Array;
  private passwordKey?: Uint8Array;

  constructor(private readonly credentials: Credentials) {}

  /** Whether the server's Noise message is awaited. */
  get isShakingHands(): boolean {
    return this.noise !== undefined;
  }

  /** The first Noise message; or nothing for a plain client, which goes straight to its Hello. */
  begin(): Uint8Array | undefined {
    const { secretKey, serverKey, token, plain } = this.credentials;
    if (serverKey !== undefined && !isKeyText(serverKey)) {
      throw new Refused("bad_server_key", "a server's key is 64 hexadecimal digits");
    }
    if (token && token.split(".").length !== 3) {
      throw new Refused("bad_token", "the token is cut short or damaged");
    }
    if (plain) {
      if (serverKey) {
        throw new Refused("bad_server_key", "a plain client cannot check the server's key");
      }
      this.proofs.token = token;
      return undefined;
    }
    this.noise = new NoiseInitiator(utf8ToBytes(PROLOGUE), secretKey ?? newSecretKey());
    return this.noise.writeFirst();
  }

  /** Takes the second Noise message. Gives the third, and what seals all that follows. */
  finishHandshake(second: Uint8Array): { third: Uint8Array; sealer: Sealer } {
    const { noise } = this;
    const { serverKey, token } = this.credentials;
    this.noise = undefined;
    const read = noise?.readSecond(second);
    if (!noise || !read || read.payload.length > 0) {
      throw new Refused("bad_handshake", "the server's handshake is damaged or forged");
    }
    // This comes before the third message, which says who the player is.
    if (serverKey && !equalBytes(hexToBytes(serverKey), read.remoteStatic)) {
      throw new Refused("wrong_server", "its key is not the one that you were given");
    }
    const third = noise.writeThird();
    this.serverKey = bytesToHex(read.remoteStatic);
    this.handshakeHash = noise.hash;
    if (token) {
      const signatureAt = token.lastIndexOf(".") + 1;
      this.proofs.token = token.slice(0, signatureAt);
      this.proofs.tokenProof = hmac(sha256, utf8ToBytes(token.slice(signatureAt)), noise.hash);
    }
    return { third, sealer: new Sealer(noise.split()) };
  }

  answer({ nonce, share }: Challenge): void {
    // Each answer lets a false server try one guess.
    insist(!this.proofs.proof, "a second challenge came");
    if (!this.credentials.password) {
      throw new Refused("password_needed", "the server needs a password");
    }
    const password = utf8ToBytes(this.credentials.password);
    if (!this.handshakeHash) {
      this.proofs.proof = hmac(sha256, password, nonce);
      return;
    }
    const channel = utf8ToBytes(CPACE_CHANNEL);
    const response = respond({ password, channel, session: this.handshakeHash }, share);
    if (!response) {
      throw new Refused("bad_handshake", "the server's challenge is damaged or forged");
    }
    this.passwordKey = response.key;
    this.proofs.share = response.share;
    this.proofs.proof = proofOf("responder", response.key);
  }

  checkWelcome({ proof }: Welcome): void {
    if (this.passwordKey && !isProofOf("initiator", this.passwordKey, proof)) {
      throw new Refused("wrong_server", "it asked for the password, but does not know it");
    }
    // A false server could otherwise escape that proof by not asking. A known key is proof enough.
    const { password, serverKey } = this.credentials;
    if (this.handshakeHash && !this.passwordKey && password && !serverKey) {
      throw new Refused(
        "wrong_server",
        "it asked for no password; if it has none, join without one",
      );
    }
  }
}
