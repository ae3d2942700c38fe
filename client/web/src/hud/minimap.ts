// The small map in the corner.

import { Component } from "drover-client";
import type { Backdrop } from "../art/backdrop";
import {
  type Brush,
  blankCanvas,
  box,
  brushOf,
  css,
  disc,
  fill,
  lit,
  outline,
  stroke,
  within,
} from "../art/paint";
import { GRASS, STONE, STRAW } from "../art/palette";
import { traceSolids } from "../art/scenery";
import type { Camera } from "../camera";
import { add, around, type Box, clampTo, scale, subtract, type Vec2, ZERO } from "../geometry";
import { inLayers, paintArea } from "../picture/areas";
import { fitCanvas } from "../picture/easel";
import type { Figure, Sight } from "../sight";

/** Of a larger world it shows the part around the camera. */
const WIDEST_CM = 40000;
const OVERVIEW_PX = 512;
/** Past so many members of flocks their dots fade, so that the map shows where they are thickest. */
const MOST_OPAQUE_MEMBERS = 1500;

const rectangle = (brush: Brush, { min, max }: Box) => box(brush, min.x, min.y, max.x, max.y, 0);

export class Minimap {
  private readonly brush: Brush;
  private corner = ZERO;
  private pointCm = 1;
  private overview?: { backdrop: Backdrop; image: HTMLCanvasElement };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    clicked: (position: Vec2) => void,
  ) {
    this.brush = brushOf(canvas);
    canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) =>
      clicked(add(this.corner, scale({ x, y }, this.pointCm))),
    );
  }

  draw(sight: Sight, camera: Camera) {
    const { brush, canvas } = this;
    const { size } = sight.replica;
    const half = { x: Math.min(size.x, WIDEST_CM) / 2, y: Math.min(size.y, WIDEST_CM) / 2 };
    const shown = around(clampTo({ min: half, max: subtract(size, half) }, camera.centre), half);
    const longest = Math.max(half.x, half.y);
    canvas.style.width = `${half.x / longest}em`;
    canvas.style.height = `${half.y / longest}em`;
    const ratio = fitCanvas(canvas);
    this.corner = shown.min;
    this.pointCm = (2 * half.x) / (canvas.clientWidth || 1);

    const zoom = ratio / this.pointCm;
    brush.setTransform(zoom, 0, 0, zoom, -shown.min.x * zoom, -shown.min.y * zoom);
    this.drawGround(sight, shown);
    for (const pen of sight.all(Component.Pen)) {
      const { centre, half, angle } = pen.floor;
      const paint = css(sight.teamLook(pen.team).colour, 0.75);
      within(brush, centre, angle, 1, () => fill(rectangle(brush, around(ZERO, half)), paint));
    }
    const opacity = Math.min(MOST_OPAQUE_MEMBERS / sight.all(Component.Flock).length, 1);
    for (const figure of sight.figures) {
      brush.globalAlpha = figure.has(Component.Flock) ? opacity : 1;
      this.drawFigure(figure);
    }
    brush.globalAlpha = 1;
    for (const herder of sight.all(Component.Herder)) {
      const { x, y } = herder.position;
      const radius = (herder === sight.herder ? 4 : 2.6) * this.pointCm;
      disc(brush, x, y, radius + 1.2 * this.pointCm, "#fff");
      disc(brush, x, y, radius, css(sight.markOf(herder)));
    }
    stroke(rectangle(brush, camera.shown), this.pointCm, css(0xffffff, 0.55));
  }

  private drawGround(sight: Sight, shown: Box) {
    const { brush } = this;
    const { ground, backdrop } = sight.gallery;
    const { size, walls } = sight.replica;
    fill(rectangle(brush, shown), ground === undefined ? lit(GRASS, -0.42) : css(ground));
    if (backdrop?.isWhole) brush.drawImage(this.overviewOf(backdrop, size), 0, 0, size.x, size.y);
    for (const area of inLayers(sight.figures)) paintArea(brush, area, css(area.colour));
    if (backdrop?.isWhole && backdrop.showsWalls) return;
    const solids = walls.flatMap((chunk) => chunk.solids);
    fill(traceSolids(brush, solids), "#b9b19c");
  }

  /** All of a map's layers, painted once. */
  private overviewOf(backdrop: Backdrop, world: Vec2): HTMLCanvasElement {
    if (this.overview?.backdrop !== backdrop) {
      const zoom = OVERVIEW_PX / Math.max(world.x, world.y);
      const image = blankCanvas(Math.ceil(world.x * zoom), Math.ceil(world.y * zoom));
      for (const above of [false, true])
        backdrop.drawLayers(brushOf(image), { origin: ZERO, zoom }, world, above);
      this.overview = { backdrop, image };
    }
    return this.overview.image;
  }

  private drawFigure(figure: Figure) {
    if (figure.look.flat || (figure.tileExtent === 0 && !figure.isBody)) return;
    const { brush, pointCm } = this;
    const shape = figure.actor.outline;
    if (figure.isBody || figure.has(Component.ControlPoint)) {
      const side = (figure.isBody && !figure.has(Component.Flock) ? 3.4 : 2) * pointCm;
      brush.fillStyle = css(figure.colour);
      brush.fillRect(figure.position.x - side / 2, figure.position.y - side / 2, side, side);
    } else if (shape) {
      within(brush, figure.position, figure.outlineAngle, 1, () => {
        outline(brush, shape.points, shape.thickness === 0);
        if (shape.thickness > 0) stroke(brush, 1.3 * pointCm, css(STRAW));
        else fill(brush, css(STONE));
      });
    }
  }
}
