// Turns the mouse, fingers and keys on the map into panning, zooming, clicks and drags.

const CLICK_PIXELS = 5;
const KEY_STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

/**
 * `map` has pan(dx, dy), zoom(factor, point), click(point), and grab(point, isFinger). That gives
 * nothing, or a drag with move(point), drop() and cancel(). Points are pixels of the canvas.
 */
export function listenForGestures(canvas, map) {
  const pointers = new Map();
  let press = null; // of a lone pointer
  const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  function cancel() {
    press?.drag?.cancel();
    press = null;
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) {
      return;
    }
    canvas.setPointerCapture(event.pointerId);
    const point = pointOf(event);
    pointers.set(event.pointerId, point);
    cancel();
    if (pointers.size === 1) {
      press = { point, hasMoved: false, drag: map.grab(point, event.pointerType === "touch") };
    }
  };

  canvas.onpointermove = (event) => {
    const [point, before] = [pointOf(event), pointers.get(event.pointerId)];
    if (!before || (press && !press.hasMoved && distance(point, press.point) < CLICK_PIXELS)) {
      return;
    }
    pointers.set(event.pointerId, point);
    const other = [...pointers.values()].find((one) => one !== point);
    if (other) {
      map.zoom(Math.max(distance(point, other), 1) / Math.max(distance(before, other), 1), other);
    } else if (press?.drag) {
      press.drag.move(point);
    } else {
      map.pan(point.x - before.x, point.y - before.y);
    }
    press &&= { ...press, hasMoved: true };
  };

  canvas.onpointerup = (event) => {
    pointers.delete(event.pointerId);
    if (press?.hasMoved) {
      press.drag?.drop();
    } else if (press) {
      map.click(press.point);
    }
    press = null;
  };

  canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    cancel();
  };

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    map.zoom(2 ** (-event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 300 : 9)), pointOf(event));
  }, { passive: false });

  canvas.onkeydown = (event) => {
    if (event.key === "Escape") {
      pointers.clear();
      cancel();
    } else if (KEY_STEPS[event.key]) {
      event.preventDefault();
      map.pan(...KEY_STEPS[event.key]);
    }
  };
}
