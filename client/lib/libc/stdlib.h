// Wraps the C library's header in all that is compiled into libdrover, whose memory comes from a
// client's own heap and must go back there. See heap.h.

#pragma GCC system_header
#include_next <stdlib.h>

#ifndef free
void heap_free(void *memory);
#define free heap_free
#endif
