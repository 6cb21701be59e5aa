#include "analyze/uno_stacks.h"

#include <stdlib.h>
#include <string.h>

#include "base/interner.h"
#include "model/stack_walk.h"

// Outlines end here. V8 gives Uno ten frames, and each may stand for several inlined ones.
enum { MAX_OUTLINE = 256 };

// The id of the outline that has no words.
enum { EMPTY = 1 };

typedef struct {
  uint32_t words[MAX_OUTLINE]; // ids in the matcher's `words`
  uint32_t count;
  bool is_cut_off; // The stack has outer frames that are not known.
} outline;

// What is known about one of Uno's outlines, or about the start of one.
typedef struct {
  uint32_t length;
  uint32_t group; // 0 if no stack has just this outline
  bool is_cut_off;
  double unmatched_bytes; // Uno's, less those of the exact matches
  uint32_t visitor;       // the last stack for which find_loose came here
  uint32_t first_match;   // the first stack that matched
  bool has_several_matches;
} prefix;

// Uno's outlines, as a trie.
typedef struct {
  emheap_interner words;
  emheap_interner scripts; // the names that only scripts' functions have in the other file
  emheap_interner steps;   // a prefix's id and a word give the longer prefix's id
  emheap_buffer prefixes;  // prefix, by id - 1
} matcher;

static prefix *prefix_at(const matcher *state, uint32_t id) {
  return &EMHEAP_ITEMS(prefix, state->prefixes)[id - 1];
}

// 0 if no outline goes on with this word.
static uint32_t follow(const matcher *state, uint32_t id, uint32_t word) {
  const uint32_t step[] = {id, word};
  return emheap_interner_find(&state->steps, step, sizeof step);
}

static emheap_string first_word(emheap_text name) {
  const char *space = name.size > 0 ? memchr(name.bytes, ' ', name.size) : NULL;
  return (emheap_string){name.bytes, space ? (size_t)(space - name.bytes) : name.size};
}

// A script's frame can look like a wasm function's in Uno's file. The other file knows better.
static void find_scripts(matcher *state, const emheap_frames *frames) {
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t id = 1; id <= frames->added_count; id++) {
      emheap_function function =
          emheap_frames_function(frames, emheap_frames_frame(frames, id).function);
      emheap_string word = first_word(function.name);
      if (pass == 0 && function.role == EMHEAP_ROLE_PLAIN) {
        emheap_intern(&state->words, word.bytes, word.size);
      } else if (pass == 1 && function.role == EMHEAP_ROLE_SCRIPT &&
                 !emheap_interner_find(&state->words, word.bytes, word.size)) {
        emheap_intern(&state->scripts, word.bytes, word.size);
      }
    }
  }
}

static outline outline_of(matcher *state, const emheap_recording *recording, uint32_t stack) {
  const emheap_profile *profile = &recording->model.profile;
  outline result = {0};
  emheap_stack_walk walk = emheap_stack_walk_from(profile, emheap_node_of(recording, stack));
  emheap_shown_frame frame;
  while (result.count < MAX_OUTLINE && emheap_stack_walk_next(&walk, &frame)) {
    result.is_cut_off |= frame.frame == profile->placeholders[EMHEAP_PLACEHOLDER_OMITTED];
    if (frame.role != EMHEAP_ROLE_PLAIN) {
      continue;
    }
    emheap_string word = first_word(emheap_frames_function(&profile->frames, frame.function).name);
    if (emheap_interner_find(&state->scripts, word.bytes, word.size)) {
      break;
    }
    result.words[result.count++] = emheap_intern(&state->words, word.bytes, word.size);
  }
  return result;
}

static prefix *add_outline(matcher *state, const outline *own) {
  uint32_t id = EMPTY;
  for (uint32_t i = 0; i < own->count; i++) {
    const uint32_t step[] = {id, own->words[i]};
    id = emheap_intern(&state->steps, step, sizeof step);
    if (id > EMHEAP_COUNT(prefix, state->prefixes)) {
      emheap_append(&state->prefixes, &(prefix){.length = i + 1}, sizeof(prefix));
    }
  }
  return prefix_at(state, id);
}

// The longest of Uno's outlines that equals `own`, or that is cut off and begins it. 0 if none
// does.
static uint32_t find_exact(const matcher *state, const outline *own) {
  uint32_t found = 0;
  for (uint32_t i = 0, id = EMPTY; id; i++) {
    const prefix *here = prefix_at(state, id);
    found = here->group && (i == own->count || here->is_cut_off) ? id : found;
    id = i < own->count ? follow(state, id, own->words[i]) : 0;
  }
  return found;
}

