// The types of "emheap/page".
import type { Format } from "../api.js";

/** Asks each profiled worker of this page for a download. A busy worker answers when it is free. */
export function downloadSnapshot(format?: Format): void;
