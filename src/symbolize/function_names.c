#include "symbolize/function_names.h"

#include <string.h>

#include "symbolize/link_map.h"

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

void emheap_function_names_init(emheap_function_names *names, const emheap_module *linked,
                                const emheap_buffer *link_map) {
  *names = (emheap_function_names){.module = linked};
  for (uint32_t i = 0; linked && i < linked->function_count; i++) {
    emheap_string name = emheap_module_function(linked, i)->name;
    if (emheap_intern(&names->linked, name.bytes, name.size) >
        EMHEAP_COUNT(uint32_t, names->first_indexes)) {
      emheap_append(&names->first_indexes, &i, sizeof i);
    }
    name = without_lto_number(name);
    uint32_t known = names->unnumbered.count;
    if (emheap_intern(&names->unnumbered, name.bytes, name.size) <= known) {
      emheap_intern(&names->shared, name.bytes, name.size);
    }
  }
  emheap_read_function_objects(link_map, &names->objects);
  if (!linked || EMHEAP_COUNT(emheap_string, names->objects) !=
                     linked->function_count - linked->import_count) {
    names->objects.size = 0;
  }
}

static uint32_t linked_id(const emheap_function_names *names, emheap_string name) {
  return emheap_interner_find(&names->linked, name.bytes, name.size);
}

// A name as the linker wrote it, and what Binaryen added to tell it from earlier ones.
typedef struct {
  emheap_string name;
  uint32_t index;   // from "helper_12", or 0
  uint32_t repeats; // from an older Binaryen's "helper.1", or 0
} linked_name;

static uint32_t number_after(emheap_string name, emheap_string start) {
  return start.size < name.size ? emheap_parse_decimal(name, &(size_t){start.size + 1}) : 0;
}

// Gives `name` itself if the linker wrote nothing like it.
static linked_name find_linked_name(emheap_function_names *names, emheap_string name) {
  if (name.size == 0 || linked_id(names, name)) {
    return (linked_name){.name = name};
  }
  emheap_string repaired = without_garbling(name, &names->repaired);
  emheap_string bare = linked_id(names, repaired) ? repaired : without_number(repaired, "_");
  if (linked_id(names, bare)) {
    return (linked_name){.name = bare, .index = number_after(repaired, bare)};
  }
  bare = without_number(repaired, ".");
  return linked_id(names, bare)
             ? (linked_name){.name = bare, .repeats = number_after(repaired, bare)}
             : (linked_name){.name = name};
}

// The index in the linker's module of a function of the finished wasm, whose name is `found`.
static uint32_t linked_index(const emheap_function_names *names, const emheap_module *finished,
                             uint32_t function, linked_name found) {
  const emheap_module *linked = names->module;
  if (found.index) {
    return found.index;
  }
  // If Binaryen has not run, the functions have no numbers, but are where the linker put them.
  if (!found.repeats && finished->function_count == linked->function_count &&
      emheap_string_equals(emheap_module_function(linked, function)->name, found.name)) {
    return function;
  }
  uint32_t index = EMHEAP_ITEMS(uint32_t, names->first_indexes)[linked_id(names, found.name) - 1];
  while (found.repeats > 0 && ++index < linked->function_count) {
    found.repeats -= emheap_string_equals(emheap_module_function(linked, index)->name, found.name);
  }
  return index;
}

emheap_string emheap_function_names_restore(emheap_function_names *names, emheap_string name) {
  return name.size > 0 ? emheap_linked_source_name(find_linked_name(names, name).name)
                       : emheap_string_of("(unnamed)");
}

// As in "ns::Mesh<int>::Mesh(int)" and "Mesh::~Mesh()": the last two parts of the name are alike.
static bool is_constructor_or_destructor(emheap_string name) {
  emheap_string scope = {0};
  emheap_string last = {name.bytes, 0};
  int depth = 0;
  bool is_in_word = true;
  for (size_t i = 0; i < name.size; i++) {
    char c = name.bytes[i];
    if (depth == 0 && c == ':' && i + 1 < name.size && name.bytes[i + 1] == ':') {
      scope = last;
      last = (emheap_string){name.bytes + ++i + 1, 0};
      is_in_word = true;
      continue;
    }
    depth += (c == '<' || c == '(' || c == '[') - (c == '>' || c == ')' || c == ']');
    is_in_word &= depth == 0;
    last.size += is_in_word;
  }
  return scope.size > 0 &&
         (emheap_string_starts_with(last, "~") || emheap_string_equals(scope, last));
}

emheap_function_home emheap_function_names_home(emheap_function_names *names,
                                                const emheap_module *finished, uint32_t function) {
  emheap_function_home home = {.path = emheap_string_of("")};
  linked_name found = find_linked_name(names, emheap_module_function(finished, function)->name);
  emheap_string name = found.name.size > 0 ? found.name : home.path;
  emheap_string bare = without_lto_number(name);
  // The compiler makes several functions of one constructor or destructor.
  if (name.size == 0 || !linked_id(names, name) ||
      !emheap_interner_find(&names->shared, bare.bytes, bare.size) ||
      is_constructor_or_destructor(bare)) {
    return home;
  }
  const emheap_module *linked = names->module;
  uint32_t index = linked_index(names, finished, function, found);
  home.copy = index + 1;
  if (names->objects.size > 0 && index >= linked->import_count && index < linked->function_count &&
      emheap_string_equals(emheap_module_function(linked, index)->name, name)) {
    home.path = EMHEAP_ITEMS(emheap_string, names->objects)[index - linked->import_count];
  }
  return home;
}

void emheap_function_names_free(emheap_function_names *names) {
  emheap_interner_free(&names->linked);
  emheap_buffer_free(&names->first_indexes);
  emheap_interner_free(&names->unnumbered);
  emheap_interner_free(&names->shared);
  emheap_buffer_free(&names->objects);
  emheap_buffer_free(&names->repaired);
}
