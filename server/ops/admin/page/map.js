// The live map. It asks only for the part of the world that it shows, and only while it is in
// sight. After each answer it waits a hundred times as long as the server took over it.

import { call, hasToken } from "./api.js";
import { byId, countOf, onSubmit, setText, sleep } from "./dom.js";
import { inspect, takeMove, titleOf } from "./inspector.js";
import { listenForGestures } from "./map_gestures.js";
import { isObstacle, MapPicture } from "./map_picture.js";
import { act, notify } from "./notices.js";

const LEAST_WAIT_MS = 100;
const WAIT_FOR_EACH_MS = 100;
// A cost is time on the clock, so a server that stalls for a second would stop the map for minutes.
const MOST_WAIT_MS = 3000;
const CLOSEST_SCALE = 2;

const canvas = byId("map");
const camera = { x: 0, y: 0, scale: 1 };
const picture = new MapPicture(canvas, camera);
const ghosts = new Set();
// What is on the map. An answer that was asked for while this was another object is out of date.
let shown = null;
let chosen = null;
let showsAll = true;
let isInSight = false;
let isDrawDue = false;

const targetOf = ({ room, instance }) => ({ room, instance });
const middle = () => ({ x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 });
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const toWorld = ({ x, y }) => ({
  x: camera.x + (x - middle().x) / camera.scale,
  y: camera.y + (y - middle().y) / camera.scale,
});

/** Keeps the camera on the world, and draws with the next frame. */
function redraw() {
  if (picture.survey && canvas.clientWidth > 0) {
    const { width, height } = picture.survey;
    const whole = 0.96 * Math.min(canvas.clientWidth / width, canvas.clientHeight / height);
    Object.assign(camera, showsAll ? { x: width / 2, y: height / 2, scale: whole } : {
      x: clamp(camera.x, 0, width),
      y: clamp(camera.y, 0, height),
      scale: clamp(camera.scale, whole / 2, Math.max(whole, CLOSEST_SCALE)),
    });
  }
  if (!isDrawDue) {
    isDrawDue = true;
    requestAnimationFrame(() => {
      isDrawDue = false;
      picture.draw(chosen, ghosts);
    });
  }
}

function pan(dx, dy) {
  showsAll = false;
  camera.x -= dx / camera.scale;
  camera.y -= dy / camera.scale;
  redraw();
}

function zoom(factor, point = middle()) {
  const place = toWorld(point);
  showsAll = false;
  camera.scale *= factor;
  redraw();
  const now = toWorld(point);
  pan((now.x - place.x) * camera.scale, (now.y - place.y) * camera.scale);
}

function choose(actor, why = undefined) {
  chosen = actor;
  inspect(actor, why);
  redraw();
}

async function find(query, why) {
  const asked = shown;
  try {
    const { actor } = await call("actor", { ...targetOf(asked), ...query });
    if (asked === shown) {
      choose(actor, why);
    }
  } catch (error) {
    notify(error.message, "failed");
  }
}

// Another click on a heap of actors takes the next one. A crowd has no dots, so the server is asked.
function click(point) {
  const place = toWorld(point);
  const actors = picture.actorsAt(place);
  if (actors.length > 0) {
    const next = actors.findIndex(({ id }) => id === chosen?.id) + 1;
    find({ id: actors[next % actors.length].id }, "That actor has gone.");
  } else if (picture.survey?.density) {
    find(place);
  } else {
    choose(null);
  }
}

/** A ghost stands at the new place until the world has moved the actor, or has refused. */
async function move(target, ghost, keys) {
  ghosts.add(ghost);
  await act({ ...target, actor: ghost.id }, { do: "move", ...keys }, `${titleOf(ghost)} will move`,
    () => `Moved ${titleOf(ghost)}.`);
  ghosts.delete(ghost);
  redraw();
}

