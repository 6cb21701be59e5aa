#include "symbolize/function_names.h"
#include "model/names.h"

#include <string.h>

void emheap_function_names_init(emheap_function_names *names, const emheap_module *linked) {
  *names = (emheap_function_names){0};
  for (uint32_t i = 0; linked && i < linked->function_count; i++) {
    emheap_string name = emheap_module_function(linked, i)->name;
    emheap_intern(&names->linked, name.bytes, name.size);
  }
}

// `name` without a last `separator` and the digits after it, if it ends that way.
static emheap_string without_number(emheap_string name, const char *separator) {
  size_t size = name.size;
  while (size > 0 && name.bytes[size - 1] >= '0' && name.bytes[size - 1] <= '9') {
    size--;
  }
  emheap_string ending = emheap_string_of(separator);
  if (size == name.size || size <= ending.size ||
      !emheap_string_equals((emheap_string){name.bytes + size - ending.size, ending.size},
                            ending)) {
    return name;
  }
  return (emheap_string){name.bytes, size - ending.size};
}

// LTO numbers static functions too: "helper.12", or demangled, "helper() (.llvm.12)".
static emheap_string without_lto_number(emheap_string name) {
  if (name.size == 0 || name.bytes[name.size - 1] != ')') {
    return without_number(without_number(name, ".llvm."), ".");
  }
  emheap_string open = {name.bytes, name.size - 1};
  emheap_string bare = without_number(without_number(open, " (.llvm."), " (.");
  return bare.size < open.size ? bare : name;
}

// Binaryen escapes a byte as a backslash and two hex digits. For a byte above 127 it takes the
// first digit to be negative, and then cannot read its own escape.
static emheap_string without_garbling(emheap_string name, emheap_buffer *out) {
  static const char HIGH[] = "()*+,-./";
  static const char LOW[] = "0123456789abcdef";
  out->size = 0;
  for (size_t i = 0; i < name.size; i++) {
    bool escape = name.bytes[i] == '\\' && i + 2 < name.size;
    const char *high = escape ? memchr(HIGH, name.bytes[i + 1], sizeof HIGH - 1) : NULL;
    const char *low = high ? memchr(LOW, name.bytes[i + 2], sizeof LOW - 1) : NULL;
    emheap_append_byte(out,
                       (uint8_t)(low ? 0x80 | (high - HIGH) << 4 | (low - LOW) : name.bytes[i]));
    i += low ? 2 : 0;
  }
  return (emheap_string){(const char *)out->bytes, out->size};
}

emheap_string emheap_linked_source_name(emheap_string name) {
  return emheap_source_name(without_lto_number(name));
}

static bool was_linked(const emheap_function_names *names, emheap_string name) {
  return emheap_interner_find(&names->linked, name.bytes, name.size) != 0;
}

emheap_string emheap_function_names_restore(emheap_function_names *names, emheap_string name) {
  if (name.size == 0) {
    return emheap_string_of("(unnamed)");
  }
  if (!was_linked(names, name)) {
    emheap_string repaired = without_garbling(name, &names->repaired);
    repaired = was_linked(names, repaired) ? repaired : without_number(repaired, "_");
    name = was_linked(names, repaired) ? repaired : name;
  }
  return emheap_linked_source_name(name);
}

void emheap_function_names_free(emheap_function_names *names) {
  emheap_interner_free(&names->linked);
  emheap_buffer_free(&names->repaired);
}
