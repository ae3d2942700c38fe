// Playing in the page: steering, buttons, widgets and what is drawn.
//
// tests/system/web_play_test.py bundles and runs this.

import { DRIVING_PLAYS } from "./driving";
import { FILE_PLAYS } from "./files";
import { GAME_PLAYS } from "./game";
import { SCREEN_PLAYS } from "./screens";
import { testPlays } from "./stage";

testPlays("playing", { ...GAME_PLAYS, ...SCREEN_PLAYS, ...DRIVING_PLAYS, ...FILE_PLAYS });
