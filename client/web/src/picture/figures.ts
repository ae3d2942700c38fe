// One actor that stands on the ground, drawn as its look.

import { Component } from "drover-client";
import type { Backdrop } from "../art/backdrop";
import { BUILT_IN, PARTS } from "../art/built_in";
import { aspectOf, drawLook } from "../art/look";
import { css, disc, lit, stroke } from "../art/paint";
import { drawFitted, drawObstacle } from "../art/scenery";
import type { Outline } from "../geometry";
import type { Figure } from "../sight";
import type { Easel } from "./easel";

/** A narrower picture is a dot of its colour. */
const NARROWEST_PICTURE_PX = 8;
const TAIL_CM = 215;

/** From afar, anything but a member of a flock is drawn larger than life, to be made out. */
export function legibleRadius(figure: Figure, pointCm: number): number {
  const toScale = figure.has(Component.Flock) || figure.look === BUILT_IN.rock;
  return toScale ? figure.radius : Math.max(figure.radius, 5.5 * pointCm);
}

function drawCentred(easel: Easel, figure: Figure) {
  const { look, colour } = figure;
  const radius = legibleRadius(figure, easel.camera.pointCm);
  const width = look.size || look.radii * radius;
  const brush = easel.at(figure.position, look.turns ? figure.facing : 0);
  if (!look.image) {
    disc(brush, 0, 0, Math.min(width / 2, radius), css(colour, 0.75));
    stroke(brush, easel.camera.pointCm, lit(colour, -0.5));
  } else if (width * easel.zoom < NARROWEST_PICTURE_PX && look.tint) {
    disc(brush, 0, 0, Math.max(width * 0.35, 1.2 / easel.zoom), css(colour));
  } else {
    const frame = figure.isWalking ? Math.floor((figure.walkedCm / width) * look.frames) : 0;
    drawLook(brush, look, colour, easel.zoom, width, width * aspectOf(look), frame % look.frames);
  }
  if (figure.braking) {
    brush.translate(-TAIL_CM, 0);
    drawLook(brush, PARTS.brakes, 0, easel.zoom, PARTS.brakes.size);
  }
}

function drawOutlined(easel: Easel, figure: Figure, shape: Outline) {
  const { look, colour, position, outlineAngle } = figure;
  const isPlain = look === BUILT_IN.rock || look === BUILT_IN.marker || figure.has(Component.Pen);
  const brush = easel.at(position, outlineAngle);
  if (figure.isHurdle) drawLook(brush, PARTS.hurdle, colour, easel.zoom, 2 * figure.extent);
  else if (isPlain) drawObstacle(brush, shape, outlineAngle, easel.zoom, figure.ownColour);
  else if (look.image && look.size > 0 && shape.thickness === 0) drawCentred(easel, figure);
  else drawFitted(brush, shape, look, colour, easel.zoom);
}

export function drawFigure(easel: Easel, figure: Figure, backdrop?: Backdrop) {
  const { outline, appearance } = figure.actor;
  if (figure.tileExtent !== undefined)
    backdrop?.drawActor(easel.at(figure.position, figure.angle), appearance.lookNumber, easel.zoom);
  else if (outline && !figure.isBody) drawOutlined(easel, figure, outline);
  else drawCentred(easel, figure);
}
