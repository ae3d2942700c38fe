// The mouse and fingers on the field.
//
// A mouse runs the herder toward it. A finger would hide what it aimed at, so it works a stick that
// appears where it lands. Either drags a hurdle or a spectator's view, and two fingers zoom.

import { css, disc, ring } from "./art/paint";
import type { Camera } from "./camera";
import type { Game } from "./game";
import { add, distance, limit, scale, subtract, type Vec2, ZERO } from "./geometry";
import { onLookingAway } from "./lifecycle";
import type { Easel } from "./picture/easel";

export const TURN_STEP = Math.PI / 12;
const STICK_POINTS = 48;
/** The herder slows as the mouse comes nearer than this, for walking sheep in gently. */
const FULL_SPEED_POINTS = 100;

interface Contact {
  job: "run" | "stick" | "hand" | "pan" | "pinch";
  start: Vec2;
  at: Vec2;
}

const pointOf = (event: MouseEvent | Touch): Vec2 => ({ x: event.clientX, y: event.clientY });

export class Pointers {
  private readonly contacts = new Map<string, Contact>();
  private mouse?: Vec2;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    private readonly game: () => Game | undefined,
  ) {
    // Mouse events tell of each button, where pointer events tell only of the first and the last.
    canvas.addEventListener("mousedown", (event) =>
      this.begin(`button ${event.button}`, pointOf(event)),
    );
    addEventListener("mouseup", (event) => this.end(`button ${event.button}`));
    addEventListener("mousemove", (event) => {
      if (event.target !== canvas && this.contacts.size === 0) return;
      this.mouse = pointOf(event);
      for (const contact of this.contacts.values()) this.drag(contact, this.mouse);
    });
    const onTouch = (
      type: keyof HTMLElementEventMap & `touch${string}`,
      handle: (id: string, at: Vec2) => void,
    ) =>
      canvas.addEventListener(
        type,
        (event) => {
          if (event.cancelable) event.preventDefault();
          for (const touch of event.changedTouches)
            handle(`finger ${touch.identifier}`, pointOf(touch));
        },
        { passive: false },
      );
    onTouch("touchstart", (id, at) => this.begin(id, at));
    onTouch("touchmove", (id, at) => this.drag(this.contacts.get(id), at));
    onTouch("touchend", (id) => this.end(id));
    onTouch("touchcancel", (id) => this.end(id));
    onLookingAway(() => {
      for (const id of this.contacts.keys()) this.end(id);
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** Where the hand is, or else the mouse. */
  get pointer(): Vec2 | undefined {
    return this.doing("hand")[0]?.at ?? this.mouse;
  }

  get direction(): Vec2 {
    const [stick] = this.doing("stick");
    const [run] = this.doing("run");
    const herder = this.game()?.sight.herder;
    if (stick) return scale(subtract(stick.at, stick.start), 1 / STICK_POINTS);
    if (!run || !herder) return ZERO;
    return scale(subtract(run.at, this.camera.toScreen(herder.position)), 1 / FULL_SPEED_POINTS);
  }

  drawStick(easel: Easel) {
    for (const { start, at } of this.doing("stick")) {
      const brush = easel.onScreen();
      disc(brush, start.x, start.y, STICK_POINTS + 14, css(0x16211c, 0.25));
      ring(brush, start, STICK_POINTS + 14, 2, css(0xffffff, 0.6));
      disc(brush, at.x, at.y, 26, css(0xffffff, 0.7));
    }
  }

  private doing(...jobs: Contact["job"][]): Contact[] {
    return [...this.contacts.values()].filter(({ job }) => jobs.includes(job));
  }

  private begin(id: string, at: Vec2) {
    const game = this.game();
    if (!game) return;
    const finger = id.startsWith("finger");
    const rightButton = id === "button 2";
    const hurdle = game.hand?.holding ? undefined : game.hurdleAt(at, finger ? 24 : 12);
    const [other] = this.doing("stick", "pan", "pinch");
    let job: Contact["job"] = game.spectator ? "pan" : finger ? "stick" : "run";
    if (rightButton && hurdle) {
      game.hand?.remove(hurdle);
      return;
    }
    if (game.hand && (hurdle || rightButton)) {
      game.hand.take(this.camera.toWorld(at), hurdle);
      job = "hand";
    } else if (other && finger) {
      job = other.job = "pinch";
    }
    this.contacts.set(id, { job, start: at, at });
  }

  private drag(contact: Contact | undefined, at: Vec2) {
    if (!contact) return;
    const { camera } = this;
    const partner = this.doing("pinch").find((other) => other !== contact);
    if (contact.job === "pan") {
      this.game()?.lookAt(add(camera.centre, scale(subtract(contact.at, at), camera.pointCm)));
    } else if (contact.job === "pinch" && partner) {
      this.game()?.zoom((distance(at, partner.at) + 1) / (distance(contact.at, partner.at) + 1));
      contact.start = add(contact.start, subtract(at, contact.at));
    } else if (contact.job === "stick") {
      // The stick's base trails the finger, so that turning round is as quick as setting off.
      contact.start = add(at, limit(subtract(contact.start, at), STICK_POINTS));
    }
    contact.at = at;
  }

  private end(id: string) {
    const contact = this.contacts.get(id);
    if (contact?.job === "hand") this.game()?.hand?.release(this.camera.toWorld(contact.at));
    this.contacts.delete(id);
    // The finger that is left of a pinch goes back to what it was doing.
    const [left, other] = this.doing("pinch");
    if (left && !other) left.job = this.game()?.spectator ? "pan" : "stick";
  }

  private wheel(event: WheelEvent) {
    event.preventDefault();
    const game = this.game();
    const notches = event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
    if (!game?.hand?.turn(notches * TURN_STEP, game.hurdleAt(pointOf(event)))) {
      game?.zoom(2 ** (-notches / 4));
    }
  }
}
