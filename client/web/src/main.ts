// The page: a lobby over a view of the game, and then the game.
//
// The lobby watches as an onlooker, who takes no seat, and so learns the teams. Playing is a new
// connection. A link that ends in ?name=, ?team= or ?spectate skips the lobby, as a reload does.
// On a server with rooms the lobby is a hall to choose from, unless the link has a ?room=.

import { type Button, type Call, PAD_NAMES } from "drover-client";
import { decodeBuiltIn } from "./art/built_in";
import { Camera } from "./camera";
import { Connection, nowSeconds, type Pass, type Wish } from "./connection";
import { Directory } from "./directory";
import { Game } from "./game";
import { Gamepads } from "./gamepads";
import { add, length, limit, scale } from "./geometry";
import { Chat } from "./hud/chat";
import { showControls } from "./hud/controls";
import { element, make, setText, show } from "./hud/dom";
import { Hall, type Way } from "./hud/hall";
import { showLoading } from "./hud/loading";
import { Lobby } from "./hud/lobby";
import { Minimap } from "./hud/minimap";
import { addLine, explainReturn, showPing, showStatus } from "./hud/notices";
import { RoomCard } from "./hud/room";
import { Roster } from "./hud/roster";
import { showResult, showScoreBar } from "./hud/scores";
import { showVote } from "./hud/vote";
import { Widgets } from "./hud/widgets";
import { loadSecretKey } from "./identity";
import { fixedBy, reloadOnAnother, takeInvitation } from "./invitation";
import { Keyboard } from "./keyboard";
import { followLifecycle } from "./lifecycle";
import { Mutes } from "./mutes";
import { Easel } from "./picture/easel";
import { OVERLAYS } from "./picture/overlays";
import { recallWish } from "./place";
import { Pointers, TURN_STEP } from "./pointers";
import { linkedRoom, setLinkedRoom } from "./room_link";
import { Speaker } from "./sound/speaker";
import { keepTapsOnTarget } from "./taps";

/** The hint of the controls goes after so much steering or watching. */
const ENOUGH_PRACTICE_S = 6;

const MOST_CALLS = 1024;

const ONLOOKER: Wish = { spectator: true, onlooker: true };

class Page {
  private readonly camera = new Camera();
  private readonly easel = new Easel(element("field"), this.camera);
  private readonly pointers = new Pointers(this.easel.canvas, this.camera, () => this.game);
  private readonly keyboard = new Keyboard(
    (command) =>
      !this.lobby.isOpen && (!this.hasCardOpen || !["bark", "scores", "chat"].includes(command)),
    (command) => this.run(command),
    (digit) => this.vote(digit) || (this.isPlaying && this.widgets.chooseByDigit(digit)),
    (key) => this.isPlaying && this.press((button) => button.key === key),
  );
  private readonly gamepads = new Gamepads(
    (name) => this.takePad(name),
    (command) => this.run(command),
  );
  private readonly widgets = new Widgets();
  private readonly speaker = new Speaker((text) => addLine(text, false));
  /** Those since the last frame, for their sounds. A scene may call before it has been seen. */
  private readonly calls: Call[] = [];
  private readonly mutes = new Mutes();
  private readonly chat = new Chat(this.mutes);
  private readonly roster = new Roster(this.mutes);
  private readonly minimap = new Minimap(element("minimap"), (position) => {
    if (this.game?.spectator) this.game.lookAt(position);
  });
  private readonly overlays = OVERLAYS.map(({ name }) =>
    Object.assign(document.createElement("input"), { type: "checkbox", name }),
  );
  private readonly lobby: Lobby;
  private readonly hall: Hall;
  private readonly roomCard: RoomCard;
  private readonly fixedRoom?: string;
  /** Where to go if the room that was picked for the visitor will not have them. */
  private otherWay?: Way;
  private connection: Connection;
  private game?: Game;
  private framed = false;
  private lastS = nowSeconds();
  private practiceS = 0;
  private boardPinned = false;
  private resultDismissed = false;

