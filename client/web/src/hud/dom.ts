// Small helps for the panels. Words reach the page only as text nodes, so a name is never markup.

import { drawBadge } from "../art/built_in";
import { blankCanvas, brushOf, css } from "../art/paint";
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

/** A stranger's words, whose direction of writing cannot spill into what stands beside them. */
export const isolated = (className: string, text: string) => make("bdi", className, text);

/** A press on it is not also one on the card around it. The label is for screen readers. */
export function button(text: string, label: string, press: () => void): HTMLElement {
  const made = make("button", "small", text);
  made.setAttribute("type", "button");
  if (label) made.ariaLabel = label;
  made.addEventListener("click", (event) => {
    event.stopPropagation();
    // Otherwise the next Space or Enter of a player who had used the mouse would press it again.
    if (event.detail > 0) made.blur();
    press();
  });
  return made;
}

const ASKING_MS = 4000;

/** For what cannot be undone: where it `isGrave`, a first press only asks for a second. */
export function twice(target: HTMLElement, act: () => void, isGrave = () => true) {
  let [text, timer] = ["", 0];
  const stopAsking = () => {
    clearTimeout(timer);
    if (target.dataset.asking) target.textContent = text;
    delete target.dataset.asking;
  };
  target.addEventListener("click", (event) => {
    event.stopPropagation();
    if (event.detail > 0) target.blur();
    if (target.dataset.asking || !isGrave()) {
      stopAsking();
      act();
    } else {
      [text, target.dataset.asking] = [target.textContent ?? "", "yes"];
      target.textContent = `Really ${text.toLowerCase()}?`;
      timer = window.setTimeout(stopAsking, ASKING_MS);
    }
  });
}

/** As many whole characters as fit in so many bytes of UTF-8. */
export function fitBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

// These are called for every frame, and touch the page only when something is new.

export function setTextOf(target: HTMLElement, text: string) {
  if (target.textContent !== text) target.textContent = text;
}

export const setText = (id: string, text: string) => setTextOf(element(id), text);

/** Makes these the children, and leaves alone those that are already in order. */
export function arrange(parent: HTMLElement, children: HTMLElement[]) {
  const wanted = new Set<Element>(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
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
export function badge(team: TeamLook): HTMLElement {
  const image = blankCanvas(64, 64);
  const brush = brushOf(image);
  brush.translate(32, 32);
  drawBadge(brush, team, textOn(team.colour), 1, 39);
  image.className = "badge";
  image.style.background = css(team.colour);
  return image;
}
