// The flock's settings as they are now. Only those that the host has edited are sent.

import { byId, forgetEdit, isEdited, keyedList, liveInput, make, setText, showLive } from "./dom.js";
import { act, notify } from "./notices.js";

const MEANINGS = {
  cruise_speed: "The speed that it roams at",
  rest_distance: "How far apart a lone pair settles",
  neighbour_radius: "Members within this distance are its neighbours",
  responsiveness: "How hard it closes up to, and keeps clear of, its neighbours",
  alignment: "How fast it matches their velocity",
  damping: "How fast it slows, when it has no cruise speed",
  foresight: "How far ahead it avoids collisions",
  fear: "Its greatest acceleration away from herders",
  fear_radius: "The distance at which its fear fades to nothing",
};

const inputs = () => [...byId("settings").querySelectorAll("input")];

const showSettings = keyedList(byId("settings"), ({ key }) => key,
  ({ key, unit }) => make("label", { title: MEANINGS[key] ?? "" }, key,
    make("span", {}, liveInput(make("input", { name: key, type: "number", step: "any", min: 0 })), unit)),
  (label, { least, most }) => {
    showLive(label.control, least === most ? least : "");
    label.control.placeholder = least === most ? least : `${least}–${most}`;
  });

export function showFlock({ flock }) {
  showSettings(flock);
  byId("flock").hidden = flock.length === 0;
  setText(byId("flock-note"), flock.length === 0 ? "Nothing is flocking."
    : "A range means that members differ. Changes apply to all present members, and last until the scene starts over.");
}

export const resetFlock = () => inputs().forEach(forgetEdit);

export async function applyFlock(target) {
  const edited = inputs().filter((input) => isEdited(input) && input.value !== "");
  const flock = Object.fromEntries(edited.map((input) => [input.name, input.valueAsNumber]));
  if (edited.length === 0) {
    resetFlock();
    notify("Change a setting first.", "failed");
  } else if (await act(target, { do: "set", tag: "*", flock }, "The flock will be tuned",
    ({ actors }) => `Tuned ${actors}.`)) {
    edited.filter((input) => input.valueAsNumber === flock[input.name]).forEach(forgetEdit);
  }
}
