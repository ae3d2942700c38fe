// A scene's picture for the lobby. The server gives the messages that a spectator of it would get,
// and they go down the same road as the game's, so any scene looks here as it will when played.

import { BinaryReader } from "@bufbuild/protobuf/wire";
import { Component, Session } from "drover-client";
import { Camera } from "../camera";
import { files } from "../connection";
import { clampTo, least, lerp, scale, subtract, type Vec2, ZERO } from "../geometry";
import { Sight } from "../sight";
import { Easel } from "./easel";
import { drawScenery } from "./field";
import { Traces } from "./traces";

const WIDEST_CM = 14000;
/** As a share of the picture's width. */
const SMALLEST_RADIUS = 1 / 100;
const MOST_SAMPLED = 100;
const MOST_PENS = 4;

export async function fetchPreview(scene: string): Promise<Sight | undefined> {
  try {
    const response = await fetch(`preview?scene=${encodeURIComponent(scene)}`);
    if (!response.ok) return undefined;
    const reader = new BinaryReader(new Uint8Array(await response.arrayBuffer()));
    const session = new Session({ plain: true, spectator: true, files, send: () => {} }, 0);
    while (reader.pos < reader.len) session.receive(reader.bytes(), 0);
    if (session.replica.sceneSerial === 0) return undefined;
    const sight = new Sight(session, true);
    sight.update(0, 1);
    await sight.gallery.decoding;
    return sight;
  } catch {
    return undefined;
  }
}

/** The middle of the frame that holds the most, where a whole pen counts for much. */
function chooseCentre(sight: Sight, half: Vec2): Vec2 {
  const stride = Math.ceil(sight.figures.length / MOST_SAMPLED);
  const sample = sight.figures.filter((_, i) => i % stride === 0).map(({ position }) => position);
  const pens = sight.all(Component.Pen).slice(0, MOST_PENS);
  const within = { min: half, max: subtract(sight.replica.size, half) };
  const centres = [scale(sight.replica.size, 0.5), ...sample]
    .flatMap((place) => [place, ...pens.map(({ position }) => lerp(place, position, 0.5))])
    .map((place) => clampTo(within, place));
  // From 1 for what is in the middle down to 0 for what reaches the edge.
  const prominence = (centre: Vec2, place: Vec2, extent = ZERO) => {
    const { x, y } = subtract(place, centre);
    const reach = Math.max((Math.abs(x) + extent.x) / half.x, (Math.abs(y) + extent.y) / half.y);
    return Math.max(0, 1 - reach ** 8);
  };
  const worth = (centre: Vec2) =>
    sample.reduce((sum, place) => sum + prominence(centre, place) / sample.length, 0) +
    pens.reduce((sum, { floor }) => sum + prominence(centre, floor.centre, floor.half) / 2, 0);
  return least(centres, (centre) => -worth(centre)) ?? half;
}

/** The world fills the canvas, at the size that that has on the page. */
export function drawPreview(canvas: HTMLCanvasElement, sight: Sight) {
  const camera = new Camera();
  const easel = new Easel(canvas, camera);
  easel.fit();
  const [world, { x: width, y: height }] = [sight.replica.size, camera.size];
  camera.pointCm = Math.min(Math.min(world.x, WIDEST_CM) / width, world.y / height);
  camera.centre = chooseCentre(sight, scale(camera.size, camera.pointCm / 2));
  sight.update(0, 1);
  // To scale, a sheep would be a speck.
  for (const member of sight.all(Component.Flock))
    member.radius = Math.max(member.radius, width * camera.pointCm * SMALLEST_RADIUS);
  drawScenery(easel, sight, new Traces(), 0);
}
