// A client's copy of its scene's art. Files come from the cache if they are there; the rest are put
// together from the server's chunks, and are shown to nobody until they match their description.

import { create, equals } from "@bufbuild/protobuf";
import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import { insist } from "./decode";
import type { FileCache } from "./files";
import type * as wire from "./generated/drover/v1/art_pb";
import { ArtSchema } from "./generated/drover/v1/art_pb";

const FILE_TYPES = ["unknown", "png", "svg", "ogg", "wav", "map"] as const;
const LIMITS = {
  files: 256,
  fileBytes: 8 * 2 ** 20,
  bytes: 32 * 2 ** 20,
  side: 4096,
  pixels: 64 * 2 ** 20,
  looks: 224,
  frames: 64,
  sounds: 128,
};
/** A PNG file's signature, then the length and the name of the chunk that must come first. */
const PNG_START = "89504e470d0a1a0a0000000d49484452";

export interface ArtFile {
  /** In hexadecimal. */
  readonly hash: string;
  readonly type: (typeof FILE_TYPES)[number];
  readonly size: number;
  /** Of a picture, in pixels. */
  readonly width: number;
  readonly height: number;
  /** Once all have come. */
  bytes?: Uint8Array;
}

/** How a scene wants some of its actors drawn. */
export interface ArtLook {
  readonly name: string;
  /** As in Appearance.lookNumber. */
  readonly number: number;
  /** A file's number, or 0. The picture faces +x, and is centred on the actor. */
  readonly image: number;
  /** A file to multiply by the actor's colour. If it is `image`, only its magenta takes that. */
  readonly tint: number;
  /** The width of one frame; 0 to go by `radii`. */
  readonly size: number;
  /** The same width in the actor's radii; 0 for 2. */
  readonly radii: number;
  /** Side by side in the image. The first is for standing. */
  readonly frames: number;
  /** With the actor's heading. */
  readonly turns: boolean;
  /** It fills the actor's area, on the ground. */
  readonly flat: boolean;
  /** The radius of its light at night. */
  readonly light: number;
  /** For an actor that has none: 0xFFRRGGBB, or 0. */
  readonly colour: number;
  /** The colour of a rim round a flat area, or 0. */
  readonly edge: number;
}

/** The file that is on its way. It is hashed as it comes, so that no one step is long. */
interface Download {
  readonly hash: string;
  readonly bytes: Uint8Array;
  readonly hasher: ReturnType<typeof sha256.create>;
  count: number;
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
const isDistance = (cm: number): boolean => cm >= 0 && Number.isFinite(cm);

function readFile({ hash, type, size, width, height }: wire.ArtFile): ArtFile {
  const file = { hash: bytesToHex(hash), type: FILE_TYPES[type] ?? "unknown", size, width, height };
  const hasSides = [width, height].every((side) => side >= 1 && side <= LIMITS.side);
  insist(hash.length === 32 && size > 0 && size <= LIMITS.fileBytes, "a file is malformed");
  insist(hasSides || (file.type !== "png" && file.type !== "svg"), "a picture has a bad size");
  return file;
}

function checkArt({ night, map, looks, sounds }: wire.Art, files: readonly ArtFile[]): void {
  const refersTo = (number: number, ...types: string[]) =>
    number === 0 || [...types, "unknown"].includes(files[number - 1]?.type);
  const pixels = files.map(({ type, width, height }) => (type === "png" ? width * height : 0));
  insist(
    files.length <= LIMITS.files &&
      looks.length <= LIMITS.looks &&
      sounds.length <= LIMITS.sounds &&
      sum(files.map(({ size }) => size)) <= LIMITS.bytes &&
      sum(pixels) <= LIMITS.pixels,
    "the art is past a limit",
  );
  insist(new Set(files.map(({ hash }) => hash)).size === files.length, "a file is listed twice");
  insist(night >= 0 && night <= 1 && refersTo(map, "map"), "the art is malformed");
  for (const { image, tint, size, radii, light, frames } of looks) {
    const hasPictures = refersTo(image, "png", "svg") && refersTo(tint, "png", "svg");
    const hasSizes = [size, radii, light].every(isDistance) && frames <= LIMITS.frames;
    insist(hasPictures && hasSizes, "a look is malformed");
  }
  for (const { file } of sounds) {
    insist(refersTo(file, "ogg", "wav"), "a sound is malformed");
  }
}

/** A description's sides are within the limits, so a PNG file that agrees is safe to decode. */
function isAsDescribed({ type, size, width, height }: ArtFile, bytes: Uint8Array): boolean {
  const header = PNG_START + [width, height].map((n) => n.toString(16).padStart(8, "0")).join("");
  return bytes.length === size && (type !== "png" || bytesToHex(bytes.subarray(0, 24)) === header);
}

export class Art {
  /** Changes whenever the art does, or one of its files arrives. */
  serial = 0;
  /** File number n is at index n - 1. */
  files: readonly ArtFile[] = [];

