// Recognises the files that users may take for a profile that emheap reads, so that the error can
// say what a file is, and what opens it.
#ifndef EMHEAP_IMPORT_OTHER_FORMATS_H
#define EMHEAP_IMPORT_OTHER_FORMATS_H

#include "import/json.h"

// Each gives words that can follow "it is", or NULL if the format is not known.

// Goes by the file's first bytes.
const char *emheap_name_other_file(emheap_string bytes);

// Goes by the members of a JSON object.
const char *emheap_name_other_json(emheap_json root);

#endif
