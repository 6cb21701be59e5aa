// Exports, as the C header and the JS bridge ask for them.
#include "export/formats.h"
#include "track/js.h"
#include "track/runtime.h"

enum { BUFFER_SIZE = 16 * 1024, MESSAGE_SIZE = 512, ARGUMENT_SIZE = 128 };

// js/bridge/commands.js has the same list.
typedef enum {
  COMMAND_STATS,
  COMMAND_FORMAT_NAMED,   // The result is the format's extension.
  COMMAND_FORMAT_OF_PATH, // The result is the format's name.
  COMMAND_EXPORT,
} command;

static void put_unknown_format(emheap_writer *writer, const char *text) {
  emheap_put(writer, "\"");
  emheap_put(writer, text);
  emheap_put(writer, "\" names no known format. The formats are ");
  emheap_put_format_list(writer);
  emheap_put(writer, ".");
}

static int export_to(const emheap_format *format, emheap_sink sink, void *context) {
  static char buffer[BUFFER_SIZE];
  static bool busy;
  if (busy) {
    return EMHEAP_BUSY;
  }
  busy = true;
  emheap_writer writer = {
      .sink = sink, .context = context, .buffer = buffer, .capacity = sizeof buffer};
  emheap_snapshot snapshot = emheap_snapshot_take(&emheap_state.profile);
  format->export(&writer, &snapshot);
  bool whole = emheap_writer_flush(&writer);
  busy = false;
  return whole ? EMHEAP_OK : EMHEAP_WRITE_FAILED;
}

int emheap_linked_export(const char *name, emheap_sink sink, void *context) {
  emheap_start();
  const emheap_format *format = name ? emheap_format_named(name) : emheap_format_at(0);
  if (format) {
    return export_to(format, sink, context);
  }
  char message[MESSAGE_SIZE] = {0};
  put_unknown_format(&(emheap_writer){.buffer = message, .capacity = sizeof message - 1}, name);
  emheap_js_warn(message);
  return EMHEAP_UNKNOWN_FORMAT;
}

int emheap_linked_write(const char *path) { return emheap_js_write(path ? path : ""); }

static int emheap_send_to_js(void *context, const void *bytes, size_t size) {
  (void)context;
  return emheap_js_output(bytes, size);
}

static int run(command which, emheap_writer *result) {
  if (which == COMMAND_STATS) {
    emheap_stats stats;
    emheap_linked_read_stats(&stats, sizeof stats);
    emheap_put_bytes(result, &(uint64_t){emheap_state.mode}, sizeof(uint64_t));
    emheap_put_bytes(result, &stats, sizeof stats);
    return EMHEAP_OK;
  }
  char argument[ARGUMENT_SIZE];
  emheap_js_argument(argument, sizeof argument);
  const emheap_format *format = which == COMMAND_FORMAT_OF_PATH ? emheap_format_of_path(argument)
                                                                : emheap_format_named(argument);
  if (!format) {
    put_unknown_format(result, argument);
    return EMHEAP_UNKNOWN_FORMAT;
  }
  if (which == COMMAND_EXPORT) {
    return export_to(format, emheap_send_to_js, NULL);
  }
  emheap_put(result, which == COMMAND_FORMAT_NAMED ? format->extension : format->name);
  return EMHEAP_OK;
}

// The bridge's one way in. It takes and returns no pointer, so it is the same for every memory.
int emheap_command(command which) {
  emheap_start();
  // The allocator's own code may be stamped, and would leave the top raised.
  uintptr_t top = emheap_js_get_top();
  char buffer[MESSAGE_SIZE];
  emheap_writer result = {.sink = emheap_send_to_js, .buffer = buffer, .capacity = sizeof buffer};
  int status = run(which, &result);
  emheap_writer_flush(&result);
  emheap_js_set_top(top);
  return status;
}
