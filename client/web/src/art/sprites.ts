// Pictures that have been cut, sized and tinted, kept so that drawing one is a plain copy.

const MOST_PIXELS = 48 << 20;
/** What a canvas counts as, however small it is. */
const LEAST_PIXELS = 4096;

let shelves = new WeakMap<object, Map<number, HTMLCanvasElement>>();
let pixels = 0;

export const findSprite = (owner: object, key: number) => shelves.get(owner)?.get(key);

/** When there are too many all are dropped, and those that are still in use are made again. */
export function keepSprite(owner: object, key: number, sprite: HTMLCanvasElement) {
  if (pixels > MOST_PIXELS) [shelves, pixels] = [new WeakMap(), 0];
  pixels += Math.max(sprite.width * sprite.height, LEAST_PIXELS);
  shelves.set(owner, (shelves.get(owner) ?? new Map()).set(key, sprite));
  return sprite;
}
