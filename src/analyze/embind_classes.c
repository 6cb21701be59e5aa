#include "analyze/embind_classes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/interner.h"

// Two counts are taken for one if the smaller is this share of the larger.
static const double SAME_COUNT = 0.8;

// Matching by count tries each pair of a type and a class, so it stops at this many of each.
enum { MOST_MATCHED_BY_COUNT = 64 };

// ---- The classes

emheap_string emheap_class_of_gauge(const emheap_recording *recording, uint32_t gauge) {
  emheap_string id =
      emheap_recorded_text(recording, EMHEAP_ITEMS(emheap_text, recording->gauges)[gauge]);
  size_t start = id.size;
  if (emheap_string_starts_with(id, "embind:")) {
    start = strlen("embind:");
  } else if (emheap_string_starts_with(id, "smart:")) {
    start = strlen("smart:");
  }
  return start < id.size ? (emheap_string){id.bytes + start, id.size - start}
                         : emheap_string_of("");
}

void emheap_count_class(emheap_buffer *classes, const emheap_recording *recording, uint32_t gauge,
                        double objects) {
  emheap_class_count count = {emheap_class_of_gauge(recording, gauge), objects};
  if (count.name.size > 0) {
    emheap_append(classes, &count, sizeof count);
  }
}

static void count_classes_at(emheap_buffer *classes, const emheap_view *view, double sign) {
  const emheap_recording *recording = view->filter.recording;
  uint32_t count = EMHEAP_COUNT(emheap_text, recording->gauges);
  uint64_t *cells = emheap_new_array(count, sizeof *cells);
  emheap_add_changes(recording, EMHEAP_LIST_OF_GAUGES, 0, view->snapshot, cells);
  for (uint32_t gauge = 0; gauge < count; gauge++) {
    emheap_count_class(classes, recording, gauge, sign * (double)(int64_t)cells[gauge + 1]);
  }
  free(cells);
}

emheap_buffer emheap_classes_between(const emheap_view *base, const emheap_view *view) {
  emheap_buffer classes = {0};
  count_classes_at(&classes, view, 1);
  count_classes_at(&classes, base, -1);
  return classes;
}

// ---- The invokers

bool emheap_is_invoker(const emheap_code_tree *tree, uint32_t node) {
  return emheap_code_at(tree, tree->nodes[node].parent)->role != EMHEAP_ROLE_PLAIN &&
         emheap_string_starts_with(emheap_without_return_type(emheap_code_at(tree, node)->name),
                                   "emscripten::internal::");
}

static emheap_string without_suffix(emheap_string text, const char *suffix) {
  size_t size = strlen(suffix);
  bool has_it = text.size >= size && memcmp(text.bytes + text.size - size, suffix, size) == 0;
  return (emheap_string){text.bytes, text.size - (has_it ? size : 0)};
}

// A property's getter is a function template, whose name begins with the type. Other invokers have
// it as a template argument, after any policy and after the type of any method.
static emheap_string return_type_of(emheap_string invoker) {
  emheap_string own = emheap_without_return_type(invoker);
  if (own.size < invoker.size) {
    return (emheap_string){invoker.bytes, invoker.size - own.size - 1};
  }
  uint32_t index =
      emheap_string_starts_with(emheap_template_argument(own, 0), "emscripten::internal::rvp::");
  index += !emheap_string_starts_with(own, "emscripten::internal::Invoker<");
  return emheap_template_argument(own, index);
}

// Empty if the invoker returns no object of a class.
static emheap_string type_made_by(emheap_string invoker) {
  static const char *const POINTERS[] = {"shared_ptr", "unique_ptr", NULL};
  static const char *const VALUES[] = {
      "void",   "bool",     "char",         "short", "int",         "long",    "float", "double",
      "signed", "unsigned", "basic_string", "val",   "memory_view", "_EM_VAL", NULL};
  emheap_string type = without_suffix(without_suffix(return_type_of(invoker), "&"), "*");
  if (emheap_name_matches(emheap_bare_type(type), POINTERS)) {
    type = emheap_template_argument(type, 0);
  }
  type = without_suffix(type, " const");
  return emheap_name_matches(emheap_bare_type(type), VALUES) ? emheap_string_of("") : type;
}

// Of the stacks beneath an invoker, the object's own has the fewest of the app's frames, and then
// the fewest frames. What the user calls a library counts too, because embind is not that code.
static void list_makers(emheap_makers *makers, const emheap_code_tree *tree,
                        const emheap_ranked_stack *stacks, uint32_t count) {
  typedef struct {
    uint32_t invoker;
    uint64_t distance;
  } place;
  const uint64_t own_step = UINT64_C(1) << 32;
  place *places = emheap_new_array(tree->node_count, sizeof *places);
  uint32_t *maker_of_call = emheap_new_array(tree->call_count, sizeof *maker_of_call);
  for (uint32_t id = 1; id < tree->node_count; id++) {
    const emheap_code_frame *code = emheap_code_at(tree, id);
    if (tree->nodes[id].first == id && code->role != EMHEAP_ROLE_SCRIPT) {
      places[id] =
          emheap_is_invoker(tree, id) ? (place){.invoker = id} : places[tree->nodes[id].parent];
      places[id].distance += code->is_app_wasm ? own_step : 1;
    }
  }
  for (uint32_t i = 0; i < count; i++) {
    place own = places[emheap_leaf_of(tree, stacks[i].stack)];
    uint32_t *id = &maker_of_call[tree->nodes[own.invoker].call];
    if (!own.invoker) {
      continue;
    }
    if (!*id) {
      *id = ++makers->count;
      makers->items[*id] = (emheap_maker){
          .node = own.invoker, .type = type_made_by(emheap_code_at(tree, own.invoker)->name)};
    }
    emheap_maker *maker = &makers->items[*id];
    makers->of_stack[i] = *id;
    double blocks = stacks[i].metrics[EMHEAP_LIVE_BLOCKS];
    uint32_t best = emheap_leaf_of(tree, stacks[maker->object_stack].stack);
    if (blocks > 0 && (maker->objects == 0 || own.distance < places[best].distance)) {
      maker->object_stack = i;
      maker->objects = blocks;
      maker->is_certain = own.distance < own_step;
    }
  }
  free(maker_of_call);
  free(places);
}

