// Plays sounds through Web Audio, by name: the scene's file if it has come, or else the built-in.
//
// Voices are few, and all are turned down together as more play, so their sum never clips. There is
// no audio until the visitor has pressed something, and none while the page is hidden.

import type { Art } from "drover-client";
import { recall, remember } from "../storage";
import { BUILT_IN_SOUNDS } from "./built_in";

const VOICES = 8;
const VOICES_OF_ONE_SOUND = 3;
/** A sound that starts again sooner would only be louder. */
const REPEAT_S = 0.08;
/** One that took longer to decode than this, and than it lasts, has missed its moment. */
const LATEST_S = 1;
/** Of full scale: one voice's, and that of all together. */
const [VOICE_LEVEL, TOTAL_LEVEL] = [0.6, 0.9];
/** Past this, what has been decoded is dropped. */
const DECODED_BYTES = 64 * 2 ** 20;
const CANNOT_DECODE = "This browser cannot play some of the sounds. A newer one may.";
const MUTED_ITEM = "drover-muted";

interface Voice {
  bytes: Uint8Array;
  gain: number;
  startedS: number;
  source?: AudioBufferSourceNode;
}

export class Speaker {
  isMuted = recall(MUTED_ITEM) !== undefined;
  private output?: GainNode;
  private readonly voices = new Set<Voice>();
  private readonly decoded = new Map<Uint8Array, Promise<AudioBuffer | undefined>>();
  private decodedBytes = 0;
  private hasExplained = false;

  /** `explain` tells the player why a sound is missing. */
  constructor(private readonly explain: (text: string) => void) {
    for (const type of ["keydown", "mousedown", "touchend"])
      addEventListener(type, () => this.wake(), { capture: true });
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) this.hush();
      else if (this.output) this.wake();
    });
  }

  toggle() {
    this.isMuted = !this.isMuted;
    remember(MUTED_ITEM, this.isMuted ? "yes" : undefined);
    if (this.isMuted) this.hush();
    else this.wake();
  }

  /** The gain is from 0 to 1, and the pan from -1 on the left to 1. */
  async play(art: Art, name: string, gain: number, pan: number) {
    const { output, voices } = this;
    const bytes = art.file(art.sound(name))?.bytes ?? BUILT_IN_SOUNDS.get(name);
    if (!output || !bytes || this.isMuted || document.hidden) return;
    const { context } = output;
    const voice: Voice = { bytes, gain, startedS: performance.now() / 1000 };
    if (context.state !== "running" || !this.hasRoomFor(voice)) return;
    voices.add(voice);
    const buffer = await this.decode(context, bytes);
    const lateS = performance.now() / 1000 - voice.startedS;
    if (!buffer || lateS > Math.max(LATEST_S, buffer.duration)) voices.delete(voice);
    if (!voices.has(voice)) return;

    voice.source = new AudioBufferSourceNode(context, { buffer });
    // A panner adds a stereo sound's far side to its near one, which could double it.
    const level =
      buffer?.numberOfChannels === 1 ? gain : gain / (1 + Math.sin(Math.abs(pan) * (Math.PI / 2)));
    voice.source
      .connect(new GainNode(context, { gain: level }))
      .connect(new StereoPannerNode(context, { pan }))
      .connect(output);
    voice.source.onended = () => {
      voices.delete(voice);
      this.setLevel(output);
    };
    this.setLevel(output);
    voice.source.start();
  }

  stop() {
    for (const { source } of this.voices) source?.stop();
    this.voices.clear();
  }

  private hasRoomFor({ bytes, startedS }: Voice): boolean {
    const same = [...this.voices].filter((voice) => voice.bytes === bytes);
    return (
      this.voices.size < VOICES &&
      same.length < VOICES_OF_ONE_SOUND &&
      same.every((voice) => startedS - voice.startedS >= REPEAT_S)
    );
  }

  private setLevel(output: GainNode) {
    const total = [...this.voices].reduce((sum, { gain }) => sum + gain, 0);
    output.gain.value = Math.min(VOICE_LEVEL, TOTAL_LEVEL / total);
  }

  /** A sound that this browser cannot decode is left out, and the player is told once. */
  private decode(context: BaseAudioContext, bytes: Uint8Array) {
    const known = this.decoded.get(bytes);
    if (known) return known;
    if (this.decodedBytes > DECODED_BYTES) {
      this.decoded.clear();
      this.decodedBytes = 0;
    }
    // Decoding takes the bytes away, so it gets a copy.
    const decoding = context.decodeAudioData(bytes.slice().buffer).then(
      (buffer) => {
        this.decodedBytes += 4 * buffer.length * buffer.numberOfChannels;
        return buffer;
      },
      () => {
        if (!this.hasExplained) this.explain(CANNOT_DECODE);
        this.hasExplained = true;
        return undefined;
      },
    );
    this.decoded.set(bytes, decoding);
    return decoding;
  }

  private wake() {
    if (this.isMuted || typeof AudioContext === "undefined") return;
    if (!this.output) {
      this.output = new GainNode(new AudioContext());
      this.output.connect(this.output.context.destination);
    }
    (this.output.context as AudioContext).resume().catch(() => {});
  }

  private hush() {
    this.stop();
    (this.output?.context as AudioContext | undefined)?.suspend().catch(() => {});
  }
}
