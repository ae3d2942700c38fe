// Which part of the world the page shows. It eases toward its target and its zoom, at the same pace
// whatever the frame rate. A point is a CSS pixel.

import {
  add,
  around,
  type Box,
  clamp,
  distance,
  easeShare,
  length,
  lerp,
  scale,
  subtract,
  type Vec2,
  ZERO,
} from "./geometry";

const CLOSEST_CM = 0.8;
/** A scene whose flocks are culled nearer than this means them to be hard to find. */
const LEAST_REACH_CM = 2500;

export class Camera {
  centre = ZERO;
  /** Of the screen, in points. */
  size = { x: 1, y: 1 };
  /** How much of the world a point covers. */
  pointCm = 7;
  private wantedPointCm = this.pointCm;

  get shown(): Box {
    return around(this.centre, scale(this.size, this.pointCm / 2));
  }

  toWorld(point: Vec2): Vec2 {
    return add(this.shown.min, scale(point, this.pointCm));
  }

  toScreen(position: Vec2): Vec2 {
    return scale(subtract(position, this.shown.min), 1 / this.pointCm);
  }

  /** A herder needs room around it, so a small screen shows things smaller. */
  frameHerder() {
    this.wantedPointCm = this.pointCm = 6100 / Math.sqrt(this.size.x * this.size.y);
  }

  /** All of a world, unless its sheep would be lost from sight. */
  frameWorld(world: Vec2) {
    this.frameHerder();
    const whole = Math.max((world.x * 1.04) / this.size.x, (world.y * 1.23) / this.size.y);
    if (whole <= 50) this.wantedPointCm = this.pointCm = Math.max(whole, CLOSEST_CM);
  }

  /** A target that is far off the screen is jumped to. */
  follow(target: Vec2, seconds: number) {
    const far = distance(this.centre, target) > Math.max(this.size.x, this.size.y) * this.pointCm;
    this.centre = lerp(this.centre, target, far ? 1 : easeShare(seconds, 0.14));
  }

  /** A factor above 1 moves closer. It stops a little beyond where the whole world shows. */
  zoom(factor: number, world: Vec2) {
    const widest = (1.2 * Math.max(world.x, world.y, 7000)) / Math.min(this.size.x, this.size.y);
    this.wantedPointCm = clamp(this.wantedPointCm / factor, CLOSEST_CM, widest);
  }

  /** Moves closer until the screen's corners are within `reachCm`, unless the world's are. */
  keepWithin(reachCm: number, world: Vec2) {
    if (reachCm < LEAST_REACH_CM || 2 * reachCm >= length(world)) return;
    this.wantedPointCm = Math.min(this.wantedPointCm, (2 * reachCm) / length(this.size));
  }

  easeZoom(seconds: number) {
    const gap = this.wantedPointCm / this.pointCm;
    const arrived = Math.abs(gap - 1) < 0.002;
    this.pointCm = arrived ? this.wantedPointCm : this.pointCm * gap ** easeShare(seconds, 0.05);
  }
}
