// The labels of the marks that have a meaning to emheap's analysis. src/analyze/cycles.h describes them.
import * as C from "../../dist/definitions.js";

export const CYCLE = C.EMHEAP_LABEL_NAMES[C.EMHEAP_LABEL_CYCLE];
export const CYCLES_START = C.EMHEAP_LABEL_NAMES[C.EMHEAP_LABEL_CYCLES_START];
export const OUT_OF_MEMORY = C.EMHEAP_LABEL_NAMES[C.EMHEAP_LABEL_OUT_OF_MEMORY];
export const BEFORE_COLLECTION = C.EMHEAP_LABEL_NAMES[C.EMHEAP_LABEL_BEFORE_COLLECTION];
export const STACK_OVERFLOW = C.EMHEAP_LABEL_NAMES[C.EMHEAP_LABEL_STACK_OVERFLOW];
export const RECORDING_START = C.EMHEAP_LABEL_NAMES[C.EMHEAP_LABEL_RECORDING_START];
