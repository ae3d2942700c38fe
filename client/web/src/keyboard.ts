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
  m: "mute",
  M: "mute",
};

/** Enter belongs to a control that has the focus. */
const isPressing = ({ key, target }: KeyboardEvent) => key === "Enter" && target !== document.body;

/**
 * What a scene might call the key: by the letter on it, and failing that by its place. Those that
 * steer only ever steer.
 */
function namesOf({ key, code }: KeyboardEvent): string[] {
  if (/^Key[WASD]$/.test(code)) return [];
  return [...(/^[a-z]$/i.test(key) ? [key.toUpperCase()] : []), code.replace(/^(Key|Digit)/, "")];
}

export class Keyboard {
  /** Commands, by the place of the key that holds them. */
  private readonly held = new Map<string, string>();
  /** The places of the keys whose last press was the scene's, so that their repeats do nothing. */
  private readonly taken = new Set<string>();

  /**
   * While `wanted` says no to a command, its key is left to the browser. A digit is first offered to
   * `choose`, and then any key to `press`; each returns whether it had a use for it.
   */
  constructor(
    wanted: (command: string) => boolean,
    run: (command: string) => void,
    choose: (digit: number) => boolean,
    press: (key: string) => boolean,
  ) {
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || isPressing(event)) return;
      const digit = /^Digit\d$/.test(event.code) ? Number(event.code.slice(-1)) : 0;
      if (
        event.repeat
          ? this.taken.has(event.code)
          : (digit && choose(digit)) || namesOf(event).some(press)
      ) {
        event.preventDefault();
        this.taken.add(event.code);
        return;
      }
      this.taken.delete(event.code);
      // Some layouts have a minus or a plus where others have a digit.
      const byPlace = "+-".includes(event.key) ? undefined : BY_PLACE[event.code];
      const command = byPlace ?? BY_LETTER[event.key];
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
