// The card on which a visitor gives a name, picks a team, and chooses to play or to watch. On a server
// with rooms, and with no room in the link, it holds the hall instead, once the visitor is let in.

import type { Wish } from "../connection";
import { MAIN_ROOM } from "../room_link";
import type { Sight } from "../sight";
import { recall, remember } from "../storage";
import { badge, element, fitBytes, make, rebuild, setText, show } from "./dom";
import { titleOf } from "./vote";

const NAME_KEY = "drover.name";
const MOST_NAME_BYTES = 64;
/** After these, no room would have the visitor. */
const LOCKED_OUT = /password|bad_token|banned|server|handshake|guesses/;

const fitName = (typed: string) => fitBytes(typed.replace(/\p{Cc}/gu, " ").trim(), MOST_NAME_BYTES);

export class Lobby {
  private readonly form = element<HTMLFormElement>("lobby");
  private readonly name = element<HTMLInputElement>("name");
  private readonly password = element<HTMLInputElement>("password");
  /** For the teams behind the password. */
  private wasAsked = false;
  private leadsToHall = false;
  private isLocked = false;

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
      const { name, password } = this.visitor();
      if (this.leadsToHall) {
        if (this.isLocked) look(password ?? "");
        return;
      }
      const chosen = new FormData(this.form).get("team") ?? this.linkedTeam;
      const team = spectator ? "" : String(chosen ?? "");
      join({ name, team, spectator, password });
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

  /** Who they have said that they are. */
  visitor(): Pick<Wish, "name" | "password"> {
    if (!this.name.readOnly) remember(NAME_KEY, this.name.value);
    return { name: fitName(this.name.value), password: this.password.value || undefined };
  }

  /** `room` is the link's. Returns whether the hall is in sight. */
  arrange(hasRooms: boolean, room: string | undefined, scene: string | undefined): boolean {
    this.leadsToHall = hasRooms && !room;
    const showsHall = this.leadsToHall && !this.isLocked;
    const place = room === MAIN_ROOM ? "The main room" : `Room ${room}`;
    this.form.classList.toggle("before-hall", this.leadsToHall);
    this.form.classList.toggle("hall", showsHall);
    setText("play", this.leadsToHall ? "Enter" : "Play");
    setText("invited", room && hasRooms ? `${place}${scene ? ` · ${titleOf(scene)}` : ""}` : "");
    show("to-hall", hasRooms && room !== undefined);
    return showsHall;
  }

  /** `notice` says why the visitor is back here, and stays until they go on. */
  open(notice = "") {
    setText("notice", notice);
    show("lobby", true);
    this.form.scrollTop = 0;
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
    this.isLocked = LOCKED_OUT.test(refusal) || (this.isLocked && !refusal.endsWith("full"));
    if (refusal.includes("password")) {
      show("password-row", true);
      show("look", this.fixed.team === undefined);
    }
    // A browser may have filled it in unseen, for a server that no longer has one.
    if (refusal === "wrong_server" && this.password.value) show("password-row", true);
    if (refusal === "unknown_team" || refusal === "bad_name") this.linkedTeam = undefined;
  }

  offerTeams(sight: Sight) {
    this.isLocked = false;
    show("motto", this.leadsToHall || sight.countsPenning);
    if (this.leadsToHall) return;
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
