// libc's sbrk, under another name.
//
// Older Emscriptens keep theirs in libc, which MAIN_MODULE=1 links whole. Both then share one
// break.
#pragma weak emscripten_get_sbrk_ptr

#define sbrk emheap_real_sbrk
#define brk emheap_unused_brk

#include <libc/sbrk.c> // NOLINT(bugprone-suspicious-include)
