// Grass, straw and woods cover every pixel and hardly ever change, so they are painted into tiles
// and copied from there. While the camera zooms, the tiles are stretched until it comes to rest.

import { type Brush, brushOf } from "../art/paint";
import { type Land, Terrain } from "../art/terrain";
import { add, scale, type Vec2 } from "../geometry";

const TILE_PX = 256;
const MOST_STRETCH = 1.5;

export class Ground {
  private readonly terrain = new Terrain();
  private tiles = new Map<string, HTMLCanvasElement>();
  private tileZoom = 0;
  private lastZoom = 0;
  private landKey = "";

  /** Covers the canvas. The world's origin is at the pixel `origin`, with `zoom` pixels to a cm. */
  draw(brush: Brush, origin: Vec2, zoom: number, pointCm: number, land?: Land) {
    const landKey = JSON.stringify(land ?? "");
    const stretch = Math.max(zoom / this.tileZoom, this.tileZoom / zoom);
    if (landKey !== this.landKey || stretch > (zoom === this.lastZoom ? 1 : MOST_STRETCH)) {
      [this.landKey, this.tileZoom] = [landKey, zoom];
      this.tiles.clear();
    }
    this.lastZoom = zoom;

    // Each edge is rounded once, for the tiles on both sides of it, which leaves no seams.
    const side = (TILE_PX * zoom) / this.tileZoom;
    const x = (column: number) => Math.round(origin.x + column * side);
    const y = (row: number) => Math.round(origin.y + row * side);
    const shown = new Map<string, HTMLCanvasElement>();
    brush.resetTransform();
    for (let row = Math.floor(-origin.y / side); y(row) < brush.canvas.height; row++) {
      for (let column = Math.floor(-origin.x / side); x(column) < brush.canvas.width; column++) {
        const key = `${column} ${row}`;
        const tile = this.tiles.get(key) ?? this.paint({ x: column, y: row }, pointCm, land);
        brush.drawImage(tile, x(column), y(row), x(column + 1) - x(column), y(row + 1) - y(row));
        shown.set(key, tile);
        this.tiles.set(key, tile);
      }
    }
    if (this.tiles.size > 2 * shown.size) this.tiles = shown;
  }

  private paint(place: Vec2, pointCm: number, land?: Land): HTMLCanvasElement {
    const tile = document.createElement("canvas");
    tile.width = tile.height = TILE_PX;
    const brush = brushOf(tile, false);
    const zoom = this.tileZoom;
    brush.setTransform(zoom, 0, 0, zoom, -place.x * TILE_PX, -place.y * TILE_PX);
    const min = scale(place, TILE_PX / zoom);
    const max = add(min, { x: TILE_PX / zoom, y: TILE_PX / zoom });
    this.terrain.draw(brush, { min, max }, pointCm, land);
    return tile;
  }
}
