// A Tiled map's pictures. The server has made them into grids of stamps (backdrop.proto), so all
// that is left is to place those that reach a box.

import {
  type Backdrop as Message,
  type Patch,
  readBackdrop,
  type Stamp,
  type TileLook,
} from "drover-client";
import { add, type Box, type Vec2, ZERO } from "../geometry";
import { type Brush, css } from "./paint";
import { canvasOf, clearColour, multiply, type Picture, whiten } from "./picture";
import { findSprite, keepSprite } from "./sprites";

const LONGEST_SIDE_PX = 4096;
/** From afar, one cell of a larger layer stands in for its neighbours, up to this many pixels. */
const MOST_CELLS_IN_FULL = 40000;
const SMALLEST_CELL_PX = 3;

/** How far the stamps reach from where they are placed. */
function reachOf(stamps: readonly Stamp[]): Box {
  const [min, max] = [{ ...ZERO }, { ...ZERO }];
  for (const { x, y, acrossX, acrossY, downX, downY } of stamps) {
    min.x = Math.min(min.x, x + Math.min(acrossX, 0) + Math.min(downX, 0));
    min.y = Math.min(min.y, y + Math.min(acrossY, 0) + Math.min(downY, 0));
    max.x = Math.max(max.x, x + Math.max(acrossX, 0) + Math.max(downX, 0));
    max.y = Math.max(max.y, y + Math.max(acrossY, 0) + Math.max(downY, 0));
  }
  return { min, max };
}

/** The first and last of `count` places, `step` apart, that lie between `from` and `to`. */
function placesBetween(from: number, to: number, step: number, count: number, stride: number) {
  const [low, high] = step > 0 ? [from / step, to / step] : [to / step, from / step];
  const first = (Math.floor(low / stride) - (stride > 1 ? 1 : 0)) * stride;
  return [Math.max(first, 0), Math.min(Math.ceil(high) + stride - 1, count - 1)];
}

/** The device's pixels: the world's origin is at `origin`, with `zoom` of them to a centimetre. */
export interface Lens {
  origin: Vec2;
  zoom: number;
}

export class Backdrop {
  readonly showsWalls: boolean;
  readonly hasLayersAbove: boolean;
  private readonly reaches: Box[];
  private readonly looks: Map<number, TileLook>;

  private constructor(
    private readonly message: Message,
    private readonly pictureOf: (file: number) => Picture | undefined,
  ) {
    const { patches, stamps, looks } = message;
    this.showsWalls = message.showsWalls;
    this.hasLayersAbove = patches.some((patch) => patch.above);
    this.reaches = patches.map(({ cells }) =>
      reachOf([...new Set(cells)].flatMap((cell) => stamps[cell - 1] ?? [])),
    );
    this.looks = new Map(looks.map((look) => [look.look, look]));
  }

  /** Absent if the bytes are no backdrop. */
  static read(bytes: Uint8Array, pictureOf: (file: number) => Picture | undefined) {
    try {
      return new Backdrop(readBackdrop(bytes), pictureOf);
    } catch {
      return undefined;
    }
  }

  /** Whether every sheet is there to draw from. */
  get isWhole(): boolean {
    return this.message.sheets.every(({ file }) => this.pictureOf(file));
  }

  /** Draws the layers under the actors, or those above, on all of a canvas that is in the world. */
  drawLayers(brush: Brush, lens: Lens, world: Vec2, above: boolean) {
    const { origin, zoom } = lens;
    const { patches, background } = this.message;
    const { width, height } = brush.canvas;
    const shown = {
      min: { x: -origin.x / zoom, y: -origin.y / zoom },
      max: { x: (width - origin.x) / zoom, y: (height - origin.y) / zoom },
    };
    brush.save();
    brush.resetTransform();
    brush.beginPath();
    brush.rect(origin.x, origin.y, Math.round(world.x * zoom), Math.round(world.y * zoom));
    brush.clip();
    brush.fillStyle = css(background & 0xffffff, above ? 0 : (background >>> 24) / 255);
    brush.fill();
    brush.imageSmoothingQuality = "medium";
    patches.forEach((patch, i) => {
      if (patch.above === above) this.drawPatch(brush, lens, shown, patch, this.reaches[i]);
    });
    brush.restore();
  }

  /** How far the picture reaches from an actor that looks like a tile. Absent for any other. */
  extentOf(look: number): number | undefined {
    const tile = this.looks.get(look);
    if (!tile) return undefined;
    const { min, max } = reachOf(this.message.stamps.slice(tile.stamp - 1, tile.stamp));
    return Math.hypot(Math.max(-min.x, max.x), Math.max(-min.y, max.y));
  }

