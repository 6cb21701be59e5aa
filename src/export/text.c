#include "export/text.h"

// Text may be in the site table, so it is copied out a window at a time.
enum { WINDOW = 128, MAX_CHARACTER_SIZE = 4 };

const char *emheap_escape_json(char character) {
  static const char CONTROLS[32][7] = {
      "\\u0000", "\\u0001", "\\u0002", "\\u0003", "\\u0004", "\\u0005", "\\u0006", "\\u0007",
      "\\b",     "\\t",     "\\n",     "\\u000b", "\\f",     "\\r",     "\\u000e", "\\u000f",
      "\\u0010", "\\u0011", "\\u0012", "\\u0013", "\\u0014", "\\u0015", "\\u0016", "\\u0017",
      "\\u0018", "\\u0019", "\\u001a", "\\u001b", "\\u001c", "\\u001d", "\\u001e", "\\u001f",
  };
  if (character == '"') {
    return "\\\"";
  }
  if (character == '\\') {
    return "\\\\";
  }
  return character < ' ' ? CONTROLS[(unsigned char)character] : NULL;
}

// The length of the well-formed character of several bytes that starts here, or 0.
static uint32_t character_size(const unsigned char *bytes, uint32_t available) {
  static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
  uint32_t size = (uint32_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
  if (size < 2 || size > MAX_CHARACTER_SIZE || size > available) {
    return 0;
  }
  uint32_t code = bytes[0] & (0x7fU >> size);
  for (uint32_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80) {
      return 0;
    }
    code = code << 6 | (bytes[i] & 0x3f);
  }
  bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= SMALLEST[size] && code <= 0x10ffff && !surrogate ? size : 0;
}

// Writes the characters that start before `stop`, and returns where the last one ended.
static uint32_t put_window(emheap_writer *writer, const char *window, uint32_t stop, uint32_t size,
                           emheap_escape escape) {
  const unsigned char *bytes = (const unsigned char *)window;
  uint32_t written = 0;
  uint32_t at = 0;
  while (at < stop) {
    uint32_t length = bytes[at] < 0x80 ? 1 : character_size(bytes + at, size - at);
    const char *instead = length == 0 ? "\xef\xbf\xbd" : NULL;
    if (length == 1 && escape) {
      instead = escape(window[at]);
    }
    if (instead) {
      emheap_put_bytes(writer, window + written, at - written);
      emheap_put(writer, instead);
      length = 1;
      written = at + 1;
    }
    at += length;
  }
  emheap_put_bytes(writer, window + written, at - written);
  return at;
}

void emheap_put_text(emheap_writer *writer, const emheap_frames *frames, emheap_text text,
                     emheap_text_style style) {
  bool cut = style.limit > 0 && text.size > style.limit;
  uint32_t left = cut ? style.limit : text.size;
  while (left > 0) {
    char window[WINDOW + MAX_CHARACTER_SIZE];
    emheap_text rest = text;
    uint32_t size = emheap_frames_read_text(frames, &rest, window, sizeof window);
    uint32_t done = put_window(writer, window, left < WINDOW ? left : WINDOW, size, style.escape);
    text.offset += done;
    text.size -= done;
    left -= done < left ? done : left;
  }
  if (cut) {
    emheap_put(writer, "\xe2\x80\xa6");
  }
}
