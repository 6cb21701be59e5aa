// The handlers of the questions in protocol.h, and the parsed request that each is given.
#ifndef EMHEAP_QUERY_HANDLERS_H
#define EMHEAP_QUERY_HANDLERS_H

#include "analyze/findings.h"
#include "analyze/verdict.h"
#include "import/json.h"
#include "query/json_writer.h"
#include "query/protocol.h"

typedef struct {
  emheap_json json; // the whole request, for the members that only some questions have
  emheap_json_writer *answer;
  emheap_recording *recording; // the file of `view`
  emheap_view view;
  emheap_view base; // If the request has no "base", this is `view` at snapshot 0, the start.
  emheap_metric metric;
} emheap_request;

// Writes the answer and returns NULL, or returns why there is no answer.
typedef const char *emheap_handler(const emheap_request *request);

#define EMHEAP_DECLARE_HANDLER(question) emheap_handler emheap_answer_##question;
EMHEAP_EACH_QUESTION(EMHEAP_DECLARE_HANDLER)

// The reasons that more than one handler gives.
#define EMHEAP_NO_GRAPH "that snapshot has no heap graph"
static inline const char *emheap_why_no_ages(const emheap_recording *recording) {
  return recording->merged.sessions
             ? "a merge does not know its blocks' ages. Use one session's recording"
             : "the table budget ran out, so the blocks' ages are not known. Link with a larger "
               "budget=";
}

// A member of the request, if that is a number below `limit`, and else `otherwise`.
static inline uint32_t emheap_request_index(const emheap_request *request, const char *member,
                                            uint32_t limit, uint32_t otherwise) {
  return emheap_json_index(emheap_json_member(request->json, member), limit, otherwise);
}

static inline bool emheap_request_flag(const emheap_request *request, const char *member) {
  return emheap_json_is_true(emheap_json_member(request->json, member));
}

// An item of an array of stacks.
void emheap_put_ranked_stack(const emheap_request *request, const emheap_ranked_stack *ranked);

// Those of `leaks`, whose classes this frees. `check` is the one that they explain, or NULL. This
// loads the recording's last heap graph.
void emheap_put_findings(const emheap_request *request, const char *key, emheap_leaks leaks,
                         const emheap_check *check);

// An object with the "count" of `items`, the "sum" of their scores, and as many "stacks" as the
// request's "limit" allows.
void emheap_put_ranked_stacks(const emheap_request *request, const char *key,
                              const emheap_ranked_stack *items, uint32_t count);

// The answer to opening a file.
void emheap_put_summary(emheap_json_writer *answer, const emheap_recording *recording);

// A snapshot's heap graph, which lasts until the next call. NULL if it has none.
const emheap_heap_graph *emheap_load_graph(const emheap_recording *recording, uint32_t snapshot);

// Frees the heap graph that graph.c keeps from one question to the next.
void emheap_drop_cached_graph(void);

#endif
