// What the lobby becomes on a server with rooms: the scenes on offer, each with its picture, the
// listed rooms, and a box for a code.

import type { ListedRoom } from "drover-client";
import { nowSeconds, type Wish } from "../connection";
import type { Directory } from "../directory";
import { drawPreview, fetchPreview } from "../picture/preview";
import { MAIN_ROOM, readCode } from "../room_link";
import type { Sight } from "../sight";
import { arrange, button, element, isolated, make, setText, setTextOf, show } from "./dom";
import { titleOf } from "./vote";

const MOST_ROOMS_SHOWN = 50;
const PICTURE_RETRY_S = 3;

/** Where a visitor wants to go: to a room that is there, or to a new one. */
export interface Way extends Pick<Wish, "open" | "spectator"> {
  room?: string;
  /** For if that room will not have them. */
  otherwise?: Way;
}

const counted = (players: number) => (players > 0 ? `${players} playing` : "");

class SceneCard {
  readonly card: HTMLElement;
  private readonly canvas = document.createElement("canvas");
  private readonly players = make("small", "count");
  private sight?: Sight;
  private fetchS = 0;
  private drawn = "";

  constructor(
    private readonly scene: string,
    private readonly directory: Directory,
    go: (way: Way) => void,
  ) {
    const title = titleOf(scene);
    const play = button("", `Play ${title}`, () => {
      const fresh = { open: { scene, listed: true } };
      const room = directory.bestRoomFor(scene)?.code;
      go(room ? { room, otherwise: fresh } : fresh);
    });
    play.className = "poster";
    const caption = make("span", "caption", isolated("", title), make("span", "go", "Play"));
    play.append(this.canvas, this.players, caption);
    const open = button("Private room", `Open a private room with ${title}`, () =>
      go({ open: { scene, warmUp: true } }),
    );
    open.className = "private";
    this.card = make("div", "scene", play, open);
  }

  show() {
    const rooms = this.directory.playing(this.scene);
    setTextOf(this.players, counted(rooms.reduce((sum, { players }) => sum + players, 0)));
    if (nowSeconds() >= this.fetchS) this.fetchPicture();
    const { canvas, sight } = this;
    if (!sight) return;
    // Files that the browser has kept from an earlier game come a moment later.
    sight.gallery.update(sight.session.art);
    const wanted = `${canvas.clientWidth} ${sight.gallery.serial}`;
    if (wanted === this.drawn) return;
    this.drawn = wanted;
    if (canvas.clientWidth > 0) drawPreview(canvas, sight);
    canvas.className = "drawn";
  }

  renewIfLacking() {
    if (this.sight?.session.art.files.some(({ bytes }) => !bytes)) this.fetchS = 0;
  }

  private async fetchPicture() {
    this.fetchS = Infinity;
    const sight = await fetchPreview(this.scene);
    if (sight) [this.sight, this.drawn] = [sight, ""];
    else this.fetchS = nowSeconds() + PICTURE_RETRY_S;
  }
}

export class Hall {
  private readonly code = element<HTMLInputElement>("code");
  /** Each lasts as long as what it shows, since one that is rebuilt under a finger loses the tap. */
  private readonly cards = new Map<string, SceneCard>();
  private rows = new Map<string, HTMLElement>();
  private shown?: ListedRoom[];

  constructor(
    private readonly directory: Directory,
    private readonly go: (way: Way) => void,
  ) {
    const join = () => {
      const room = readCode(this.code.value);
      if (room) go({ room });
      else this.code.focus();
    };
    element("join-code").addEventListener("click", join);
    this.code.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      event.stopPropagation();
      join();
    });
  }

  /** For each frame in which it is in sight. */
  show() {
    const { directory } = this;
    directory.refresh();
    const cards = directory.scenes.map((scene) => {
      const card = this.cards.get(scene) ?? new SceneCard(scene, directory, this.go);
      this.cards.set(scene, card);
      return card;
    });
    arrange(
      element("scenes"),
      cards.map(({ card }) => card),
    );
    for (const card of cards) card.show();
    if (this.shown !== directory.rooms) this.showRooms(directory.rooms);
  }

  /** For after a game, which may have brought files that a picture went without. */
  renewPictures() {
    for (const card of this.cards.values()) card.renewIfLacking();
  }

  /** In the server's order, so that rows do not jump about as players come and go. */
  private showRooms(listed: ListedRoom[]) {
    const rooms = listed.filter(({ code, players }) => players > 0 || code === MAIN_ROOM);
    this.shown = listed;
    this.rows = new Map(
      rooms.slice(0, MOST_ROOMS_SHOWN).map((room) => [room.code, this.row(room)]),
    );
    arrange(element("listed"), [...this.rows.values()]);
    setText("unlisted", `and ${rooms.length - this.rows.size} more, which Play will find for you`);
    show("unlisted", rooms.length > this.rows.size);
  }

  private row({ code, scene, players, warmUp }: ListedRoom): HTMLElement {
    const row =
      this.rows.get(code) ??
      make(
        "div",
        "listed",
        make("span", "", isolated("", ""), make("small", "quiet")),
        button("Watch", `Watch room ${code}`, () => this.go({ room: code, spectator: true })),
        button("Join", `Join room ${code}`, () => this.go({ room: code })),
      );
    const [title, facts] = row.children[0].children as HTMLCollectionOf<HTMLElement>;
    const name = code === MAIN_ROOM ? "Main room" : code;
    setTextOf(title, titleOf(scene));
    setTextOf(facts, `${name} · ${counted(players) || "nobody yet"}${warmUp ? " · warm-up" : ""}`);
    return row;
  }
}
