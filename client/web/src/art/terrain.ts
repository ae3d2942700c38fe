// The ground: a meadow or the scene's colour within the world's edge, and woods or darkness beyond.

import type { Box, Vec2 } from "../geometry";
import { PARTS } from "./built_in";
import { patternOf } from "./look";
import { type Brush, type Colour, css, lit, type Paint, stroke } from "./paint";
import { GRASS, SHADOW } from "./palette";

/** The meadow's patches are soft, so few pixels do. */
const MEADOW_ZOOM = 1 / 40;
const GRASS_GONE_POINT_CM = 16;
const WALL_CM = 70;

function cover(brush: Brush, { min, max }: Box, paint: Paint) {
  brush.fillStyle = paint;
  brush.fillRect(min.x, min.y, max.x - min.x, max.y - min.y);
}

export function drawLand(brush: Brush, shown: Box, zoom: number, pointCm: number, own?: Colour) {
  cover(brush, shown, css(own ?? GRASS));
  if (own !== undefined) return;
  cover(brush, shown, patternOf(brush, PARTS.meadow, MEADOW_ZOOM));
  if (pointCm >= GRASS_GONE_POINT_CM) return;
  brush.globalAlpha = Math.min(GRASS_GONE_POINT_CM / pointCm - 1, 1);
  cover(brush, shown, patternOf(brush, PARTS.grass, zoom));
  brush.globalAlpha = 1;
}

export function drawBeyond(brush: Brush, shown: Box, zoom: number, world: Vec2, own?: Colour) {
  const { min, max } = shown;
  if (min.x > WALL_CM && min.y > WALL_CM && max.x < world.x && max.y < world.y) return;
  const frame = (margin: number, shift = 0) => {
    brush.beginPath();
    brush.rect(shift - margin, shift - margin, world.x + 2 * margin, world.y + 2 * margin);
    return brush;
  };
  const [left, top] = [Math.min(min.x, 0), Math.min(min.y, 0)];
  frame(0).rect(left, top, Math.max(max.x, world.x) - left, Math.max(max.y, world.y) - top);
  brush.fillStyle = own === undefined ? patternOf(brush, PARTS.woods, zoom) : lit(own, -0.55);
  brush.fill("evenodd");
  if (own !== undefined) return;
  stroke(frame(WALL_CM / 2, 30), WALL_CM, SHADOW);
  stroke(frame(WALL_CM / 2), WALL_CM, css(PARTS.wall.edge ?? 0));
  stroke(brush, WALL_CM - 18, patternOf(brush, PARTS.wall, zoom));
}
