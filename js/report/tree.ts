// The tree that the flame graph and the treemap draw.
import type { Frame } from "../analysis/types.js";
import type { Grouping } from "./keys.ts";
import type { Selection } from "./selection.ts";

export interface Branch {
  name: string;
  /** For its colour. */
  kind: string;
  width: number;
  self: number;
  details: string;
  parent?: Branch;
  children: Branch[];
  frame?: Frame;
  /** In the heap graph. */
  vertex?: number;
}

/** Parents come first. Returns the root, with the widest children first. */
export function linkBranches(branches: Branch[]): Branch {
  for (const branch of branches) branch.parent?.children.push(branch);
  for (const { children } of branches) children.sort((a, b) => b.width - a.width);
  return branches[0];
}

export function namesDownTo(branch: Branch): string[] {
  const names = [];
  for (let at = branch; at.parent; at = at.parent) names.unshift(at.name);
  return names;
}

/** The stacks beneath `zoom`, or all of them if that is not there. */
export function stackTree(
  selection: Selection,
  grouping: Grouping,
  fromLeaf: boolean,
  zoom: string[],
) {
  const keys = selection.keys(grouping);
  const rows: number[][] = selection.file.ask({
    ...selection.request(keys),
    ask: "flame",
    fromLeaf,
    withoutRepeats: grouping === "file",
    zoom: zoom.map((name) => keys.byName.get(name) ?? 0),
  });
  const branches: Branch[] = [];
  for (const [parent, key, width, self, net, allocated, freed] of rows) {
    const { name, frame } = keys.all[key];
    const flows = selection.hasFlows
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
      self,
      details: own + flows,
      parent: branches[parent],
      children: [],
    });
  }
  return { root: linkBranches(branches), path: rows[0][1] ? zoom : [] };
}

/** Classes for its hue and its shade. In a range, the app's own frames take the range's tone. */
export function colorOf({ kind }: Branch, tone: string, shade: number): string {
  return `${tone && ["wasm", "script"].includes(kind) ? tone : kind} shade-${shade % 4}`;
}
