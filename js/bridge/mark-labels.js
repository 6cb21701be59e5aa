// The labels of the marks that have a meaning to emheap's analysis.

/** Ends one repetition of the app's work. Growth is judged from one such mark to the next. */
export const CYCLE = "cycle";

/** Begins a new series of cycles, so that earlier cycles are not judged. */
export const CYCLES_START = "cycles-start";

/** Comes just before a forced garbage collection. The next mark comes just after it. */
export const BEFORE_COLLECTION = "before-collection";

/** The bridge makes this mark when an allocation fails. */
export const OUT_OF_MEMORY = "out-of-memory";

/** The bridge makes this mark when a C stack overflows. */
export const STACK_OVERFLOW = "stack-overflow";
