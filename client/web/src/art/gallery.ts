// A scene's looks and map, as far as their files have come and been decoded.

import type { Appearance, Art, ArtFile, ArtLook } from "drover-client";
import { Backdrop } from "./backdrop";
import { BUILT_IN } from "./built_in";
import type { Look } from "./look";
import type { Colour } from "./paint";
import { Picture } from "./picture";

/** For a number that means nothing yet, such as a tile's before the map has come. */
const UNKNOWN: Look = { size: 0, radii: 2, frames: 1, turns: true, flat: false, light: 0 };

/** A picture lasts as long as its file is cached, so a new round or level begins with it. */
const decoded = new WeakMap<Uint8Array, Picture>();

const optional = (colour: number) => (colour ? colour & 0xffffff : undefined);

export class Gallery {
  /** It changes whenever anything here may have. */
  serial = 0;
  /** Absent for the meadow. */
  ground?: Colour;
  night = 0;
  backdrop?: Backdrop;
  /** The ground is the meadow, and no map will cover it, so vehicles wear tracks into it. */
  wearsTracks = true;
  /** Settles once the files that had come by the last update are pictures. */
  decoding: Promise<unknown> = Promise.resolve();

  private art?: Art;
  private artSerial = -1;
  private mapKey?: string;
  /** By hash. A file that is being decoded, or cannot be, has an entry with no picture. */
  private pictures = new Map<string, Picture | undefined>();
  private readonly looks = new Map<number, Look>();

  update(art: Art) {
    if (art === this.art && art.serial === this.artSerial) return;
    [this.art, this.artSerial] = [art, art.serial];
    this.ground = optional(art.ground);
    this.night = art.night;
    this.wearsTracks = art.ground === 0 && art.map === 0;

    const [known, decodings] = [this.pictures, [this.decoding]];
    this.pictures = new Map();
    for (const file of art.files) {
      if (known.has(file.hash)) this.pictures.set(file.hash, known.get(file.hash));
      else decodings.push(this.decode(file));
    }
    this.decoding = Promise.all(decodings);
    const map = art.file(art.map);
    // A map changes with any of its sheets.
    const mapKey = map?.bytes && art.files.map(({ hash }) => hash).join();
    if (mapKey !== this.mapKey)
      this.backdrop = map?.bytes && Backdrop.read(map.bytes, (file) => this.pictureOf(file));
    this.mapKey = mapKey;
    this.changed();
  }

  lookOf({ look: name, lookNumber }: Appearance): Look {
    let look = this.looks.get(lookNumber);
    if (!look) {
      const builtIn = lookNumber < Object.keys(BUILT_IN).length ? BUILT_IN[name] : undefined;
      const own = this.art?.look(lookNumber);
      look = own ? this.assemble(own, builtIn) : (builtIn ?? UNKNOWN);
      this.looks.set(lookNumber, look);
    }
    return look;
  }

  private pictureOf(file: number): Picture | undefined {
    return this.pictures.get(this.art?.file(file)?.hash ?? "");
  }

  private changed() {
    this.serial++;
    this.looks.clear();
  }

  private async decode({ hash, bytes, type, width, height }: ArtFile) {
    if (!bytes || (type !== "png" && type !== "svg")) return;
    this.pictures.set(hash, decoded.get(bytes));
    if (decoded.has(bytes)) return;
    const picture = await Picture.decode(bytes.slice(), type, height / width);
    if (picture) decoded.set(bytes, picture);
    if (this.pictures.has(hash)) this.pictures.set(hash, picture);
    this.changed();
  }

  /** One that replaces a built-in look has that one's picture for want of its own. */
  private assemble(own: ArtLook, builtIn?: Look): Look {
    const [image, tint] = [this.pictureOf(own.image), this.pictureOf(own.tint)];
    const { size, radii, frames, turns, flat, light } = own;
    const [colour, edge] = [optional(own.colour), optional(own.edge)];
    if (image || !builtIn) {
      return { image, tint, size, radii: radii || 2, frames, colour, edge, turns, flat, light };
    }
    return {
      ...builtIn,
      size: (!own.image && size) || builtIn.size,
      radii: (!own.image && radii) || builtIn.radii,
      colour: colour ?? builtIn.colour,
      edge: edge ?? builtIn.edge,
      light: light || builtIn.light,
    };
  }
}
