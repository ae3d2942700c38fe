// Small helps for the panels. Words reach the page only as text nodes, so a name is never markup.

import { css, fill, outline, sprite } from "../art/paint";
import { type TeamLook, textOn } from "../art/palette";

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as T;
}

export function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// These are called for every frame, and touch the page only when something is new.

export function setText(id: string, text: string) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function show(id: string, shown: boolean) {
  if (element(id).hidden === shown) element(id).hidden = !shown;
}

/** Builds the children afresh if `state` differs from what they were last built from. */
export function rebuild(id: string, state: unknown, build: () => Node[]) {
  const key = JSON.stringify(state);
  if (element(id).dataset.state === key) return;
  element(id).dataset.state = key;
  element(id).replaceChildren(...build());
}

/** A team's shape on a disc of its colour. */
export function badge({ colour, badge: shape }: TeamLook): HTMLElement {
  const image = sprite(64, 2.2, (brush) => fill(outline(brush, shape, true), css(textOn(colour))));
  image.className = "badge";
  image.style.background = css(colour);
  return image;
}
