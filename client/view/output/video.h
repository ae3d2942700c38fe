// A video file, encoded by ffmpeg from raw frames on a pipe.

#pragma once

#include "common/error.h"
#include "view/paint/canvas.h"

typedef struct Video Video;

// Whether the path ends in a format that is offered.
bool video_check_path(const char *path, Error *error);

// Starts ffmpeg, on a path that passes the check. The caller must ignore SIGPIPE.
Video *video_open(const char *path, int width, int height, Error *error);

// The time in the video at which its next frame is due.
double video_next_frame_s(const Video *video);
// Adds the canvas for every frame that is due by `time_s`, so that the video keeps to time when
// painting cannot. Returns false once ffmpeg has gone; video_close then says why.
bool video_add(Video *video, const Canvas *canvas, double time_s);

// Waits for the file to be finished. Null is fine.
bool video_close(Video *video, Error *error);
