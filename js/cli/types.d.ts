import type { Filter } from "../analysis/types.js";

export interface StackOptions extends Omit<Filter, "suppressions"> {
  limit?: number;
  depth: number;
  json?: boolean;
}
