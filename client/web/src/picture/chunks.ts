// The ground and a map's layers cover every pixel and hardly ever change, so they are painted into
// chunks and copied from there. While the camera zooms, the chunks are stretched until it rests.

import type { Lens } from "../art/backdrop";
import { type Brush, blankCanvas, brushOf } from "../art/paint";

const CHUNK_PX = 256;
const MOST_STRETCH = 1.5;

/** Paints all of a chunk's canvas. */
type Painter = (brush: Brush, lens: Lens) => void;

export class Chunks {
  private chunks = new Map<string, HTMLCanvasElement>();
  private paintedZoom = 0;
  private lastZoom = 0;
  private subject: unknown[] = [];

  constructor(private readonly isOpaque: boolean) {}

  /** Covers the canvas. All are painted afresh when anything in `subject` has changed. */
  draw(brush: Brush, { origin, zoom }: Lens, subject: unknown[], painter: Painter) {
    const stretch = Math.max(zoom / this.paintedZoom, this.paintedZoom / zoom);
    const isStale = subject.some((part, i) => part !== this.subject[i]);
    if (isStale || stretch > (zoom === this.lastZoom ? 1 : MOST_STRETCH)) {
      [this.subject, this.paintedZoom] = [subject, zoom];
      this.chunks.clear();
    }
    this.lastZoom = zoom;

    // Each edge is rounded once, for the chunks on both sides of it, which leaves no seams.
    const side = (CHUNK_PX * zoom) / this.paintedZoom;
    const x = (column: number) => Math.round(origin.x + column * side);
    const y = (row: number) => Math.round(origin.y + row * side);
    const shown = new Map<string, HTMLCanvasElement>();
    brush.resetTransform();
    for (let row = Math.floor(-origin.y / side); y(row) < brush.canvas.height; row++) {
      for (let column = Math.floor(-origin.x / side); x(column) < brush.canvas.width; column++) {
        const key = `${column} ${row}`;
        const chunk = this.chunks.get(key) ?? this.paint(column, row, painter);
        brush.drawImage(chunk, x(column), y(row), x(column + 1) - x(column), y(row + 1) - y(row));
        shown.set(key, chunk);
        this.chunks.set(key, chunk);
      }
    }
    if (this.chunks.size > 2 * shown.size) this.chunks = shown;
  }

  private paint(column: number, row: number, painter: Painter): HTMLCanvasElement {
    const chunk = blankCanvas(CHUNK_PX, CHUNK_PX);
    const origin = { x: -column * CHUNK_PX, y: -row * CHUNK_PX };
    painter(brushOf(chunk, !this.isOpaque), { origin, zoom: this.paintedZoom });
    return chunk;
  }
}
