// What the page remembers so as to show what happened: a bark's rings, a puff where a sheep was
// penned, and the tracks that vehicles wear into the grass.

import { Component } from "drover-client";
import { type Brush, type Colour, css, disc, lit, ring, stroke, TAU } from "../art/paint";
import { TRACK, VERGE, WOOL } from "../art/palette";
import {
  add,
  type Box,
  direction,
  distance,
  orientedContains,
  reaches,
  scale,
  type Vec2,
} from "../geometry";
import type { Figure, Sight } from "../sight";

const FLOURISH_SECONDS = 0.8;
const MOST_FLOURISHES = 256;
const MOST_TRACKS = 6000;
const TRACK_CELL_CM = 160;

interface Flourish {
  draw(brush: Brush, at: Vec2, colour: Colour, progress: number): void;
  source: Figure;
  colour: Colour;
  ageS: number;
}

const drawBark: Flourish["draw"] = (brush, at, colour, progress) => {
  for (let wave = 0; wave < 3; wave++) {
    const spread = progress * 1.4 - wave * 0.2;
    if (spread <= 0 || spread >= 1) continue;
    brush.globalAlpha = (1 - spread) * 0.8;
    ring(brush, at, 100 + 1400 * spread * (2 - spread), 22, wave === 1 ? lit(colour, 0.4) : "#fff");
  }
  brush.globalAlpha = 1;
};

const drawPuff: Flourish["draw"] = (brush, at, colour, progress) => {
  const burst = 1 - (1 - progress) ** 3;
  for (let i = 0; i < 10; i++) {
    const wool = i % 2 === 0;
    const { x, y } = add(
      at,
      scale(direction((i * TAU) / 10 + at.x), 25 + burst * (wool ? 70 : 140)),
    );
    disc(brush, x, y, (wool ? 36 : 20) * (1 - progress), css(wool ? WOOL : colour));
  }
};

export class Traces {
  private flourishes: Flourish[] = [];
  /** A client is told of no roads. They appear where vehicles drive, one piece to a cell. */
  private readonly tracks = new Map<string, [Vec2, Vec2]>();

  addBark(source: Figure) {
    this.add(drawBark, source, source.colour);
  }

  update(sight: Sight, viewpoint: Vec2, seconds: number) {
    for (const flourish of this.flourishes) flourish.ageS += seconds;
    this.flourishes = this.flourishes.filter(({ ageS }) => ageS < FLOURISH_SECONDS);

    // A member that vanishes inside a pen has scored, unless it only passed out of sight.
    for (const gone of sight.departed.filter((figure) => figure.has(Component.Flock))) {
      const pen = sight
        .all(Component.Pen)
        .find(({ floor }) => orientedContains(floor, gone.position));
      if (pen && distance(gone.position, viewpoint) < gone.actor.appearance.cullDistance) {
        this.add(drawPuff, gone, sight.teamLook(pen.team).colour);
      }
    }
    for (const { position, facing } of sight.all(Component.Vehicle)) {
      const cell = [position.x, position.y].map((cm) => Math.round(cm / TRACK_CELL_CM)).join();
      if (this.tracks.size < MOST_TRACKS && !this.tracks.has(cell)) {
        this.tracks.set(cell, [position, add(position, scale(direction(facing), -TRACK_CELL_CM))]);
      }
    }
  }

  drawTracks(brush: Brush, shown: Box) {
    brush.beginPath();
    for (const [from, to] of this.tracks.values()) {
      if (!reaches(shown, from, 400)) continue;
      brush.moveTo(from.x, from.y);
      brush.lineTo(to.x, to.y);
    }
    stroke(brush, 400, css(VERGE));
    stroke(brush, 300, css(TRACK));
  }

  drawFlourishes(brush: Brush) {
    for (const { draw, source, colour, ageS } of this.flourishes) {
      draw(brush, source.position, colour, ageS / FLOURISH_SECONDS);
    }
  }

  private add(draw: Flourish["draw"], source: Figure, colour: Colour) {
    if (this.flourishes.length < MOST_FLOURISHES)
      this.flourishes.push({ draw, source, colour, ageS: 0 });
  }
}
