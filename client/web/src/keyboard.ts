// Keys, turned into commands and a direction to go in.

import { limit, type Vec2 } from "./geometry";
import { onLookingAway } from "./lifecycle";

// By place, so that WASD is a cluster on any layout. The rest go by what is printed on them.
const BY_PLACE: Record<string, string | undefined> = {
  KeyW: "up",
  KeyS: "down",
  KeyA: "left",
  KeyD: "right",
  KeyE: "use",
  KeyR: "turn",
  KeyF: "hurdle",
  KeyX: "remove",
  Digit1: "neighbours",
  Digit2: "velocities",
  Digit3: "routes",
  Digit4: "cones",
  Digit5: "outlines",
  Digit6: "cull",
};

const BY_LETTER: Record<string, string | undefined> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  " ": "bark",
  "+": "closer",
  "=": "closer",
  "-": "further",
  Tab: "scores",
  Enter: "chat",
  Escape: "menu",
  h: "menu",
  H: "menu",
};

/** Enter belongs to a control that has the focus. */
const isPressing = ({ key, target }: KeyboardEvent) => key === "Enter" && target !== document.body;

export class Keyboard {
  /** Commands, by the place of the key that holds them. */
  private readonly held = new Map<string, string>();

  /**
   * While `wanted` says no to a command, its key is left to the browser. A digit is first offered to
   * `choose`, which returns whether it had a use for it.
   */
  constructor(
    wanted: (command: string) => boolean,
    run: (command: string) => void,
    choose: (digit: number) => boolean,
  ) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || isPressing(event)) return;
      if (/^Digit\d$/.test(event.code) && choose(Number(event.code.slice(-1)))) return;
      const command = BY_PLACE[event.code] ?? BY_LETTER[event.key];
      if (!command || !wanted(command)) return;
      event.preventDefault();
      this.held.set(event.code, command);
      if (!event.repeat) run(command);
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    onLookingAway(() => this.held.clear());
  }

  /** As if every key had been let go. */
  release() {
    this.held.clear();
  }

  holds(command: string): boolean {
    return [...this.held.values()].includes(command);
  }

  /** 1, -1 or 0. */
  axis(positive: string, negative: string): number {
    return Number(this.holds(positive)) - Number(this.holds(negative));
  }

  get direction(): Vec2 {
    return limit({ x: this.axis("right", "left"), y: this.axis("down", "up") }, 1);
  }
}
