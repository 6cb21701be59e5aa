// Notes are what a recording says of its run, as opposed to its heap. A note is a gauge that has no
// value, with the id "note:KIND:TEXT". It may come after the last snapshot, so that whoever has
// seen the run end can add one.
#ifndef EMHEAP_ANALYZE_NOTES_H
#define EMHEAP_ANALYZE_NOTES_H

#include "recording/reader.h"

typedef enum {
  EMHEAP_NOTE_FAILURE,   // The run has failed. The text is a sentence that says how.
  EMHEAP_NOTE_WORKER,    // The instance is in a worker, which may be terminated at any time.
  EMHEAP_NOTE_RUN,       // This is a run's first file. The text is when the run began.
  EMHEAP_NOTE_PART,      // This is a further file of a run. The text is a time within that run.
  EMHEAP_NOTE_SIBLING,   // The run has a further file, whose name adds this text to the first's.
  EMHEAP_NOTE_UNREACHED, // The run had a worker that could not be looked into.
  EMHEAP_NOTE_INSTANCES, // "0,1,2:PLACE": how many from PLACE were alive at each cycle's end
  EMHEAP_NOTE_GLUE,      // The module was attached, and this file has its Emscripten script.
  EMHEAP_NOTE_KINDS
} emheap_note_kind;

// Recordings hold these words, so none may change. Times are in milliseconds since 1970.
static const char *const EMHEAP_NOTE_NAMES[EMHEAP_NOTE_KINDS] = {
    [EMHEAP_NOTE_FAILURE] = "failure",
    [EMHEAP_NOTE_WORKER] = "worker",
    [EMHEAP_NOTE_RUN] = "run",
    [EMHEAP_NOTE_PART] = "part",
    [EMHEAP_NOTE_SIBLING] = "sibling",
    [EMHEAP_NOTE_UNREACHED] = "unreached",
    [EMHEAP_NOTE_INSTANCES] = "instances",
    [EMHEAP_NOTE_GLUE] = "glue",
};

// Whether the gauge with this index is a note of this kind. If so, sets `text`.
bool emheap_read_note(const emheap_recording *recording, uint32_t gauge, emheap_note_kind kind,
                      emheap_string *text);

bool emheap_has_note(const emheap_recording *recording, emheap_note_kind kind);

// Whether the file lacks an end that it should have.
static inline bool emheap_is_cut_off(const emheap_recording *recording) {
  return recording->cut_off && !emheap_has_note(recording, EMHEAP_NOTE_WORKER);
}

#endif
