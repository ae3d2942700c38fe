// A client's copy of what the game puts on its screen: the scene's controls, and its widgets. Their
// texts may be strangers': show them as text, and never as markup.

import { insist } from "./decode";
import type * as wire from "./generated/drover/v1/screen_pb";

const TYPES = ["text", "counter", "bar", "table", "menu"] as const;
const PLACES = ["left", "right", "top", "bottom", "centre"] as const;
/** In the order of the W3C's standard gamepad. */
export const PAD_NAMES: readonly string[] = [
  ...["A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "LS", "RS"],
  ...["D-pad up", "D-pad down", "D-pad left", "D-pad right"],
];

const MOST = { buttons: 8, widgets: 32, rows: 16, columns: 4, options: 12 };

export interface Button {
  readonly name: string;
  readonly label: string;
  /** A capital letter, a digit or "Space". */
  readonly key: string;
  /** An index into PAD_NAMES. */
  readonly pad: number;
}

export interface Controls {
  /** Otherwise these are the usual ones. */
  readonly declared: boolean;
  readonly bark: boolean;
  readonly use: boolean;
  /** That a player may have standing. */
  readonly hurdles: number;
  readonly buttons: readonly Button[];
}

const USUAL_CONTROLS: Controls = {
  declared: false,
  bark: true,
  use: true,
  hurdles: 3,
  buttons: [],
};

export interface MenuOption {
  readonly name: string;
  readonly label: string;
  readonly disabled: boolean;
}

export interface Widget {
  readonly id: string;
  readonly type: (typeof TYPES)[number];
  readonly at: (typeof PLACES)[number];
  /** 0xFFRRGGBB, or 0 to leave the choice to the client. */
  readonly colour: number;
  readonly label: string;
  readonly text: string;
  readonly value: number;
  readonly max: number;
  readonly columns: number;
  /** Row by row. If `headed`, the first row names the columns. */
  readonly cells: readonly string[];
  readonly headed: boolean;
  readonly options: readonly MenuOption[];
}

const fits = (text: string, bytes = 64) => new TextEncoder().encode(text).length <= bytes;
const isNamed = ({ name, label }: Button | MenuOption) => name !== "" && fits(name) && fits(label);

function tableIsSound({ columns, cells, headed }: wire.Widget): boolean {
  if (columns === 0) return cells.length === 0 && !headed;
  const rows = cells.length / columns - Number(headed);
  return (
    columns <= MOST.columns &&
    Number.isInteger(rows) &&
    rows >= 0 &&
    rows <= MOST.rows &&
    cells.every((cell) => fits(cell))
  );
}

function readWidget(widget: wire.Widget): Widget {
  const { id, colour, label, text, value, max, columns, cells, headed, options } = widget;
  // A type or a place that a later version has added counts as the first.
  const [type, at] = [TYPES[widget.type] ?? TYPES[0], PLACES[widget.place] ?? PLACES[0]];
  insist(
    isNamed({ name: id, label, disabled: false }) && fits(text, 256),
    "a widget has a bad text",
  );
  insist(
    Number.isFinite(value) && Number.isFinite(max) && (type !== "bar" || max > 0),
    "a widget has a bad number",
  );
  insist(tableIsSound(widget), "a table's cells do not fit it");
  insist(options.length <= MOST.options && options.every(isNamed), "a menu has bad options");
  return { id, type, at, colour, label, text, value, max, columns, cells, headed, options };
}

/** With at most two decimals. */
export function spellNumber(number: number): string {
  const size = Math.abs(number);
  const rounded = size < 1e13 ? (Math.sign(number) * Math.round(size * 100)) / 100 : number;
  const short = Number(rounded.toPrecision(15));
  return Math.abs(short) < 1e15 ? `${short}` : short.toExponential();
}

export class Screen {
  controls: Controls = USUAL_CONTROLS;
  /** In the order to show them in. Whatever changes is replaced by a new object. */
  widgets: readonly Widget[] = [];

  /** @internal */
  applyControls(controls?: wire.Controls): void {
    if (!controls) {
      this.controls = USUAL_CONTROLS;
      return;
    }
    const { bark, use, hurdles, buttons } = controls;
    const isSound = (button: Button) =>
      isNamed(button) && /^([A-Z0-9]|Space)$/.test(button.key) && button.pad < PAD_NAMES.length;
    insist(buttons.length <= MOST.buttons && buttons.every(isSound), "the scene has bad buttons");
    this.controls = { declared: true, bark, use, hurdles, buttons };
  }

  /** @internal */
  apply({ sources, fresh }: wire.Screen): void {
    const kept = sources.filter((source) => source > 0);
    insist(
      sources.length <= MOST.widgets &&
        sources.length === kept.length + fresh.length &&
        new Set(kept).size === kept.length &&
        kept.every((source) => source <= this.widgets.length),
      "the list of widgets does not follow from the last",
    );
    let next = 0;
    this.widgets = sources.map((source) =>
      source > 0 ? this.widgets[source - 1] : readWidget(fresh[next++]),
    );
  }

  /** @internal */
  offers(menu: string, option: string): boolean {
    const widget = this.widgets.find(({ id }) => id === menu);
    return (
      widget?.type === "menu" &&
      widget.options.some(({ name, disabled }) => name === option && !disabled)
    );
  }
}