// The longest of Uno's outlines with unmatched bytes whose words `own` has in the same order, and
// of two such the one that ends nearer the leaf. 0 if there is none.
static uint32_t find_loose(const matcher *state, const outline *own, uint32_t stack) {
  uint32_t found = 0;
  emheap_buffer reached = {0}; // uint32_t: the prefixes that the words so far contain
  emheap_append(&reached, &(uint32_t){EMPTY}, sizeof(uint32_t));
  for (uint32_t i = 0; i < own->count; i++) {
    for (uint32_t j = 0, count = EMHEAP_COUNT(uint32_t, reached); j < count; j++) {
      uint32_t id = follow(state, EMHEAP_ITEMS(uint32_t, reached)[j], own->words[i]);
      if (!id || prefix_at(state, id)->visitor == stack) {
        continue;
      }
      prefix *here = prefix_at(state, id);
      here->visitor = stack;
      emheap_append(&reached, &id, sizeof id);
      if (here->unmatched_bytes > 0 && (!found || here->length > prefix_at(state, found)->length)) {
        found = id;
      }
    }
  }
  emheap_buffer_free(&reached);
  return found;
}

// Uno sees only malloc's heap, so any other stack counts as empty.
static double bytes_in(emheap_grouped_stacks file, uint32_t stack) {
  return file.group_of[stack] && emheap_stats_of(file.recording, stack)->heap == 0
             ? emheap_amount(file.recording, stack, file.by_stack[stack].metrics[EMHEAP_LIVE_BYTES])
             : 0;
}

static void add_uno_stacks(matcher *state, emheap_grouped_stacks uno) {
  emheap_intern(&state->steps, "", 0);
  emheap_append(&state->prefixes, &(prefix){0}, sizeof(prefix));
  for (uint32_t stack = 1; stack <= emheap_stack_count(uno.recording); stack++) {
    if (bytes_in(uno, stack) > 0) {
      outline own = outline_of(state, uno.recording, stack);
      prefix *end = add_outline(state, &own);
      end->group = end->group ? end->group : uno.group_of[stack];
      end->is_cut_off |= own.is_cut_off && own.count > 0;
      end->unmatched_bytes += bytes_in(uno, stack);
      uno.group_of[stack] = end->group;
    }
  }
}

// By stack id: the prefix that the stack matches, or 0. The caller frees the array.
static uint32_t *find_matches(matcher *state, emheap_grouped_stacks other) {
  uint32_t count = emheap_stack_count(other.recording);
  uint32_t *matches = emheap_new_array(count, sizeof *matches);
  for (uint32_t stack = 1; stack <= count; stack++) {
    if (bytes_in(other, stack) > 0) {
      outline own = outline_of(state, other.recording, stack);
      matches[stack] = find_exact(state, &own);
    }
    if (matches[stack]) {
      prefix_at(state, matches[stack])->unmatched_bytes -= bytes_in(other, stack);
    }
  }
  for (uint32_t stack = 1; stack <= count; stack++) {
    if (!matches[stack] && bytes_in(other, stack) > 0) {
      outline own = outline_of(state, other.recording, stack);
      matches[stack] = find_loose(state, &own, stack);
    }
  }
  return matches;
}

// The next function that is not a script's or a thread's root. 0 at the stack's end.
static uint32_t next_wasm_function(emheap_stack_walk *walk) {
  for (emheap_shown_frame frame; emheap_stack_walk_next(walk, &frame);) {
    if (frame.role != EMHEAP_ROLE_SCRIPT && frame.role != EMHEAP_ROLE_THREAD) {
      return frame.function;
    }
  }
  return 0;
}

static bool have_same_wasm(const emheap_recording *recording, uint32_t first, uint32_t second) {
  const emheap_profile *profile = &recording->model.profile;
  emheap_stack_walk a = emheap_stack_walk_from(profile, emheap_node_of(recording, first));
  emheap_stack_walk b = emheap_stack_walk_from(profile, emheap_node_of(recording, second));
  for (uint32_t function = 1; function;) {
    function = next_wasm_function(&a);
    if (function != next_wasm_function(&b)) {
      return false;
    }
  }
  return true;
}

bool *emheap_match_uno_stacks(emheap_grouped_stacks uno, emheap_grouped_stacks other) {
  matcher state = {0};
  find_scripts(&state, &other.recording->model.profile.frames);
  add_uno_stacks(&state, uno);
  uint32_t *matches = find_matches(&state, other);
  uint32_t count = emheap_stack_count(other.recording);
  for (uint32_t stack = 1; stack <= count; stack++) {
    if (matches[stack]) {
      prefix *match = prefix_at(&state, matches[stack]);
      match->first_match = match->first_match ? match->first_match : stack;
      match->has_several_matches |= !have_same_wasm(other.recording, match->first_match, stack);
      other.group_of[stack] = match->group;
    }
  }
  bool *is_one_of_several = emheap_new_array(count, sizeof *is_one_of_several);
  for (uint32_t stack = 1; stack <= count; stack++) {
    is_one_of_several[stack] =
        matches[stack] && prefix_at(&state, matches[stack])->has_several_matches;
  }
  free(matches);
  emheap_interner_free(&state.words);
  emheap_interner_free(&state.scripts);
  emheap_interner_free(&state.steps);
  emheap_buffer_free(&state.prefixes);
  return is_one_of_several;
}
