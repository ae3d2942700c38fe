// Polls the API once a second. It needs no build step, so every build of the server has it.
// Whatever comes from the server goes into the page as text, never as markup.

const HISTORY = 120;
const MOST_ROWS = 200;
const FLOCK_KEYS = ["cruise_speed", "rest_distance", "neighbour_radius", "responsiveness",
  "alignment", "fear", "fear_radius"];
const PLOTS = [
  { title: "Tick, 99th percentile", unit: " ms", digits: 2, read: (now) => now.tick_p99_ms },
  { title: "Players", unit: "", digits: 0, read: (now) => now.players },
  { title: "Actors", unit: "", digits: 0, read: (now) => now.actors },
  { title: "Sent", unit: " kB/s", digits: 1, read: kilobytesPerSecond },
];

const byId = (id) => document.getElementById(id);
const shorten = (text) => text.replace(/^(.{16}).{2,}/su, "$1…");
const rows = new Map();
let status = null;
let connections = [];
let shownBans = "";
let noticeTimer = 0;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function notify(text, isBad) {
  Object.assign(byId("notice"), { textContent: text, className: isBad ? "bad" : "" });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), isBad ? 8000 : 2500);
}

async function call(path, body) {
  const response = await fetch(`api/${path}`, {
    method: body === undefined ? "GET" : "POST",
    headers: { Authorization: `Bearer ${sessionStorage.token}` },
    body,
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.status === 401) {
    delete sessionStorage.token;
    throw new Error("That is not the server's token.");
  }
  const answer = await response.json();
  if (!response.ok) {
    throw new Error(answer.error);
  }
  return { ...answer, seconds: performance.now() / 1000 };
}

async function post(path, body = {}, describe = () => "Done.") {
  try {
    notify(describe(await call(path, typeof body === "string" ? body : JSON.stringify(body))));
    await refresh();
  } catch (error) {
    notify(error.message, true);
  }
}

function kilobytesPerSecond(now, before) {
  const bytes = before ? now.sent_bytes - before.sent_bytes : 0;
  return bytes > 0 ? bytes / 1000 / (now.seconds - before.seconds) : 0;
}

function addPlot(plot) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", `0 0 ${HISTORY - 1} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  plot.line = svg.appendChild(document.createElementNS(svg.namespaceURI, "polyline"));
  plot.output = make("output");
  plot.values = [];
  byId("plots").append(make("figure", {}, make("figcaption", {}, plot.title), plot.output, svg));
}

function extendPlot(plot, value) {
  plot.values = [...plot.values, value].slice(-HISTORY);
  const top = Math.max(...plot.values) * 1.1 || 1;
  const step = (HISTORY - 1) / Math.max(plot.values.length - 1, 1);
  plot.line.setAttribute("points", plot.values.map((y, i) => `${i * step},${1 - y / top}`).join(" "));
  plot.output.textContent = value.toFixed(plot.digits) + plot.unit;
}

function banAddress(address) {
  const count = connections.filter((player) => player.address === address).length;
  if (confirm(`Ban everyone at ${address}? Connected from there now: ${count}.`)) {
    post("ban", { address });
  }
}

// A row stays from one refresh to the next, so that a click on its button is never lost.
function addRow({ id, name, identity, address }) {
  const ban = () => confirm(`Ban ${name || "this player"}?`) && post("ban", { identity });
  const row = make("tr", {}, ...Array.from({ length: 9 }, () => make("td")),
    make("td", {}, make("button", { onclick: () => post("kick", { id }) }, "Kick"),
      make("button", { onclick: ban, disabled: !identity }, "Ban"),
      make("button", { onclick: () => banAddress(address) }, "Ban address")));
  row.cells[2].title = identity ?? "";
  rows.set(id, { row: byId("players").appendChild(row) });
}

function showPlayers({ players, seconds }) {
  connections = players;
  const shown = players.sort((a, b) => a.id - b.id).slice(0, MOST_ROWS);
  for (const [id, { row }] of rows) {
    if (!shown.some((player) => player.id === id)) {
      row.remove();
      rows.delete(id);
    }
  }
  for (const player of shown) {
    if (!rows.has(player.id)) {
      addRow(player);
    }
    const entry = rows.get(player.id);
    const now = { ...player, seconds };
    const texts = [player.name || "(no name)", player.spectator ? "watching" : player.team,
      shorten(player.identity ?? "(none)"), player.address,
      player.transport + (player.encrypted ? "" : ", plain"), `${Math.round(player.ping_ms)} ms`,
      `${kilobytesPerSecond(now, entry.before).toFixed(1)} kB/s`,
      `${(100 * player.lost_frames / (player.sent_frames || 1)).toFixed(1)}%`, player.visible_actors];
    texts.forEach((text, i) => {
      entry.row.cells[i].textContent = text;
    });
    entry.before = now;
  }
  byId("more").textContent = players.length === 0 ? "Nobody is connected."
    : players.length > MOST_ROWS ? `And ${players.length - MOST_ROWS} more.` : "";
}

function showBans({ bans, identities = [] }) {
  const all = [...bans.map((address) => ({ address })),
    ...identities.map((identity) => ({ identity }))];
  if (JSON.stringify(all) !== shownBans) {
    shownBans = JSON.stringify(all);
    byId("bans").replaceChildren(...all.map((ban) =>
      make("li", {}, `${ban.address ?? `Player ${ban.identity}`} is banned`,
        make("button", { onclick: () => post("unban", ban) }, "Lift"))));
  }
}

async function refresh() {
  const [now, players, bans] = await Promise.all(["status", "players", "bans"].map((path) => call(path)));
  for (const plot of PLOTS) {
    extendPlot(plot, plot.read(now, status));
  }
  status = now;
  byId("scene").textContent = now.scene;
  byId("game").textContent = [now.paused && "paused", now.game, `tick ${now.tick}`,
    now.bots && `bots: ${now.bots}`, now.late_ticks && `late ticks: ${now.late_ticks}`]
    .filter(Boolean).join(" · ");
  byId("pause").textContent = now.paused ? "Resume" : "Pause";
  showPlayers(players);
  showBans(bans);
}

async function poll() {
  if (sessionStorage.token) {
    await refresh().catch((error) => notify(error.message, true));
  }
  byId("login").hidden = Boolean(sessionStorage.token);
  document.querySelector("main").hidden = !sessionStorage.token || !status;
  setTimeout(poll, sessionStorage.token ? 1000 : 100);
}

function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    handle();
  };
}

// The link that the server prints has the token after its #, which a browser sends to nobody.
if (location.hash) {
  sessionStorage.token = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}
PLOTS.forEach(addPlot);
byId("flock").append(...FLOCK_KEYS.map((name) =>
  make("label", {}, name, make("input", { name, type: "number", step: "any", min: 0 }))),
make("button", {}, "Apply"));
byId("pause").onclick = () => post(status.paused ? "resume" : "pause");
byId("restart").onclick = () => post("restart");
onSubmit("login", () => {
  sessionStorage.token = byId("token").value.trim();
});
onSubmit("action", () => post("do", byId("action-text").value));
onSubmit("flock", () => {
  const given = [...new FormData(byId("flock"))].filter(([, text]) => text !== "");
  post("flock", Object.fromEntries(given.map(([name, text]) => [name, Number(text)])),
    ({ tuned }) => `Tuned ${tuned}.`);
});
poll();
