// One scene as one person has it: what they see of it, and what they can do to it.

import { Component, type Session } from "drover-client";
import type { Camera } from "./camera";
import { add, clampTo, least, length, scale, type Vec2, ZERO } from "./geometry";
import { Hand } from "./hurdles";
import type { Easel } from "./picture/easel";
import { drawField } from "./picture/field";
import { drawOverlays } from "./picture/overlays";
import { Traces } from "./picture/traces";
import { type Figure, Sight } from "./sight";
import { Cues } from "./sound/cues";

/** What the controls ask for at one moment. */
export interface Intent {
  direction: Vec2;
  /** Above 0 to move closer. */
  zoom: number;
  /** In the screen's points; absent until a mouse or a finger has been there. */
  pointer?: Vec2;
}

export class Game {
  readonly sight: Sight;
  readonly cues: Cues;
  readonly traces = new Traces();
  /** A player's. */
  hand?: Hand;
  /** A spectator's. */
  followed?: Figure;
  /** That overlay is of use only from beyond the cull distance. */
  private showsCull = false;

  constructor(
    readonly session: Session,
    readonly spectator: boolean,
    private readonly camera: Camera,
    onlooker = false,
  ) {
    this.sight = new Sight(session, onlooker);
    this.cues = new Cues(this.sight);
  }

  get viewpoint(): Vec2 {
    return this.sight.herder?.position ?? this.camera.centre;
  }

  update(intent: Intent, nowS: number, seconds: number) {
    const { camera, sight } = this;
    sight.update(nowS, seconds);
    if (intent.zoom !== 0) this.zoom(2 ** (intent.zoom * seconds * 1.5));
    if (!this.showsCull) camera.keepWithin(sight.flockReachCm, sight.replica.size);
    camera.easeZoom(seconds);

    if (this.spectator) this.watch(intent.direction, seconds);
    else this.play(intent, nowS, seconds);
    camera.centre = clampTo({ min: ZERO, max: sight.replica.size }, camera.centre);
    this.traces.update(sight, this.viewpoint, seconds);
  }

  draw(easel: Easel, pointer: Vec2 | undefined, overlays: string[], nowS: number) {
    const { sight, viewpoint } = this;
    this.showsCull = overlays.includes("cull");
    drawField(easel, sight, this.traces, nowS);
    this.hand?.draw(easel.inWorld(), this.camera.pointCm, pointer && this.hurdleAt(pointer));
    const focus = pointer ? this.camera.toWorld(pointer) : viewpoint;
    drawOverlays(easel, { sight, viewpoint, focus }, overlays);
  }

  zoom(factor: number) {
    this.camera.zoom(factor, this.sight.replica.size);
  }

  /** The player's own hurdle at a point of the screen. */
  hurdleAt(point: Vec2, slackPoints = 12): Figure | undefined {
    const slackCm = Math.max(60, slackPoints * this.camera.pointCm);
    return this.hand?.nearest(this.camera.toWorld(point), slackCm);
  }

  /** A button on the player's herder. */
  press(name: "bark" | "use") {
    const { herder } = this.sight;
    if (herder && this.session.screen.controls[name])
      this.session.call({ actor: herder.actor.id, name, args: [], reliable: true });
  }

  lookAt(position: Vec2) {
    this.followed = undefined;
    this.session.follows = 0;
    this.camera.centre = position;
  }

  /** The player with the next higher number, in sight or not, or the first again. */
  followNext() {
    const { session } = this;
    const players = [...session.company.members.values()].filter(({ player }) => player !== 0);
    const later = players.filter(({ player }) => player > session.follows);
    session.follows = least(later.length > 0 ? later : players, (one) => one.player)?.player ?? 0;
    this.followed = this.findFollowed(this.followed);
  }

  /** A herder bears only its player's name. Of several with one name, `last` comes last. */
  private findFollowed(last?: Figure): Figure | undefined {
    const { company, follows } = this.session;
    const member = follows && [...company.members.values()].find((one) => one.player === follows);
    if (!member) return undefined;
    const named = (herder: Figure) => herder.text("herder.name") === member.name;
    return least(this.sight.all(Component.Herder).filter(named), (one) => Number(one === last));
  }

  private watch(direction: Vec2, seconds: number) {
    const { camera } = this;
    this.followed =
      (this.followed && this.sight.find(this.followed.actor.id)) ?? this.findFollowed();
    if (length(direction) > 0) {
      this.lookAt(add(camera.centre, scale(direction, 700 * camera.pointCm * seconds)));
    } else if (this.followed) {
      camera.follow(this.followed.position, seconds);
    }
    this.session.lookAt(camera.centre);
  }

  private play({ direction, pointer }: Intent, nowS: number, seconds: number) {
    const { herder } = this.sight;
    this.session.steer(direction);
    const holder = this.session.screen.controls.hurdles > 0 ? herder : undefined;
    if (this.hand?.herder !== holder) this.hand = holder && new Hand(this.sight, holder);
    if (!herder) return;
    // The camera aims a little ahead, which makes up for its lag and shows what is coming.
    this.camera.follow(add(herder.position, scale(herder.velocity, 0.3)), seconds);
    this.hand?.update(this.camera.toWorld(pointer ?? ZERO), nowS);
  }
}
