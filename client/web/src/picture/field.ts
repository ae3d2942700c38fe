// The world itself, drawn in layers from the grass up to the players' names.

import { drawLook, drawShadow, type Pose } from "../art/looks";
import { type Brush, css, disc, fill, outline, path, ring, TAU, within } from "../art/paint";
import { INK, PANEL, STRAW, textOn } from "../art/palette";
import { drawHurdle, drawOutline, drawPen, drawWalls } from "../art/scenery";
import { Component } from "../core/actor";
import { LABEL_PROPERTY } from "../core/screen";
import {
  add,
  angleOf,
  clampTo,
  direction,
  distance,
  least,
  orientedOverlaps,
  reaches,
  scale,
  subtract,
  unit,
} from "../geometry";
import type { Figure, Sight } from "../sight";
import type { Easel } from "./easel";
import type { Traces } from "./traces";

const GATE_SIDES = ["right", "bottom", "left", "top"];
/** The patch under a herder. */
const PATCH_RADII = 2.7;

function isDrawnAsLook(figure: Figure): boolean {
  if (figure.isBody) return true;
  const plain = figure.look === "marker" || figure.look === "ball";
  const onlyAPlace = figure.has(Component.Pen, Component.Spawner, Component.PlayerStart);
  return !figure.actor.outline && !(plain && onlyAPlace);
}

/** From afar, anything but a member of a flock is drawn larger than life, to be made out. */
function legible(figure: Figure, pointCm: number): Pose {
  const toScale = figure.has(Component.Flock) || figure.look === "rock";
  return toScale ? figure : { ...figure, radius: Math.max(figure.radius, 5.5 * pointCm) };
}

/** A patch of bare earth, with a seat for each actor that it has room for. */
function drawControlPoint(brush: Brush, point: Figure) {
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

function drawGround(easel: Easel, sight: Sight, traces: Traces, nowS: number) {
  const penFloors = sight.all(Component.Pen).map((pen) => pen.floor);
  easel.drawGround({ size: sight.replica.size, penFloors });
  const brush = easel.inWorld();
  traces.drawTracks(brush, easel.camera.shown);
  for (const pen of sight.all(Component.Pen)) {
    const side = GATE_SIDES.indexOf(pen.text("pen.gate"));
    const gateAngle = side < 0 ? undefined : (side * TAU) / 4;
    const gateWidth = pen.number("pen.gate_width");
    const team = sight.teamLook(pen.team);
    drawPen(brush, { floor: pen.floor, gateAngle, gateWidth, team }, nowS);
  }
}

function drawObstacles(easel: Easel, sight: Sight, figures: Figure[]) {
  const { shown, pointCm, centre } = easel.camera;
  const brush = easel.inWorld();
  const near = sight.replica.walls.filter(({ bounds }) =>
    reaches(shown, clampTo(bounds, centre), 100),
  );
  drawWalls(
    brush,
    near.flatMap((chunk) => chunk.solids),
    pointCm,
  );
  for (const figure of figures) {
    const shape = figure.actor.outline;
    if (!shape || figure.isBody) continue;
    const angle = figure.outlineAngle;
    within(brush, figure.position, angle, 1, () => {
      if (figure.isHurdle) drawHurdle(brush, figure.extent, angle, figure.colour);
      else drawOutline(brush, shape, angle, figure.ownColour, pointCm);
    });
  }
}

function drawName(easel: Easel, sight: Sight, herder: Figure) {
  const { pointCm } = easel.camera;
  const lift = (legible(herder, pointCm).radius * PATCH_RADII) / pointCm + 14;
  const isBelow = sight.putsNameBelow(herder, lift * pointCm, scale({ x: 70, y: 12 }, pointCm));
  const at = add(easel.camera.toScreen(herder.position), { x: 0, y: isBelow ? lift : -lift });
  const ink = css(textOn(herder.colour));
  const inTeams = sight.replica.standing.teams.length > 1;
  const spot = easel.tag(
    at,
    herder.text("herder.name"),
    ink,
    css(herder.colour, 0.92),
    inTeams ? 13 : 0,
  );
  if (inTeams) {
    const { badge } = sight.teamLook(herder.team);
    within(easel.brush, spot, 0, 4, () => fill(outline(easel.brush, badge, true), ink));
  }
}

/** Above a herder's name, and otherwise just above the figure. */
function drawLabel(easel: Easel, figure: Figure) {
  const label = figure.text(LABEL_PROPERTY);
  if (!label) return;
  const { pointCm } = easel.camera;
  const radius = legible(figure, pointCm).radius / pointCm;
  const lift = figure.has(Component.Herder) ? radius * PATCH_RADII + 34 : radius * 1.4 + 14;
  easel.tag(
    add(easel.camera.toScreen(figure.position), { x: 0, y: -lift }),
    label,
    "#fff",
    PANEL,
    0,
    320,
  );
}

/** Points to the player's nearest pen while it is off the screen. */
function drawCompass(easel: Easel, sight: Sight, herder: Figure) {
  const { shown, size } = easel.camera;
  const own = sight.all(Component.Pen).filter((pen) => pen.team === herder.team);
  const pen = least(own, ({ position }) => distance(position, herder.position));
  if (!pen || orientedOverlaps(pen.floor, shown)) return;
  const way = unit(subtract(pen.position, herder.position));
  const reach = { x: size.x * 0.39, y: Math.min(size.y * 0.3, size.x * 0.5) };
  const at = add(scale(size, 0.5), { x: way.x * reach.x, y: way.y * reach.y });
  easel.tag(at, "pen", "#fff", PANEL);
  within(easel.brush, at, angleOf(way), 1, () =>
    fill(path(easel.brush, 34, 0, 22, 8, 22, -8), PANEL),
  );
}

export function drawField(easel: Easel, sight: Sight, traces: Traces, nowS: number) {
  const { shown, pointCm } = easel.camera;
  const figures = sight.figures.filter((figure) =>
    reaches(shown, figure.position, 3 * figure.extent + 300 + figure.number("control_point.reach")),
  );
  const herders = figures.filter((figure) => figure.has(Component.Herder));
  const others = figures.filter((figure) => isDrawnAsLook(figure) && !figure.has(Component.Herder));
  const poses = [...others, ...herders].map((figure) => legible(figure, pointCm));

  drawGround(easel, sight, traces, nowS);
  const brush = easel.inWorld();
  for (const point of figures)
    if (point.has(Component.ControlPoint)) drawControlPoint(brush, point);
  for (const herder of herders) {
    const { position, radius, colour } = legible(herder, pointCm);
    const own = herder === sight.herder;
    disc(brush, position.x, position.y, radius * PATCH_RADII, css(colour, 0.28));
    ring(
      brush,
      position,
      radius * PATCH_RADII,
      (own ? 2.5 : 1.5) * pointCm,
      css(own ? 0xffffff : colour),
    );
  }
  for (const pose of poses) if (pose.radius > 2 * pointCm) drawShadow(brush, pose);
  drawObstacles(easel, sight, figures);
  for (const pose of poses) drawLook(brush, pose, pointCm / easel.ratio);
  traces.drawFlourishes(brush);
  for (const figure of figures) drawLabel(easel, figure);
  for (const herder of herders) drawName(easel, sight, herder);
  if (sight.herder) drawCompass(easel, sight, sight.herder);
}
