// The server's rooms: listing, opening and closing them, and choosing the one that the page shows.

import { call } from "./api.js";
import { byId, countOf, keyedList, make, onSubmit, setText } from "./dom.js";
import { attempt } from "./notices.js";

const MOST_ROWS = 100;

let latest = [];

/** It is in the page's link, so that a reload keeps it. */
export const chosenRoom = () => new URLSearchParams(location.search).get("room") || "main";

export function chooseRoom(code) {
  history.replaceState(null, "", code === "main" ? location.pathname : `?room=${code}`);
  dispatchEvent(new Event("outdated"));
}

function close(code) {
  const { players = 0 } = latest.find((room) => room.code === code) ?? {};
  if (confirm(`Close the room ${code}, with ${countOf(players, "player")}? Its game is lost.`)) {
    attempt(async () => {
      await call("rooms/close", {}, { code });
      if (code === chosenRoom()) {
        chooseRoom("main");
      }
      return `Closed ${code}.`;
    });
  }
}

function describe(room) {
  return [!room.listed && "private", room.paused && "paused", room.warm_up && "warming up",
    room.asleep && "asleep", room.slow && "slow"].filter(Boolean).join(", ");
}

const showRows = keyedList(byId("rooms"), ({ code }) => code,
  ({ code }) => make("tr", {}, make("td", {}, code), make("td"), make("td"), make("td"),
    make("td", {}, make("button", { onclick: () => chooseRoom(code) }, "Show"),
      make("button", { onclick: () => close(code), disabled: code === "main" }, "Close"))),
  (row, room) => {
    [room.scene, room.players, describe(room)].forEach((text, i) => setText(row.cells[i + 1], text));
    row.ariaCurrent = room.isShown;
  });

const showScenes = keyedList(byId("new-scene"), (name) => name, (name) => make("option", { value: name }, name));

/** `shown` is the code of the room that the rest of the page is about. */
export function showRooms({ rooms, scenes, max_rooms }, shown) {
  latest = rooms;
  const wanted = byId("room-filter").value.trim().toLowerCase();
  const found = rooms.filter(({ code, scene }) => `${code} ${scene}`.toLowerCase().includes(wanted));
  byId("rooms-section").hidden = max_rooms === 1 && rooms.length === 1;
  showRows(found.slice(0, MOST_ROWS).map((room) => ({ ...room, isShown: room.code === shown })));
  showScenes(scenes);
  setText(byId("room-count"), `${rooms.length} of at most ${max_rooms}`);
  setText(byId("more-rooms"), found.length === 0 ? "No room has such a code or scene."
    : found.length > MOST_ROWS ? `And ${found.length - MOST_ROWS} more; find one by its code or scene.` : "");
  setText(byId("room-title"), `Room ${shown}`);
}

byId("room-filter").oninput = () => dispatchEvent(new Event("outdated"));
onSubmit("open-room", () => attempt(async () => {
  const { code } = await call("rooms", {}, {
    scene: byId("new-scene").value, bots: byId("new-bots").valueAsNumber, listed: byId("new-listed").checked });
  await call("status", { room: code }); // which is answered once the room has its world
  chooseRoom(code);
  return `Opened ${code}.`;
}));
