// The world itself, drawn in layers from the grass up to the players' names.

import { Component } from "drover-client";
import { BUILT_IN, drawBadge } from "../art/built_in";
import { aspectOf } from "../art/look";
import { css, disc, fill, path, ring, within } from "../art/paint";
import { PANEL, textOn } from "../art/palette";
import { drawWalls } from "../art/scenery";
import {
  add,
  angleOf,
  clampTo,
  distance,
  least,
  orientedOverlaps,
  reaches,
  scale,
  subtract,
  unit,
} from "../geometry";
import type { Figure, Sight } from "../sight";
import { drawAreas, drawControlPoint, drawPen } from "./areas";
import type { Easel } from "./easel";
import { drawFigure, legibleRadius } from "./figures";
import type { Traces } from "./traces";

/** The shown property that holds the text over an actor. */
const LABEL_PROPERTY = "script.label";

/** The patch under a herder. */
const PATCH_RADII = 3.2;

/** One that has only the look that it was born with, and marks a place, is not drawn. */
function isOnlyAPlace(figure: Figure): boolean {
  const { look } = figure.actor.appearance;
  const isPlain = figure.look === BUILT_IN[look] && (look === "marker" || look === "ball");
  return isPlain && figure.has(Component.Pen, Component.Spawner, Component.PlayerStart);
}

/** A dot stands in for a picture that is on its way. For one that never will be, that is clutter. */
const isLeftOut = (sight: Sight, figure: Figure) =>
  sight.isOutside &&
  !(figure.look.image || figure.tileExtent !== undefined || figure.isBody || figure.actor.outline);

/** Scenery, then loose things, bodies, what rides on those, and herders. */
function inOrderOfDrawing(figures: Figure[]): Figure[] {
  const layers: Figure[][] = [[], [], [], [], []];
  for (const figure of figures) {
    if (figure.look.flat) continue;
    if (figure.has(Component.Herder)) layers[4].push(figure);
    else if (figure.isBody) layers[2].push(figure);
    else if (figure.actor.outline) layers[0].push(figure);
    else if (!isOnlyAPlace(figure)) layers[figure.actor.parent ? 3 : 1].push(figure);
  }
  return layers.flat();
}

function drawGround(easel: Easel, sight: Sight, figures: Figure[], traces: Traces, nowS: number) {
  const { gallery, replica } = sight;
  const { shown } = easel.camera;
  easel.drawGround(replica.size, gallery);
  const brush = easel.inWorld();
  if (gallery.wearsTracks) traces.drawTracks(brush, shown);
  drawAreas(brush, figures, replica.size, easel.zoom);
  for (const pen of sight.all(Component.Pen))
    drawPen(brush, pen, sight.teamLook(pen.team), easel.zoom, nowS);
  for (const point of figures)
    if (point.has(Component.ControlPoint)) drawControlPoint(brush, point);
}

function drawPatch(easel: Easel, sight: Sight, herder: Figure) {
  const [brush, { pointCm }] = [easel.inWorld(), easel.camera];
  const [{ position }, colour] = [herder, sight.markOf(herder)];
  const radius = legibleRadius(herder, pointCm) * PATCH_RADII;
  const own = herder === sight.herder;
  disc(brush, position.x, position.y, radius, css(colour, 0.28));
  ring(brush, position, radius, (own ? 2.5 : 1.5) * pointCm, css(own ? 0xffffff : colour));
}

function drawMapWalls(easel: Easel, { gallery, replica }: Sight) {
  if (gallery.backdrop?.showsWalls && gallery.backdrop.isWhole) return;
  const { shown, centre } = easel.camera;
  const solids = replica.walls
    .filter(({ bounds }) => reaches(shown, clampTo(bounds, centre), 100))
    .flatMap((chunk) => chunk.solids);
  drawWalls(easel.inWorld(), solids, easel.zoom);
}

function drawName(easel: Easel, sight: Sight, herder: Figure) {
  const { pointCm } = easel.camera;
  const lift = (legibleRadius(herder, pointCm) * PATCH_RADII) / pointCm + 14;
  const isBelow = sight.putsNameBelow(herder, lift * pointCm, scale({ x: 70, y: 12 }, pointCm));
  const at = add(easel.camera.toScreen(herder.position), { x: 0, y: isBelow ? lift : -lift });
  const [paper, ink] = [sight.markOf(herder), textOn(sight.markOf(herder))];
  const inTeams = sight.replica.standing.teams.length > 1;
  const spot = easel.tag(
    at,
    herder.text("herder.name"),
    css(ink),
    css(paper, 0.92),
    inTeams ? 13 : 0,
  );
  if (inTeams) {
    const team = sight.teamLook(herder.team);
    within(easel.brush, spot, 0, 1, () => drawBadge(easel.brush, team, ink, easel.ratio, 11));
  }
}

/** Above a herder's name, and otherwise just above the figure. */
function drawLabel(easel: Easel, figure: Figure) {
  const label = figure.text(LABEL_PROPERTY);
  if (!label) return;
  const { pointCm } = easel.camera;
  const radius = legibleRadius(figure, pointCm) / pointCm;
  const { look } = figure;
  const top = look.turns || look.flat ? 1.4 : (look.radii * aspectOf(look)) / 2;
  const lift = figure.has(Component.Herder) ? radius * PATCH_RADII + 34 : radius * top + 14;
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

const inSight = ({ camera: { shown } }: Easel, { figures }: Sight) =>
  figures.filter((figure) => reaches(shown, figure.position, figure.reach));

/** All but the words. */
export function drawScenery(easel: Easel, sight: Sight, traces: Traces, nowS: number) {
  const { gallery, replica } = sight;
  const { shown } = easel.camera;
  const figures = inSight(easel, sight);
  const herders = figures.filter((figure) => figure.has(Component.Herder));

  drawGround(easel, sight, figures, traces, nowS);
  for (const herder of herders) drawPatch(easel, sight, herder);
  drawMapWalls(easel, sight);
  for (const figure of inOrderOfDrawing(figures))
    if (!isLeftOut(sight, figure)) drawFigure(easel, figure, gallery.backdrop);
  easel.drawCanopy(replica.size, gallery);
  if (gallery.night > 0) easel.night.draw(easel.brush, shown, gallery.night, sight.figures);
  traces.drawFlourishes(easel.inWorld());
}

export function drawField(easel: Easel, sight: Sight, traces: Traces, nowS: number) {
  drawScenery(easel, sight, traces, nowS);
  const figures = inSight(easel, sight);
  for (const figure of figures) drawLabel(easel, figure);
  for (const figure of figures) if (figure.has(Component.Herder)) drawName(easel, sight, figure);
  if (sight.herder) drawCompass(easel, sight, sight.herder);
}
