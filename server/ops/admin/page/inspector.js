// All that the server shows of one actor, and a form that moves it.

import { byId, forgetEdit, isEdited, keyedList, liveInput, make, setText, showLive } from "./dom.js";

const HINT = "Click an actor on the map to inspect it, and drag an obstacle to move it. With a finger, tap the obstacle first.";

const { x, y, heading } = byId("move").elements;
const boxes = [x, y, heading].map(liveInput);

export const titleOf = (actor) => actor.player || actor.name || actor.kind || actor.components[0] || "the actor";

function facts(actor) {
  const own = {
    name: actor.name,
    kind: actor.kind,
    id: actor.id,
    components: actor.components.join(", "),
    position: `${Math.round(actor.x)}, ${Math.round(actor.y)} cm`,
    heading: `${Math.round(actor.heading)}°`,
    speed: `${Math.round(Math.hypot(actor.vx, actor.vy))} cm/s, of at most ${actor.max_speed}`,
    radius: `${actor.radius} cm`,
    "rides on": actor.parent,
    hidden: actor.hidden && "yes",
    solid: actor.outline && (actor.outline.solid ? "yes" : "no"),
  };
  const groups = [Object.entries(own).filter(([, value]) => value),
    Object.entries(actor.readings), Object.entries(actor.properties)];
  return groups.flatMap((group, index) => group.flatMap(([name, value]) => [
    { key: `dt ${index} ${name}`, tag: "dt", text: name },
    { key: `dd ${index} ${name}`, tag: "dd", text: value },
  ]));
}

const showFacts = keyedList(byId("actor"), ({ key }) => key, ({ tag }) => make(tag),
  (element, { text }) => setText(element, text));
let shownId = 0;

/** With no actor, it shows `why`. */
export function inspect(actor, why = HINT) {
  if (actor?.id !== shownId) {
    shownId = actor?.id;
    showFacts([]);
    boxes.forEach(forgetEdit);
  }
  setText(byId("no-actor"), actor ? "" : why);
  byId("move").hidden = !actor;
  showFacts(actor ? facts(actor) : []);
  if (actor && !boxes.some((box) => isEdited(box) || box === document.activeElement)) {
    boxes.forEach((box) => showLive(box, Math.round(actor[box.name])));
  }
}

/** The move that the form asks for. */
export function takeMove() {
  boxes.forEach(forgetEdit);
  return { to: [x.valueAsNumber, y.valueAsNumber], heading: heading.valueAsNumber };
}
