// Reads what keeps a snapshot's blocks alive. src/analyze/retainers.h says how blocks are grouped.
import {
  EMHEAP_REACH_NAMES,
  EMHEAP_REACH_ROW_FIELDS,
  EMHEAP_RETAINER_ROW_FIELDS,
} from "../../dist/definitions.js";
import { rowsOf } from "./rows.js";

/**
 * @typedef {import("./profile-file.js").ProfileFile} ProfileFile
 * @typedef {(typeof EMHEAP_REACH_NAMES)[number]} Reach
 * @typedef {ReturnType<typeof readGroups>["groups"][number]} Group
 */

/** @type {Record<Reach, string>} */
export const REACH_TITLES = {
  reachable: "reachable",
  possiblyHeldByJavaScript: "possibly held by JavaScript",
  unreachable: "unreachable",
};

/**
 * The tree of groups, whose first is its top, and the totals of each reach.
 * @param {ProfileFile} file
 * @param {number} snapshot one with a heap graph
 * @param {import("./types.js").Filter} filter
 * @param {boolean} byDominator or else by shortest path
 * @param {{bornAfter: number, bornUpTo: number}} [births] two marks, to count only the blocks from between them
 */
export function readGroups(file, snapshot, filter, byDominator, births) {
  /** @type {{names: string[], totals: number[][], groups: number[][]}} */
  const { names, totals, groups } = file.ask({
    ask: "retainers",
    view: file.view(snapshot, filter),
    byDominator,
    ...births,
  });
  const byReach = rowsOf(EMHEAP_REACH_ROW_FIELDS, totals);
  return {
    totals: /** @type {Record<Reach, (typeof byReach)[number]>} */ (
      Object.fromEntries(EMHEAP_REACH_NAMES.map((reach, i) => [reach, byReach[i]]))
    ),
    groups: rowsOf(EMHEAP_RETAINER_ROW_FIELDS, groups).map((row) => ({
      ...row,
      name: names[row.name],
      reach: EMHEAP_REACH_NAMES[row.reach],
    })),
  };
}

/**
 * A shortest path from a root to a block, and the stack that allocated the block.
 * @param {ProfileFile} file
 * @param {number} snapshot
 * @param {number} vertex a group's `example`
 * @returns {{path: import("./types.js").PathStep[], frames: import("./types.js").Frame[]}}
 */
export function readPath(file, snapshot, vertex) {
  const { steps, stack } = file.ask({ ask: "path", view: { file: file.index, snapshot }, vertex });
  return { path: steps.reverse(), frames: file.framesOf(stack) };
}

/**
 * The groups of blocks that retain the most, each with the path to its largest block. The unreachable
 * groups are ranked apart from those that something holds.
 * @param {ProfileFile} file
 * @param {number} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit] of the groups in each list
 */
export function readRetainers(file, snapshot, filter, limit) {
  const { totals, groups } = readGroups(file, snapshot, filter, true);
  /** @param {(group: Group) => boolean} isWanted */
  const rank = (isWanted) => {
    const all = groups
      .filter((group) => group.blocks > 0 && isWanted(group))
      .sort((a, b) => b.retainedBytes - a.retainedBytes);
    const largest = all.slice(0, limit).map(({ parent: _, example, ...group }) => ({
      ...group,
      ...readPath(file, snapshot, example),
    }));
    return { count: all.length, groups: largest };
  };
  return {
    totals,
    held: rank(({ reach }) => reach !== "unreachable"),
    unreachable: rank(({ reach }) => reach === "unreachable"),
  };
}
