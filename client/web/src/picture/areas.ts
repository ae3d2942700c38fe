// What lies flat on the ground: water, roads and the like, pens, and control points.

import { BUILT_IN, drawBadge, PARTS } from "../art/built_in";
import { drawLook, patternOf } from "../art/look";
import {
  type Brush,
  box,
  css,
  disc,
  fill,
  outline,
  type Paint,
  ring,
  stroke,
  TAU,
  within,
} from "../art/paint";
import { INK, STRAW, type TeamLook } from "../art/palette";
import { add, direction, scale, type Vec2, ZERO } from "../geometry";
import type { Figure } from "../sight";

const GATE_SIDES = ["right", "bottom", "left", "top"];
const RIM_CM = 25;

const angleOfArea = (area: Figure) => (area.actor.outline ? area.outlineAngle : area.angle);

/** Paints its outline, or else its trigger's area, or else a disc; and `rim` beyond that. */
export function paintArea(brush: Brush, area: Figure, paint: Paint, rim = 0) {
  const shape = area.actor.outline;
  const [x, y] = [area.number("trigger.half_width"), area.number("trigger.half_height")];
  within(brush, area.position, angleOfArea(area), 1, () => {
    if (shape) {
      outline(brush, shape.points, shape.thickness === 0);
    } else if (x > 0) {
      box(brush, -x, -y, x, y, 0);
    } else {
      brush.beginPath();
      brush.arc(0, 0, area.number("trigger.radius") || area.radius, 0, TAU);
    }
    const width = (shape?.thickness ?? 0) + 2 * rim;
    if (width > 0) stroke(brush, width, paint);
    else fill(brush, paint);
  });
}

function surfaceOf(brush: Brush, area: Figure, zoom: number): Paint {
  const { x, y } = area.position;
  const fromWorld = new DOMMatrix().rotate((-angleOfArea(area) * 360) / TAU).translate(-x, -y);
  return patternOf(brush, area.look, zoom, area.colour, area.look.turns ? undefined : fromWorld);
}

/** The flat ones, with the smaller on top. So a bridge is over its river, and that over its valley. */
export const inLayers = (figures: Figure[]) =>
  figures
    .filter(({ look }) => look.flat)
    .sort((a, b) => b.reach - a.reach || a.actor.id - b.actor.id);

/** Those of one look get all their rims first, so that they join up. */
export function drawAreas(brush: Brush, figures: Figure[], world: Vec2, zoom: number) {
  const inOrder = inLayers(figures);
  brush.save();
  brush.beginPath();
  brush.rect(0, 0, world.x, world.y);
  brush.clip();
  for (const look of new Set(inOrder.map((area) => area.look))) {
    const alike = inOrder.filter((area) => area.look === look);
    for (const area of alike)
      if (look.edge !== undefined) paintArea(brush, area, css(look.edge), RIM_CM);
    for (const area of alike) paintArea(brush, area, surfaceOf(brush, area, zoom));
  }
  brush.restore();
}

// Arrows drift in through the gate, so that a newcomer sees where the sheep should go.
function drawGate(brush: Brush, width: number, zoom: number, nowS: number) {
  drawLook(brush, PARTS.glow, STRAW, Math.min(zoom, 128 / width), width * 1.1);
  const size = Math.min(width * 0.15, 200);
  for (let i = 0; i < 3; i++) {
    const progress = (nowS * 0.25 + i / 3) % 1;
    within(brush, { x: size * (3.2 - 4.2 * progress), y: 0 }, 0, 1, () => {
      brush.globalAlpha = 2.6 * progress * (1 - progress);
      drawLook(brush, PARTS.arrow, 0, zoom, 1.3 * size);
    });
  }
}

/** All but its fence, which is an outline. */
export function drawPen(brush: Brush, pen: Figure, team: TeamLook, zoom: number, nowS: number) {
  const { centre, half, angle } = pen.floor;
  const side = GATE_SIDES.indexOf(pen.text("pen.gate"));
  within(brush, centre, angle, 1, () => {
    fill(box(brush, -half.x, -half.y, half.x, half.y, 0), patternOf(brush, BUILT_IN.straw, zoom));
    if (side < 0) return stroke(brush, 24, css(team.colour));
    const out = direction((side * TAU) / 4);
    within(brush, { x: half.x * out.x, y: half.y * out.y }, (side * TAU) / 4, 1, () =>
      drawGate(brush, pen.number("pen.gate_width"), zoom, nowS),
    );
  });
  const radius = Math.min(half.x, half.y) * 0.24;
  within(brush, centre, 0, 1, () => {
    brush.globalAlpha = 0.55;
    ring(brush, ZERO, radius, radius * 0.11, css(team.colour));
    drawBadge(brush, team, team.colour, zoom, radius * 1.4);
  });
}

/** A patch of bare earth, with a seat for each actor that it has room for. */
export function drawControlPoint(brush: Brush, point: Figure) {
  const { position } = point;
  const radius = Math.max(point.number("control_point.reach"), 110);
  const seats = point.number("control_point.max_actors");
  const claims = point.number("control_point.claims");
  disc(brush, position.x, position.y, radius, css(STRAW, 0.55));
  ring(brush, position, radius, 12, css(0xffffff, seats >= 0 && claims >= seats ? 1 : 0.45));
  const shown = Math.min(seats, 12);
  for (let i = 0; i < shown; i++) {
    const { x, y } = add(position, scale(direction(TAU * (0.25 + i / shown)), radius));
    disc(brush, x, y, 32, "#fff");
    disc(brush, x, y, 22, css(i < claims ? INK : STRAW));
  }
}