// A finger takes only the chosen obstacle, so that panning never moves one by accident.
function grab(point, isFinger) {
  const from = toWorld(point);
  const obstacles = picture.actorsAt(from).filter(isObstacle);
  const figure = obstacles.find(({ id }) => id === chosen?.id) ?? (isFinger ? null : obstacles[0]);
  if (!figure) {
    return null;
  }
  const [ghost, target] = [{ ...figure }, targetOf(shown)];
  return {
    move(to) {
      ghost.x = Math.round(figure.x + toWorld(to).x - from.x);
      ghost.y = Math.round(figure.y + toWorld(to).y - from.y);
      ghosts.add(ghost);
      redraw();
    },
    drop() {
      find({ id: ghost.id });
      move(target, ghost, { to: [ghost.x, ghost.y] });
    },
    cancel() {
      ghosts.delete(ghost);
      redraw();
    },
  };
}

function visibleBox() {
  const { x: left, y: top } = toWorld({ x: 0, y: 0 });
  return { left, top, width: canvas.clientWidth / camera.scale, height: canvas.clientHeight / camera.scale };
}

/** Returns what it cost the server, in milliseconds. */
async function refresh() {
  const [asked, askedFor] = [shown, chosen?.id];
  const { room } = asked;
  const box = picture.survey ? visibleBox() : null;
  const [survey, walls, found] = await Promise.all([
    call("map", { room, ...box }),
    asked.nextWalls !== undefined && call("walls", { room, from: asked.nextWalls }),
    askedFor && call("actor", { ...targetOf(asked), id: askedFor }),
  ]);
  if (asked !== shown || survey.instance !== asked.instance || survey.scene_serial !== asked.scene_serial) {
    return survey.cost_ms;
  }
  picture.survey = { ...survey, box: box ?? { left: 0, top: 0, width: survey.width, height: survey.height } };
  if (walls) {
    picture.addWalls(walls.walls);
    asked.nextWalls = walls.next;
  }
  if (found && askedFor === chosen?.id) {
    choose(found.actor, "That actor has gone.");
  }
  setText(byId("map-note"), `${countOf(survey.crowd + survey.figures.length, "actor")} in view.${
    survey.density ? " Brighter is denser; zoom in to see each one." : ""}`);
  redraw();
  return survey.cost_ms;
}

async function poll() {
  for (;;) {
    const isWanted = shown && isInSight && !document.hidden && hasToken();
    // The page as a whole says when the server is in trouble.
    const wait = isWanted ? await refresh().then((cost) => cost * WAIT_FOR_EACH_MS, () => 1000) : 0;
    await sleep(clamp(wait, LEAST_WAIT_MS, MOST_WAIT_MS));
  }
}

/** Tells the map whose world to show. When that is a new one, it starts over. */
export function showMap({ room, instance, scene, scene_serial }) {
  if (room !== shown?.room || instance !== shown.instance || scene_serial !== shown.scene_serial) {
    showsAll ||= room !== shown?.room || scene !== shown.scene;
    shown = { room, instance, scene, scene_serial, nextWalls: 0 };
    picture.clear();
    choose(null);
  }
}

listenForGestures(canvas, { pan, zoom, click, grab });
new ResizeObserver(redraw).observe(canvas);
new IntersectionObserver((entries) => {
  isInSight = entries.at(-1).isIntersecting;
}).observe(byId("world"));
byId("zoom-in").onclick = () => zoom(2);
byId("zoom-out").onclick = () => zoom(0.5);
byId("zoom-fit").onclick = () => {
  showsAll = true;
  redraw();
};
onSubmit("find", async () => {
  const text = byId("find-text").value.trim();
  await find({ name: text }, "No actor has that name.");
  if (!chosen && /^[1-9]\d{0,14}$/.test(text)) {
    await find({ id: text }, "No actor has that name or id.");
  }
  if (chosen) {
    Object.assign(camera, { x: chosen.x, y: chosen.y });
    redraw();
  }
});
onSubmit("move", () => {
  const keys = takeMove();
  move(targetOf(shown), { ...chosen, x: keys.to[0], y: keys.to[1], heading: keys.heading }, keys);
});
poll();
