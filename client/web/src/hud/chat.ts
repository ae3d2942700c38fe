// The chat: new lines for a few seconds, and while it is open all of them and a box to write in.

import type { ChatLine, Session } from "drover-client";
import type { Mutes } from "../mutes";
import type { Sight } from "../sight";
import { arrange, badge, button, element, fitBytes, isolated, make, show } from "./dom";

const MOST_LINE_BYTES = 256;
const FRESH_S = 12;
const MOST_FRESH_LINES = 5;

export class Chat {
  private readonly log = element("chat-log");
  private readonly input = element<HTMLInputElement>("chat-text");
  private readonly rows = new WeakMap<ChatLine, { row: HTMLElement; sinceS: number }>();
  private session?: Session;
  private lastSent = "";

  constructor(private readonly mutes: Mutes) {
    element("chat-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.send();
    });
    addEventListener("keydown", (event) => this.isOpen && this.takeKey(event), { capture: true });
    element("field").addEventListener("pointerdown", () => this.close());
    this.input.addEventListener("input", () => {
      const fitted = fitBytes(this.input.value, MOST_LINE_BYTES);
      if (fitted !== this.input.value) this.input.value = fitted;
    });
  }

  get isOpen(): boolean {
    return !element("chat-form").hidden;
  }

  toggle() {
    if (this.isOpen) this.close();
    else if (this.session?.company.has("chat")) this.open();
  }

  /** What has been typed stays for the next time. */
  close() {
    this.input.blur();
    this.setOpen(false);
  }

  show(session: Session, sight: Sight, nowS: number) {
    this.session = session;
    show("chat-button", session.company.has("chat"));
    const rows = session.company.lines
      .filter(({ person }) => !this.mutes.has(person))
      .map((line) => this.rows.get(line) ?? this.add(line, session, sight, nowS));
    const shown = this.isOpen
      ? rows
      : rows.filter(({ sinceS }) => nowS - sinceS < FRESH_S).slice(-MOST_FRESH_LINES);
    // The log is laid out from the bottom, so that it stays at its newest line by itself.
    arrange(this.log, shown.map(({ row }) => row).reverse());
  }

  private open() {
    this.setOpen(true);
    this.input.focus();
  }

  /** While the chat is open the game hears no key, even if a click has taken the focus away. */
  private takeKey(event: KeyboardEvent) {
    event.stopPropagation();
    const hasFocus = element("chat").contains(document.activeElement);
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    else if (event.key === "Escape" && !event.isComposing) this.close();
    else if (!hasFocus && !event.ctrlKey && !event.metaKey) this.input.focus();
  }

  private setOpen(isOpen: boolean) {
    show("chat-form", isOpen);
    document.body.classList.toggle("chatting", isOpen);
  }

  private send() {
    const text = this.input.value.trim();
    if (text && !this.session?.chat(text)) return;
    [this.lastSent, this.input.value] = [text, ""];
    this.close();
  }

  private add(line: ChatLine, session: Session, sight: Sight, nowS: number) {
    const isRefusal = line.kind === "refusal";
    if (isRefusal) this.input.value ||= this.lastSent;
    const row = isRefusal ? make("p", "alarm", line.text) : this.makeRow(line, session, sight);
    const added = { row, sinceS: line.kind === "earlier" ? -Infinity : nowS };
    this.rows.set(line, added);
    return added;
  }

  private makeRow({ person, player, name, text }: ChatLine, { company }: Session, sight: Sight) {
    const row = make("p", "");
    if (person !== company.person) {
      const mute = button("Mute", `Mute ${name}`, () => {
        this.mutes.toggle(person);
        this.input.focus();
      });
      mute.classList.add("mute");
      row.append(mute);
    }
    const member = player && [...company.members.values()].find((one) => one.player === player);
    if (member && sight.replica.standing.teams.length > 1) {
      row.append(badge(sight.teamLook(member.team)));
    }
    row.append(isolated(person === company.person ? "speaker accent" : "speaker", name));
    if (!player) row.append(make("small", "quiet", " watching"));
    row.append(" ", isolated("", text));
    return row;
  }
}
