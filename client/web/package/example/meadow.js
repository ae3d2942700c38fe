// The meadow in 3D, where every body is a ball that rolls. The game's x and y, in centimetres, are
// three's x and z, in metres. To join another server, put its link after the page's: /#LINK.

import { Component, connect, TICKS_PER_SECOND } from "drover-client";
import * as THREE from "three";

const UP = new THREE.Vector3(0, 1, 0);
const toScene = ({ x, y }, height = 0) => new THREE.Vector3(x / 100, height, y / 100);
const matte = (color, more) => new THREE.MeshLambertMaterial({ color, flatShading: true, ...more });
const between = THREE.MathUtils.randFloat;
const tell = (text) => document.querySelector("#score").replaceChildren(text);

const canvas = document.querySelector("canvas");
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
const camera = new THREE.PerspectiveCamera(45, 1, 1, 300);
const scene = new THREE.Scene();
const sun = new THREE.DirectionalLight("#ffedc8", 2.4);
scene.background = new THREE.Color("#d5e8f2");
scene.fog = new THREE.Fog(scene.background, 40, 190);
scene.add(sun, sun.target, new THREE.HemisphereLight("#d6e8ff", "#93a56a", 1.6));
renderer.shadowMap.enabled = sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.08;
Object.assign(sun.shadow.camera, { left: -50, right: 50, top: 50, bottom: -50 });

function put(parent, geometry, material, position = new THREE.Vector3()) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.copy(position);
  mesh.castShadow = mesh.receiveShadow = true;
  parent.add(mesh);
  return mesh;
}

/** Many of one shape, each with its own size, turn and shade. */
function scatter(geometry, colours, places) {
  const mesh = new THREE.InstancedMesh(geometry, matte("white"), places.length);
  places.forEach((place, i) => {
    const matrix = new THREE.Matrix4().makeRotationY(i).setPosition(place);
    mesh.setMatrixAt(i, matrix.scale(new THREE.Vector3().setScalar(between(0.7, 1.4))));
    mesh.setColorAt(i, new THREE.Color(colours[i % colours.length]));
  });
  mesh.receiveShadow = true;
  scene.add(mesh);
}

/** Grass and flowers within the world, and woods and hills round it. */
function plant({ x: width, z: depth }) {
  const spot = (by) => new THREE.Vector3(between(-by, width + by), 0, between(-by, depth + by));
  const spots = (count, by = 0) => Array.from({ length: count }, () => spot(by));
  const past = (by) => (at) => Math.max(-at.x, -at.z, at.x - width, at.z - depth) > by;
  const trees = spots(2500, 25).filter(past(3));
  put(scene, new THREE.PlaneGeometry(4000, 4000).rotateX(-Math.PI / 2), matte("#7cad58"));
  scatter(new THREE.ConeGeometry(0.09, 0.5, 3, 1, true), ["#8cc45a", "#b5dc78"], spots(14000));
  const patch = new THREE.ConeGeometry(4, 0.06, 7, 1, true);
  scatter(patch, ["#75a753", "#84b45b", "#8ab85e"], spots(350));
  const petals = new THREE.OctahedronGeometry(0.08).translate(0, 0.12, 0);
  scatter(petals, ["#ffd84d", "#ffb3cf", "#ffe9a8"], spots(3000));
  const fir = new THREE.ConeGeometry(2, 7, 6).translate(0, 3.5, 0);
  scatter(fir, ["#2f6b43", "#3f7d4a", "#5b9146"], trees);
  const hill = new THREE.IcosahedronGeometry(26, 1).scale(1, 0.6, 1);
  scatter(hill, ["#5f9a55", "#79a862"], spots(160, 90).filter(past(45)));
}

/** A sheep has black spots and a herder a white band, so that both are seen to roll. */
function makeBall(actor) {
  const isHerder = actor.has(Component.Herder);
  const coat = isHerder ? (actor.appearance.owned ? "#1478e6" : "#f08a24") : "#fffaf0";
  const shape = new THREE.IcosahedronGeometry(actor.appearance.radius / 100, 3);
  const points = shape.attributes.position;
  const colours = Array.from({ length: points.count }, (_, i) => {
    const { x, y, z } = new THREE.Vector3().fromBufferAttribute(points, i).normalize();
    const isMarked = isHerder ? Math.abs(x + y) < 0.3 : Math.max(x, -y, z, -x) > 0.93;
    return new THREE.Color(isMarked ? (isHerder ? "white" : "#23272f") : coat).toArray();
  });
  shape.setAttribute("color", new THREE.Float32BufferAttribute(colours.flat(), 3));
  return put(scene, shape, new THREE.MeshStandardMaterial({ vertexColors: true, roughness: 0.6 }));
}

