// The tree that the flame graph and the treemap draw.
import { EMHEAP_FLAME_ROW_FIELDS } from "../../dist/definitions.js";
import { rowsOf } from "../analysis/rows.js";
import type { Frame } from "../analysis/types.js";
import type { Grouping } from "./frame-keys.ts";
import type { Selection } from "./selection.ts";

export interface Branch {
  name: string;
  /** The class in theme.css that gives the branch its colour. */
  kind: string;
  /** In bytes or blocks, with the children's. */
  width: number;
  /** Text for the line under the picture. */
  details: string;
  parent?: Branch;
  children: Branch[];
  /** In a tree of stacks. */
  frame?: Frame;
  /** In a tree of retainers: the block to show the path to, or -1. */
  vertex?: number;
}

/** What the flame graph and the treemap both take. */
export interface TreeProps {
  root: Branch;
  /** In a range, the class that colours the app's own frames: "grew" or "shrank". */
  tone?: string;
  format: (amount: number) => string;
  /** The pointer or the focus has come to a branch. */
  onPoint: (branch: Branch) => void;
  onPick: (branch: Branch) => void;
}

/** Fills each branch's `children`, widest first. Returns the first branch, which must be the root. */
export function linkBranches(branches: Branch[]): Branch {
  for (const branch of branches) branch.parent?.children.push(branch);
  for (const { children } of branches) children.sort((a, b) => b.width - a.width);
  return branches[0];
}

/** The names on the way from the root, without the root's own. */
export function namesDownTo(branch: Branch): string[] {
  const names = [];
  for (let at = branch; at.parent; at = at.parent) names.unshift(at.name);
  return names;
}

/**
 * The tree of the stacks that begin with the names in `zoom`, or of all stacks if none does. `path`
 * is the zoom that took effect.
 */
export function stackTree(
  selection: Selection,
  grouping: Grouping,
  fromLeaf: boolean,
  zoom: string[],
) {
  const keys = selection.keys(grouping);
  const table = selection.file.ask({
    ...selection.request(keys),
    ask: "flame",
    fromLeaf,
    withoutRepeats: grouping === "file",
    zoom: zoom.map((name) => keys.byName.get(name) ?? 0),
  });
  const rows = rowsOf(EMHEAP_FLAME_ROW_FIELDS, table);
  const branches: Branch[] = [];
  for (const { parent, key, width, self, net, allocated, freed } of rows) {
    const { name, frame } = keys.all[key];
    const totals = selection.hasTotals
      ? ` · ${selection.format(allocated)} allocated · ${selection.format(freed)} freed`
      : "";
    const own = selection.from
      ? `net ${selection.formatChange(net)}`
      : `${selection.format(self)} ${fromLeaf ? "starts" : "ends"} here`;
    branches.push({
      name,
      frame,
      kind: frame.kind,
      width,
      details: own + totals,
      parent: branches[parent],
      children: [],
    });
  }
  return { root: linkBranches(branches), path: rows[0].key ? zoom : [] };
}

/** The classes for a branch's hue and shade. In a range, the app's own frames take the range's tone. */
export function colorOf({ kind }: Branch, tone: string, shade: number): string {
  return `${tone && ["wasm", "script"].includes(kind) ? tone : kind} shade-${shade % 4}`;
}
