// A video file, encoded by ffmpeg from raw frames on a pipe.

#pragma once

#include "os/output.h"
#include "view/paint/canvas.h"

typedef struct Video Video;

// Sets the output's kind by the end of its path. False if no such format is offered.
bool video_choose_kind(Output *output, Error *error);

// Starts ffmpeg, on a path of such a format. The caller must ignore SIGPIPE.
Video *video_open(const char *path, int width, int height, Error *error);

// The time in the video at which its next frame is due.
double video_next_frame_s(const Video *video);
// Adds the canvas for every frame that is due by `time_s`, so that the video keeps to time when
// painting cannot. Returns false once ffmpeg has gone; video_close then says why.
bool video_add(Video *video, const Canvas *canvas, double time_s);

// Waits for the file to be finished. Null is fine.
bool video_close(Video *video, Error *error);
