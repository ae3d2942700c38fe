// The vote on the next scene, on the result's card.

import type { Session } from "drover-client";
import { button, element, isolated, make, rebuild, setText, setTextOf, show } from "./dom";

/** A scene on offer is named after its file. */
export const titleOf = (scene: string) => scene.charAt(0).toUpperCase() + scene.slice(1);

function makeChoice(title: string, index: number, vote: () => void): HTMLElement {
  const choice = button("", "", vote);
  choice.classList.add("candidate");
  choice.append(make("kbd", "mouse", `${index + 1}`), isolated("", title), make("b", "figure"));
  return choice;
}

/** `current` gives the session at the time of a tap, which may be a later one. */
export function showVote(
  { company, replica, status }: Session,
  current: () => Session | undefined,
) {
  const { candidates } = company;
  // A tap that just misses a button must not close the card.
  element("vote").onclick ??= (event) => event.stopPropagation();
  show("vote", candidates.length > 0);
  setText("vote-title", status.player ? "Vote for the next scene" : "The players are voting");
  // The first is the present scene, which may be a level that players know only by its title.
  const titles = candidates.map(({ scene }, i) =>
    titleOf(i === 0 ? `${replica.sceneName} again` : scene),
  );
  rebuild("candidates", [titles, candidates[0]?.scene], () =>
    candidates.map(({ scene }, i) => makeChoice(titles[i], i, () => current()?.vote(scene))),
  );
  candidates.forEach(({ votes, chosen }, i) => {
    const choice = element("candidates").children[i] as HTMLButtonElement;
    choice.disabled = status.player === 0;
    choice.ariaPressed = `${chosen}`;
    setTextOf(choice.lastElementChild as HTMLElement, votes > 0 ? `${votes}` : "");
  });
}
