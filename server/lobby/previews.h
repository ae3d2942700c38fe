// What each scene on offer looks like, for a lobby's pictures.
//
// The server paints nothing. It runs the scene for a moment with nobody in it, and keeps the
// messages that a spectator would get. A client draws those as it would the game, so a designer's
// scene has a picture with nothing to author. Only a built-in scene's has its files of art, since
// those of others are for players alone. Use it from one thread.

#pragma once

#include "base/array.h"
#include "room/run/offers.h"

typedef struct Previews Previews;

// The offers are borrowed.
Previews *previews_create(Offers *offers);
// Null is fine.
void previews_destroy(Previews *previews);

// ServerMessages, each after its size as a varint, which are good until the next call. Null while
// they are being made on another thread, which the first call for a scene sets off.
const Bytes *previews_get(Previews *previews, const Offer *offer);
// For a scene whose files have changed.
void previews_forget(Previews *previews, const Offer *offer);
