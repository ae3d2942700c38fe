// What the page has round the field: the hall, chat, votes, their layout, and sound.
//
// tests/system/web_panels_test.py bundles and runs this.

import { LAYOUT_PLAYS } from "./layout";
import { ROOM_PLAYS } from "./rooms";
import { SOCIAL_PLAYS } from "./social";
import { SOUND_PLAYS } from "./sound";
import { testPlays } from "./stage";

testPlays("the panels", { ...SOCIAL_PLAYS, ...ROOM_PLAYS, ...LAYOUT_PLAYS, ...SOUND_PLAYS });