  constructor(
    query: URLSearchParams,
    private readonly pass: Pass,
    private readonly directory: Directory,
  ) {
    const [name, team] = ["name", "team"].map((key) => query.get(key) ?? undefined);
    const join = (wish: Wish) => {
      this.lobby.close();
      this.connect(wish);
    };
    const look = (password: string) => this.connect({ ...ONLOOKER, password });
    this.lobby = new Lobby(name, team, fixedBy(pass), join, look);
    this.fixedRoom = fixedBy(pass).room;
    this.hall = new Hall(directory, (way) => this.go(way));
    this.roomCard = new RoomCard(directory, pass.serverKey, () => this.closeCards());
    const invited = ["name", "team", "spectate"].some((key) => query.has(key));
    const wish = recallWish() ?? (invited && { name, team, spectator: query.has("spectate") });
    if (!wish) this.lobby.open();
    this.connection = this.dial(wish || ONLOOKER);

    element("overlays").append(
      ...this.overlays.map((box, i) => make("label", "", box, `${i + 1} ${box.name}`)),
    );
    for (const button of document.querySelectorAll<HTMLElement>("[data-command]"))
      this.wire(button);
    // A finger beside the scoreboard puts it away, unless it has the result, which wants a vote.
    this.easel.canvas.addEventListener("touchstart", () => {
      this.boardPinned = false;
    });
    const click = ({ target }: Event) =>
      (target as Element).closest(".widget button, .candidate") && this.game?.cues.add("click");
    element("hud").addEventListener("click", click, { capture: true });
    keepTapsOnTarget();
    followLifecycle(() => this.connection);
  }

  frame() {
    const nowS = nowSeconds();
    const seconds = Math.min(nowS - this.lastS, 0.5);
    this.lastS = nowS;
    this.easel.fit();
    this.connection.update();
    this.followConnection();
    if (this.lobby.isOpen) this.showLobby();
    if (this.chat.isOpen) this.keyboard.release();
    if (this.chat.isOpen && this.lobby.isOpen) this.chat.close();

    const { game, keyboard, gamepads, pointers, easel } = this;
    if (!this.lobby.isOpen) gamepads.poll();
    const direction = limit(
      add(add(keyboard.direction, gamepads.direction), pointers.direction),
      1,
    );
    const zoom = keyboard.axis("closer", "further") + gamepads.axis("closer", "further");
    const { pointer } = pointers;
    game?.update({ direction, pointer, zoom }, nowS, seconds);
    const calls = this.calls.splice(0);
    game?.cues.play(this.lobby.isOpen ? undefined : this.speaker, calls, game.viewpoint, nowS);

    const overlays = this.overlays.filter((box) => box.checked).map((box) => box.name);
    if (game) game.draw(easel, pointer, overlays, nowS);
    else easel.drawGround();
    pointers.drawStick(easel);

    showLoading(game?.session.art);
    show("status", !game && !this.lobby.isOpen);
    show("hud", game !== undefined && !this.lobby.isOpen);
    if (!game) showStatus(this.connection);
    else if (!this.lobby.isOpen)
      this.showHud(game, game.spectator || length(direction) > 0 ? seconds : 0);
    else if (game.session.hasFrame) this.lobby.offerTeams(game.sight);
  }

  /** Whether keys are the game's, and not a card's. */
  private get isPlaying(): boolean {
    return this.game?.spectator === false && !this.lobby.isOpen && !this.hasCardOpen;
  }

  /** These two return whether the scene has a use for the press. */
  private press(isIt: (button: Button) => boolean): boolean {
    const button = this.game?.session.screen.controls.buttons.find(isIt);
    if (button) this.game?.session.press(button.name);
    return button !== undefined;
  }

