// Writes the code section of a published module again, with the contexts and the calls of the hooks
// that model/call_context.h describes.
#ifndef EMHEAP_ATTACH_HOOKED_CODE_H
#define EMHEAP_ATTACH_HOOKED_CODE_H

#include "attach/hook_plan.h"

// Appends the section's content, with the added functions at its end.
void emheap_write_hooked_code(const emheap_hook_plan *plan, emheap_buffer *out);

#endif
