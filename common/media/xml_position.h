// Where an Expat parser has got to. Expat 2.9 deprecates the only functions that 2.5 has for that.

#pragma once

#include <expat.h>
#include <stdint.h>

// Both count from 1.
typedef struct XmlPosition {
    uint32_t line, column;
} XmlPosition;

static inline XmlPosition xml_position(XML_Parser parser)
{
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    return (XmlPosition){(uint32_t)XML_GetCurrentLineNumber64(parser),
                         (uint32_t)XML_GetCurrentColumnNumber64(parser) + 1};
#else
    return (XmlPosition){(uint32_t)XML_GetCurrentLineNumber(parser),
                         (uint32_t)XML_GetCurrentColumnNumber(parser) + 1};
#endif
}