  private takePad(name: string): boolean {
    if (!this.isPlaying) return false;
    if (name === "RS" && this.voteForNext()) return true;
    if (name === "LS" && !element("board").hidden) return this.joinNextTeam();
    if (name === "D-pad up") return this.widgets.pickNext(-1);
    if (name === "D-pad down") return this.widgets.pickNext(1);
    if (name === "A" && this.widgets.choosePicked()) return true;
    return this.press(({ pad }) => PAD_NAMES[pad] === name);
  }

  private get hasCardOpen(): boolean {
    return !element("menu").hidden || !element("room").hidden;
  }

  private closeCards() {
    show("menu", false);
    show("room", false);
    this.boardPinned = false;
  }

  private showLobby() {
    const { directory, lobby } = this;
    if (directory.hasRooms === undefined) directory.refresh();
    const hasRooms = directory.hasRooms === true && this.fixedRoom === undefined;
    if (lobby.arrange(hasRooms, linkedRoom(), this.game?.session.room?.scene)) this.hall.show();
  }

  private go({ room, open, spectator, otherwise }: Way) {
    const { name, password = this.connection.wish.password } = this.lobby.visitor();
    // The place that is given up is the one that the address names now.
    this.connection.leave();
    setLinkedRoom(room);
    this.lobby.close();
    this.connect({ name, password, open, spectator });
    this.otherWay = otherwise;
    show("room", open?.warmUp === true);
  }

  private returnToLobby(notice?: string) {
    this.connection.leave();
    if (linkedRoom() || this.directory.hasRooms) setLinkedRoom();
    this.closeCards();
    this.hall.renewPictures();
    this.lobby.open(notice);
    this.connect({ ...ONLOOKER, password: this.connection.wish.password });
  }

  private followRefusal() {
    const { ending, hasBeenIn } = this.connection;
    if (!ending) return;
    const notice = this.fixedRoom === undefined ? explainReturn(ending, linkedRoom()) : undefined;
    if (this.otherWay && !hasBeenIn && (notice || ending.refusal === "full"))
      this.go(this.otherWay);
    else if (notice) this.returnToLobby(notice);
  }

  private dial(wish: Wish): Connection {
    return new Connection(wish, this.pass, { called: (call) => this.hear(call) });
  }

  private connect(wish: Wish) {
    this.connection.leave();
    this.connection = this.dial(wish);
    this.otherWay = undefined;
    this.framed = false;
    this.practiceS = 0;
  }

  // A second finger on a button makes no click, and a player's first is on the stick.
  private wire(button: HTMLElement) {
    const run = (event: Event) => {
      event.stopPropagation();
      this.run(button.dataset.command ?? "");
    };
    if (button.parentElement?.id === "buttons") button.addEventListener("pointerdown", run);
    else button.addEventListener("click", run);
    button.addEventListener("mouseup", () => button.blur());
  }

  private followConnection() {
    this.followRefusal();
    const { session, ending, wish } = this.connection;
    if (ending?.retryS === Infinity && !this.lobby.isOpen) this.lobby.open();
    if (this.lobby.isOpen) this.lobby.explain(ending?.refusal ?? "", ending?.text ?? "");
    if (!session) {
      this.game = undefined;
    } else if (
      this.game?.session !== session ||
      this.game.sight.sceneSerial !== session.replica.sceneSerial
    ) {
      this.speaker.stop();
      this.game = new Game(session, wish.spectator === true, this.camera, wish.onlooker);
      if (this.framed) return;
      this.framed = true;
      this.camera.centre = scale(session.replica.size, 0.5);
      if (wish.spectator && !this.lobby.isOpen) this.camera.frameWorld(session.replica.size);
      else this.camera.frameHerder();
    }
  }

