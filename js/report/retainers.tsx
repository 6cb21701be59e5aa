// The Retainers view: the heap graph as a flame graph, and the path from a root to one block.
import { useMemo } from "preact/hooks";
import { describeStep } from "../analysis/describe.js";
import { type Reach, readGroups, readPath } from "../analysis/retainers.js";
import { countOf, formatSize } from "../analysis/sizes.js";
import type { Snapshot } from "../analysis/types.js";
import { Choice, Empty, type ViewProps } from "./components.tsx";
import { Flame } from "./flame.tsx";
import { isFolded, labelOf } from "./frame-keys.ts";
import { chooseGraph, type Graph } from "./graph-choice.ts";
import { FrameLink } from "./links.tsx";
import type { Selection } from "./selection.ts";
import { TREES, zoomOf } from "./state.ts";
import { type Branch, linkBranches, wayTo } from "./tree.ts";
import { TreeFrame } from "./tree-frame.tsx";

const FRAMES_SHOWN = 14;

/** Blocks borrow the colours of frames. */
const COLORS: Record<Reach, string> = {
  reachable: "wasm",
  possiblyHeldByJavaScript: "script",
  unreachable: "grew",
};

function graphTree(
  selection: Selection,
  { snapshot, births }: Graph,
  byDominator: boolean,
): Branch {
  const { groups } = readGroups(
    selection.file,
    snapshot.number,
    selection.filter,
    byDominator,
    births,
  );
  const branches: Branch[] = [];
  const namesakes = new Map<string, number>();
  for (const { parent, name, blocks, bytes, retainedBytes, example, reach } of groups) {
    // Unreachable blocks are grouped by stack too, so siblings can share a name.
    const nth = (namesakes.get(`${parent} ${name}`) ?? 0) + 1;
    namesakes.set(`${parent} ${name}`, nth);
    branches.push({
      name,
      step: nth > 1 ? `${name} #${nth}` : name,
      kind: blocks === 0 && parent === 0 ? "marker" : COLORS[reach],
      width: retainedBytes,
      details: () =>
        blocks > 0 ? `${formatSize(bytes)} in ${countOf(blocks, "block")} of its own` : "",
      vertex: example,
      parent: branches[parent],
      children: [],
    });
  }
  return linkBranches(branches);
}

function Path({ snapshot, vertex, ...props }: ViewProps & { snapshot: Snapshot; vertex: number }) {
  const { selection } = props;
  const { path, frames } = readPath(selection.file, snapshot.number, vertex);
  return (
    <div class="columns even">
      <div>
        <h3>From a root to the largest such block</h3>
        <ol class="steps" aria-label="Path">
          {path.map((step, i) => (
            <li key={i} title={step.name}>
              <code>{describeStep({ ...step, name: labelOf(step.name ?? "") }, false)}</code>
              {!step.skipped && <small>retains {formatSize(step.retainedBytes ?? 0)}</small>}
            </li>
          ))}
        </ol>
      </div>
      <div>
        {frames.length > 0 && <h3>Allocated at</h3>}
        <ol class="places">
          {frames
            .filter((frame) => !(selection.foldsLibraries && isFolded(frame)))
            .slice(0, FRAMES_SHOWN)
            .map((frame, i) => (
              <li key={i}>
                <FrameLink {...props} frame={frame} frames={frames} />
              </li>
            ))}
        </ol>
      </div>
    </div>
  );
}

function GraphView({ graph, ...props }: ViewProps & { graph: Graph }) {
  const { selection, state, change } = props;
  const tree = state.tree === TREES.byPath ? TREES.byPath : TREES.byDominator;
  const top = useMemo(() => graphTree(selection, graph, tree === TREES.byDominator), [graph, tree]);
  const root = zoomOf(state).reduce(
    (at, step) => at.children.find((child) => child.step === step) ?? at,
    top,
  );
  const way = wayTo(root);
  const vertex = root.vertex ?? -1;
  return (
    <>
      {graph.note && <p class="note">{graph.note}</p>}
      <TreeFrame
        {...props}
        root={root}
        way={way}
        stepsTo={(branch) => wayTo(branch).map(({ step }) => step)}
        label={labelOf}
        format={formatSize}
        unit="held"
        Picture={Flame}
        choice={
          <Choice
            label="Tree"
            value={tree}
            options={Object.values(TREES)}
            onPick={(tree) => change({ tree, zoom: "" })}
          />
        }
      />
      {root.parent && vertex >= 0 ? (
        <Path {...props} snapshot={graph.snapshot} vertex={vertex} />
      ) : (
        <small>Click a block to see the path to it.</small>
      )}
    </>
  );
}

export function Retainers(props: ViewProps) {
  const graph = useMemo(() => chooseGraph(props.selection), [props.selection]);
  return graph ? (
    <GraphView {...props} graph={graph} />
  ) : (
    <Empty>
      This file has no heap graph. `emheap run` adds one at the end, and so does mark(label,{" "}
      {"{heapGraph: true}"}), unless the build samples.
    </Empty>
  );
}
