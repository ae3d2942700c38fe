// What there is to draw at one moment: the replica, sampled, with a pose for each actor.

import { type Actor, Component, type Replica, type Session } from "drover-client";
import { BUILT_IN } from "./art/built_in";
import { Gallery } from "./art/gallery";
import { aspectOf, type Look } from "./art/look";
import { type Colour, hash } from "./art/paint";
import { anyColour, STONE, type TeamLook, teamLooks } from "./art/palette";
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

const STANDING_CM_S = 15;
/** Room for a name, a label, a rim or a shadow. */
const MARGIN_CM = 400;

export class Figure {
  look: Look = BUILT_IN.ball;
  colour = 0;
  position = ZERO;
  velocity = ZERO;
  facing = 0;
  radius = 0;
  isWalking = false;
  braking = false;
  /** In radians. */
  angle = 0;
  /** The colour that the scene gave it, if any. */
  ownColour?: number;
  /** How far it has come, from a start of its own, so that a flock is out of step. */
  walkedCm: number;
  /** Set if a map draws it as one of its tiles: how far that reaches. */
  tileExtent?: number;
  readonly seed: number;

  constructor(readonly actor: Actor) {
    this.seed = Math.floor(hash(actor.id % 2 ** 31) * 2 ** 31);
    this.walkedCm = hash(this.seed, 1) * 1000;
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

  /** Nothing that is drawn for it is further from its position. */
  get reach(): number {
    const { look } = this;
    const picture = look.flat ? 0 : look.size || look.radii * this.extent;
    const own = Math.max(this.extent, this.tileExtent ?? 0, picture * Math.max(aspectOf(look), 1));
    if (this.isBody) return own + MARGIN_CM;
    const sides = [
      "control_point.reach",
      "trigger.radius",
      "trigger.half_width",
      "trigger.half_height",
    ];
    return sides.reduce((sum, name) => sum + this.number(name), own + MARGIN_CM);
  }

  get outlineAngle(): number {
    return this.actor.outline?.aligned ? this.angle : 0;
  }

  /** Walks to a new place. A body has no heading on the wire: it looks where it is going. */
  move(position: Vec2, velocity: Vec2, heading: number, seconds: number) {
    const speed = length(velocity);
    this.isWalking = speed > STANDING_CM_S && !this.drives;
    this.walkedCm += Math.min(distance(position, this.position), 2 * speed * seconds);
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
  readonly gallery = new Gallery();
  tick = 0;
  figures: Figure[] = [];
  /** Those that were in the last frame and are not in this one. */
  departed: Figure[] = [];
  herder?: Figure;
  hurdles: Figure[] = [];
  private teams: TeamLook[] = [];
  private byId = new Map<number, Figure>();

  /** `isOutside` is for one who has not joined, and so may never get the scene's files. */
  constructor(
    readonly session: Session,
    readonly isOutside = false,
  ) {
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

  /** How far from the viewpoint the server tells of the flocks that are in sight; 0 if none is. */
  get flockReachCm(): number {
    const reach = ({ actor }: Figure) => actor.appearance.cullDistance;
    return this.all(Component.Flock).reduce((most, member) => Math.max(most, reach(member)), 0);
  }

  teamLook(team: number): TeamLook {
    return this.teams[team] ?? this.teams[0];
  }

  /** The colour of a herder's name and patch: its team's, if there are teams to tell apart. */
  markOf(herder: Figure): Colour {
    return this.teams.length > 1 ? this.teamLook(herder.team).colour : herder.colour;
  }

  update(nowS: number, seconds: number) {
    const { session, replica } = this;
    const { herder } = session;
    this.tick = session.drawnTick(nowS);
    this.gallery.update(session.art);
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
    const { appearance } = figure.actor;
    const look = this.gallery.lookOf(appearance);
    const isOfATeam = figure.has(Component.Herder) || figure.isHurdle;
    figure.look = look;
    figure.tileExtent = this.gallery.backdrop?.extentOf(appearance.lookNumber);
    figure.radius = appearance.radius;
    figure.braking = figure.actor.properties.get("vehicle.braking") === true;
    figure.ownColour = appearance.colour === 0 ? undefined : appearance.colour & 0xffffff;
    figure.colour =
      figure.ownColour ??
      (isOfATeam ? this.teamLook(figure.team).colour : look.colour) ??
      (look.tint ? anyColour(figure.seed) : STONE);
  }
}
