// Reads speedscope exports, and finds lines in the test programs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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

const isScript = (name) => /:\d+\)$|^\(JS callers/.test(name);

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

  /** With the JS frames, each like "name (file.js:12)". */
  wholeStacks(metric = "live-bytes", heap = 0) {
    assert.ok(METRICS.includes(metric), metric);
    return weightsByStack(this.file, heap * METRICS.length + METRICS.indexOf(metric));
  }

  /** The wasm frames alone. */
  stacks(metric = "live-bytes", heap = 0) {
    const merged = new Map();
    for (const [whole, weight] of this.wholeStacks(metric, heap)) {
      const key = whole
        .split(";")
        .filter((name) => !isScript(name))
        .join(";");
      merged.set(key, (merged.get(key) ?? 0) + weight);
    }
    return merged;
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

/** "file:line" of the one line of a test program that holds `marker`. */
export function placeOf(file, marker) {
  const lines = readFileSync(new URL(`../programs/${file}`, import.meta.url), "utf8").split("\n");
  assert.equal(lines.filter((line) => line.includes(marker)).length, 1, marker);
  return `${file}:${lines.findIndex((line) => line.includes(marker)) + 1}`;
}
