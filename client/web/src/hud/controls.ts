// The controls that this scene has: in the hint, in the menu's list, and as round buttons.

import { type Controls, PAD_NAMES } from "drover-client";
import { element, isolated, make, rebuild, setText } from "./dom";

/** A control, what it does, and whether a newcomer needs it. */
type Line = [control: string, effect: string, essential: boolean];

const isTaken = ({ buttons }: Controls, key: string) =>
  buttons.some((button) => button.key === key);

/** Whether one of the page's own commands has a use in this scene. */
function isOffered({ bark, use, hurdles }: Controls, command: string): boolean {
  if (command === "hurdle") return hurdles > 0;
  return command === "bark" ? bark : use;
}

const when = (condition: boolean, ...lines: Line[]) => (condition ? lines : []);

function keyLines(controls: Controls, herds: boolean, move: string): Line[] {
  const { bark, use, hurdles, buttons } = controls;
  const usual: Line[] = [
    ...when(bark, ["Space", "bark", true]),
    ...when(use, ["E", "use", false]),
    ...when(
      hurdles > 0,
      ["Right button", "place or remove a hurdle", true],
      ["Drag a hurdle", "move it", false],
      ["F", "place a hurdle ahead", false],
      ["R", "turn a hurdle, as the wheel does", false],
      ["X", "remove a hurdle", false],
    ),
    ["Wheel, + −", "zoom", false],
    ["Tab", "scores, and who is on", false],
    ["M", "sound off or on", false],
    ["Enter", "chat", true],
    [isTaken(controls, "H") ? "Esc" : "H", "all the controls", true],
  ];
  return [
    ["WASD, arrows", herds ? `${move}; sheep run from you` : move, true],
    ["Left button", `${move} to the pointer`, true],
    ...buttons.map(({ key, label }): Line => [key, label, true]),
    ...usual.filter(([key]) => !isTaken(controls, key)),
  ];
}

function padLines({ bark, use, hurdles, buttons }: Controls, move: string): Line[] {
  return [
    ["Left stick", move, true],
    ...buttons.map(({ pad, label }): Line => [PAD_NAMES[pad], label, true]),
    ...when(bark, ["A", "bark", true]),
    ...when(use, ["X", "use", false]),
    ...when(hurdles > 0, ["B, Y", "hurdle ahead; remove nearest", true]),
    ["D-pad, A", "choose from a menu", false],
    ["Back", "scores, and who is on", false],
    ["Press a stick", "left, on the scores: change team; right: vote", false],
    ["Start", "all the controls", true],
  ];
}

const toList = (lines: Line[]) =>
  lines.flatMap(([control, effect]) => [
    make("dt", "", control),
    make("dd", "", isolated("", effect)),
  ]);

/** `herds` is whether there are sheep to speak of. `press` gets a button's name. */
export function showControls(
  controls: Controls,
  { herds, drives, onGamepad }: { herds: boolean; drives: boolean; onGamepad: boolean },
  press: (name: string) => void,
) {
  const move = drives ? "drive" : "run";
  const state = [controls, herds, move, onGamepad];
  setText("hint-move", move);
  setText("all-move", move);
  const lines = () => (onGamepad ? padLines(controls, move) : keyLines(controls, herds, move));
  rebuild("hint-keys", state, () => toList(lines().filter(([, , essential]) => essential)));
  rebuild("all-keys", state, () => toList(lines()));
  rebuild("own-buttons", controls.buttons, () =>
    controls.buttons.map(({ name, label }) => {
      const button = make("button", "round player", isolated("", label));
      // A second finger on a button makes no click, and a player's first is on the stick.
      button.addEventListener("pointerdown", () => press(name));
      return button;
    }),
  );
  const { classList } = element("hud");
  classList.toggle("declared", controls.declared);
  classList.toggle("no-flock", !herds);
  classList.toggle("on-gamepad", onGamepad);
  for (const command of ["bark", "use", "hurdle"]) {
    classList.toggle(`no-${command}`, !isOffered(controls, command));
  }
}
