// What the console is told about a bad free.
#ifndef EMHEAP_EXPORT_BAD_FREE_REPORT_H
#define EMHEAP_EXPORT_BAD_FREE_REPORT_H

#include "base/writer.h"
#include "model/profile.h"

// `is_malloc` is false for a custom heap, whose first frees are never known.
void emheap_put_bad_free_report(emheap_writer *writer, const emheap_profile *profile,
                                const emheap_bad_free *bad, bool is_malloc);

#endif
