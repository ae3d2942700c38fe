// Gamepads of the standard layout, which a browser offers only for polling.

import { PAD_NAMES } from "drover-client";
import { add, length, limit, scale, unit, type Vec2, ZERO } from "./geometry";

/** A stick at rest is never quite centred. */
const DEAD_ZONE = 0.2;

const PAD_COMMANDS: Record<string, string | undefined> = {
  A: "bark",
  B: "hurdle",
  X: "use",
  Y: "remove",
  LB: "further",
  RB: "closer",
  Back: "board",
  Start: "menu",
  "D-pad up": "up",
  "D-pad down": "down",
  "D-pad left": "left",
  "D-pad right": "right",
};

export class Gamepads {
  /** Whether a gamepad was the last thing used. */
  inUse = false;
  private stick = ZERO;
  /** The buttons that are down, each with the command that it holds, if any. */
  private readonly held = new Map<string, string | undefined>();

  /** A button that goes down is first offered to `take`, which returns whether it had a use for it. */
  constructor(
    private readonly take: (button: string) => boolean,
    private readonly run: (command: string) => void,
  ) {
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, () => {
        this.inUse = false;
      });
    }
  }

  poll() {
    // Some browsers have no gamepads for a page that came over plain HTTP.
    const all = document.hasFocus() ? (navigator.getGamepads?.() ?? []) : [];
    const pads = all.flatMap((pad) => (pad?.mapping === "standard" ? pad : []));
    this.stick = ZERO;
    for (const { axes } of pads) {
      const way = { x: axes[0] ?? 0, y: axes[1] ?? 0 };
      const tilt = (length(way) - DEAD_ZONE) / (1 - DEAD_ZONE);
      if (tilt > 0) [this.stick, this.inUse] = [scale(unit(way), tilt), true];
    }
    PAD_NAMES.forEach((name, i) => {
      if (!pads.some(({ buttons }) => buttons[i]?.pressed)) this.held.delete(name);
      else if (!this.held.has(name)) this.press(name);
    });
  }

  /** 1, -1 or 0. */
  axis(positive: string, negative: string): number {
    const commands = [...this.held.values()];
    return Number(commands.includes(positive)) - Number(commands.includes(negative));
  }

  get direction(): Vec2 {
    return limit(add(this.stick, { x: this.axis("right", "left"), y: this.axis("down", "up") }), 1);
  }

  private press(name: string) {
    const command = this.take(name) ? undefined : PAD_COMMANDS[name];
    this.inUse = true;
    this.held.set(name, command);
    if (command) this.run(command);
  }
}
