// Under symbols=external an app has no names, so it gives its frames and variables raw ones:
//
//     3fa9c2d1e0b74a55#812     frame 812 of the build with that id
//     3fa9c2d1e0b74a55#v14     its data symbol 14
//
// A raw name says all that is needed to resolve it. So it survives any export format, and the
// frames of two builds are never taken for each other. Users' files have these, so they must stay.
#ifndef EMHEAP_MODEL_RAW_NAMES_H
#define EMHEAP_MODEL_RAW_NAMES_H

#include "base/string.h"

// A build id is this many hexadecimal digits, in lower case.
enum { EMHEAP_BUILD_ID_SIZE = 16 };

#define EMHEAP_RAW_FRAME_MARK "#"
#define EMHEAP_RAW_DATA_MARK "#v"

// The number in a raw name with this mark, or 0 if `name` is no such name. Numbers start at 1.
static inline uint32_t emheap_raw_number(emheap_string name, const char *mark) {
  enum { MOST_DIGITS = 9 };
  size_t at = 0;
  while (at < name.size && ((name.bytes[at] >= '0' && name.bytes[at] <= '9') ||
                            (name.bytes[at] >= 'a' && name.bytes[at] <= 'f'))) {
    at++;
  }
  if (at != EMHEAP_BUILD_ID_SIZE ||
      !emheap_string_starts_with((emheap_string){name.bytes + at, name.size - at}, mark)) {
    return 0;
  }
  at += emheap_string_of(mark).size;
  uint32_t number = name.size - at <= MOST_DIGITS ? emheap_parse_decimal(name, &at) : 0;
  return at == name.size ? number : 0;
}

#endif
