// Placing, dragging, turning and removing the player's own obstacles.
//
// The server decides all of it. While a hurdle is in the hand, a ghost of it follows the pointer at
// once, and the real one follows as the server allows.

import { type Brush, css, path, ring, stroke, within } from "./art/paint";
import {
  add,
  angleOf,
  cross,
  direction,
  dot,
  headingOf,
  least,
  limit,
  scale,
  subtract,
  type Vec2,
  ZERO,
} from "./geometry";
import type { Figure, Sight } from "./sight";

/** A little short of the server's 1,500, since the server has the herder a moment behind. */
const REACH_CM = 1400;
const HALF_LENGTH_CM = 200;
const AHEAD_CM = 400;
const DRAG_INTERVAL_S = 0.1;
const SQUARE = Math.PI / 2;

interface Grip {
  /** Absent while one is being placed. */
  hurdle?: Figure;
  /** From the pointer to the hurdle. */
  offset: Vec2;
  position: Vec2;
  angle: number;
  /** Of one being placed, from square to the herder. */
  turn: number;
}

function gap(hurdle: Figure, to: Vec2): number {
  const offset = subtract(to, hurdle.position);
  const along = direction(hurdle.angle);
  return Math.hypot(
    Math.max(Math.abs(dot(offset, along)) - hurdle.extent, 0),
    cross(offset, along),
  );
}

/** Lasts as long as the herder does. */
export class Hand {
  private grip?: Grip;
  private lastSent?: Grip;
  private sentS = 0;
  private nowS = 0;

  constructor(
    private readonly sight: Sight,
    readonly herder: Figure,
  ) {}

  get holding(): boolean {
    return this.grip !== undefined;
  }

  /** The player's own hurdle that is nearest to a place. */
  nearest(to = this.herder.position, withinCm = Infinity): Figure | undefined {
    const own = this.sight.figures.filter((one) => one.actor.appearance.owned && one.isHurdle);
    return least(own, (hurdle) => gap(hurdle, to), withinCm);
  }

  /** Takes hold of a hurdle, or of a new one. */
  take(pointer: Vec2, hurdle?: Figure) {
    const position = hurdle?.position ?? pointer;
    this.grip = {
      hurdle,
      offset: subtract(position, pointer),
      position,
      angle: hurdle?.angle ?? 0,
      turn: 0,
    };
  }

  update(pointer: Vec2, nowS: number) {
    this.nowS = nowS;
    const { grip } = this;
    if (!grip) return;
    const away = limit(subtract(add(pointer, grip.offset), this.herder.position), REACH_CM);
    grip.position = add(this.herder.position, away);
    if (!grip.hurdle) grip.angle = angleOf(away) + SQUARE + grip.turn;
    else if (!this.sight.find(grip.hurdle.actor.id)) this.grip = undefined;
    else if (nowS - this.sentS >= DRAG_INTERVAL_S) this.send(grip, false);
  }

  release(pointer: Vec2) {
    this.update(pointer, this.nowS);
    if (this.grip) this.send(this.grip, true);
    this.grip = undefined;
  }

  /** Turns the one in the hand, or else this one. Returns whether there was either. */
  turn(angle: number, hurdle?: Figure): boolean {
    if (this.grip) {
      this.grip.turn += angle;
      this.grip.angle += angle;
    } else if (hurdle) {
      // Turns in quick succession add up, though the replica has yet to show the first.
      const recent =
        this.lastSent?.hurdle === hurdle && this.nowS - this.sentS < 1 && this.lastSent;
      const from = recent || hurdle;
      this.send(
        { hurdle, offset: ZERO, position: from.position, angle: from.angle + angle, turn: 0 },
        true,
      );
    }
    return this.holding || hurdle !== undefined;
  }

  placeAhead() {
    const { position, facing } = this.herder;
    const ahead = add(position, scale(direction(facing), AHEAD_CM));
    this.send({ offset: ZERO, position: ahead, angle: facing + SQUARE, turn: 0 }, true);
  }

  remove(hurdle?: Figure) {
    if (hurdle)
      this.sight.session.call({ actor: hurdle.actor.id, name: "remove", args: [], reliable: true });
  }

  /** The ghost and the herder's reach, or else a highlight on the hurdle under the pointer. */
  draw(brush: Brush, pointCm: number, hovered?: Figure) {
    const shown = this.grip ?? hovered;
    if (!shown) return;
    if (this.grip) ring(brush, this.herder.position, REACH_CM, 2 * pointCm, css(0xffffff, 0.55));
    within(brush, shown.position, shown.angle, 1, () =>
      stroke(
        path(brush, -HALF_LENGTH_CM, 0, HALF_LENGTH_CM, 0),
        90,
        css(0xffffff, this.grip ? 0.6 : 0.3),
      ),
    );
  }

  private send(grip: Grip, reliable: boolean) {
    const heading = headingOf(direction(grip.angle));
    this.sight.session.call({
      actor: (grip.hurdle ?? this.herder).actor.id,
      name: grip.hurdle ? "drag" : "place",
      args: [grip.position.x, grip.position.y, heading],
      reliable,
    });
    this.lastSent = grip;
    this.sentS = this.nowS;
  }
}