  private described = create(ArtSchema);
  private looks = new Map<number, ArtLook>();
  private download?: Download;

  /** @internal With no cache, it wants no files. */
  constructor(
    private readonly cache: FileCache | undefined,
    private readonly request: (hashes: string[]) => void,
  ) {}

  /** 0xFFRRGGBB, or 0 to leave the choice to the client. */
  get ground(): number {
    return this.described.ground;
  }

  /** How dark it is, from 0 to 1. */
  get night(): number {
    return this.described.night;
  }

  /** The number of the file that holds the map's layers, or 0. */
  get map(): number {
    return this.described.map;
  }

  get progress(): { bytes: number; totalBytes: number } {
    const files = this.files.filter((file) => file.bytes || this.lacks(file));
    const { download } = this;
    const come = ({ bytes, hash }: ArtFile) =>
      bytes?.length ?? (hash === download?.hash ? download.count : 0);
    return { bytes: sum(files.map(come)), totalBytes: sum(files.map(({ size }) => size)) };
  }

  file(number: number): ArtFile | undefined {
    return this.files[number - 1];
  }

  /** Nothing unless the scene defines that look, or replaces it. */
  look(number: number): ArtLook | undefined {
    return this.looks.get(number);
  }

  /** The number of the file of the scene's sound of that name, or 0. */
  sound(name: string): number {
    return this.described.sounds.find((sound) => sound.name === name)?.file ?? 0;
  }

  // These two are for the session. Each throws a ProtocolError for a message that makes no sense.

  /** @internal */
  apply(art = create(ArtSchema)): void {
    if (equals(ArtSchema, art, this.described)) {
      return;
    }
    const files = art.files.map(readFile);
    checkArt(art, files);
    this.described = art;
    this.files = files;
    this.looks = new Map(art.looks.map((it) => [it.number, { ...it, frames: it.frames || 1 }]));
    this.serial++;
    for (const file of files) {
      this.adopt(file, this.cache?.get(file.hash));
    }
    void this.fetch(files);
  }

  /** @internal */
  applyChunk({ file: number, offset, data }: wire.FileChunk): void {
    const file = this.file(number);
    insist(file, "a chunk is of no file");
    if (!this.lacks(file)) {
      return;
    }
    if (offset === 0) {
      const bytes = new Uint8Array(file.size);
      this.download = { hash: file.hash, bytes, hasher: sha256.create(), count: 0 };
    }
    const { download } = this;
    insist(download?.hash === file.hash && download.count === offset, "a chunk is out of order");
    insist(offset + data.length <= download.bytes.length, "a file is too long");
    download.bytes.set(data, offset);
    download.hasher.update(data);
    download.count += data.length;
    if (download.count === file.size) {
      this.download = undefined;
      const hasHash = bytesToHex(download.hasher.digest()) === file.hash;
      insist(hasHash && this.adopt(file, download.bytes), "a file is not what it was said to be");
      this.cache?.accept(file.hash, download.bytes);
    }
  }

  private lacks(file: ArtFile): boolean {
    return this.cache !== undefined && !file.bytes && file.type !== "unknown";
  }

  private adopt(file: ArtFile, bytes: Uint8Array | undefined): boolean {
    if (!bytes || !isAsDescribed(file, bytes)) {
      return false;
    }
    file.bytes = bytes;
    this.serial++;
    return true;
  }

  /** Tries the store, and asks the server for the rest. */
  private async fetch(files: readonly ArtFile[]): Promise<void> {
    const { cache } = this;
    const lacking = () => files.filter((file) => this.lacks(file));
    if (cache?.store) {
      await Promise.all(lacking().map(async (it) => this.adopt(it, await cache.load(it.hash))));
    }
    if (files === this.files) {
      this.request(lacking().map(({ hash }) => hash));
    }
  }
}
