// The admin page. It needs no build step, so every build of the server has it. This file signs in,
// polls the API once a second, and hands the answers to the page's parts.

import { call, hasToken, NEW_TOKEN, Refusal, signIn } from "./api.js";
import { byId, countOf, onSubmit, setText } from "./dom.js";
import { applyFlock, resetFlock, showFlock } from "./flock.js";
import { showMap } from "./map.js";
import { act, attempt, awaitTick, notify } from "./notices.js";
import { showBans, showHeld, showPlayers } from "./players.js";
import { extendPlots } from "./plots.js";
import { chosenRoom, showRooms } from "./rooms.js";

const POLL_MS = 1000;

// The status that is on the page, with its `room`. Every button acts on that room.
let shown = null;
let offeredToken = null; // not yet tried
let isWanted = false; // another poll, at once
let wake = () => {};

const target = () => ({ room: shown.room, instance: shown.instance });

function pollSoon() {
  isWanted = true;
  wake();
}

function showStatus(status) {
  const isSameRoom = status.room === shown?.room && status.instance === shown.instance;
  if (!isSameRoom) {
    resetFlock();
  }
  extendPlots(status, isSameRoom ? shown : null);
  shown = status;
  setText(byId("scene"), status.scene);
  setText(byId("game-text"), [status.game, `tick ${status.tick}`, status.bots && countOf(status.bots, "bot"),
    status.late_ticks && countOf(status.late_ticks, "late tick")].filter(Boolean).join(" · "));
  byId("paused").hidden = !status.paused;
  setText(byId("pause"), status.paused ? "Resume" : "Pause");
}

async function refresh() {
  const room = chosenRoom();
  try {
    const [status, settings, players, held, bans, rooms] = await Promise.all([call("status", { room }),
      call("settings", { room }), call("players", { room }), call("held", { room }), call("bans"), call("rooms")]);
    byId("room").hidden = false;
    showStatus(status);
    showFlock(settings);
    showMap(status);
    showPlayers(players);
    showHeld(held, room);
    showBans(bans);
    showRooms(rooms, status.room);
  } catch (error) {
    if (error.status !== 404 || room === "main") {
      throw error;
    }
    // A click that was meant for that room must not land on another, so the host has to choose.
    byId("room").hidden = true;
    showRooms(await call("rooms"), null);
    byId("rooms-section").hidden = false;
    setText(byId("room-title"), `There is no room ${room} any more. Choose another above.`);
    shown ??= { room };
  }
}

async function tryOfferedToken() {
  const token = offeredToken;
  const isRight = await signIn(token);
  offeredToken = offeredToken === token ? null : offeredToken;
  if (!isRight) {
    notify("That is not the server's token.", "failed");
  }
}

async function poll() {
  for (;;) {
    isWanted = false;
    try {
      if (offeredToken !== null) {
        await tryOfferedToken();
      }
      if (hasToken()) {
        await refresh();
      }
      setText(byId("trouble"), shown && !hasToken() ? NEW_TOKEN : "");
    } catch (error) {
      setText(byId("trouble"), error.message);
    }
    byId("login").hidden = hasToken();
    document.querySelector("main").hidden = !hasToken() || !shown;
    document.querySelector("main").classList.toggle("stale", byId("trouble").textContent !== "");
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, isWanted ? 0 : POLL_MS);
    });
  }
}

// The link that the server prints has the token after its #, which a browser sends to nobody.
// Pasting a link into a tab that is on this page changes only that part, and loads nothing.
function takeTokenFromLink() {
  if (location.hash) {
    offeredToken = location.hash.slice(1);
    try {
      offeredToken = decodeURIComponent(offeredToken);
    } catch {
      // A stray % stays as it is.
    }
    history.replaceState(null, "", location.pathname + location.search);
    pollSoon();
  }
}

function restart() {
  const { room, players } = shown;
  const question = `Restart the round for ${countOf(players, "player")}? The scores and all changes to the world are lost.`;
  if (!confirm(question)) {
    return;
  }
  attempt(async (wait) => {
    const before = await call("status", { room });
    await call("restart", { room }, {});
    await awaitTick(room, "The round will restart", wait, (now) => {
      if (now.instance !== before.instance) {
        throw new Refusal(400, "the server has restarted since then");
      }
      return now.scene_serial !== before.scene_serial;
    });
    return "Restarted the round.";
  });
}

byId("pause").onclick = () => attempt(async () => {
  const { room, paused } = shown;
  await call(paused ? "resume" : "pause", { room }, {});
  return paused ? "Resumed." : "Paused.";
});
byId("restart").onclick = restart;
onSubmit("login", () => {
  offeredToken = byId("token").value;
  byId("token").value = "";
  pollSoon();
});
onSubmit("say", async () => {
  const [box, text, { players, spectators }] = [byId("line"), byId("line").value, shown];
  box.value = "";
  const isSaid = await act(target(), { do: "say", text }, "The line will be said",
    () => players + spectators > 0 ? "Said." : "Said, but nobody is here to see it.");
  box.value ||= isSaid ? "" : text;
});
onSubmit("flock", () => applyFlock(target()));
onSubmit("action", () => act(target(), byId("action-text").value, "The action will be done",
  ({ actors }) => actors > 0 ? `Done, to ${countOf(actors, "actor")}.` : "Done."));
addEventListener("hashchange", takeTokenFromLink);
addEventListener("outdated", pollSoon);
takeTokenFromLink();
poll();
