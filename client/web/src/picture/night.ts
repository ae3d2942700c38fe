// Night is a dark sheet over the field, with the lights cut out of it. Light is soft, so the sheet
// has few pixels and is stretched.

import { Component } from "drover-client";
import { PARTS } from "../art/built_in";
import { drawLook } from "../art/look";
import { type Brush, blankCanvas, brushOf, css, within } from "../art/paint";
import { LAMP, NIGHT } from "../art/palette";
import { addScaled, type Box, direction, reaches } from "../geometry";
import type { Figure } from "../sight";

const SHEET_WIDTH_PX = 320;
const HERDER_LIGHT_CM = 900;
const VEHICLE_LIGHT_CM = 700;
const NOSE_CM = 150;
/** How much of the lamp's colour lies on what is lit, in full darkness. */
const WARMTH = 0.14;

function lightOf(figure: Figure): number {
  if (figure.look.light > 0) return figure.look.light;
  if (figure.has(Component.Herder)) return HERDER_LIGHT_CM;
  return figure.has(Component.Vehicle) ? VEHICLE_LIGHT_CM : 0;
}

function shine(brush: Brush, figure: Figure, zoom: number) {
  const { position, facing } = figure;
  within(brush, position, 0, 1, () => drawLook(brush, PARTS.glow, LAMP, zoom, 2 * lightOf(figure)));
  if (!figure.has(Component.Vehicle)) return;
  const { size } = PARTS.beam;
  within(brush, addScaled(position, direction(facing), NOSE_CM + size / 2), facing, 1, () =>
    drawLook(brush, PARTS.beam, LAMP, zoom, size),
  );
}

export class Night {
  private readonly sheet = blankCanvas(SHEET_WIDTH_PX, 1);

  /** Covers the whole of the brush's canvas, which shows `shown`. */
  draw(field: Brush, shown: Box, darkness: number, figures: Figure[]) {
    const { sheet } = this;
    const zoom = sheet.width / (shown.max.x - shown.min.x);
    const height = Math.ceil((shown.max.y - shown.min.y) * zoom - 1e-6);
    if (sheet.height !== height) sheet.height = height;
    const lights = figures.filter((figure) => {
      const light = lightOf(figure);
      return light > 0 && reaches(shown, figure.position, light + PARTS.beam.size);
    });

    const brush = brushOf(sheet);
    brush.save();
    brush.globalCompositeOperation = "copy";
    brush.fillStyle = css(NIGHT, darkness);
    brush.fillRect(0, 0, sheet.width, sheet.height);
    brush.setTransform(zoom, 0, 0, zoom, -shown.min.x * zoom, -shown.min.y * zoom);
    brush.globalCompositeOperation = "destination-out";
    for (const light of lights) shine(brush, light, zoom);
    brush.globalCompositeOperation = "source-over";
    brush.globalAlpha = WARMTH * darkness;
    for (const light of lights) shine(brush, light, zoom);
    brush.restore();

    const stretch = field.canvas.width / sheet.width;
    field.resetTransform();
    field.drawImage(sheet, 0, 0, field.canvas.width, (sheet.height + 0.5) * stretch);
  }
}
