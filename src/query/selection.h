// What the report has selected: the stacks of one moment, or their changes as `emheap diff` lists
// them. Whether a stack grew or shrank is settled before stacks are merged into paths, so that one
// which grows is never cancelled by another which shrinks.
//
// Besides the members in protocol.h, the request has:
//
//     keys             in `view` and in `base`: a key for each frame id (see analyze/paths.h)
//     keyCount         how many keys there are
//     measure          optional: an emheap_measure
//     zoom             optional: the keys of one path
//     fromLeaf         optional, as in emheap_paths
//     withoutRepeats
#ifndef EMHEAP_QUERY_SELECTION_H
#define EMHEAP_QUERY_SELECTION_H

#include "analyze/paths.h"
#include "query/handlers.h"

typedef struct {
  emheap_ranked_stack *stacks; // from 1 up to `count`. One without a `recording` is not selected.
  uint32_t *path_of;           // parallel to `stacks`
  uint32_t count;
  emheap_paths paths;
  uint32_t path_count;
  uint32_t zoomed; // the path of "zoom", or the empty path if there is no such path
  emheap_measure measure;
} emheap_selection;

emheap_selection emheap_read_selection(const emheap_request *request);
void emheap_selection_free(emheap_selection *selection);

// Whether one of the selection's `stacks` is selected, and its path begins with the zoomed one.
bool emheap_is_under_zoom(const emheap_selection *selection, uint32_t index);

// In the unit of a metric: bytes or blocks.
typedef struct {
  double net; // the metric itself, which is `grew` less `shrank`
  double grew;
  double shrank;
  double allocated;
  double freed;
} emheap_amounts;

emheap_amounts emheap_amounts_of(const emheap_ranked_stack *stack, emheap_metric metric);

// How wide a stack with these amounts is drawn. Never negative.
double emheap_width_of(emheap_amounts amounts, emheap_measure measure);

// Every key of the request is below this.
uint32_t emheap_key_limit(const emheap_request *request);

// Reads the keys of the request's "view" or "base". The caller frees them.
emheap_keyed_view emheap_read_keys(const emheap_request *request, const char *member,
                                   emheap_view view);

#endif
