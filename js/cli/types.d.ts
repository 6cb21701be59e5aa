import type { EMHEAP_UNIT_NAMES } from "../../dist/definitions.js";
import type { Filter } from "../analysis/types.js";

/** A value of --by. */
export type Unit = (typeof EMHEAP_UNIT_NAMES)[number];

export interface StackOptions extends Omit<Filter, "suppressions"> {
  limit?: number;
  depth: number;
  json?: boolean;
}
