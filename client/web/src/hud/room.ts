// The room's card: its code, link and QR code for friends, and its leader's choices. Also the banner
// of a warm-up, and the room's buttons under the list of who is on.

import type { Session } from "drover-client";
import { encode } from "uqr";
import type { Directory } from "../directory";
import { isOnlyLocal, linkTo, MAIN_ROOM } from "../room_link";
import { element, rebuild, setText, setTextOf, show, twice } from "./dom";
import { titleOf } from "./vote";

const MOST_BOTS = 16;
/** In modules: the standard's. */
const QUIET_ZONE = 4;
const MODULE_PX = 8;

function drawQrCode(canvas: HTMLCanvasElement, text: string) {
  const { size, data } = encode(text, { ecc: "M", border: QUIET_ZONE });
  canvas.width = canvas.height = size * MODULE_PX;
  const brush = canvas.getContext("2d") as CanvasRenderingContext2D;
  brush.scale(MODULE_PX, MODULE_PX);
  for (const [y, row] of data.entries()) {
    for (const [x, isDark] of row.entries()) {
      brush.fillStyle = isDark ? "#000" : "#fff";
      brush.fillRect(x, y, 1, 1);
    }
  }
}

/** A page that came over plain HTTP, as on a home network, has no `navigator.clipboard`. */
async function copy(field: HTMLInputElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.select();
    return document.execCommand("copy");
  }
}

export class RoomCard {
  private readonly link = element<HTMLInputElement>("room-link");
  private readonly scene = element<HTMLSelectElement>("room-scene");
  private readonly starts = [...document.querySelectorAll<HTMLElement>(".start")];
  private session?: Session;
  /** Quick taps add up, though the server has yet to answer the first. */
  private bots = 0;
  private shown?: Session["room"];

  constructor(
    private readonly directory: Directory,
    private readonly serverKey: string | undefined,
    started: () => void,
  ) {
    const on = (id: string, press: () => void) => element(id).addEventListener("click", press);
    on("room-link", () => this.link.select());
    on("copy", async () => {
      setText("copy", (await copy(this.link)) ? "Copied" : "Select it, and copy");
      setTimeout(() => setText("copy", "Copy link"), 2000);
    });
    show("share", "share" in navigator);
    on("share", () => navigator.share({ url: this.link.value }).catch(() => {}));
    on("fewer-bots", () => this.addBots(-1));
    on("more-bots", () => this.addBots(1));
    this.scene.addEventListener("change", () => this.session?.setRoomScene(this.scene.value));
    // Its arrows and letters choose a scene, and must not steer.
    this.scene.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") event.stopPropagation();
    });
    for (const start of this.starts) {
      const go = () => this.session?.startRoom() && started();
      twice(start, go, () => this.session?.room?.warmUp === false);
    }
  }

  show(session: Session) {
    const { room, leads, company } = session;
    this.session = session;
    document.body.classList.toggle("in-room", room !== undefined);
    document.body.classList.toggle("leading", leads);
    document.body.classList.toggle("warming-up", room?.warmUp === true);
    if (!room) return;
    const people = [...company.members.values()].filter(({ bot, away }) => !bot && !away);
    const leader = people.find(({ player }) => player !== 0 && player === room.leader)?.name;
    setText("awaited", leads || !leader ? "" : `until ${leader} starts`);
    setText("room-button", room.code === MAIN_ROOM ? "Invite" : room.code);
    for (const start of this.starts) {
      if (!start.dataset.asking) setTextOf(start, room.warmUp ? "Start" : "Restart");
    }
    if (element("room").hidden) return;

    setText("room-people", people.map(({ name }) => `\u2068${name}\u2069`).join(", "));
    setText("room-count", `${people.length} here:`);
    this.showInvitation(room.code, room.listed);
    this.showChoices(room, leads);
  }

  private addBots(change: number) {
    this.bots = Math.min(Math.max(this.bots + change, 0), MOST_BOTS);
    this.session?.setRoomBots(this.bots);
  }

  private showInvitation(code: string, isListed: boolean) {
    const link = linkTo(code, this.serverKey);
    setText("room-kind", isListed ? "Anyone can join this room" : "Your private room's code");
    if (this.link.value === link) return;
    this.link.value = link;
    setText("room-code", code);
    show("room-local", isOnlyLocal());
    drawQrCode(element("room-qr"), link);
  }

  private showChoices(room: NonNullable<Session["room"]>, leads: boolean) {
    if (this.directory.hasRooms === undefined) this.directory.refresh();
    // A script may have led the room to a scene that is not on offer.
    const scenes = [...new Set([...this.directory.scenes, room.scene])];
    rebuild("room-scene", [scenes, room.scene], () =>
      scenes.map((scene) => new Option(titleOf(scene), scene, false, scene === room.scene)),
    );
    if (this.shown !== room) [this.shown, this.bots] = [room, room.bots];
    this.scene.disabled = !leads;
    setText("room-bots", `${this.bots}`);
    setText("room-bots-label", room.warmUp ? "Bots, from the start" : "Bots");
  }
}
