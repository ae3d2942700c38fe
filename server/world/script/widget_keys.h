// The keys of a widget's table, which are checked as a script runs and, where they are written out,
// before it does. Each function gives false, with the cause, for what does not fit.

#pragma once

#include "base/error.h"
#include "model/widget.h"

// The one key that names a type gives the widget that type. On failure `*culprit` is the index of
// the key at fault, or `count` if there is none.
bool widget_check_keys(const char *const *keys, uint32_t count, WidgetType *type, uint32_t *culprit,
                       Error *error);
bool widget_check_option_key(const char *key, Error *error);
bool widget_read_place(const char *text, WidgetPlace *place, Error *error);
