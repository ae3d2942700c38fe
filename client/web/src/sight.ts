// What there is to draw at one moment: the replica, sampled, with a pose for each actor.

import { defaultColour, type Pose } from "./art/looks";
import { hash } from "./art/paint";
import { type TeamLook, teamLooks } from "./art/palette";
import { type Actor, Component } from "./core/actor";
import type { Replica } from "./core/replica";
import type { Session } from "./core/session";
import {
  angleOf,
  around,
  boundingRadius,
  direction,
  distance,
  easeShare,
  length,
  type OrientedBox,
  overlaps,
  radians,
  scale,
  type Vec2,
  ZERO,
} from "./geometry";

const RUNNING_CM_S = 500;
const STANDING_CM_S = 15;
/** A wheel that turns too far between frames seems to spin backward. */
const FASTEST_ROLL_RADIANS_S = 14;

export class Figure implements Pose {
  look = "ball";
  colour = 0;
  position = ZERO;
  velocity = ZERO;
  facing = 0;
  radius = 0;
  pace = 0;
  braking = false;
  /** In radians. */
  angle = 0;
  /** The colour that the scene gave it, if any. */
  ownColour?: number;
  stride: number;
  readonly seed: number;

  constructor(readonly actor: Actor) {
    this.seed = Math.floor(hash(actor.id % 2 ** 31) * 2 ** 31);
    this.stride = hash(this.seed, 1) * Math.PI;
  }

  /** What one of its components shows; 0 or "" if it shows no such thing. */
  number(name: string): number {
    const value = this.actor.properties.get(name);
    return typeof value === "number" ? value : 0;
  }

  text(name: string): string {
    const value = this.actor.properties.get(name);
    return typeof value === "string" ? value : "";
  }

  has(...components: Component[]): boolean {
    return components.some((component) => this.actor.has(component));
  }

  get isBody(): boolean {
    return this.has(Component.Flock, Component.Herder, Component.Route, Component.Vehicle);
  }

  get drives(): boolean {
    return this.actor.parent?.properties.get("vehicle.driver") === this.actor.id;
  }

  get isHurdle(): boolean {
    return this.actor.properties.has("obstacle.player");
  }

  get isSheep(): boolean {
    return this.actor.appearance.look === "sheep" && this.has(Component.Flock);
  }

  get team(): number {
    return this.number("herder.team") || this.number("pen.team") || this.number("obstacle.team");
  }

  /** A pen's area. */
  get floor(): OrientedBox {
    const half = { x: this.number("pen.half_width"), y: this.number("pen.half_height") };
    return { centre: this.position, half, angle: this.angle };
  }

  /** Nothing of it is further from its position. */
  get extent(): number {
    return this.actor.outline ? boundingRadius(this.actor.outline) : this.radius;
  }

  get outlineAngle(): number {
    return this.actor.outline?.aligned ? this.angle : 0;
  }

  /** Rolls to a new place. A ball has no heading on the wire: it looks where it is going. */
  move(position: Vec2, velocity: Vec2, heading: number, seconds: number) {
    const speed = length(velocity);
    const rolled = this.drives ? 0 : distance(position, this.position) / Math.max(this.radius, 1);
    this.stride += Math.min(rolled, FASTEST_ROLL_RADIANS_S * seconds);
    this.pace = this.drives ? 0 : Math.min(speed / RUNNING_CM_S, 1);
    this.position = position;
    this.velocity = velocity;
    this.angle = radians(heading);
    if (!this.isBody || this.has(Component.Vehicle) || this.drives) {
      this.facing = this.angle;
    } else if (speed > STANDING_CM_S) {
      const turn = angleOf(velocity) - this.facing;
      this.facing += Math.atan2(Math.sin(turn), Math.cos(turn)) * easeShare(seconds, 0.05);
    }
  }
}

/** Lasts as long as one scene of one session. */
export class Sight {
  readonly replica: Replica;
  readonly sceneSerial: number;
  tick = 0;
  figures: Figure[] = [];
  /** Those that were in the last frame and are not in this one. */
  departed: Figure[] = [];
  herder?: Figure;
  hurdles: Figure[] = [];
  private teams: TeamLook[] = [];
  private byId = new Map<number, Figure>();

  constructor(readonly session: Session) {
    this.replica = session.replica;
    this.sceneSerial = session.replica.sceneSerial;
  }

  find(id: number): Figure | undefined {
    return this.byId.get(id);
  }

  all(component: Component): Figure[] {
    return this.figures.filter((figure) => figure.actor.has(component));
  }

  /** Whether the scene has both a flock and a pen, without which nothing speaks of either. */
  get countsPenning(): boolean {
    const { flock, penned } = this.replica.standing;
    return flock > 0 && (penned > 0 || this.figures.some((figure) => figure.has(Component.Pen)));
  }

  get hasSheep(): boolean {
    return this.figures.some((figure) => figure.isSheep);
  }

  /** A herder's name, which is so far from it and twice that size, must not hide a hurdle. */
  putsNameBelow({ position }: Figure, liftCm: number, halfSizeCm: Vec2): boolean {
    const hidesOne = (y: number) =>
      this.hurdles.some((hurdle) => {
        const { x: dx, y: dy } = scale(direction(hurdle.angle), hurdle.extent);
        const bounds = around(hurdle.position, { x: Math.abs(dx), y: Math.abs(dy) });
        return overlaps(bounds, around({ x: position.x, y }, halfSizeCm));
      });
    return hidesOne(position.y - liftCm) && !hidesOne(position.y + liftCm);
  }

  teamLook(team: number): TeamLook {
    return this.teams[team] ?? this.teams[0];
  }

  update(nowS: number, seconds: number) {
    const { session, replica } = this;
    const { herder } = session;
    this.tick = session.drawnTick(nowS);
    this.teams = teamLooks(replica.standing.teams.map((team) => team.name));

    const byId = new Map<number, Figure>();
    for (const actor of replica.actors.values()) {
      const known = this.byId.get(actor.id);
      const figure = known?.actor === actor ? known : new Figure(actor);
      const { position, velocity, heading } = session.sample(actor, nowS);
      this.dress(figure);
      figure.move(position, velocity, heading, figure === known ? seconds : 1);
      byId.set(actor.id, figure);
    }
    this.departed = this.figures.filter((figure) => !byId.has(figure.actor.id));
    this.byId = byId;
    this.figures = [...byId.values()];
    this.hurdles = this.figures.filter((figure) => figure.isHurdle);
    this.herder = herder && byId.get(herder.id);
  }

  private dress(figure: Figure) {
    const { look, radius, colour } = figure.actor.appearance;
    figure.look = look;
    figure.radius = radius;
    figure.braking = figure.actor.properties.get("vehicle.braking") === true;
    figure.ownColour = colour === 0 ? undefined : colour & 0xffffff;
    figure.colour =
      figure.has(Component.Herder) || figure.isHurdle
        ? this.teamLook(figure.team).colour
        : (figure.ownColour ?? defaultColour(look, figure.seed));
  }
}