  private showHud(game: Game, practiceS: number) {
    const { sight, spectator, followed } = game;
    const over = sight.replica.standing.phase === "over";
    this.practiceS += practiceS;
    this.resultDismissed &&= over;
    document.body.classList.toggle("watching", spectator);
    setText(
      "role",
      `${spectator ? "Watching " : ""}${followed?.text("herder.name") ?? sight.replica.sceneName}`,
    );
    showPing(this.connection);
    element("sound").ariaPressed = `${this.speaker.isMuted}`;
    showScoreBar(sight);
    const player = {
      herds: sight.hasSheep,
      drives: sight.herder?.drives ?? false,
      onGamepad: this.gamepads.inUse,
    };
    showControls(game.session.screen.controls, player, (name) => this.game?.session.press(name));
    this.widgets.show(game.session);
    const hasResult = over && !this.resultDismissed;
    this.showBoard(game, hasResult || this.boardPinned || this.keyboard.holds("scores"));
    this.roomCard.show(game.session);
    this.chat.show(game.session, sight, nowSeconds());
    show("hint", this.practiceS < ENOUGH_PRACTICE_S && !over);
    for (const id of ["turn", "remove"]) show(id, game.hand?.nearest() !== undefined);
    this.minimap.draw(sight, this.camera);
  }

  private showBoard({ session, sight }: Game, wanted: boolean) {
    const { members, candidates } = session.company;
    setText("headcount", `${members.size || ""}`);
    show("board", wanted);
    if (!wanted) return;
    showResult(session, sight, candidates);
    showVote(session, () => this.game?.session);
    this.roster.show(session, sight);
  }

  private vote(digit: number): boolean {
    const session = this.game?.session;
    const candidate = session?.company.candidates[digit - 1];
    if (candidate) this.game?.cues.add("click");
    return candidate !== undefined && session?.vote(candidate.scene) === true;
  }

  private voteForNext(): boolean {
    const candidates = this.game?.session.company.candidates ?? [];
    return this.vote(((candidates.findIndex(({ chosen }) => chosen) + 1) % candidates.length) + 1);
  }

  private joinNextTeam(): boolean {
    const { teams = [] } = this.game?.sight.replica.standing ?? {};
    const next = teams[((this.game?.sight.herder?.team ?? 0) + 1) % teams.length];
    return teams.length > 1 && this.game?.session.chooseTeam(next.name) === true;
  }

  private hear(call: Call) {
    const { actor, name, args } = call;
    const [text] = args;
    if (!document.hidden && this.calls.length < MOST_CALLS) this.calls.push(call);
    const source = this.game?.sight.find(actor);
    if (name === "bark" && source) this.game?.traces.addBark(source);
    if ((name === "say" || name === "denied") && typeof text === "string")
      addLine(text, name === "denied");
  }

  private run(command: string) {
    const { game, pointers } = this;
    const hand = game?.hand;
    const overlay = this.overlays.find((box) => box.name === command);
    const hovered = pointers.pointer && game?.hurdleAt(pointers.pointer);
    if (overlay) overlay.checked = !overlay.checked;
    if (command === "menu" || command === "room") {
      const opens = command === "menu" ? !this.hasCardOpen : element("room").hidden;
      this.closeCards();
      show(command, opens);
    }
    if (command === "mute") this.speaker.toggle();
    if (command === "chat") this.chat.toggle();
    if (command === "board") {
      show("room", false);
      this.boardPinned = element("board").hidden;
      this.resultDismissed = !this.boardPinned;
    }
    if (command === "leave") this.returnToLobby();
    if (command === "bark" || command === "use") {
      if (game?.spectator) game.followNext();
      else game?.press(command);
    }
    if (command === "hurdle") hand?.placeAhead();
    if (command === "remove") hand?.remove(hovered ?? hand.nearest());
    if (command === "turn") hand?.turn(TURN_STEP, hovered ?? hand.nearest());
  }
}

const invitation = takeInvitation();
reloadOnAnother(invitation);
const directory = new Directory();
Promise.all([loadSecretKey(), directory.refresh()]).then(async ([secretKey]) => {
  // Only now, since a busy page could miss the time that the list of rooms has to come in.
  await decodeBuiltIn();
  const query = new URLSearchParams(location.search);
  const page = new Page(query, { ...invitation, secretKey }, directory);
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    page.frame();
  });
});
