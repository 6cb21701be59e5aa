import assert from "node:assert/strict";
import { weightsByStack } from "../../scripts/speedscope-file.js";

export const METRICS = [
  "live-bytes",
  "live-blocks",
  "total-bytes",
  "total-blocks",
  "peak-bytes",
  "temporary-blocks",
];

export const sum = (values) => [...values].reduce((total, value) => total + value, 0);

/** Strict, so that invalid UTF-8 fails. */
export function parseJson(bytes) {
  return JSON.parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
}

/** A speedscope export, checked for what every one must hold. Stacks are "root;…;leaf". */
export class Profile {
  constructor(bytes) {
    this.file = parseJson(bytes);
    this.names = this.file.shared.frames.map((frame) => frame.name);
    assert.equal(this.file.profiles[0].name, "Native Memory Allocations");
    for (const { samples, weights, endValue } of this.file.profiles) {
      assert.equal(samples.length, weights.length);
      assert.equal(sum(weights), endValue);
      assert.ok(weights.every((weight, i) => weight > 0 && (i === 0 || weight <= weights[i - 1])));
      assert.ok(samples.every((sample) => sample.length > 0));
    }
    assert.deepEqual(
      this.names.filter((name) => /^emheap_|dynCall|invoke_|legalstub/.test(name)),
      [],
    );
  }

  stacks(metric = "live-bytes") {
    return weightsByStack(this.file, METRICS.indexOf(metric));
  }

  total(metric = "live-bytes") {
    return sum(this.stacks(metric).values());
  }

  /** The one stack that holds exactly this much. */
  stackOf(weight, metric = "live-bytes") {
    const found = [...this.stacks(metric)].filter((entry) => entry[1] === weight);
    assert.equal(found.length, 1, `${weight} in ${JSON.stringify([...this.stacks(metric)])}`);
    return found[0][0];
  }

  /** The total of the stacks that match. */
  under(pattern, metric = "live-bytes") {
    return sum([...this.stacks(metric)].filter(([key]) => pattern.test(key)).map((e) => e[1]));
  }
}