/** Posts and rails along an outline, and straw in a pen. */
function makeFence({ outline: { points, thickness }, properties }) {
  const [fence, wood] = [new THREE.Group(), matte("#a9763f")];
  const corners = (thickness > 0 ? points : [...points, points[0]]).map((point) => toScene(point));
  corners.slice(1).forEach((to, i) => {
    const [from, length] = [corners[i], corners[i].distanceTo(to)];
    const along = (share, height) => from.clone().lerp(to, share).setY(height);
    for (let post = 0, posts = Math.ceil(length / 2.5); post <= posts; post++)
      put(fence, new THREE.BoxGeometry(0.25, 1.5, 0.25), wood, along(post / posts, 0.75));
    for (const y of [0.55, 1.15])
      put(fence, new THREE.BoxGeometry(0.1, 0.18, length), wood, along(0.5, y)).lookAt(along(1, y));
  });
  const [x, z] = ["width", "height"].map((side) => properties.get(`pen.half_${side}`) / 50);
  if (x) put(fence, new THREE.BoxGeometry(x, 0.1, z), matte("#dcc587"));
  scene.add(fence);
  return fence;
}

const models = new Map();

function forget(actor) {
  models.get(actor)?.traverse((part) => part.geometry?.dispose() ?? part.material?.dispose());
  models.get(actor)?.removeFromParent();
  models.delete(actor);
}

function draw(actor, { position, heading }) {
  const isBody = actor.has(Component.Flock) || actor.has(Component.Herder);
  if (!isBody && !actor.outline) return;
  const at = toScene(position, isBody ? actor.appearance.radius / 100 : 0);
  if (!models.has(actor)) {
    models.set(actor, isBody ? makeBall(actor) : makeFence(actor));
    models.get(actor).position.copy(at);
  }
  const model = models.get(actor);
  // A ball that does not slip turns by the distance over its radius, about an axis across its way.
  const axis = UP.clone().cross(at.clone().sub(model.position));
  const angle = axis.length() / at.y;
  if (isBody) model.rotateOnWorldAxis(axis.normalize(), angle);
  else if (actor.outline.aligned) model.rotation.y = -THREE.MathUtils.degToRad(heading);
  model.position.copy(at);
}

function frame(client, held) {
  const holds = (...codes) => Number(codes.some((code) => held.has(code)));
  client.steer({
    x: holds("KeyD", "ArrowRight") - holds("KeyA", "ArrowLeft"),
    y: holds("KeyS", "ArrowDown") - holds("KeyW", "ArrowUp"),
  });
  for (const actor of client.replica.actors.values()) draw(actor, client.sample(actor));

  const focus = models.get(client.herder)?.position ?? sun.target.position;
  sun.target.position.copy(focus).round();
  sun.position.set(-30, 40, 20).add(sun.target.position);
  camera.position.set(0, 7.5, 16).add(focus);
  camera.lookAt(focus.x, 3, focus.z - 1);
  if (canvas.width !== innerWidth || canvas.height !== innerHeight) {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  }
  renderer.render(scene, camera);
  const { penned, goal, ends } = client.replica.standing;
  const left = Math.max(0, Math.ceil((ends - client.replica.tick) / TICKS_PER_SECOND));
  tell(`${penned} of ${goal} penned${ends ? ` · ${left} s` : ""}`);
}

try {
  const link = location.hash.slice(1) || "127.0.0.1:7777";
  const client = await connect(link, { name: "Roly", events: { despawned: forget } });
  const held = new Set();
  addEventListener("keydown", ({ code }) => held.add(code));
  addEventListener("keydown", (key) => key.code === "Space" && client.call({ name: "bark" }));
  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("blur", () => held.clear());
  plant(toScene(client.replica.size));
  renderer.setAnimationLoop(() => frame(client, held));
  throw await client.ended;
} catch (ended) {
  renderer.setAnimationLoop(null);
  tell(`No game: ${ended.message}.`);
}
