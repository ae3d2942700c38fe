// Draws what /api/map and /api/walls give, and finds what is at a point of that picture.
// A camera has the world's `x` and `y` at the middle of the canvas, and a `scale` in pixels a cm.

const COLOURS = {
  outside: "#22382a", ground: "#5d8a4a", wall: "#b9b19c", obstacle: "#8a5a2e", fence: "#e8d49a",
  sheep: "#fbf7ec", body: "#7fd0ff", herder: "#ff9a3c", marker: "#1d2b20", chosen: "#ffe14d", text: "#ffffff",
};
const SLACK_PIXELS = 9;
const MOST_LABELS = 40;

const has = (figure, component) => figure.components.includes(component);
export const isObstacle = (figure) => Boolean(figure?.outline) && has(figure, "obstacle");

function trace(path, { points, thickness }) {
  for (let i = 0; i < points.length; i += 2) {
    path[i === 0 ? "moveTo" : "lineTo"](points[i], points[i + 1]);
  }
  if (thickness === 0) {
    path.closePath();
  }
  return path;
}

function pathOf({ x, y, heading, outline }) {
  const path = new Path2D();
  path.addPath(trace(new Path2D(), outline), new DOMMatrix().translate(x, y).rotate(outline.aligned ? heading : 0));
  return path;
}

function* dotsOf({ dots = [] }) {
  for (let i = 0; i < dots.length; i += 5) {
    const [id, x, y, radius, flocks] = dots.slice(i, i + 5);
    yield { id, x, y, radius, flocks };
  }
}

