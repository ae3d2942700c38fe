// The tick to draw. Frames come unevenly, so the clock does not follow them: it runs a little fast
// or slow until it is on average DELAY_TICKS behind them. It never goes back.

import { clamp, TICKS_PER_SECOND } from "../../common/geometry";
import { DELAY_TICKS } from "./actor";

const SPEED_FOR_EACH_TICK_OUT = 0.05;
const MOST_SPEED_CHANGE = 0.25;
/** Further behind than this, the clock skips ahead. */
const LONGEST_LAG_TICKS = 10;
/** How far past the newest frame to go on guessing. */
const LONGEST_GUESS_TICKS = 6;

export class DrawnClock {
  private newest: number | undefined;
  private setS = 0;
  private setTick = 0;
  private speed = 0;
  private lastTick = 0;

  noteFrame(tick: number, nowS: number): void {
    const reading = this.read(nowS);
    if (tick === this.newest) {
      // The server may be paused, and then a guess would be wrong for as long as it is.
      this.lastTick = Math.max(reading, tick);
      return;
    }
    const wanted = tick - DELAY_TICKS;
    const skips = this.newest === undefined || wanted - reading > LONGEST_LAG_TICKS;
    this.newest = tick;
    this.setS = nowS;
    this.setTick = skips ? wanted : reading;
    const change = (wanted - this.setTick) * SPEED_FOR_EACH_TICK_OUT;
    this.speed = 1 + clamp(change, -MOST_SPEED_CHANGE, MOST_SPEED_CHANGE);
    this.lastTick = tick + LONGEST_GUESS_TICKS;
  }

  read(nowS: number): number {
    const ticks = Math.max(0, nowS - this.setS) * TICKS_PER_SECOND * this.speed;
    return Math.min(this.setTick + ticks, this.lastTick);
  }
}
