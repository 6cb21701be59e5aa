// Builds libc's sbrk under another name, for the hooks to call.

// Older Emscriptens have sbrk in libc, which MAIN_MODULE=1 links whole. With this weak, both copies
// share one program break.
#pragma weak emscripten_get_sbrk_ptr

#define sbrk emheap_real_sbrk
#define brk emheap_unused_brk

#include <libc/sbrk.c> // NOLINT(bugprone-suspicious-include)
