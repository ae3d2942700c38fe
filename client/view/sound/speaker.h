// Plays sounds through SDL_mixer, by name: the scene's file if it has come, or else the built-in.
//
// Voices are few, and all are turned down together as more play, so their sum never clips.

#pragma once

#include "model/art.h"

typedef struct Speaker Speaker;

// It starts muted if asked to, or if the user left it so. The device is opened only once it is not
// muted; where there is none, it stays silent.
Speaker *speaker_open(bool is_muted);
// Null is fine.
void speaker_close(Speaker *speaker);

bool speaker_is_muted(const Speaker *speaker);
// The choice is remembered, in the user's state folder.
void speaker_toggle(Speaker *speaker);

// The gain is from 0 to 1, and the pan from -1 on the left to 1.
void speaker_play(Speaker *speaker, const Art *art, const char *name, float gain, float pan);
void speaker_stop(Speaker *speaker);
// Once a frame, to turn the voices up again as others end.
void speaker_update(Speaker *speaker);
