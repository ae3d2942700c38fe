// A Tiled map's pictures, as grids of stamps. The server has resolved tilesets, flips and groups.

import { fromBinary } from "@bufbuild/protobuf";
import { BackdropSchema } from "./generated/drover/v1/backdrop_pb";

export interface Backdrop {
  readonly sheets: readonly Sheet[];
  readonly stamps: readonly Stamp[];
  /** In the order of drawing. */
  readonly patches: readonly Patch[];
  /** 0xAARRGGBB, over the ground and under every patch. */
  readonly background: number;
  /** The patches show where the walls are, so draw none of your own. */
  readonly showsWalls: boolean;
  readonly looks: readonly TileLook[];
}

/** An image that stamps are cut from: a file's number, and its size in pixels. */
export interface Sheet {
  readonly file: number;
  readonly width: number;
  readonly height: number;
  /** Pixels of this colour, as 0xFFRRGGBB, are transparent. 0 for none. */
  readonly transparent: number;
}

/**
 * A rectangle of a sheet, in pixels. The point that is a share u across it and v down it is drawn
 * at (x, y) + u * across + v * down, in centimetres from where the stamp is placed.
 */
export interface Stamp {
  readonly sheet: number;
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  readonly x: number;
  readonly y: number;
  readonly acrossX: number;
  readonly acrossY: number;
  readonly downX: number;
  readonly downY: number;
}

/** A grid, drawn row by row. A cell's stamp is placed at (x + column * stepX, y + row * stepY). */
export interface Patch {
  readonly x: number;
  readonly y: number;
  readonly stepX: number;
  readonly stepY: number;
  readonly columns: number;
  readonly rows: number;
  /** For each cell, 0 or one more than an index into the stamps. A single one fills them all. */
  readonly cells: readonly number[];
  /** 0xAARRGGBB, which multiplies each channel. */
  readonly tint: number;
  /** It is drawn over the actors. */
  readonly above: boolean;
}

/** Actors with this `lookNumber` are drawn as a stamp, which is given as a cell's is. */
export interface TileLook {
  readonly look: number;
  readonly stamp: number;
  readonly tint: number;
}

/** Takes the bytes of the file `art.map`. Throws if they are not protobuf; it checks no index. */
export const readBackdrop = (bytes: Uint8Array): Backdrop => fromBinary(BackdropSchema, bytes);
