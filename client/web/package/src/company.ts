// A client's copy of who is in its room, what they have said, and the vote. Names and lines are
// strangers' text: show them as text, and never as markup.

import { insist } from "./decode";
import type { Welcome } from "./generated/drover/v1/greeting_pb";
import type * as wire from "./generated/drover/v1/social_pb";

export const FEATURES = ["roster", "chat", "team", "vote", "widgets", "art"] as const;
export type Feature = (typeof FEATURES)[number];

const KEPT_LINES = 100;
const PLACE_LIMIT = 1 << 16;

export interface Member {
  /** The same whenever their key comes to this room; 0 for a bot. */
  readonly person: number;
  /** 0 for a spectator. */
  readonly player: number;
  readonly name: string;
  readonly team: number;
  readonly bot: boolean;
  /** Their place is held while they have no connection. */
  readonly away: boolean;
}

export interface ChatLine extends Pick<Member, "person" | "player" | "name"> {
  readonly text: string;
  /** "earlier" is from before this session. A "refusal" says why a line was not passed on. */
  readonly kind: "new" | "earlier" | "refusal";
}

export interface Candidate {
  readonly scene: string;
  readonly votes: number;
  /** By this client. */
  readonly chosen: boolean;
  /** It is played next unless the votes change. */
  readonly leading: boolean;
}

export class Company {
  /** Those that the server granted. */
  features: readonly string[] = [];
  /** This client's. */
  person = 0;
  /** By their places. A member who changes is replaced by a new object. */
  readonly members = new Map<number, Member>();
  /** The last hundred, oldest first. */
  readonly lines: ChatLine[] = [];
  /** Empty but between rounds. */
  candidates: readonly Candidate[] = [];

  has(feature: Feature): boolean {
    return this.features.includes(feature);
  }

  /** @internal */
  applyWelcome({ features, person }: Welcome): void {
    [this.features, this.person] = [features, Number(person)];
  }

  /** @internal */
  applyRoster({ members }: wire.Roster): void {
    for (const { place, vacant, person, player, name, team, bot, away } of members) {
      insist(place < PLACE_LIMIT, "the roster is too long");
      if (vacant) this.members.delete(place);
      else this.members.set(place, { person: Number(person), player, name, team, bot, away });
    }
  }

  /** @internal Returns the lines that it added. */
  applyChat({ lines, earlier, refusal }: wire.Chat): ChatLine[] {
    const before = this.lines.length;
    const kind = earlier ? "earlier" : "new";
    for (const { person, player, name, text } of lines) {
      this.lines.push({ person: Number(person), player, name, text, kind });
    }
    if (refusal) {
      this.lines.push({ person: 0, player: 0, name: "", text: refusal, kind: "refusal" });
    }
    const added = this.lines.slice(before);
    this.lines.splice(0, this.lines.length - KEPT_LINES);
    return added;
  }

  /** @internal */
  applyBallot({ candidates }: wire.Ballot): void {
    this.candidates = candidates;
  }
}