// ---- Matching

typedef struct {
  emheap_interner names;
  emheap_class_count *left; // by id in `names`: the objects that no maker has been found for
} unexplained;

static bool is_open(const emheap_maker *maker) {
  return maker->type.size > 0 && maker->objects > 0 && maker->class_name.size == 0;
}

// A factory that returns a pointer may leak something else, so the certain makers go first.
static void match_by_name(emheap_makers *makers, unexplained *classes, bool is_certain) {
  for (emheap_maker *maker = makers->items + 1; maker <= makers->items + makers->count; maker++) {
    if (is_open(maker) && maker->is_certain == is_certain) {
      emheap_string bare = emheap_bare_type(maker->type);
      emheap_class_count *left =
          &classes->left[emheap_interner_find(&classes->names, bare.bytes, bare.size)];
      if (left->name.size > 0 && (is_certain || left->objects >= SAME_COUNT * maker->objects)) {
        maker->class_name = left->name;
        left->objects -= maker->objects;
      }
    }
  }
}

// How well a type fits a class: 0 if their counts differ, and more for each word that they share.
static uint32_t fit_of(const emheap_class_count *type, const emheap_class_count *of_class) {
  return fmin(type->objects, of_class->objects) >=
                 SAME_COUNT * fmax(type->objects, of_class->objects)
             ? 1 + emheap_count_shared_words(of_class->name, type->name)
             : 0;
}

// The index of the one type that fits best, or 0.
static uint32_t best_type(const emheap_class_count *types, uint32_t count,
                          const emheap_class_count *of_class) {
  uint32_t best = 0;
  uint32_t best_fit = 0;
  for (uint32_t type = 1; type <= count && type <= MOST_MATCHED_BY_COUNT; type++) {
    uint32_t fit = fit_of(&types[type], of_class);
    best = fit == best_fit ? 0 : best;
    if (fit > best_fit) {
      best = type;
      best_fit = fit;
    }
  }
  return best;
}

static void match_by_count(emheap_makers *makers, unexplained *classes, bool only_certain) {
  emheap_interner names = {0};
  emheap_class_count *types = emheap_new_array(makers->count, sizeof *types);
  uint32_t *type_of = emheap_new_array(makers->count, sizeof *type_of);
  for (uint32_t i = 1; i <= makers->count; i++) {
    const emheap_maker *maker = &makers->items[i];
    if (is_open(maker) && (maker->is_certain || !only_certain)) {
      type_of[i] = emheap_intern(&names, maker->type.bytes, maker->type.size);
      types[type_of[i]].name = maker->type;
      types[type_of[i]].objects += maker->objects;
    }
  }
  uint32_t *class_of = emheap_new_array(names.count, sizeof *class_of); // by type
  uint32_t *fits = emheap_new_array(names.count, sizeof *fits);
  for (uint32_t id = 1, tried = 0; id <= classes->names.count && tried < MOST_MATCHED_BY_COUNT;
       id++) {
    const emheap_class_count *left = &classes->left[id];
    uint32_t type = left->objects > 0 ? best_type(types, names.count, left) : 0;
    uint32_t fit = type ? fit_of(&types[type], left) : 0;
    tried += left->objects > 0;
    if (type && fit >= fits[type]) {
      class_of[type] = fit > fits[type] ? id : 0;
      fits[type] = fit;
    }
  }
  for (uint32_t i = 1; i <= makers->count; i++) {
    if (class_of[type_of[i]]) {
      makers->items[i].class_name = classes->left[class_of[type_of[i]]].name;
      classes->left[class_of[type_of[i]]].objects = 0;
    }
  }
  free(fits);
  free(class_of);
  free(type_of);
  free(types);
  emheap_interner_free(&names);
}

emheap_makers emheap_find_makers(const emheap_code_tree *tree, const emheap_ranked_stack *stacks,
                                 uint32_t count, const emheap_buffer *classes) {
  emheap_makers makers = {.items = emheap_new_array(count, sizeof *makers.items),
                          .of_stack = emheap_new_array(count, sizeof *makers.of_stack)};
  list_makers(&makers, tree, stacks, count);
  uint32_t class_count = EMHEAP_COUNT(emheap_class_count, *classes);
  unexplained left = {.left = emheap_new_array(class_count, sizeof *left.left)};
  for (uint32_t i = 0; i < class_count; i++) {
    emheap_class_count each = EMHEAP_ITEMS(emheap_class_count, *classes)[i];
    emheap_class_count *sum =
        &left.left[emheap_intern(&left.names, each.name.bytes, each.name.size)];
    sum->objects += each.objects;
    sum->name = sum->objects > 0 ? each.name : emheap_string_of("");
  }
  match_by_name(&makers, &left, true);
  match_by_name(&makers, &left, false);
  match_by_count(&makers, &left, true);
  match_by_count(&makers, &left, false);
  free(left.left);
  emheap_interner_free(&left.names);
  return makers;
}

void emheap_makers_free(emheap_makers *makers) {
  free(makers->items);
  free(makers->of_stack);
}