  /** Draws an actor that looks like a tile, at the brush's origin. */
  drawActor(brush: Brush, look: number, zoom: number) {
    const tile = this.looks.get(look);
    const stamp = tile && this.message.stamps[tile.stamp - 1];
    const sprite = stamp && this.spriteOf(stamp, tile.tint);
    if (!sprite) return;
    brush.save();
    brush.globalAlpha = (tile.tint >>> 24) / 255;
    brush.imageSmoothingEnabled = Math.hypot(stamp.acrossX, stamp.acrossY) * zoom < sprite.width;
    brush.transform(stamp.acrossX, stamp.acrossY, stamp.downX, stamp.downY, stamp.x, stamp.y);
    brush.drawImage(sprite, 0, 0, 1, 1);
    brush.restore();
  }

  private drawPatch(brush: Brush, lens: Lens, shown: Box, patch: Patch, reach: Box) {
    const { x, y, stepX, stepY, columns, rows, cells } = patch;
    const cellPx = Math.min(Math.abs(stepX), Math.abs(stepY)) * lens.zoom;
    if (!(cellPx > 0)) return;
    const stride = columns * rows > MOST_CELLS_IN_FULL ? Math.ceil(SMALLEST_CELL_PX / cellPx) : 1;
    const from = { x: shown.min.x - reach.max.x - x, y: shown.min.y - reach.max.y - y };
    const to = { x: shown.max.x - reach.min.x - x, y: shown.max.y - reach.min.y - y };
    const [left, right] = placesBetween(from.x, to.x, stepX, columns, stride);
    const [top, bottom] = placesBetween(from.y, to.y, stepY, rows, stride);
    brush.globalAlpha = (patch.tint >>> 24) / 255;
    for (let row = top; row <= bottom; row += stride) {
      for (let column = left; column <= right; column += stride) {
        const stamp = this.message.stamps[cells[cells.length > 1 ? row * columns + column : 0] - 1];
        const sprite = stamp && this.spriteOf(stamp, patch.tint);
        if (sprite) press(brush, lens, sprite, stamp, x + column * stepX, y + row * stepY, stride);
      }
    }
  }

  /** A stamp's pixels alone, so that no scaling blends in its neighbours on the sheet. */
  private spriteOf(stamp: Stamp, tint: number): HTMLCanvasElement | undefined {
    const colour = tint & 0xffffff;
    const known = findSprite(stamp, colour);
    const sheet = this.message.sheets[stamp.sheet];
    const picture = !known && sheet && this.pictureOf(sheet.file);
    const { left, top, width, height } = stamp;
    if (!picture || width * height === 0 || Math.max(width, height) > LONGEST_SIDE_PX) return known;
    const region = {
      left: left / sheet.width,
      top: top / sheet.height,
      width: width / sheet.width,
      height: height / sheet.height,
    };
    const pixels = picture.pixels(region, width, height);
    if (sheet.transparent) clearColour(pixels, sheet.transparent & 0xffffff);
    if (colour !== 0xffffff) whiten(pixels);
    multiply(pixels, colour);
    return keepSprite(stamp, colour, canvasOf(pixels));
  }
}

/** Keeps corners off the half pixels, where two stamps that share one could round it apart. */
const NUDGE_PX = 0.0137;

/** The corners of an upright stamp go to whole pixels, so that neighbours leave no seam. */
function press(
  brush: Brush,
  { origin, zoom }: Lens,
  sprite: HTMLCanvasElement,
  stamp: Stamp,
  x: number,
  y: number,
  enlarged: number,
) {
  const { acrossX, acrossY, downX, downY } = stamp;
  const isUpright = (acrossY === 0 && downX === 0) || (acrossX === 0 && downY === 0);
  const snap = (cm: number) => (isUpright ? Math.round(cm * zoom + NUDGE_PX) : cm * zoom);
  const [left, top] = [x + stamp.x * enlarged, y + stamp.y * enlarged];
  const corner = { x: snap(left), y: snap(top) };
  const at = add(origin, corner);
  brush.setTransform(
    snap(left + acrossX * enlarged) - corner.x,
    snap(top + acrossY * enlarged) - corner.y,
    snap(left + downX * enlarged) - corner.x,
    snap(top + downY * enlarged) - corner.y,
    at.x,
    at.y,
  );
  brush.imageSmoothingEnabled = Math.hypot(acrossX, acrossY) * zoom < 0.999 * sprite.width;
  brush.drawImage(sprite, 0, 0, 1, 1);
}
