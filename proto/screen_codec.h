// Controls and widgets, between the project's own types and protobuf-c's.

#pragma once

#include "model/controls.h"
#include "model/widget.h"
#include "proto/codec.h"

typedef Drover__V1__Controls WireControls;
typedef Drover__V1__Screen WireScreen;
typedef Drover__V1__Widget WireWidget;

// What these return lives in the arena, and borrows the argument's texts.
WireControls *codec_write_controls(const GameControls *controls, Arena *arena);
WireWidget *codec_write_widget(const Widget *widget, Arena *arena);

// These return false if it is past a limit. Null controls are the usual ones.
bool codec_read_controls(const WireControls *wire, GameControls *controls);
// The widget borrows the message's texts.
bool codec_read_widget(const WireWidget *wire, Widget *widget);
