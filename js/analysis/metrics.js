// The metrics that each stack has. Their names come from src/model/stack_stats.h, and each is a
// quantity and a unit, such as "live-bytes".
import { EMHEAP_LIVE_BYTES, EMHEAP_METRIC_NAMES } from "../../dist/definitions.js";
import { InputError } from "./errors.js";

/** @typedef {(typeof EMHEAP_METRIC_NAMES)[number]} Metric */

/** Indexed by emheap_metric, as are the lists of metrics in the analyzer's answers. */
export const METRICS = EMHEAP_METRIC_NAMES;

export const DEFAULT_METRIC = METRICS[EMHEAP_LIVE_BYTES];

/** @param {Metric} metric */
export function partsOf(metric) {
  const [quantity, unit] = metric.split("-");
  return { quantity, unit: /** @type {"bytes" | "blocks"} */ (unit) };
}

/**
 * The metric that has the same quantity in the other unit, if there is one.
 * @param {Metric} metric
 */
export function inOtherUnit(metric) {
  const { quantity } = partsOf(metric);
  return METRICS.find((other) => other !== metric && partsOf(other).quantity === quantity);
}

/**
 * The metrics that all the files hold. The first is the default: live bytes, unless a file was
 * exported with another metric alone.
 * @param {{name: string, metrics: Metric[]}[]} files
 */
export function sharedMetrics(files) {
  const shared = METRICS.filter((metric) => files.every(({ metrics }) => metrics.includes(metric)));
  if (shared.length > 0) return shared;
  const each = files.map(({ name, metrics }) => `${name} has ${metrics.join(", ")}`);
  throw new InputError(`the files share no metric: ${each.join(", and ")}.`);
}
