// Reads and words the analyzer's findings: one for each leak. src/analyze/findings.h folds the stacks.
import { EMHEAP_LIVE_BLOCKS, EMHEAP_LIVE_BYTES } from "../../dist/definitions.js";
import { printable } from "../bridge/printable.js";
import { describeFrame } from "./frame-text.js";
import { suppressionFor } from "./patterns.js";
import { formatNumber } from "./sizes.js";

/**
 * @typedef {import("./types.js").Finding} Finding
 * @typedef {{count: number, list: {lines: number[], via: number, class?: string, objects?: number,
 *   metrics: number[], stackCount: number, stacks: import("./check.js").RawStack[]}[]}} RawFindings
 */

/** How many of its stacks a finding lists by default. */
export const STACKS_IN_FINDING = 10;

/**
 * A sum of fractions has a rounding error.
 * @param {number} sum
 */
const rounded = (sum) => Math.round(sum * 1e6) / 1e6;

/**
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {RawFindings} raw
 * @param {boolean} isOfGrowth whether the figures are for one cycle
 * @returns {Finding[]}
 */
export function readFindings(file, { list }, isOfGrowth) {
  /** @param {number[]} metrics */
  const figuresOf = (metrics) => {
    const [bytes, blocks] = [metrics[EMHEAP_LIVE_BYTES], metrics[EMHEAP_LIVE_BLOCKS]].map(rounded);
    return { bytes, blocks, ...(isOfGrowth && { bytesPerCycle: bytes, blocksPerCycle: blocks }) };
  };
  return list.map(({ lines, via, metrics, stackCount, stacks, objects = 0, class: name }) => ({
    frame: file.frames[lines[0]],
    ...(via > 0 && { via: file.frames[via] }),
    ...(name && { class: name, objects: rounded(objects) }),
    ...(name && isOfGrowth && { objectsPerCycle: rounded(objects) }),
    ...figuresOf(metrics),
    suppressions: file.framesOf(lines).map(suppressionFor),
    stackCount,
    stacks: stacks.map(({ metrics, rises, mayBeFilling, stack }) => ({
      ...figuresOf(metrics),
      ...(isOfGrowth && { grewIn: rises, mayBeFilling }),
      frames: file.framesOf(stack),
    })),
  }));
}

/** @param {import("./types.js").Frame} via */
export const describeVia = (via) => `via ${describeFrame(via, false)}`;

/**
 * Such as "10 Mesh a cycle, made at showPreview (scene.ts:41), never deleted".
 * @param {Finding} finding
 * @param {string} [period] "cycle" or "second", if its figures are for one
 */
export function headlineOf({ frame, via, class: name, objects = 0, blocks }, period) {
  const never = period ? "never" : "not";
  const place = describeFrame(frame, false) + (via ? ` ${describeVia(via)}` : "");
  if (!name)
    return blocks > 0 ? `Allocated at ${place}, ${never} freed` : `A buffer grows at ${place}`;
  const each = period ? ` a ${period}` : "";
  return `${formatNumber(objects)} ${printable(name)}${each}, made at ${place}, ${never} deleted`;
}
