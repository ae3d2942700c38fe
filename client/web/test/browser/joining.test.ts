// Getting into a game from the page, and back into it.
//
// tests/system/web_joining_test.py bundles and runs this.

import { COMEBACK_PLAYS } from "./comeback";
import { SECURE_PLAYS } from "./secure";
import { testPlays } from "./stage";

testPlays("joining", { ...SECURE_PLAYS, ...COMEBACK_PLAYS });
