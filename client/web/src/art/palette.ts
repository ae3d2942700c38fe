// The colours that the picture shares, and how teams are told apart. They match drover-view's.

import { direction, radians, scale, type Vec2 } from "../geometry";
import { type Colour, hash } from "./paint";

export const INK = 0x23272f;
export const WOOL = 0xfbf7ec;
export const WOOD = 0xb98a56;
export const STONE = 0xa3a6a6;
export const STRAW = 0xdcc587;
export const WOODS = 0x2f5538;
export const SHADOW = "rgba(20,40,16,0.28)";
export const PANEL = "rgba(22,33,28,0.85)";

// Okabe and Ito's for colour-blind readers, with white and charcoal in place of their green.
const TEAM_COLOURS = Object.entries({
  blue: 0x0072b2,
  orange: 0xe69f00,
  pink: 0xcc79a7,
  yellow: 0xf0e442,
  sky: 0x56b4e9,
  red: 0xd55e00,
  white: 0xf2f2f2,
  black: 0x3a3a44,
});

// A shape for each team too, so that nothing depends on colour alone: a star or a regular polygon,
// whose corners alternate between the radii 1 and `inner`.
const BADGES = [
  { corners: 48, inner: 1, heading: 0, size: 0.95 },
  { corners: 3, inner: 1, heading: -90, size: 1.2 },
  { corners: 4, inner: 1, heading: 45, size: 1.15 },
  { corners: 10, inner: 0.48, heading: -90, size: 1.25 },
  { corners: 4, inner: 0.75, heading: 90, size: 1.25 },
  { corners: 3, inner: 1, heading: 90, size: 1.2 },
  { corners: 8, inner: 0.42, heading: 45, size: 1.35 },
  { corners: 12, inner: 0.58, heading: 90, size: 1.2 },
].map(({ corners, inner, heading, size }) =>
  Array.from({ length: corners }, (_, i) =>
    scale(direction(radians(heading + (360 * i) / corners)), size * (i % 2 ? inner : 1)),
  ),
);

export interface TeamLook {
  colour: Colour;
  /** A polygon about 2 units wide. */
  badge: Vec2[];
}

/** A team that is named after a colour gets it. The others take the rest in turn. */
export function teamLooks(names: string[]): TeamLook[] {
  const wanted = names.map((name) => name.toLowerCase());
  const spare = TEAM_COLOURS.filter(([name]) => !wanted.includes(name));
  return wanted.map((name, team) => {
    const own = wanted.indexOf(name) === team && TEAM_COLOURS.find(([known]) => known === name);
    return { colour: (own || spare.shift())?.[1] ?? WOOL, badge: BADGES[team % BADGES.length] };
  });
}

const ANY = [0xd9534a, 0x3f7fc9, 0xf2b53c, 0xedeae0, 0x8e6bbf, 0x2fa6a0, 0xe77f3a, 0x55607a];

export function anyColour(seed: number): Colour {
  return ANY[Math.floor(hash(seed) * ANY.length)];
}

export function textOn(background: Colour): Colour {
  const brightness = (background >> 16) * 3 + ((background >> 8) & 255) * 6 + (background & 255);
  return brightness > 1400 ? INK : 0xffffff;
}
