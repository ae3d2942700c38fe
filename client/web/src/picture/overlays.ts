// What a designer wants to see of the rules at work, drawn over the field.

import { Component } from "drover-client";
import { css, disc, fill, outline, path, ring, stroke, TAU, within } from "../art/paint";
import { PANEL } from "../art/palette";
import { add, angleOf, distance, least, length, reaches, subtract, type Vec2 } from "../geometry";
import type { Sight } from "../sight";
import type { Easel } from "./easel";

/** Draws one overlay in one colour. */
class Pencil {
  readonly width: number;

  constructor(
    readonly easel: Easel,
    readonly colour: number,
  ) {
    this.width = 1.6 * easel.camera.pointCm;
  }

  get brush() {
    return this.easel.inWorld();
  }

  line(from: Vec2, to: Vec2) {
    stroke(outline(this.brush, [from, to], false), this.width, css(this.colour));
  }

  arrow(from: Vec2, to: Vec2) {
    const { brush } = this;
    this.line(from, to);
    within(brush, to, angleOf(subtract(to, from)), this.width, () =>
      fill(path(brush, 2, 0, -2.5, 2.2, -2.5, -2.2), css(this.colour)),
    );
  }

  ring(at: Vec2, radius: number) {
    ring(this.brush, at, radius, this.width, css(this.colour));
  }

  label(at: Vec2, text: string) {
    this.easel.tag(this.easel.camera.toScreen(at), text, css(this.colour), PANEL);
  }
}

export interface Outlook {
  sight: Sight;
  /** Where the server takes the view to be. */
  viewpoint: Vec2;
  /** Neighbours are shown for the member nearest to this. */
  focus: Vec2;
}

type Draw = (pencil: Pencil, outlook: Outlook) => void;

// Groups are not replicated, so this counts the members of every group.
const neighbours: Draw = (pencil, { sight, focus }) => {
  const members = sight.all(Component.Flock);
  const member = least(members, ({ position }) => distance(position, focus));
  if (!member) return;
  const at = member.position;
  const radius = member.actor.appearance.neighbourRadius;
  const near = members.filter(
    (other) => other !== member && distance(other.position, at) <= radius,
  );
  disc(pencil.brush, at.x, at.y, radius, css(pencil.colour, 0.15));
  pencil.ring(at, radius);
  for (const other of near) pencil.line(at, other.position);
  pencil.label(add(at, { x: 0, y: radius }), `${near.length} within ${Math.round(radius)} cm`);
};

// Each arrow ends where its actor would be in a second.
const velocities: Draw = (pencil, { sight }) => {
  const { shown } = pencil.easel.camera;
  for (const { position, velocity } of sight.figures) {
    if (length(velocity) > 2 * pencil.width && reaches(shown, position, length(velocity))) {
      pencil.arrow(position, add(position, velocity));
    }
  }
};

const routes: Draw = (pencil, { sight }) => {
  for (const figure of sight.all(Component.Route)) {
    const target = sight.find(figure.number("route.target"));
    if (target) pencil.arrow(figure.position, target.position);
  }
  for (const point of sight.all(Component.ControlPoint)) {
    const [reach, claims, seats] = ["reach", "claims", "max_actors"].map((name) =>
      point.number(`control_point.${name}`),
    );
    pencil.ring(point.position, reach);
    const below = add(point.position, { x: 0, y: Math.max(reach, 150) + 8 * pencil.width });
    pencil.label(below, seats >= 0 ? `${claims} of ${seats}` : `${claims}`);
  }
};

// A vehicle brakes for what is within 45 degrees of straight ahead.
const cones: Draw = ({ brush, colour }, { sight }) => {
  for (const vehicle of sight.all(Component.Vehicle)) {
    const { position, angle, braking } = vehicle;
    const range = Math.max(vehicle.number("vehicle.sensor_range"), 0);
    path(brush, position.x, position.y).arc(
      position.x,
      position.y,
      range,
      angle - TAU / 8,
      angle + TAU / 8,
    );
    fill(brush, css(braking ? 0xff4020 : colour, 0.25));
  }
};

const outlines: Draw = (pencil, { sight }) => {
  const { brush, width, colour } = pencil;
  for (const { actor, position, outlineAngle } of sight.figures) {
    const shape = actor.outline;
    if (!shape) continue;
    within(brush, position, outlineAngle, 1, () => {
      stroke(outline(brush, shape.points, shape.thickness === 0), width, css(colour));
      for (const { x, y } of shape.points) disc(brush, x, y, 2 * width, css(colour));
    });
  }
  for (const { a, b } of sight.replica.walls.flatMap((chunk) => chunk.edges)) pencil.line(a, b);
};

const cull: Draw = (pencil, { sight, viewpoint }) => {
  const distances = new Set(sight.figures.map(({ actor }) => actor.appearance.cullDistance));
  for (const radius of [...distances].slice(0, 8)) {
    pencil.ring(viewpoint, radius);
    pencil.label(add(viewpoint, { x: radius, y: 0 }), `cull ${Math.round(radius)} cm`);
  }
};

export const OVERLAYS = [
  { name: "neighbours", draw: neighbours, colour: 0x9be3ff },
  { name: "velocities", draw: velocities, colour: 0xfff27a },
  { name: "routes", draw: routes, colour: 0xffffff },
  { name: "cones", draw: cones, colour: 0xcfefff },
  { name: "outlines", draw: outlines, colour: 0xff7ae0 },
  { name: "cull", draw: cull, colour: 0xffc98a },
];

export function drawOverlays(easel: Easel, outlook: Outlook, shown: string[]) {
  for (const { name, draw, colour } of OVERLAYS) {
    if (shown.includes(name)) draw(new Pencil(easel, colour), outlook);
  }
}
