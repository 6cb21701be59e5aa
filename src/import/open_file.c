#include "import/open_file.h"

#include "import/hotkey_file.h"
#include "import/pprof.h"
#include "import/resolve_names.h"

// Replaces the bytes with a recording, unless they are one. Returns NULL, or what is wrong.
static const char *convert(emheap_buffer *bytes) {
  if (bytes->size == 0) {
    return "it is empty";
  }
  emheap_string text = {(const char *)bytes->bytes, bytes->size};
  if (emheap_has_signature(text)) {
    return NULL;
  }
  emheap_buffer converted = {0};
  const char *error = emheap_is_pprof(text) ? emheap_convert_pprof(text, &converted)
                                            : emheap_convert_hotkey_file(text, &converted);
  emheap_buffer_free(bytes);
  *bytes = converted;
  return error;
}

const char *emheap_open_any_file(emheap_recording *recording, emheap_buffer bytes) {
  const char *error = convert(&bytes);
  *recording = (emheap_recording){.bytes = bytes};
  if (error || (error = emheap_recording_open(recording, bytes))) {
    return error;
  }
  emheap_buffer resolved = {0};
  emheap_resolve_names(recording, &resolved);
  if (resolved.size == 0) {
    return NULL;
  }
  emheap_recording_free(recording);
  error = emheap_recording_open(recording, resolved);
  recording->was_resolved = true;
  return error;
}
