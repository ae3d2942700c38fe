// The connections to a room, and the server's bans. A row's buttons act on the player whom it was
// made for: a restarted server uses other ids, so its players get other rows.

import { call, Refusal } from "./api.js";
import { byId, keyedList, make, setText } from "./dom.js";
import { attempt } from "./notices.js";
import { kilobytesPerSecond } from "./plots.js";

const MOST_ROWS = 200;

const shorten = (text) => text.replace(/^(.{16}).{2,}/su, "$1…");
const nameOf = (player) => player.name || "this player";
const lastSeen = new WeakMap(); // by row

function change(path, body, done) {
  return attempt(async () => {
    await call(path, {}, body);
    return done;
  });
}

function kick(player) {
  return attempt(async () => {
    await call("kick", {}, { id: player.id }).catch((error) => {
      throw error.status === 400 ? new Refusal(400, `${nameOf(player)} is no longer on that connection.`) : error;
    });
    return `Kicked ${nameOf(player)}.`;
  });
}

function ban(player) {
  if (confirm(`Ban ${nameOf(player)}?`)) {
    change("ban", { identity: player.identity }, `Banned ${nameOf(player)}.`);
  }
}

async function banAddress({ address }) {
  const count = await call("players").then(
    ({ players }) => players.filter((player) => player.address === address).length, () => "unknown");
  if (confirm(`Ban everyone at ${address}? Connected from there now, in all rooms: ${count}.`)) {
    change("ban", { address }, `Banned ${address}.`);
  }
}

function createRow(player) {
  const row = make("tr", {}, ...Array.from({ length: 9 }, () => make("td")),
    make("td", {}, make("button", { onclick: () => kick(player) }, "Kick"),
      make("button", { onclick: () => ban(player), disabled: !player.identity }, "Ban"),
      make("button", { onclick: () => banAddress(player) }, "Ban address")));
  row.cells[2].title = player.identity ?? "";
  return row;
}

function updateRow(row, player) {
  const texts = [player.name || "(no name)", player.spectator ? "watching" : player.team ?? "",
    shorten(player.identity ?? "(none)"), player.address,
    player.transport + (player.encrypted ? "" : ", plain"), `${Math.round(player.ping_ms)} ms`,
    `${kilobytesPerSecond(player, lastSeen.get(row)).toFixed(1)} kB/s`,
    `${(100 * player.lost_frames / (player.sent_frames || 1)).toFixed(1)}%`, player.visible_actors];
  texts.forEach((text, i) => setText(row.cells[i], text));
  lastSeen.set(row, player);
}

const showRows = keyedList(byId("players"), ({ id, identity, address }) => `${id} ${identity} ${address}`,
  createRow, updateRow);

export function showPlayers({ players, received_s }) {
  const here = players.sort((a, b) => a.id - b.id);
  showRows(here.slice(0, MOST_ROWS).map((player) => ({ ...player, received_s })));
  setText(byId("more"), here.length === 0 ? "Nobody is connected."
    : here.length > MOST_ROWS ? `And ${here.length - MOST_ROWS} more.` : "");
}

function release({ id, name, room }) {
  return attempt(async () => {
    await call("release", { room }, { id }).catch((error) => {
      throw error.status === 400 ? new Refusal(400, `That place is no longer held for ${name}.`) : error;
    });
    return `Gave up the place of ${name}.`;
  });
}

const showHeldList = keyedList(byId("held"), ({ id, room }) => `${id} ${room}`, (place) =>
  make("li", {}, `A place is held for ${place.name}`,
    make("button", { onclick: () => release(place) }, "Give it up")));

export function showHeld({ held }, room) {
  showHeldList(held.slice(0, MOST_ROWS).map((place) => ({ ...place, room })));
}

const showBanList = keyedList(byId("bans"), (entry) => JSON.stringify(entry), (entry) =>
  make("li", {}, `${entry.address ?? `Player ${entry.identity}`} is banned`,
    make("button", { onclick: () => change("unban", entry, "Lifted the ban.") }, "Lift")));

export function showBans({ bans, identities = [] }) {
  showBanList([...bans.map((address) => ({ address })), ...identities.map((identity) => ({ identity }))]);
}
