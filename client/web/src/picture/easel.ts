// The canvas that the world is drawn on, kept at the screen's size and sharpness.

import type { Gallery } from "../art/gallery";
import { type Brush, box, brushOf, fill } from "../art/paint";
import { drawBeyond, drawLand } from "../art/terrain";
import type { Camera } from "../camera";
import { boxAround, scale, subtract, type Vec2 } from "../geometry";
import { Chunks } from "./chunks";
import { Night } from "./night";

/** A phone's third pixel to a point costs more than it shows. */
const MOST_PIXELS_A_POINT = 2;

/** Gives a canvas the pixels for its size on the page. Returns its pixels to a point. */
export function fitCanvas(canvas: HTMLCanvasElement): number {
  const ratio = Math.min(devicePixelRatio, MOST_PIXELS_A_POINT);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.round(side * ratio),
  );
  if (canvas.width !== width || canvas.height !== height)
    [canvas.width, canvas.height] = [width, height];
  return ratio;
}

export class Easel {
  readonly brush: Brush;
  readonly night = new Night();
  private readonly ground = new Chunks(true);
  private readonly canopy = new Chunks(false);
  ratio = 1;

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly camera: Camera,
  ) {
    this.brush = brushOf(canvas, false);
  }

  /** The device's pixels to a centimetre. */
  get zoom(): number {
    return this.ratio / this.camera.pointCm;
  }

  /** On a whole pixel, so that the ground's chunks are copied and not resampled. */
  get origin(): Vec2 {
    const { x, y } = this.camera.shown.min;
    return { x: Math.round(-x * this.zoom), y: Math.round(-y * this.zoom) };
  }

  fit() {
    this.ratio = fitCanvas(this.canvas);
    this.camera.size = { x: this.canvas.clientWidth || 1, y: this.canvas.clientHeight || 1 };
  }

  /** Covers the canvas; with no world, in grass alone. */
  drawGround(world?: Vec2, gallery?: Gallery) {
    const subject = [world?.x, world?.y, gallery, gallery?.serial];
    this.ground.draw(this.brush, this, subject, (brush, lens) => {
      const { origin, zoom } = lens;
      const far = subtract({ x: brush.canvas.width, y: brush.canvas.height }, origin);
      const shown = boxAround(scale(origin, -1 / zoom), scale(far, 1 / zoom), 1 / zoom);
      brush.setTransform(zoom, 0, 0, zoom, origin.x, origin.y);
      drawLand(brush, shown, zoom, this.camera.pointCm, gallery?.ground);
      if (!world) return;
      drawBeyond(brush, shown, zoom, world, gallery?.ground);
      gallery?.backdrop?.drawLayers(brush, lens, world, false);
    });
  }

  /** The layers of a map that go over the actors. */
  drawCanopy(world: Vec2, { backdrop, serial }: Gallery) {
    if (!backdrop?.hasLayersAbove) return;
    this.canopy.draw(this.brush, this, [backdrop, serial], (brush, lens) =>
      backdrop.drawLayers(brush, lens, world, true),
    );
  }

  /** From now on, draws in the world's centimetres. */
  inWorld(): Brush {
    const { zoom, origin } = this;
    this.brush.setTransform(zoom, 0, 0, zoom, origin.x, origin.y);
    return this.brush;
  }

  /** From now on, draws in centimetres from a place in the world, turned by `angle` radians. */
  at({ x, y }: Vec2, angle: number): Brush {
    const { zoom, origin } = this;
    const [cos, sin] = [Math.cos(angle) * zoom, Math.sin(angle) * zoom];
    this.brush.setTransform(cos, sin, -sin, cos, origin.x + x * zoom, origin.y + y * zoom);
    return this.brush;
  }

  /** From now on, draws in the screen's points. */
  onScreen(): Brush {
    this.brush.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    return this.brush;
  }

  /** Text in a capsule, on the screen. Returns where the `inset` left free before the text is. */
  tag(at: Vec2, text: string, ink: string, paper: string, inset = 0, widest = 150): Vec2 {
    const brush = this.onScreen();
    brush.font = "600 12px system-ui, sans-serif";
    brush.textBaseline = "middle";
    const width = Math.min(brush.measureText(text).width, widest);
    const left = at.x - (width + inset) / 2;
    fill(box(brush, left - 7, at.y - 9, left + inset + width + 7, at.y + 9, 9), paper);
    brush.fillStyle = ink;
    brush.fillText(text, left + inset, at.y + 0.5, width);
    return { x: left + 4, y: at.y };
  }
}
