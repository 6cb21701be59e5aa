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

bool emheap_is_library_name(emheap_string name) {
  static const char *const LIBRARIES[] = {"std::*", "emscripten::internal::*", "__cxa_*",
                                          "__cxxabiv1::*", NULL};
  return emheap_name_matches(emheap_without_return_type(name), LIBRARIES);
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
