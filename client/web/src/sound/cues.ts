// Which sounds the game calls for: those that the server names, and those that go with what changes
// from one frame to the next. The viewer has the same rules, in sound/cues.c.

import { type Call, Component, type Replica } from "drover-client";
import { add, clamp, distance, length, limit, subtract, type Vec2, ZERO } from "../geometry";
import type { Figure, Sight } from "../sight";
import type { Speaker } from "./speaker";

/** From the server. Its arguments are the sound's name and, unless it is heard everywhere, x and y. */
const CALL_PLAY_SOUND = "sound.play";

type Standing = Replica["standing"];

const EARSHOT_CM = 8000;
const FULL_PAN_CM = 3000;
const WIDEST_PAN = 0.8;
const FLEEING_CM_S = 320;
const BLEAT_PAUSE_S = 2.5;
/** In one frame. */
const MOST_CUES = 32;

/** A spectator, who is player 0, loses only when everyone does. */
function hasLost({ outcome, winner, teams, penned, goal }: Standing, player: number, team: number) {
  if (outcome === "team_won") return player !== 0 && winner !== team;
  if (outcome === "player_won") return player !== 0 && winner !== player;
  if (outcome !== "unsaid") return outcome === "lost";
  if (teams.length === 1) return penned < goal;
  return player !== 0 && teams.some(({ score }) => score > teams[team]?.score);
}

/** Lasts as long as its sight. */
export class Cues {
  private readonly due = new Map<string, { gain: number; pan: number }>();
  private listener = ZERO;
  private before?: { standing: Standing; hurdles: Figure[] };
  private nextBleatS = 0;

  constructor(private readonly sight: Sight) {}

  /** With no place, it is heard everywhere. Of one sound in one frame, the loudest is kept. */
  add(sound: string, at = this.listener) {
    const gain = Math.max(1 - distance(at, this.listener) / EARSHOT_CM, 0) ** 2;
    const pan = WIDEST_PAN * clamp((at.x - this.listener.x) / FULL_PAN_CM, -1, 1);
    if (gain > (this.due.get(sound)?.gain ?? 0) && this.due.size < MOST_CUES)
      this.due.set(sound, { gain, pan });
  }

  private hear({ actor, name, args: [sound, x, y] }: Call) {
    const source = this.sight.find(actor);
    if (name === "bark" && source) this.add("bark", source.position);
    if (name === CALL_PLAY_SOUND && typeof sound === "string")
      this.add(sound, typeof x === "number" && typeof y === "number" ? { x, y } : undefined);
  }

  /** Once a frame. With no speaker, what is due is dropped. */
  play(speaker: Speaker | undefined, calls: Call[], listener: Vec2, nowS: number) {
    const { replica, hurdles, session } = this.sight;
    this.listener = listener;
    for (const call of calls) this.hear(call);
    if (this.before) {
      this.watchStanding(this.before.standing, replica.standing);
      const known = new Set(this.before.hurdles);
      for (const hurdle of hurdles) if (!known.has(hurdle)) this.add("hurdle", hurdle.position);
      if (nowS >= this.nextBleatS) this.watchSheep(nowS);
    }
    if (session.hasFrame) this.before = { standing: replica.standing, hurdles };
    for (const [sound, { gain, pan }] of this.due) speaker?.play(session.art, sound, gain, pan);
    this.due.clear();
  }

  private watchStanding(before: Standing, now: Standing) {
    const { herder, session } = this.sight;
    const team = herder?.team ?? 0;
    const hasScored = (which: number) => now.teams[which]?.score > before.teams[which]?.score;
    if (before.phase === "playing" && now.phase === "over")
      this.add(hasLost(now, session.status.player, team) ? "lose" : "win");
    if (herder && now.started === before.started && now.penned === before.penned && hasScored(team))
      this.add("coin");
    if (now.penned <= before.penned) return;
    for (const { position, floor } of this.sight
      .all(Component.Pen)
      .filter((pen) => hasScored(pen.team)))
      this.add("pen", add(position, limit(subtract(this.listener, position), floor.half.x)));
  }

  /** However many sheep flee, one at a time speaks for them all. */
  private watchSheep(nowS: number) {
    for (const sheep of this.sight.figures) {
      if (sheep.isSheep && length(sheep.velocity) > FLEEING_CM_S) this.add("bleat", sheep.position);
    }
    if (this.due.has("bleat")) this.nextBleatS = nowS + BLEAT_PAUSE_S * (1 + Math.random());
  }
}
