// For what malloc and free inline at every optimisation level.
#ifndef EMHEAP_HOT_H
#define EMHEAP_HOT_H

#define EMHEAP_HOT __attribute__((always_inline)) static inline

#endif
