// What keeps a snapshot's blocks alive. src/analyze/retainers.h says how blocks are grouped.

export const REACHES = ["reachable", "possiblyHeldByJavaScript", "unreachable"];

/**
 * @typedef {import("./profile-file.js").ProfileFile} ProfileFile
 * @typedef {{parent: number, name: string, blocks: number, bytes: number, retainedBytes: number, example: number, reach: string}} Group
 */

/**
 * The first group is the top.
 * @param {ProfileFile} file
 * @param {number} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {boolean} byDominator
 * @returns {{totals: Record<string, {blocks: number, bytes: number}>, groups: Group[]}}
 */
export function readGroups(file, snapshot, filter, byDominator) {
  /** @type {{names: string[], totals: number[][], groups: number[][]}} */
  const { names, totals, groups } = file.ask({
    ask: "retainers",
    view: file.view(snapshot, filter),
    byDominator,
  });
  return {
    totals: Object.fromEntries(totals.map(([blocks, bytes], i) => [REACHES[i], { blocks, bytes }])),
    groups: groups.map(([parent, name, blocks, bytes, retainedBytes, example, reach]) => ({
      parent,
      name: names[name],
      blocks,
      bytes,
      retainedBytes,
      example,
      reach: REACHES[reach],
    })),
  };
}

/**
 * A shortest path from a root, and the block's stack.
 * @param {ProfileFile} file
 * @param {number} snapshot
 * @param {number} vertex
 * @returns {{path: import("./types.js").PathStep[], frames: import("./types.js").Frame[]}}
 */
export function readPath(file, snapshot, vertex) {
  const { steps, stack } = file.ask({ ask: "path", view: { file: file.index, snapshot }, vertex });
  return { path: steps.reverse(), frames: file.framesOf(stack) };
}

/**
 * The groups of blocks that retain the most, and apart from them the unreachable ones, each with the
 * path to its largest block.
 * @param {ProfileFile} file
 * @param {number} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit]
 */
export function readRetainers(file, snapshot, filter, limit) {
  const { totals, groups } = readGroups(file, snapshot, filter, true);
  /** @param {boolean} lost */
  const ranked = (lost) =>
    groups
      .filter(({ blocks, reach }) => blocks > 0 && (reach === "unreachable") === lost)
      .sort((a, b) => b.retainedBytes - a.retainedBytes);
  /** @param {Group[]} list */
  const described = (list) =>
    list.slice(0, limit).map(({ parent: _, example, ...group }) => ({
      ...group,
      ...readPath(file, snapshot, example),
    }));
  const [held, lost] = [ranked(false), ranked(true)];
  return {
    totals,
    heldCount: held.length,
    lostCount: lost.length,
    held: described(held),
    lost: described(lost),
  };
}
