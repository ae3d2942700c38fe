// The scoreboard's list: each team with all its players, in sight or not, and then the spectators.
//
// A row lasts for as long as what it shows, since one that is rebuilt under a finger loses the tap.

import { Component, type Member, type Session } from "drover-client";
import { css } from "../art/paint";
import type { Mutes } from "../mutes";
import type { Sight } from "../sight";
import { arrange, badge, button, element, isolated, make, setTextOf, twice } from "./dom";

interface Row {
  row: HTMLElement;
  /** A team's score, or a player's barks. */
  figure: HTMLElement;
  button?: HTMLElement;
  /** A member's. */
  note?: HTMLElement;
}

const isYou = ({ player, person }: Member, { status, company }: Session) =>
  player === status.player && person === company.person;

function describe(member: Member, session: Session): string {
  const leads = member.player !== 0 && member.player === session.room?.leader;
  const notes = { you: isYou(member, session), leader: leads, bot: member.bot, away: member.away };
  return Object.entries(notes)
    .flatMap(([note, holds]) => (holds ? [note] : []))
    .join(", ");
}

/** Barks are a herder's property, so they are known only of those in sight. By team and name. */
function findBarks(sight: Sight): Map<string, number | undefined> {
  const barks = new Map<string, number | undefined>();
  for (const herder of sight.all(Component.Herder)) {
    const key = herder === sight.herder ? "you" : `${herder.team} ${herder.text("herder.name")}`;
    barks.set(key, barks.has(key) ? undefined : herder.number("herder.barks"));
  }
  return barks;
}

export class Roster {
  private readonly members = new WeakMap<Member, Row>();
  private readonly watching = make("li", "heading", make("span", "", "Watching"));
  private headings: Row[] = [];
  private headed?: Sight;
  /** The server takes a moment, and up to three seconds after another change. */
  private wantedTeam?: number;

  constructor(private readonly mutes: Mutes) {}

  show(session: Session, sight: Sight) {
    const { teams } = sight.replica.standing;
    if (this.headed !== sight || this.headings.length !== teams.length) {
      this.headings = teams.map((_, team) => this.makeHeading(team, session, sight));
      [this.headed, this.wantedTeam] = [sight, undefined];
    }
    const everyone = [...session.company.members.values()].sort(
      (a, b) =>
        Number(isYou(b, session)) - Number(isYou(a, session)) ||
        Number(a.bot) - Number(b.bot) ||
        a.player - b.player,
    );
    const own = everyone.find((member) => member.player && isYou(member, session));
    if (own?.team === this.wantedTeam) this.wantedTeam = undefined;
    const barks = session.screen.controls.bark ? findBarks(sight) : undefined;
    const rowsOf = (wanted: (member: Member) => boolean) =>
      everyone.filter(wanted).map((member) => {
        const key = member === own ? "you" : `${member.team} ${member.name}`;
        return this.showMember(member, session, member.player ? barks?.get(key) : undefined);
      });

    const ranked = [...teams.keys()].sort((a, b) => teams[b].score - teams[a].score);
    const rows = ranked.flatMap((team) => [
      this.showHeading(team, teams[team].score, session.company.has("team") ? own : undefined),
      ...rowsOf((member) => member.player !== 0 && member.team === team),
    ]);
    const spectators = rowsOf((member) => member.player === 0);
    if (spectators.length > 0) rows.push(this.watching, ...spectators);
    arrange(element("rows"), rows);
  }

  private makeHeading(team: number, session: Session, sight: Sight): Row {
    const { name } = sight.replica.standing.teams[team];
    const look = sight.teamLook(team);
    const join = button("Join", `Join ${name}`, () => {
      if (session.chooseTeam(name)) this.wantedTeam = team;
    });
    const figure = make("b", "figure");
    const row = make("li", "heading", badge(look), isolated("", name || "Everyone"), join, figure);
    row.style.background = css(look.colour, 0.35);
    return { row, figure, button: join };
  }

  /** `chooser` is the player, if they may change teams. */
  private showHeading(team: number, score: number, chooser?: Member): HTMLElement {
    const { row, figure, button: join } = this.headings[team];
    setTextOf(figure, `${score}`);
    if (join) {
      join.hidden = !chooser || chooser.team === team;
      setTextOf(join, this.wantedTeam === team ? "Joining…" : "Join");
    }
    return row;
  }

  private makeMember(member: Member, session: Session): Row {
    const { name, person, player, away } = member;
    const you = isYou(member, session);
    const note = make("small", "quiet");
    const figure = make("small", "quiet figure");
    const row = make("li", "", isolated(you ? "accent" : away ? "quiet" : "", name), note, figure);
    const isOther = person !== 0 && person !== session.company.person;
    const mute = isOther ? button("Mute", "", () => this.mutes.toggle(person)) : undefined;
    if (mute) row.append(mute);
    // One who stands in as leader cannot kick those who came before them.
    if ((isOther || away) && player > session.status.player && session.room) {
      const kick = make("button", "small leader", "Kick");
      kick.ariaLabel = `Kick ${name}`;
      twice(kick, () => session.kick(player));
      row.append(kick);
    }
    return { row, figure, note, button: mute };
  }

  private showMember(member: Member, session: Session, barks?: number): HTMLElement {
    const made = this.members.get(member) ?? this.makeMember(member, session);
    this.members.set(member, made);
    setTextOf(made.figure, barks === undefined ? "" : `${barks} bark${barks === 1 ? "" : "s"}`);
    if (made.note) setTextOf(made.note, describe(member, session));
    const verb = this.mutes.has(member.person) ? "Unmute" : "Mute";
    if (made.button && made.button.ariaLabel !== `${verb} ${member.name}`) {
      made.button.textContent = verb;
      made.button.ariaLabel = `${verb} ${member.name}`;
      made.button.classList.toggle("alarm", verb === "Unmute");
    }
    return made.row;
  }
}
