// The analysis, as the command line sees it. js/analysis is the other side, and checks what users
// type before it asks. Requests and answers are JSON, and are private to one release.
#ifndef EMHEAP_QUERY_QUERY_H
#define EMHEAP_QUERY_QUERY_H

#include "analyze/diff.h"
#include "base/writer.h"
#include "import/json.h"

// Each of these returns NULL, or why it could not.

// Takes over the bytes of a recording or of a hotkey file, which is then the next file: 0, 1…
// Answers with all that can be said about it in a few words.
const char *emheap_open_file(emheap_buffer bytes, emheap_writer *answer);
const char *emheap_answer(emheap_string request, emheap_writer *answer);
void emheap_close_files(void);

// The rest is for the files in this folder.

typedef struct {
  emheap_json json;
  emheap_writer *answer;
  emheap_recording *recording;
  emheap_view view; // from the request's "view"
  emheap_view base; // from its "base", or else the start of the same
  emheap_metric metric;
} emheap_request;

typedef const char *emheap_handler(const emheap_request *request);

emheap_handler emheap_answer_diff, emheap_answer_survivors, emheap_answer_growth;
emheap_handler emheap_answer_export;
emheap_handler emheap_answer_tree, emheap_answer_changes, emheap_answer_sizes,
    emheap_answer_cohorts;

emheap_handler emheap_answer_space, emheap_answer_effect, emheap_answer_gauges;
emheap_handler emheap_answer_retainers, emheap_answer_path, emheap_answer_blocks,
    emheap_answer_links;
emheap_handler emheap_answer_flame, emheap_answer_totals, emheap_answer_mean_sizes,
    emheap_answer_sites;

void emheap_forget_graph(void);

// Of the request's "marks": a list of uint32_t.
emheap_buffer emheap_read_marks(const emheap_request *request);

void emheap_put_summary(emheap_writer *answer, const emheap_recording *recording);

#define EMHEAP_NO_AGES                                                                             \
  "the table budget ran out, so the blocks' ages are not known. Link with a larger budget="

#define EMHEAP_NO_GRAPH "that snapshot has no heap graph"

// A list of rows, which are lists of numbers.
typedef struct {
  emheap_writer *answer;
  const char *separator;
} emheap_table;

emheap_table emheap_begin_table(const emheap_request *request, const char *before);
void emheap_put_row(emheap_table *rows, const double *cells, size_t size);
const char *emheap_end_table(const emheap_table *rows, const char *after);

#define EMHEAP_PUT_ROW(rows, ...)                                                                  \
  emheap_put_row(rows, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}))

// The frames of a row's stack, leaf first.
void emheap_put_stack(emheap_writer *answer, const char *before, const emheap_recording *recording,
                      uint32_t row);

// JSON. Each puts `before` first.
void emheap_put_figure(emheap_writer *answer, const char *before, double figure);
void emheap_put_figures(emheap_writer *answer, const char *before, const double *figures,
                        uint32_t count);
void emheap_put_string(emheap_writer *answer, const char *before, emheap_string text);

#endif
