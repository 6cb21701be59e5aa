// The second step of findings.h: tells a helper, whose callers leak what it gives them, from a
// function that leaks for all of its callers.
//
//     menu:3    → label:9 → malloc     clean      `label` is a helper, because `menu` frees its
//     tooltip:5 → label:9 → malloc     leaks      block. So tooltip:5 and status:7 are to blame,
//     status:7  → label:9 → malloc     leaks      and are two findings.
//
// Without a clean caller, a helper is known by its name, or by the different sizes that its callers
// ask it for.
#ifndef EMHEAP_ANALYZE_BLAME_H
#define EMHEAP_ANALYZE_BLAME_H

#include "analyze/leak_parts.h"

// Sets each part's `blamed` and `has_clean_caller`.
void emheap_blame_parts(emheap_leak_parts *parts);

#endif
