// The widgets that scripts show, each in one of five regions that the style sheet lays out. Their
// words reach the page only as text nodes.

import { type MenuOption, type Session, spellNumber, type Widget } from "drover-client";
import { css } from "../art/paint";
import { arrange, element, isolated, make, setTextOf } from "./dom";

const PLACES: readonly Widget["at"][] = ["left", "right", "top", "bottom", "centre"];

/** So many options have a digit, counted through all the menus. */
const DIGITS = 9;
const REGIONS = PLACES.map((place) => `at-${place}`);
const NUMERIC = /^[-+]?[\d.:]*%?$/;

interface Offer {
  menu: string;
  option: MenuOption;
  button: HTMLButtonElement;
}

function makeTable({ columns, cells, headed }: Widget): HTMLElement {
  const body = cells.slice(headed ? columns : 0);
  const isNumeric = (column: number) =>
    body.every((cell, i) => i % columns !== column || NUMERIC.test(cell));
  const table = make("table", "");
  // Words give way to numbers.
  const widths = cells
    .slice(0, columns)
    .map((_, i) => (isNumeric(i) ? "minmax(min-content, auto)" : "minmax(2em, auto)"));
  table.style.gridTemplateColumns = widths.join(" ");
  for (let at = 0; at < cells.length; at += columns) {
    const tag = headed && at === 0 ? "th" : "td";
    const row = cells.slice(at, at + columns);
    table.append(
      make(
        "tr",
        "",
        ...row.map((cell, i) => make(tag, isNumeric(i) ? "number" : "", isolated("", cell))),
      ),
    );
  }
  return table;
}

function makeBar({ value, max, label }: Widget): HTMLElement[] {
  const share = Math.min(Math.max(value / max, 0), 1);
  const filled = make("div", "");
  filled.style.width = `${share * 100}%`;
  const track = make("div", "track", filled);
  Object.assign(track, { role: "meter", ariaLabel: label, ariaValueNow: `${share * 100}` });
  const figure = max === 1 ? "" : `${spellNumber(value)} / ${spellNumber(max)}`;
  return [make("small", "", figure), track];
}

function makeContent(widget: Widget): HTMLElement[] {
  if (widget.type === "counter") return [make("b", "", spellNumber(widget.value))];
  if (widget.type === "bar") return makeBar(widget);
  if (widget.type === "table") return [makeTable(widget)];
  return widget.type === "text" ? [isolated("words", widget.text)] : [];
}

export class Widgets {
  private shown: readonly Widget[] = [];
  /** By id. A panel and its buttons stay while their words change, so that no tap is lost. */
  private panels = new Map<string, HTMLElement>();
  private offers: Offer[] = [];
  private session?: Session;
  /** The button that a gamepad has picked out. */
  private picked?: HTMLButtonElement;

  constructor() {
    // Fitting changes sizes, which an observer must leave to the next frame.
    const sizes = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    for (const id of REGIONS) sizes.observe(element(id));
  }

  show(session: Session) {
    const { widgets } = session.screen;
    if (this.session === session && this.shown === widgets) return;
    const [before, oldPanels, oldOffers] = [this.shown, this.panels, this.offers];
    [this.session, this.shown, this.panels] = [session, widgets, new Map()];
    this.offers = widgets.flatMap((widget) => this.listOffers(widget, oldOffers));
    for (const widget of widgets) {
      const panel = oldPanels.get(widget.id) ?? make("section", "");
      this.panels.set(widget.id, panel);
      if (!before.includes(widget)) this.fill(panel, widget);
    }
    for (const place of PLACES) {
      const here = widgets.filter(({ at }) => at === place);
      arrange(
        element(`at-${place}`),
        here.flatMap(({ id }) => this.panels.get(id) ?? []),
      );
    }
    this.offers.forEach(({ option, button }, i) => {
      button.disabled = option.disabled || session.status.player === 0;
      setTextOf(button.firstElementChild as HTMLElement, i < DIGITS ? `${i + 1}` : "");
      setTextOf(button.lastElementChild as HTMLElement, option.label);
    });
    this.fit();
  }

  /** These three return whether the press was the menus'. */
  chooseByDigit(digit: number): boolean {
    const offer = this.session?.status.player ? this.offers[digit - 1] : undefined;
    offer?.button.click();
    return offer !== undefined;
  }

  pickNext(step: 1 | -1): boolean {
    const buttons = this.offers.map(({ button }) => button).filter(({ disabled }) => !disabled);
    // One stop of the round picks nothing, which gives the gamepad's A back to the game.
    const stops = [...buttons, undefined];
    const at = stops.indexOf(this.picked);
    this.pick(stops.at(((at < 0 ? buttons.length : at) + step) % stops.length));
    return buttons.length > 0;
  }

  choosePicked(): boolean {
    const picked = this.picked?.isConnected ? this.picked : undefined;
    picked?.click();
    this.pick(undefined);
    return picked !== undefined;
  }

  private pick(button?: HTMLButtonElement) {
    this.picked?.classList.remove("picked");
    this.picked = button;
    button?.classList.add("picked");
    button?.scrollIntoView({ block: "nearest" });
  }

  private listOffers({ id: menu, type, options }: Widget, old: Offer[]): Offer[] {
    return (type === "menu" ? options : []).map((option) => {
      const at = old.findIndex((one) => one.menu === menu && one.option.name === option.name);
      const button = at < 0 ? this.makeButton(menu, option.name) : old.splice(at, 1)[0].button;
      return { menu, option, button };
    });
  }

  private makeButton(menu: string, option: string): HTMLButtonElement {
    const button = make("button", "", make("kbd", "mouse"), isolated("", ""));
    button.addEventListener("click", () => {
      button.blur();
      this.session?.choose(menu, option);
    });
    return button as HTMLButtonElement;
  }

  private fill(panel: HTMLElement, widget: Widget) {
    panel.className = `panel widget ${widget.type}`;
    panel.dataset.id = widget.id;
    panel.style.setProperty("--tint", widget.colour ? css(widget.colour & 0xffffff) : null);
    const buttons = this.offers
      .filter(({ menu }) => menu === widget.id)
      .map(({ button }) => button);
    arrange(panel, [isolated("label", widget.label), ...makeContent(widget), ...buttons]);
  }

  /** Tells the style sheet which regions must scroll. */
  private fit() {
    for (const region of REGIONS.map((id) => element(id))) {
      region.classList.toggle("scrolls", region.scrollHeight > region.clientHeight + 1);
    }
  }
}
