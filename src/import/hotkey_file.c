#include "import/hotkey_file.h"

#include <ctype.h>
#include <stdio.h>

#include "export/labels.h"
#include "import/conversion.h"
#include "import/other_formats.h"

// The text must fit in one string of the JS engine.
enum { MAX_JSON_SIZE = 500 << 20 };

static const struct {
  bool (*import)(emheap_conversion *state, emheap_json root);
  const char *name;
} FORMATS[] = {
    {emheap_import_perfview, "perfview"},
    {emheap_import_speedscope, "speedscope"},
};

// The error for a file of another format. `what` can follow "it is".
static const char *refusal(const char *what) {
  static char message[400];
  (void)snprintf(message, sizeof message,
                 "it is not a heap profile that emheap reads, but %s. emheap reads .emheap "
                 "recordings, pprof heap profiles, and the .speedscope.json and .PerfView.json "
                 "files from the hotkey",
                 what);
  return message;
}

static uint64_t count_in(emheap_json object, const char *key) {
  double value = emheap_json_number(emheap_json_member(object, key));
  return value > 0 && value < EMHEAP_MAX_WEIGHT ? (uint64_t)value : 0;
}

static bool starts_with_brace(emheap_string text) {
  size_t at = 0;
  while (at < text.size && isspace((unsigned char)text.bytes[at])) {
    at++;
  }
  return at < text.size && text.bytes[at] == '{';
}

// Returns NULL, or what is wrong with the text.
static const char *parse_object(emheap_string text, emheap_json *root) {
  static char message[256];
  const char *other = emheap_name_other_file(text);
  if (other || !starts_with_brace(text)) {
    return refusal(other ? other
                         : "a file that begins neither as a recording nor with JSON's \"{\"");
  }
  if (text.size > MAX_JSON_SIZE) {
    return "it is over the limit of 500 MB for JSON. Use a .emheap recording, which is smaller";
  }
  emheap_buffer reason = {0};
  *root = emheap_json_parse(text, &reason);
  emheap_append_byte(&reason, 0);
  (void)snprintf(message, sizeof message, "it is damaged: its JSON is wrong or ends too soon (%s)",
                 (const char *)reason.bytes);
  emheap_buffer_free(&reason);
  return emheap_json_exists(*root) ? NULL : message;
}

const char *emheap_convert_hotkey_file(emheap_string text, emheap_buffer *recording) {
  emheap_json root;
  const char *error = parse_object(text, &root);
  if (error) {
    return error;
  }
  emheap_conversion state = {0};
  emheap_loaded_init(&state.model);
  emheap_json caveats = emheap_json_member(root, EMHEAP_CAVEAT_KEY);
  state.is_uno = !emheap_json_exists(caveats);
  state.model.profile.sample_interval = count_in(caveats, EMHEAP_SAMPLE_BYTES_KEY);
  state.model.profile.untracked_blocks = count_in(caveats, EMHEAP_UNTRACKED_BLOCKS_KEY);
  state.model.profile.untracked_bytes = count_in(caveats, EMHEAP_UNTRACKED_BYTES_KEY);

  const char *format = NULL;
  for (size_t i = 0; !format && i < sizeof FORMATS / sizeof *FORMATS; i++) {
    format = FORMATS[i].import(&state, root) ? FORMATS[i].name : NULL;
  }
  if (!format) {
    const char *other = emheap_name_other_json(root);
    emheap_loaded_reject(&state.model, refusal(other ? other : "JSON of some other kind"));
  } else if (!state.model.error) {
    char settings[100];
    (void)snprintf(settings, sizeof settings, "{\"convertedFrom\":\"%s\"%s}", format,
                   state.is_uno ? ",\"profiler\":\"uno\"" : "");
    emheap_write_conversion(&state, "hotkey", settings, recording);
  }
  emheap_conversion_free(&state);
  return state.model.error;
}
