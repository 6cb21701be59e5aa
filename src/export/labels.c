#include "export/labels.h"

#include "model/stack_walk.h"

static emheap_text file_name_of(const emheap_frames *frames, emheap_text path) {
  emheap_text last = path;
  for (char byte = 0; emheap_frames_read_text(frames, &path, &byte, 1);) {
    if ((byte == '/' || byte == '\\') && path.size > 0) {
      last = path;
    }
  }
  return last;
}

static void put_position(emheap_writer *writer, const emheap_frames *frames, emheap_text file,
                         uint32_t line, uint32_t column, emheap_text_style style) {
  emheap_put(writer, " (");
  emheap_put_text(writer, frames, file_name_of(frames, file), style);
  emheap_put(writer, ":");
  emheap_put_number(writer, line);
  if (column > 0) {
    emheap_put(writer, ":");
    emheap_put_number(writer, column);
  }
  emheap_put(writer, ")");
}

void emheap_put_label(emheap_writer *writer, const emheap_frames *frames, uint32_t function,
                      emheap_text_style style) {
  emheap_function info = emheap_frames_function(frames, function);
  bool has_position = info.role == EMHEAP_ROLE_SCRIPT && info.file.size > 0;
  if (has_position) {
    style.limit /= 2;
  }
  emheap_put(writer, info.role == EMHEAP_ROLE_HEAP ? EMHEAP_HEAP_LABEL_START : "");
  emheap_put_text(writer, frames, info.name, style);
  if (has_position) {
    put_position(writer, frames, info.file, info.line, info.column, style);
  }
}

void emheap_put_line(emheap_writer *writer, const emheap_frames *frames, uint32_t frame,
                     emheap_text_style style) {
  emheap_frame info = emheap_frames_frame(frames, frame);
  if (info.line > 0 && emheap_frames_function(frames, info.function).line == 0) {
    put_position(writer, frames, info.file, info.line, 0, style);
  }
}

void emheap_put_heap_name(emheap_writer *writer, const emheap_profile *profile, uint32_t heap,
                          emheap_text_style style) {
  const emheap_frames *frames = &profile->frames;
  uint32_t function = emheap_frames_frame(frames, profile->heaps[heap].frame).function;
  emheap_put_text(writer, frames, emheap_frames_function(frames, function).name, style);
}

bool emheap_has_caveat(const emheap_snapshot *snapshot) {
  return snapshot->untracked_blocks > 0 || snapshot->profile->sample_interval > 0 ||
         snapshot->interrupted;
}

void emheap_put_caveat(emheap_writer *writer, const emheap_snapshot *snapshot) {
  const char *separator = "";
  if (snapshot->profile->sample_interval > 0) {
    emheap_put(writer, EMHEAP_SAMPLED_CAVEAT_START "malloc was sampled about every ");
    emheap_put_number(writer, snapshot->profile->sample_interval);
    emheap_put(writer, " bytes)");
    separator = " ";
  }
  if (snapshot->untracked_blocks > 0) {
    emheap_put(writer, separator);
    emheap_put(writer, EMHEAP_UNTRACKED_CAVEAT_START);
    emheap_put_number(writer, snapshot->untracked_blocks);
    emheap_put(writer, " untracked blocks of ");
    emheap_put_number(writer, snapshot->untracked_bytes);
    emheap_put(writer, " bytes in all are missing because the table budget ran out)");
    separator = " ";
  }
  if (snapshot->interrupted) {
    emheap_put(writer, separator);
    emheap_put(writer,
               EMHEAP_INTERRUPTED_CAVEAT_START "a thread was stopped while it was being counted)");
  }
}

void emheap_put_caveat_json(emheap_writer *writer, const emheap_snapshot *snapshot) {
  emheap_put(writer, "\"" EMHEAP_CAVEAT_KEY "\":{\"" EMHEAP_UNTRACKED_BLOCKS_KEY "\":");
  emheap_put_number(writer, snapshot->untracked_blocks);
  emheap_put(writer, ",\"" EMHEAP_UNTRACKED_BYTES_KEY "\":");
  emheap_put_number(writer, snapshot->untracked_bytes);
  emheap_put(writer, ",\"" EMHEAP_SAMPLE_BYTES_KEY "\":");
  emheap_put_number(writer, snapshot->profile->sample_interval);
  if (snapshot->profile->start_microseconds) {
    emheap_put(writer, ",\"startedAfterMs\":");
    emheap_put_number(writer, snapshot->profile->start_microseconds / 1000);
  }
  emheap_put(writer, "}");
}

typedef struct {
  emheap_writer *writer;
  const emheap_frames *frames;
  emheap_escape escape;
  const char *separator;
  bool is_first;
} label_list;

static void emheap_put_next_label(void *context, emheap_shown_frame frame) {
  label_list *list = context;
  emheap_put(list->writer, list->is_first ? "" : list->separator);
  emheap_put_label(list->writer, list->frames, frame.function,
                   (emheap_text_style){.escape = list->escape});
  list->is_first = false;
}

void emheap_put_stack_labels(emheap_writer *writer, const emheap_snapshot *snapshot,
                             const emheap_snapshot_stack *stack, const char *separator,
                             emheap_escape escape) {
  label_list list = {writer, &snapshot->profile->frames, escape, separator, true};
  if (emheap_has_caveat(snapshot)) {
    emheap_put_caveat(writer, snapshot);
    list.is_first = false;
  }
  emheap_stack_visit_from_root(snapshot->profile, stack->node, emheap_put_next_label, &list);
}
