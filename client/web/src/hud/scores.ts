// The round: the score and clock along the top, and the result.

import type { Candidate, Session } from "drover-client";
import { TICKS_PER_SECOND } from "../geometry";
import type { Sight } from "../sight";
import { badge, element, make, rebuild, setText, show } from "./dom";
import { titleOf } from "./vote";

const secondsLeft = ({ replica, tick }: Sight) => (replica.standing.ends - tick) / TICKS_PER_SECOND;

function showClock(sight: Sight) {
  const { phase, started, ends } = sight.replica.standing;
  const exact =
    ends > 0
      ? Math.min(secondsLeft(sight), (ends - started) / TICKS_PER_SECOND)
      : (sight.tick - started) / TICKS_PER_SECOND;
  const seconds = Math.max(Math.ceil(exact), 0);
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  show("clock", phase !== "none");
  setText("clock", phase === "playing" ? time : phase === "over" ? "finished" : "waiting");
  element("clock").classList.toggle("quiet", phase !== "playing");
  element("clock").classList.toggle("alarm", phase === "playing" && ends > 0 && seconds <= 30);
}

export function showScoreBar(sight: Sight) {
  const { phase, teams, penned, goal, flock } = sight.replica.standing;
  const pens = sight.countsPenning;
  const hasScore = pens || teams[0].score !== 0;
  const herded = sight.hasSheep ? "sheep" : "flock";
  show("bar", phase !== "none" || hasScore);
  setText("aim", pens ? `Drive the ${herded} into your pen` : "Have a look around");
  show("progress", teams.length === 1 && hasScore);
  element("progress").classList.toggle("pens", pens);
  showClock(sight);
  show("paused", sight.replica.standing.paused);

  const wanted = goal || flock;
  setText("score", `${teams[0].score}`);
  setText("goal", pens && teams[0].score === penned ? `of ${wanted} penned` : "points");
  element("filled").style.width = `${Math.min((100 * penned) / (wanted || 1), 100)}%`;

  const own = sight.herder?.team;
  const rivals = teams.length > 1 ? teams : [];
  rebuild("teams", [rivals, own], () =>
    rivals.map(({ name, score }, team) => {
      const label = make(
        "small",
        team === own ? "accent" : "quiet",
        team === own ? `${name} (you)` : name,
      );
      return make("div", "team", badge(sight.teamLook(team)), label, make("b", "", `${score}`));
    }),
  );
}

function playerWins(winner: number, { status, company }: Session): string {
  if (winner === status.player) return "You win!";
  const member = [...company.members.values()].find(({ player }) => player === winner);
  return `${member?.name ?? "Another player"} wins!`;
}

function title(session: Session, sight: Sight, ranked: { name: string; score: number }[]): string {
  const { phase, round, goal, penned, teams, outcome, winner } = sight.replica.standing;
  if (phase !== "over") return phase === "none" ? "Scores" : `Round ${round}`;
  if (outcome === "won" || outcome === "lost") return outcome === "won" ? "You win!" : "You lose";
  if (outcome === "player_won") return playerWins(winner, session);
  if (outcome === "team_won" && teams[winner]) return `${teams[winner].name} wins!`;
  if (ranked.length === 1)
    return goal > 0 && penned >= goal ? "The flock is home!" : "The round is over";
  return ranked[0].score === ranked[1].score ? "A draw" : `${ranked[0].name} wins!`;
}

/** The scoreboard's heading and foot, with the result if the round is over. */
export function showResult(session: Session, sight: Sight, candidates: readonly Candidate[]) {
  const { phase, teams, penned, flock, ends, result, outcome } = sight.replica.standing;
  const leader = candidates.slice(1).find(({ leading }) => leading);
  const seconds = Math.max(Math.ceil(secondsLeft(sight)), 1);
  const next = `${leader ? titleOf(leader.scene) : "The next round"} starts in ${seconds}`;
  const ranked = [...teams].sort((a, b) => b.score - a.score);
  const tally = sight.countsPenning ? `${penned} of a flock of ${flock} penned` : "";
  setText("result", result || title(session, sight, ranked));
  element("result").classList.toggle("alarm", outcome === "lost");
  element("result").classList.toggle("long", result.length > 24);
  setText("tally", result && outcome !== "unsaid" ? title(session, sight, ranked) : tally);
  setText("next", phase === "over" && ends > 0 ? next : "");
}
