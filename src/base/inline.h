// For functions that must be inlined at every optimisation level, such as malloc's fast path.
#ifndef EMHEAP_BASE_INLINE_H
#define EMHEAP_BASE_INLINE_H

#define EMHEAP_ALWAYS_INLINE __attribute__((always_inline)) static inline

#endif
