#include "model/names.h"

static const char *const PROFILER[] = {"emheap_*", NULL};

static const char *const TRAMPOLINES[] = {"dynCall_*", "legalstub$dynCall_*", "legalfunc$invoke_*",
                                          NULL};

static const char *const WRAPPERS[] = {
    "legalstub$*", "legalfunc$*", "byn$fpcast-emu$*", "__wrap___syscall_mmap2", NULL,
};

static const char *const ALLOCATORS[] = {
    "malloc",
    "calloc",
    "realloc",
    "reallocarray",
    "reallocf",
    "realloc_in_place",
    "memalign",
    "posix_memalign",
    "aligned_alloc",
    "valloc",
    "pvalloc",
    "strdup",
    "strndup",
    "sbrk",
    "brk",
    "mmap",
    "__mmap",
    "__syscall_mmap2",
    "__libc_malloc",
    "__libc_calloc",
    "__libc_realloc",
    "emscripten_builtin_malloc",
    "emscripten_builtin_calloc",
    "emscripten_builtin_realloc",
    "emscripten_builtin_memalign",
    "operator new(*",
    "operator new[](*",
    "operator_new_impl*",
    "operator_new_aligned_impl*",
    "std::__2::__libcpp_aligned_alloc*",
    NULL,
};

// The toolchain's name for a function, and the source code's.
static const char *const SOURCE_NAMES[][2] = {
    {EMHEAP_WRAPPED_MAIN, "main"}, {"__main_argc_argv", "main"}, {"__mmap", "mmap"},
    {"__libc_malloc", "malloc"},   {"__libc_calloc", "calloc"},  {"__libc_realloc", "realloc"},
};

emheap_role emheap_role_of(emheap_string name) {
  if (emheap_name_matches(name, PROFILER)) {
    return EMHEAP_ROLE_PROFILER;
  }
  if (emheap_name_matches(name, TRAMPOLINES)) {
    return EMHEAP_ROLE_TRAMPOLINE;
  }
  if (emheap_name_matches(name, WRAPPERS)) {
    return EMHEAP_ROLE_WRAPPER;
  }
  return emheap_name_matches(name, ALLOCATORS) ? EMHEAP_ROLE_ALLOCATOR : EMHEAP_ROLE_PLAIN;
}

uint32_t emheap_traits_of(emheap_string name) {
  static const char *const THREAD_MAKERS[] = {"__pthread_create", "pthread_create",
                                              "emscripten_malloc_wasm_worker", NULL};
  if (emheap_string_starts_with(name, "emscripten_bind_")) {
    return EMHEAP_TRAIT_BINDING;
  }
  if (emheap_string_starts_with(name, "embind_init_")) {
    return EMHEAP_TRAIT_REGISTRAR;
  }
  return emheap_name_matches(name, THREAD_MAKERS) ? EMHEAP_TRAIT_THREAD_MAKER : 0;
}

emheap_string emheap_source_name(emheap_string name) {
  for (size_t i = 0; i < sizeof SOURCE_NAMES / sizeof *SOURCE_NAMES; i++) {
    if (emheap_string_equals(name, emheap_string_of(SOURCE_NAMES[i][0]))) {
      return emheap_string_of(SOURCE_NAMES[i][1]);
    }
  }
  return name;
}

emheap_string emheap_without_return_type(emheap_string name) {
  emheap_string own = name;
  int depth = 0;
  for (size_t i = 0; i < name.size; i++) {
    emheap_string rest = {name.bytes + i, name.size - i};
    char c = name.bytes[i];
    if (depth == 0 && (emheap_string_starts_with(rest, "operator") ||
                       emheap_string_starts_with(rest, EMHEAP_QUALIFIER_START) ||
                       (c == '(' && !emheap_string_starts_with(rest, "(anonymous")))) {
      break;
    }
    depth += (c == '<' || c == '(') - (c == '>' || c == ')');
    if (c == ' ' && depth == 0) {
      own = (emheap_string){rest.bytes + 1, rest.size - 1};
    }
  }
  return own;
}

// Whether the name has parentheses outside its angle brackets, as C++'s do and Rust's do not.
static bool has_parameters(emheap_string name) {
  int depth = 0;
  for (size_t i = 0; i < name.size; i++) {
    char c = name.bytes[i];
    if (c == '(' && depth <= 0) {
      return true;
    }
    depth += (c == '<') - (c == '>' && (i == 0 || name.bytes[i - 1] != '-'));
  }
  return depth > 0; // The name is cut off, or is C++'s operator<.
}

// Whether the first path in `text` lies in Rust's standard library. A primitive type or a generic
// parameter has no path, and so `<T as core::clone::Clone>` is told by its trait.
static bool first_path_is_rust_library(emheap_string text) {
  static const char *const CRATES[] = {"std", "alloc", "core", "hashbrown", "__rustc", NULL};
  size_t start = 0;
  for (size_t i = 0; i < text.size && text.bytes[i] != ':'; i++) {
    char c = text.bytes[i];
    start = c == ' ' || c == '<' || c == '&' || c == '[' || c == '(' ? i + 1 : start;
    if (i + 1 < text.size && text.bytes[i + 1] == ':') {
      return emheap_name_matches((emheap_string){text.bytes + start, i + 1 - start}, CRATES);
    }
  }
  return emheap_name_matches(text, (const char *const[]){"__rust_*", "__rdl_*", NULL});
}

// `<Type as Trait>::method` is the app's if the type is, or the trait.
static bool is_rust_library(emheap_string name) {
  if (!first_path_is_rust_library(name) || has_parameters(name)) {
    return false;
  }
  int depth = 0;
  for (size_t i = 0; i < name.size && (i == 0 || depth > 0); i++) {
    emheap_string rest = {name.bytes + i, name.size - i};
    if (depth == 1 && emheap_string_starts_with(rest, " as ")) {
      return first_path_is_rust_library(rest);
    }
    depth += (*rest.bytes == '<') - (*rest.bytes == '>');
  }
  return true;
}

bool emheap_is_library_name(emheap_string name) {
  static const char *const LIBRARIES[] = {"std::*", "emscripten::internal::*", "__cxa_*",
                                          "__cxxabiv1::*", NULL};
  return emheap_name_matches(emheap_without_return_type(name), LIBRARIES) || is_rust_library(name);
}

bool emheap_is_library_detail(emheap_string name) {
  for (size_t at = 0; at < name.size; at++) {
    emheap_string rest = {name.bytes + at, name.size - at};
    if (*rest.bytes == '[' && emheap_string_starts_with(rest, "[abi:")) {
      return emheap_is_library_name(name);
    }
  }
  return emheap_string_starts_with(name, "operator_new_") ||
         emheap_string_starts_with(emheap_without_return_type(name), "std::__2::__");
}
