// The meadow's sheep in plain JavaScript: cohesion, avoidance and alignment as docs/flocks.md gives
// them, with cruising and the fear of herders. Neighbours are found on a grid, and all is in typed
// arrays, so a step allocates nothing. There is no pen, contact or foresight.

export const SIDE_CM = 15000;
const NEIGHBOUR_CM = 750;
const BODY_CM = 50;
const RESPONSIVENESS = 2;
const AVOIDANCE = (RESPONSIVENESS * 200 ** 3) / 2;
const ALIGNMENT = 2;
const CRUISE_SPEED = 200;
const MAX_SPEED = 600;
const FEAR = 400;
const FEAR_CM = 1500;
// A ring of empty cells saves testing for the edges.
const COLUMNS = SIDE_CM / NEIGHBOUR_CM + 3;

/** @type {(x: number, y: number) => number} */
const cellAt = (x, y) => (((y / NEIGHBOUR_CM) | 0) + 1) * COLUMNS + ((x / NEIGHBOUR_CM) | 0) + 1;

export class Flock {
  /** @param {number} count */
  constructor(count) {
    this.count = count;
    this.x = Float64Array.from({ length: count }, () => Math.random() * SIDE_CM);
    this.y = Float64Array.from({ length: count }, () => Math.random() * SIDE_CM);
    this.vx = Float64Array.from({ length: count }, () => Math.random() - 0.5);
    this.vy = Float64Array.from({ length: count }, () => Math.random() - 0.5);
    this.ax = new Float64Array(count);
    this.ay = new Float64Array(count);
    this.firstInCell = new Int16Array(COLUMNS * COLUMNS);
    this.nextInCell = new Int16Array(count);
  }

  /**
   * @param {number} dt
   * @param {{x: number, y: number}[]} herders
   */
  step(dt, herders) {
    this.firstInCell.fill(-1);
    for (let i = 0; i < this.count; i++) {
      const cell = cellAt(this.x[i], this.y[i]);
      this.nextInCell[i] = this.firstInCell[cell];
      this.firstInCell[cell] = i;
    }
    for (let i = 0; i < this.count; i++) {
      this.followNeighbours(i);
      this.flee(i, herders);
    }
    for (let i = 0; i < this.count; i++) {
      this.move(i, dt);
    }
  }

  /** @param {number} i */
  followNeighbours(i) {
    const { x, y, vx, vy, firstInCell, nextInCell } = this;
    const cell = cellAt(x[i], y[i]);
    let count = 0;
    let pullX = 0;
    let pullY = 0;
    let pushX = 0;
    let pushY = 0;
    for (let row = cell - COLUMNS; row <= cell + COLUMNS; row += COLUMNS) {
      for (let near = row - 1; near <= row + 1; near++) {
        for (let j = firstInCell[near]; j >= 0; j = nextInCell[j]) {
          const dx = x[j] - x[i];
          const dy = y[j] - y[i];
          const squared = dx * dx + dy * dy;
          if (squared <= NEIGHBOUR_CM * NEIGHBOUR_CM) {
            const distance = Math.max(Math.sqrt(squared), BODY_CM);
            const push = AVOIDANCE / (distance * distance * distance);
            count++;
            pullX += RESPONSIVENESS * dx + ALIGNMENT * (vx[j] - vx[i]);
            pullY += RESPONSIVENESS * dy + ALIGNMENT * (vy[j] - vy[i]);
            pushX += push * dx;
            pushY += push * dy;
          }
        }
      }
    }
    const cruise = CRUISE_SPEED / (Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]) || 1) - 1;
    this.ax[i] = pullX / count - pushX + cruise * vx[i];
    this.ay[i] = pullY / count - pushY + cruise * vy[i];
  }

  /**
   * @param {number} i
   * @param {{x: number, y: number}[]} herders
   */
  flee(i, herders) {
    for (let h = 0; h < herders.length; h++) {
      const dx = this.x[i] - herders[h].x;
      const dy = this.y[i] - herders[h].y;
      const squared = dx * dx + dy * dy;
      if (squared > 0 && squared < FEAR_CM * FEAR_CM) {
        const fright = FEAR * (1 / Math.sqrt(squared) - 1 / FEAR_CM);
        this.ax[i] += fright * dx;
        this.ay[i] += fright * dy;
      }
    }
  }

  /**
   * A sheep turns back at the world's edge.
   * @param {number} i
   * @param {number} dt
   */
  move(i, dt) {
    const vx = this.vx[i] + this.ax[i] * dt;
    const vy = this.vy[i] + this.ay[i] * dt;
    const share = Math.min(1, MAX_SPEED / Math.sqrt(vx * vx + vy * vy));
    const x = this.x[i] + share * vx * dt;
    const y = this.y[i] + share * vy * dt;
    this.x[i] = Math.min(Math.max(x, 0), SIDE_CM);
    this.y[i] = Math.min(Math.max(y, 0), SIDE_CM);
    this.vx[i] = this.x[i] === x ? share * vx : -share * vx;
    this.vy[i] = this.y[i] === y ? share * vy : -share * vy;
  }
}
