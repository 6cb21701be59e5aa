#include "export/formats.h"

#include <ctype.h>
#include <string.h>

#include "model/features.h"

static const emheap_format FORMATS[] = {
#if EMHEAP_MINIMAL
    {"pprof", ".pb", "", EMHEAP_NEEDS_NOTHING, emheap_export_pprof},
#else
#define FORMAT(name, extension, other_extension, needs, menu_title)                                \
  {#name, extension, other_extension, EMHEAP_NEEDS_##needs, emheap_export_##name},
#include "export/format_table.h"
#undef FORMAT
#endif
};

const emheap_format *emheap_format_at(size_t index) {
  return index < sizeof FORMATS / sizeof *FORMATS ? &FORMATS[index] : NULL;
}

// Letter case does not matter.
static bool ends_with(const char *text, const char *ending) {
  size_t size = strlen(text);
  size_t ending_size = strlen(ending);
  if (size < ending_size) {
    return false;
  }
  for (text += size - ending_size; *text; text++, ending++) {
    if (tolower((unsigned char)*text) != tolower((unsigned char)*ending)) {
      return false;
    }
  }
  return true;
}

const emheap_format *emheap_format_named(const char *name) {
  const emheap_format *format = NULL;
  for (size_t i = 0; (format = emheap_format_at(i)); i++) {
    if (strlen(name) == strlen(format->name) && ends_with(name, format->name)) {
      break;
    }
  }
  return format;
}

const emheap_format *emheap_format_of_path(const char *path) {
  const emheap_format *format = NULL;
  for (size_t i = 0; (format = emheap_format_at(i)); i++) {
    if (ends_with(path, format->extension) ||
        (*format->other_extension && ends_with(path, format->other_extension))) {
      break;
    }
  }
  return format;
}

void emheap_put_format_list(emheap_writer *writer) {
  const emheap_format *format = NULL;
  for (size_t i = 0; (format = emheap_format_at(i)); i++) {
    emheap_put(writer, i > 0 ? ", " : "");
    emheap_put(writer, format->name);
    emheap_put(writer, " (");
    emheap_put(writer, format->extension);
    emheap_put(writer, ")");
  }
}
