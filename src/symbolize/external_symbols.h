// For symbols=external: divides a site table into the raw table, which goes into the wasm, and the
// symbol file, which has all the names, files and lines.
#ifndef EMHEAP_SYMBOLIZE_EXTERNAL_SYMBOLS_H
#define EMHEAP_SYMBOLIZE_EXTERNAL_SYMBOLS_H

#include "symbolize/site_table_builder.h"

// Appends the raw form of model/site_table.h. Only a heap graph needs the data symbols.
void emheap_write_raw_table(const emheap_site_table_builder *table, bool with_data_symbols,
                            emheap_buffer *out);

// Appends the file of recording/symbols_format.h.
void emheap_write_symbols_file(const emheap_site_table_builder *table, emheap_buffer *out);

#endif
