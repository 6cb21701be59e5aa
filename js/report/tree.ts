// The tree that the flame graph and the treemap draw.
import { EMHEAP_FLAME_ROW_FIELDS } from "../../dist/definitions.js";
import { rowsOf } from "../analysis/rows.js";
import type { Grouping, Keys } from "./frame-keys.ts";
import type { Selection } from "./selection.ts";
import { type State, zoomOf } from "./state.ts";

export interface Branch {
  name: string;
  /** Tells the branch from its siblings, in the zoom of the page's state. */
  step: string;
  /** The class in theme.css that gives the branch its colour. */
  kind: string;
  /** In bytes or blocks, with the children's. */
  width: number;
  /** Text for the line above the picture. */
  details(): string;
  parent?: Branch;
  children: Branch[];
  /** In a tree of retainers: the block to show the path to, or -1. */
  vertex?: number;
}

/** What the flame graph and the treemap both take. */
export interface TreeProps {
  root: Branch;
  /** In a range, the class that colours the app's own frames: "grew" or "shrank". */
  tone?: string;
  label: (name: string) => string;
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

/** The branches on the way from the root, without the root itself. */
export function wayTo(branch: Branch): Branch[] {
  const way = [];
  for (let at = branch; at.parent; at = at.parent) way.unshift(at);
  return way;
}

/** Which tree of stacks is drawn. */
export interface Shape {
  grouping: Grouping;
  fromLeaf: boolean;
  /** The names that the stacks begin with. If no stack does, the tree is of all stacks. */
  zoom: string[];
}

export function shapeOf(state: State): Shape {
  return {
    grouping: state.view === "treemap" && state.group === "file" ? "file" : "function",
    fromLeaf: state.view !== "treemap" && state.direction === "bottom-up",
    zoom: zoomOf(state),
  };
}

/** The members of a request for such a tree. */
export const treeRequest = (selection: Selection, keys: Keys, shape: Shape) => ({
  ...selection.request(keys),
  fromLeaf: shape.fromLeaf,
  withoutRepeats: shape.grouping === "file",
  zoom: shape.zoom.map((name) => keys.byName.get(name) ?? 0),
});

/** The tree of the selection's stacks. `path` is the zoom that took effect. */
export function stackTree(selection: Selection, shape: Shape) {
  const { grouping, fromLeaf, zoom } = shape;
  const keys = selection.keys(grouping);
  const table = selection.file.ask({ ...treeRequest(selection, keys, shape), ask: "flame" });
  const rows = rowsOf(EMHEAP_FLAME_ROW_FIELDS, table);
  const branches: Branch[] = [];
  for (const { parent, key, width, self, net, allocated, freed } of rows) {
    const { name, frame } = keys.all[key];
    const details = () => {
      const totals = selection.hasTotals
        ? ` · ${selection.format(allocated)} allocated · ${selection.format(freed)} freed`
        : "";
      const own = selection.from
        ? `net ${selection.formatChange(net)}`
        : `${selection.format(self)} ${fromLeaf ? "starts" : "ends"} here`;
      return own + totals;
    };
    branches.push({
      name,
      step: name,
      kind: frame.kind,
      width,
      details,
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
