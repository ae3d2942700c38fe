// The sounds that every client has, by name.

import bark from "../../../../art/sounds/bark.ogg";
import bleat from "../../../../art/sounds/bleat.ogg";
import click from "../../../../art/sounds/click.ogg";
import coin from "../../../../art/sounds/coin.ogg";
import crash from "../../../../art/sounds/crash.ogg";
import horn from "../../../../art/sounds/horn.ogg";
import howl from "../../../../art/sounds/howl.ogg";
import hurdle from "../../../../art/sounds/hurdle.ogg";
import lose from "../../../../art/sounds/lose.ogg";
import pen from "../../../../art/sounds/pen.ogg";
import win from "../../../../art/sounds/win.ogg";

export const BUILT_IN_SOUNDS = new Map(
  Object.entries({ bark, bleat, click, coin, crash, horn, howl, hurdle, lose, pen, win }),
);
