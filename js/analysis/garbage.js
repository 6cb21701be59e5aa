// Reads how much garbage waited for a finalizer. Forced collections keep it out of the growth, but an
// app that is left to itself can run out of memory before the engine collects.
import { EMHEAP_LIVE_BLOCKS, EMHEAP_LIVE_BYTES } from "../../dist/definitions.js";
import { BEFORE_COLLECTION, CYCLES_START } from "../bridge/mark-labels.js";

/**
 * Covers the collections since the last series of cycles began.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit] how many stacks to list
 * @returns {import("./types.js").Garbage | undefined} undefined if nothing waited
 */
export function findGarbage(file, filter, limit) {
  const start = file.marksLabelled(CYCLES_START).at(-1)?.number ?? 0;
  const marks = file
    .marksLabelled(BEFORE_COLLECTION)
    .flatMap(({ number }) => (number > start ? number : []));
  if (marks.length === 0) return undefined;
  const view = file.view(0, { ...filter, allHeaps: true });
  const { most, freed, gains } =
    /** @type {import("./types.js").Ranking & {most: number, freed: number[]}} */ (
      file.rank({ ask: "garbage", view, marks, limit })
    );
  if (most === 0) return undefined;
  return {
    mostBytes: most,
    collections: marks.map((snapshot, i) => ({ snapshot, bytes: freed[i] })),
    stackCount: gains.count,
    stacks: gains.stacks.map(({ metrics, frames }) => ({
      bytes: metrics[EMHEAP_LIVE_BYTES],
      blocks: metrics[EMHEAP_LIVE_BLOCKS],
      frames,
    })),
  };
}
