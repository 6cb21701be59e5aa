// The definition of the .emheap format's records. Released recordings must always open, so a row
// may be added here, but none may change. A reader skips the kinds that it does not know, fields
// that follow those it knows in a ONE, and lists that follow those it knows.
//
// An includer defines the macros for the rows that it wants, and this file undefines them again.
// format.h derives the enums and a struct for each layout, and fields.h each layout's writer and
// reader. docs/recording.md explains the fields, and a test holds its tables to these.

// clang-format off

// KIND(name, letter, content) is a kind of record, EMHEAP_RECORD_<name>. Its content is made of:
//
//     ONE(layout)    the fields of a layout, once
//     EACH(layout)   the same, over and over to the record's end
//     BYTES          plain bytes, to the record's end
//     LISTS          the lists below, in order
#ifdef KIND
KIND(HEADER,    'H', ONE(header))
KIND(ORIGIN,    'O', ONE(origin))
KIND(MERGED,    'U', ONE(merged))
KIND(LABELS,    'L', BYTES) // as model/origin.h has them
KIND(FUNCTION,  'F', ONE(function))
KIND(FRAME,     'R', ONE(frame))
KIND(NODES,     'N', EACH(node))
KIND(HEAP,      'P', ONE(heap))
KIND(THREAD,    'T', ONE(thread))
KIND(STACKS,    'S', EACH(stack))
KIND(GROWTH,    'G', EACH(growth))
KIND(REALLOC,   'C', ONE(realloc))
KIND(BAD_FREE,  'X', ONE(bad_free))
KIND(GAUGE,     'K', BYTES) // its name
KIND(GRAPH,     'B', BYTES) // a piece of what graph.h describes
KIND(SCRIPTS,   'J', BYTES) // JSON about source maps, which only js/symbolize reads
KIND(DEATHS,    'D', ONE(ages) EACH(deaths))
KIND(AUTOMATIC, 'A', ONE(snapshot) LISTS)
KIND(MARK,      'M', ONE(snapshot) LISTS)
KIND(END,       'E', )
#undef KIND
#endif

// LAYOUT(name, fields) is a run of fields, each FIELD(type, name). It gives the struct
// emheap_<name>_fields, and the functions emheap_put_<name>_fields and emheap_next_<name>_fields.
#ifdef LAYOUT
LAYOUT(header,
  FIELD(u64, start_time)      // in milliseconds since 1970
  FIELD(u64, sample_interval)
  FIELD(u32, known_metrics)   // a bit for each emheap_metric
  FIELD(text, settings))      // JSON
LAYOUT(origin,                // of an emheap_origin
  FIELD(u64, session)
  FIELD(text, build_id)
  FIELD(u32, is_change)
  FIELD(optional, is_trimmed))
LAYOUT(merged,                // what `emheap merge` has added up
  FIELD(u64, sessions)
  FIELD(u64, sample_interval) // the largest of theirs
  FIELD(u32, is_growth))
LAYOUT(function,
  FIELD(u32, id)
  FIELD(u32, role)            // an emheap_role
  FIELD(text, name)
  FIELD(text, file)
  FIELD(u32, line)
  FIELD(u32, column))
LAYOUT(frame,
  FIELD(u32, id)
  FIELD(u32, function)
  FIELD(u32, inlined_into)    // an earlier frame, or 0
  FIELD(text, file)           // empty if it is the function's
  FIELD(u32, line)
  FIELD(optional, column))    // of a call in a script
LAYOUT(node,
  FIELD(u32, parent_distance) // the node's id less its parent's
  FIELD(u32, frame))
LAYOUT(heap,
  FIELD(u32, frame))          // that has the heap's name
LAYOUT(thread,
  FIELD(u32, function)        // that stands for the thread
  FIELD(text, name))          // which replaces the function's
LAYOUT(stack,
  FIELD(u32, node)
  FIELD(u32, heap))
LAYOUT(growth,                // an emheap_memory_growth
  FIELD(u64, microseconds)
  FIELD(u64, before)
  FIELD(u64, after)
  FIELD(u64, request)
  FIELD(u32, stack))
LAYOUT(realloc,               // an emheap_moving_realloc
  FIELD(u64, old_size)
  FIELD(u64, new_size)
  FIELD(u64, held_bytes)
  FIELD(u32, stack))
LAYOUT(bad_free,              // an emheap_bad_free
  FIELD(u32, node)
  FIELD(u32, first_node)
  FIELD(u32, stack)
  FIELD(u64, count))
LAYOUT(ages,
  FIELD(u64, incomplete))     // 1 once the app has stopped counting deaths
LAYOUT(deaths,                // an emheap_deaths
  FIELD(u32, stack)
  FIELD(u32, interval)
  FIELD(u64, bytes)
  FIELD(u64, blocks))
LAYOUT(snapshot,
  FIELD(u64, microseconds)    // since start-up
  FIELD(text, label)
  FIELD(u64, max_live_bytes)  // since the snapshot before
  FIELD(counters, counters))
#undef LAYOUT
#undef FIELD
#endif

// LIST(name, first key, row size) is one of a snapshot's lists, EMHEAP_LIST_OF_<name>. It holds the
// changes to a table of numbers, whose keys count along its rows. lists.h has the encoding.
#ifdef LIST
LIST(METRICS,   EMHEAP_METRIC_COUNT,      EMHEAP_METRIC_COUNT)      // a row for each stack
LIST(SIZES,     1,                        EMHEAP_CELLS_IN_HEAP)     // a row for each heap
LIST(EFFECTS,   EMHEAP_HEAP_EFFECT_COUNT, EMHEAP_HEAP_EFFECT_COUNT) // a row for each stack
LIST(BREAKDOWN, 1,                        EMHEAP_BREAKDOWN_FIGURES) // one row
LIST(GAUGES,    1,                        1)                        // a row for each gauge
#undef LIST
#endif
