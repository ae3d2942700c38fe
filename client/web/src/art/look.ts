// A look: a picture, and how it is sized, turned and tinted. Built-in looks and a scene's own are
// the same thing from here on.

import { type Brush, brushOf, type Colour, css, type Paint } from "./paint";
import { canvasOf, multiply, type Picture, replaceMagenta } from "./picture";
import { findSprite, keepSprite } from "./sprites";

/** The keys of a scene's `looks`, with files as pictures. */
export interface Look {
  /** Absent for a plain colour, and while the file has not come. */
  image?: Picture;
  /** The image itself if its magenta takes the colour, or else a picture to lay over it. */
  tint?: Picture;
  /** A frame's width in centimetres, or 0 to go by `radii`. */
  size: number;
  radii: number;
  frames: number;
  colour?: Colour;
  edge?: Colour;
  turns: boolean;
  flat: boolean;
  light: number;
}

const LONGEST_SIDE_PX = 2048;
/** Sprites come in so many sizes to each doubling, since shrinking one far is grainy. */
const SIZES_A_DOUBLING = 3;
const SIZES = 64;

export const aspectOf = (look: Look) => (look.image?.aspect ?? 1) * look.frames;

function paintSprite(look: Look, image: Picture, colour: Colour, frame: number, size: number) {
  const across = 2 ** (size / SIZES_A_DOUBLING);
  const [width, height] = [across, across * aspectOf(look)].map((side) => Math.ceil(side));
  const region = { left: frame / look.frames, top: 0, width: 1 / look.frames, height: 1 };
  const pixels = image.pixels(region, width, height);
  if (look.tint === image) replaceMagenta(pixels, colour);
  const sprite = canvasOf(pixels);
  if (look.tint && look.tint !== image) {
    const layer = look.tint.pixels(region, width, height);
    multiply(layer, colour);
    brushOf(sprite).drawImage(canvasOf(layer), 0, 0);
  }
  return sprite;
}

/** One frame, at least `widthPx` wide if that is within reason. */
export function spriteOf(look: Look, colour: Colour, widthPx: number, frame = 0) {
  if (!look.image) return undefined;
  const wanted = Math.min(widthPx, LONGEST_SIDE_PX / Math.max(aspectOf(look), 1));
  const size = Math.ceil(Math.log2(Math.max(wanted, 1)) * SIZES_A_DOUBLING);
  const key = ((look.tint ? colour : 0) * look.frames + frame) * SIZES + size;
  return (
    findSprite(look, key) ??
    keepSprite(look, key, paintSprite(look, look.image, colour, frame, size))
  );
}

/** Centred on the brush's origin. `zoom` is the device's pixels to one of the brush's units. */
export function drawLook(
  brush: Brush,
  look: Look,
  colour: Colour,
  zoom: number,
  width: number,
  height = width * aspectOf(look),
  frame = 0,
) {
  const widthPx = zoom * Math.max(width, height / aspectOf(look));
  const sprite = spriteOf(look, colour, widthPx, frame);
  if (sprite) brush.drawImage(sprite, -width / 2, -height / 2, width, height);
}

/** The look, repeated every `size` centimetres; or its colour, if it has no picture. */
export function patternOf(
  brush: Brush,
  look: Look,
  zoom: number,
  colour = look.colour ?? 0,
  placing = new DOMMatrix(),
): Paint {
  const sprite = spriteOf(look, colour, look.size * zoom);
  const pattern = sprite && look.size > 0 && brush.createPattern(sprite, "repeat");
  if (!sprite || !pattern) return css(colour);
  const height = look.size * aspectOf(look);
  pattern.setTransform(placing.scale(look.size / sprite.width, height / sprite.height));
  return pattern;
}
