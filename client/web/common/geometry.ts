// Points, boxes and the shapes that bodies cannot pass. Lengths are centimetres and angles degrees;
// x runs right, y runs down, and a heading turns from +x toward +y.

export const TICKS_PER_SECOND = 30;

export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

export interface Box {
  readonly min: Vec2;
  readonly max: Vec2;
}

export interface Motion {
  readonly position: Vec2;
  readonly velocity: Vec2;
}

export interface Sample extends Motion {
  readonly heading: number;
}

/** A filled polygon or, if it has a thickness, a fence along an open line. */
export interface Outline {
  readonly points: readonly Vec2[];
  readonly thickness: number;
  /** It turns with its actor's heading. */
  readonly aligned: boolean;
  readonly solid: boolean;
}

/** Everything within `radius` of the segment from a to b. */
export interface Edge {
  readonly a: Vec2;
  readonly b: Vec2;
  readonly radius: number;
}

export const ZERO: Vec2 = { x: 0, y: 0 };

export const add = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x + b.x, y: a.y + b.y });
export const subtract = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x - b.x, y: a.y - b.y });
export const scale = (v: Vec2, factor: number): Vec2 => ({ x: v.x * factor, y: v.y * factor });
export const addScaled = (a: Vec2, b: Vec2, factor: number): Vec2 => add(a, scale(b, factor));
export const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;
export const cross = (a: Vec2, b: Vec2): number => a.x * b.y - a.y * b.x;
export const length = (v: Vec2): number => Math.sqrt(dot(v, v));
export const distance = (a: Vec2, b: Vec2): number => length(subtract(a, b));
export const equal = (a: Vec2, b: Vec2): boolean => a.x === b.x && a.y === b.y;
export const perp = (v: Vec2): Vec2 => ({ x: -v.y, y: v.x });
export const headingOf = (v: Vec2): number => (Math.atan2(v.y, v.x) * 180) / Math.PI;

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function rotate(v: Vec2, heading: number): Vec2 {
  const cos = Math.cos((heading * Math.PI) / 180);
  const sin = Math.sin((heading * Math.PI) / 180);
  return { x: v.x * cos - v.y * sin, y: v.x * sin + v.y * cos };
}

/** The same heading, above -180 and up to 180. */
export function wrapDegrees(heading: number): number {
  return heading - 360 * Math.ceil(heading / 360 - 0.5);
}

/** The box round two points, grown by a margin. */
export function boxAround(a: Vec2, b: Vec2, margin: number): Box {
  return {
    min: { x: Math.min(a.x, b.x) - margin, y: Math.min(a.y, b.y) - margin },
    max: { x: Math.max(a.x, b.x) + margin, y: Math.max(a.y, b.y) + margin },
  };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

/** The distance from its actor to its farthest point. */
export function boundingRadius(outline: Outline): number {
  const farthest = outline.points.reduce((most, point) => Math.max(most, length(point)), 0);
  return farthest + outline.thickness / 2;
}

export function outlineEdges(outline: Outline, position: Vec2, heading: number): Edge[] {
  const turn = outline.aligned ? heading : 0;
  const corners = outline.points.map((point) => add(position, rotate(point, turn)));
  const starts = outline.thickness > 0 ? corners.slice(0, -1) : corners;
  const radius = outline.thickness / 2;
  return starts.map((a, i) => ({ a, b: corners[(i + 1) % corners.length], radius }));
}

export function limit(v: Vec2, longest: number): Vec2 {
  return length(v) > longest ? scale(v, longest / length(v)) : v;
}
