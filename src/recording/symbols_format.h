// The .emheap-symbols format, which has the names that symbols=external leaves out of an app. A
// file is a signature, the recording format's version, the build id, and records as a recording has
// them:
//
//     FUNCTION   for each function, with ids from 1 and in order
//     FRAME      for each frame, likewise. A raw name (model/raw_names.h) has this id.
//     GAUGE      for each data symbol, in order: its name
//     END
//
// Users keep these files for as long as their releases run, so every later emheap must read them.
// symbolize/external_symbols.h writes one, and import/symbols_file.h reads it.
#ifndef EMHEAP_RECORDING_SYMBOLS_FORMAT_H
#define EMHEAP_RECORDING_SYMBOLS_FORMAT_H

#include "recording/format.h"

#define EMHEAP_SYMBOLS_SIGNATURE "\211EMSYMS\n"

enum {
  EMHEAP_SYMBOLS_ID_OFFSET = EMHEAP_FIRST_RECORD,
  EMHEAP_SYMBOLS_FIRST_RECORD = EMHEAP_SYMBOLS_ID_OFFSET + EMHEAP_BUILD_ID_SIZE,
  EMHEAP_SYMBOLS_DATA_NAME = EMHEAP_RECORD_GAUGE,
};

#endif