/** One pixel for each cell, brighter as it is fuller. */
function densityImage({ density }) {
  const image = new ImageData(density[0].length, density.length);
  const bits = [...density.join("")].map((digit) => Number.parseInt(digit, 36));
  const most = bits.reduce((a, b) => Math.max(a, b));
  bits.forEach((count, i) => image.data.set([251, 247, 236, count && 50 + 205 * count / most], 4 * i));
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export class MapPicture {
  /** The last answer of /api/map, and the `box` that it was asked for. */
  survey = null;
  #walls = [];
  // A large map's walls take long to draw, so they are drawn again only when the camera has moved.
  #ground = document.createElement("canvas");
  #groundKey = "";

  constructor(canvas, camera) {
    this.canvas = canvas;
    this.camera = camera;
    this.context = canvas.getContext("2d");
  }

  clear() {
    this.survey = null;
    this.#walls = [];
    this.#groundKey = "";
  }

  /** Outlines of one thickness share a path, so that no seam shows between them. */
  addWalls(outlines) {
    const paths = new Map();
    for (const outline of outlines) {
      paths.set(outline.thickness, trace(paths.get(outline.thickness) ?? new Path2D(), outline));
    }
    this.#walls.push(...paths);
  }

  /** What is at a place in the world, the smallest first. */
  actorsAt(place) {
    const { context, survey } = this;
    if (!survey) {
      return [];
    }
    const slack = SLACK_PIXELS / this.camera.scale;
    const gap = (actor) => Math.hypot(actor.x - place.x, actor.y - place.y);
    const near = [...survey.figures, ...dotsOf(survey)]
      .filter((actor) => gap(actor) < Math.max(slack, actor.outline ? 0 : actor.radius))
      .sort((a, b) => gap(a) - gap(b));
    context.resetTransform();
    const around = survey.figures.filter((figure) => figure.outline && !near.includes(figure)).filter((figure) => {
      const path = pathOf(figure);
      context.lineWidth = figure.outline.thickness + slack;
      return context.isPointInStroke(path, place.x, place.y)
        || (figure.outline.thickness === 0 && context.isPointInPath(path, place.x, place.y));
    });
    return [...near, ...around.reverse()];
  }

  /** `ghosts` are figures at the places that they are being moved to. */
  draw(chosen, ghosts) {
    const { canvas, context, survey } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (width === 0 || height === 0) {
      return;
    }
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    this.#drawGround();
    if (!survey) {
      return;
    }
    this.#enterWorld(context);
    survey.figures.filter((figure) => figure.floor).forEach((pen) => this.#drawFloor(pen));
    this.#drawCrowd();
    survey.figures.forEach((figure) => this.#drawFigure(figure));
    context.globalAlpha = 0.6;
    ghosts.forEach((ghost) => this.#drawFigure(ghost, COLOURS.chosen));
    context.globalAlpha = 1;
    if (chosen) {
      this.#drawChoice(chosen);
    }
    this.#drawWords();
  }

  #enterWorld(context) {
    const { x, y, scale } = this.camera;
    const zoom = scale * devicePixelRatio;
    context.setTransform(zoom, 0, 0, zoom, this.canvas.width / 2 - x * zoom, this.canvas.height / 2 - y * zoom);
    context.lineCap = context.lineJoin = "round";
  }

  #paint(context, path, thickness, colour) {
    context.fillStyle = context.strokeStyle = colour;
    context.lineWidth = Math.max(thickness, 2 / this.camera.scale);
    context[thickness > 0 ? "stroke" : "fill"](path);
  }

  #drawGround() {
    const { width, height } = this.canvas;
    const key = JSON.stringify([this.camera, width, height, this.#walls.length, this.survey?.width]);
    if (key !== this.#groundKey) {
      this.#groundKey = key;
      const context = Object.assign(this.#ground, { width, height }).getContext("2d");
      context.fillStyle = COLOURS.outside;
      context.fillRect(0, 0, width, height);
      this.#enterWorld(context);
      context.fillStyle = COLOURS.ground;
      context.fillRect(0, 0, this.survey?.width ?? 0, this.survey?.height ?? 0);
      this.#walls.forEach(([thickness, path]) => this.#paint(context, path, thickness, COLOURS.wall));
    }
    this.context.resetTransform();
    this.context.drawImage(this.#ground, 0, 0);
  }

  #disc({ x, y, radius }, leastPixels, colour) {
    const { context } = this;
    context.fillStyle = colour;
    context.beginPath();
    context.arc(x, y, Math.max(radius, leastPixels / this.camera.scale), 0, 2 * Math.PI);
    context.fill();
  }

  #drawFloor({ x, y, heading, floor: [right, down] }) {
    const outline = { points: [-right, -down, right, -down, right, down, -right, down], thickness: 0, aligned: true };
    this.#paint(this.context, pathOf({ x, y, heading, outline }), 0, `${COLOURS.fence}55`);
  }

  #drawCrowd() {
    const { survey } = this;
    if (survey.density) {
      survey.image ??= densityImage(survey);
      this.context.drawImage(survey.image, survey.box.left, survey.box.top, survey.box.width, survey.box.height);
    }
    for (const dot of dotsOf(survey)) {
      this.#disc(dot, dot.flocks ? 1.5 : 2.5, dot.flocks ? COLOURS.sheep : COLOURS.body);
    }
  }

  #drawFigure(figure, colour = undefined) {
    const { context } = this;
    if (figure.outline) {
      const { thickness, solid } = figure.outline;
      const own = isObstacle(figure) ? COLOURS.obstacle : COLOURS.fence;
      const path = pathOf(figure);
      this.#paint(context, path, thickness, colour ?? own + (solid ? "" : "77"));
      context.stroke(path); // so that a small one still shows
    } else if (has(figure, "herder")) {
      this.#disc(figure, 4, colour ?? COLOURS.herder);
    } else {
      this.#disc({ ...figure, radius: 0 }, 3, colour ?? COLOURS.marker);
    }
  }

  #drawChoice(actor) {
    const { context, camera } = this;
    const ring = new Path2D();
    ring.arc(actor.x, actor.y, actor.radius + 6 / camera.scale, 0, 2 * Math.PI);
    context.strokeStyle = COLOURS.chosen;
    context.lineWidth = 2 / camera.scale;
    context.stroke(actor.outline ? pathOf(actor) : ring);
  }

  /** Players' names, other names while they are few, and a scale. */
  #drawWords() {
    const { context, camera, canvas: { clientWidth, clientHeight }, survey: { figures } } = this;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "center", fillStyle: COLOURS.text,
      strokeStyle: COLOURS.outside, lineWidth: 3 });
    const named = [...figures.filter((figure) => figure.player), ...figures.filter((figure) => !figure.player && figure.name)];
    const taken = [];
    for (const figure of named.slice(0, MOST_LABELS)) {
      const text = figure.player || figure.name;
      const x = clientWidth / 2 + (figure.x - camera.x) * camera.scale;
      const middle = clientHeight / 2 + (figure.y - camera.y) * camera.scale;
      const y = middle + (middle < 20 ? 16 : -8);
      const half = Math.min(context.measureText(text).width, 120) / 2;
      if (!taken.some((other) => Math.abs(other.x - x) < other.half + half + 4 && Math.abs(other.y - y) < 13)) {
        taken.push({ x, y, half });
        context.strokeText(text, x, y, 120);
        context.fillText(text, x, y, 120);
      }
    }
    const metres = 10 ** Math.floor(Math.log10(1.5 / camera.scale));
    context.textAlign = "left";
    context.fillRect(10, clientHeight - 12, metres * 100 * camera.scale, 2);
    context.fillText(`${metres.toLocaleString("en")} m`, 10, clientHeight - 17);
  }
}
