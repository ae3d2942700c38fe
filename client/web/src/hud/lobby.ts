// The card on which a visitor gives a name, picks a team, and chooses to play or to watch.

import type { Wish } from "../connection";
import type { Sight } from "../sight";
import { recall, remember } from "../storage";
import { badge, element, fitBytes, make, rebuild, setText, show } from "./dom";

const NAME_KEY = "drover.name";
const MOST_NAME_BYTES = 64;

const fitName = (typed: string) => fitBytes(typed.replace(/\p{Cc}/gu, " ").trim(), MOST_NAME_BYTES);

export class Lobby {
  private readonly form = element<HTMLFormElement>("lobby");
  private readonly name = element<HTMLInputElement>("name");
  private readonly password = element<HTMLInputElement>("password");
  /** For the teams behind the password. */
  private wasAsked = false;

  /**
   * `linkedTeam` is the link's. It holds where a password keeps the card from offering teams.
   * `fixed` is what a join token has already decided. `look` shows the game behind a password.
   */
  constructor(
    name: string | undefined,
    private linkedTeam: string | undefined,
    private readonly fixed: Pick<Wish, "name" | "team">,
    join: (wish: Wish) => void,
    look: (password: string) => void,
  ) {
    this.name.value = fixed.name ?? name ?? recall(NAME_KEY) ?? "";
    this.name.readOnly = fixed.name !== undefined;
    const submit = (spectator: boolean) => {
      if (!this.name.readOnly) remember(NAME_KEY, this.name.value);
      const chosen = new FormData(this.form).get("team") ?? this.linkedTeam;
      const team = spectator ? "" : String(chosen ?? "");
      join({
        name: fitName(this.name.value),
        team,
        spectator,
        password: this.password.value || undefined,
      });
    };
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      submit(false);
    });
    element("watch").addEventListener("click", () => submit(true));
    element("look").addEventListener("click", () => {
      this.wasAsked = true;
      look(this.password.value);
    });
  }

  get isOpen(): boolean {
    return !this.form.hidden;
  }

  open() {
    show("lobby", true);
    // On a phone the keyboard would cover the card.
    if (matchMedia("(pointer: fine)").matches) this.name.focus();
  }

  close() {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    show("lobby", false);
    setText("problem", "");
  }

  /** Says why the server would not have the visitor, and asks for what it needs. */
  explain(refusal: string, text: string) {
    setText("problem", text);
    if (refusal.includes("password")) {
      show("password-row", true);
      show("look", this.fixed.team === undefined);
    }
    if (refusal === "unknown_team" || refusal === "bad_name") this.linkedTeam = undefined;
  }

  offerTeams(sight: Sight) {
    const names = sight.replica.standing.teams.map(({ name }) => name);
    const choice = (value: string, ...label: (Node | string)[]) => {
      const input = Object.assign(document.createElement("input"), {
        type: "radio",
        name: "team",
        value,
        checked: value === "",
      });
      return make("label", "", input, ...label);
    };
    rebuild("choices", names, () =>
      names.length > 1 && this.fixed.team === undefined
        ? [
            choice("", "Any team"),
            ...names.map((name, team) => choice(name, badge(sight.teamLook(team)), name)),
          ]
        : [],
    );
    show("no-teams", names.length === 1 && this.wasAsked);
    show("look", false);
  }
}
