// The looks of art/looks.json. They have no pictures until `decodeBuiltIn` has finished.

import { IMAGES, TABLE } from "../generated/art";
import { drawLook, type Look } from "./look";
import { type Brush, type Colour, parseColour } from "./paint";
import type { TeamLook } from "./palette";
import { Picture } from "./picture";

interface Entry extends Partial<Pick<Look, "size" | "radii" | "frames" | "turns" | "light">> {
  image?: string;
  tint?: boolean;
  flat?: boolean;
  colour?: string;
  edge?: string;
}

const undecoded: (() => Promise<void>)[] = [];

function readEntry({ image, tint, colour, edge, flat = false, ...rest }: Entry): Look {
  const look: Look = { size: 0, radii: 2, frames: 1, turns: !flat, light: 0, flat, ...rest };
  look.colour = colour ? parseColour(colour) : undefined;
  look.edge = edge ? parseColour(edge) : undefined;
  if (image)
    undecoded.push(async () => {
      look.image = await Picture.decode(IMAGES[image], "svg");
      look.tint = tint ? look.image : undefined;
    });
  return look;
}

function readTable<Name extends string>(table: Record<Name, Entry>) {
  const looks = Object.entries<Entry>(table).map(([name, entry]) => [name, readEntry(entry)]);
  return Object.fromEntries(looks) as Record<Name, Look>;
}

export const BUILT_IN = readTable(TABLE.looks);
export const PARTS = readTable(TABLE.parts);

export const decodeBuiltIn = () => Promise.all(undecoded.splice(0).map((decode) => decode()));

/** A team's shape, which fills about three quarters of `width`. */
export function drawBadge(brush: Brush, team: TeamLook, ink: Colour, zoom: number, width: number) {
  drawLook(brush, PARTS.badge, ink, zoom, width, width, team.badge % PARTS.badge.frames);
}
