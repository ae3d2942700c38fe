// The colours of art/palette.json, and which team gets which.

import { PALETTE } from "../generated/art";
import { type Colour, css, hash, parseColour } from "./paint";

export const INK = parseColour(PALETTE.ink);
export const WOOL = parseColour(PALETTE.wool);
export const STONE = parseColour(PALETTE.stone);
export const STRAW = parseColour(PALETTE.straw);
export const GRASS = parseColour(PALETTE.grass);
export const NIGHT = parseColour(PALETTE.night);
export const LAMP = parseColour(PALETTE.lamp);
export const TRACK = parseColour(PALETTE.track);
export const VERGE = parseColour(PALETTE.verge);
export const SHADOW = css(parseColour(PALETTE.shadow), 0.28);
export const PANEL = css(parseColour(PALETTE.panel), 0.85);

const TEAM_COLOURS = Object.entries(PALETTE.teams);
const ANY = PALETTE.any.map(parseColour);

export interface TeamLook {
  colour: Colour;
  /** A frame of the part `badge`. */
  badge: number;
}

/** A team that is named after a colour gets it. The others take the rest in turn. */
export function teamLooks(names: string[]): TeamLook[] {
  const wanted = names.map((name) => name.toLowerCase());
  const spare = TEAM_COLOURS.filter(([name]) => !wanted.includes(name));
  return wanted.map((name, team) => {
    const own = wanted.indexOf(name) === team && TEAM_COLOURS.find(([known]) => known === name);
    return { colour: parseColour((own || spare.shift())?.[1] ?? PALETTE.wool), badge: team };
  });
}

export function anyColour(seed: number): Colour {
  return ANY[Math.floor(hash(seed) * ANY.length)];
}

export function textOn(background: Colour): Colour {
  const brightness = (background >> 16) * 3 + ((background >> 8) & 255) * 6 + (background & 255);
  return brightness > 1400 ? INK : 0xffffff;
}
