// The Retainers view: the heap graph as a flame graph, and the path from a root to one block.
import { useMemo, useState } from "preact/hooks";
import { describeStep } from "../analysis/describe.js";
import { type Reach, readGroups, readPath } from "../analysis/retainers.js";
import { countOf, formatSize } from "../analysis/sizes.js";
import type { Snapshot } from "../analysis/types.js";
import { Breadcrumb, Choice, Empty, Nothing, SourceLink, type ViewProps } from "./components.tsx";
import { Flame } from "./flame.tsx";
import { isFolded, labelOf } from "./frame-keys.ts";
import type { Selection } from "./selection.ts";
import { TREES, zoomedTo, zoomOf } from "./state.ts";
import { type Branch, linkBranches, namesDownTo } from "./tree.ts";

const FRAMES_SHOWN = 14;

/** Blocks borrow the colours of frames. */
const COLORS: Record<Reach, string> = {
  reachable: "wasm",
  possiblyHeldByJavaScript: "script",
  unreachable: "grew",
};

function graphTree({ file, filter }: Selection, snapshot: Snapshot, byDominator: boolean): Branch {
  const { groups } = readGroups(file, snapshot.number, filter, byDominator);
  const branches: Branch[] = [];
  for (const [
    i,
    { parent, name, blocks, bytes, retainedBytes, example, reach },
  ] of groups.entries()) {
    const kind = blocks === 0 && parent === 0 ? "marker" : COLORS[reach];
    const details =
      blocks > 0 ? ` · ${formatSize(bytes)} in ${countOf(blocks, "block")} of its own` : "";
    branches.push({
      name,
      kind,
      width: retainedBytes,
      details,
      vertex: example,
      parent: i > 0 ? branches[parent] : undefined,
      children: [],
    });
  }
  return linkBranches(branches);
}

function Path({
  selection,
  change,
  snapshot,
  vertex,
}: ViewProps & { snapshot: Snapshot; vertex: number }) {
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
                <SourceLink frame={frame} change={change} />
              </li>
            ))}
        </ol>
      </div>
    </div>
  );
}

export function Retainers(props: ViewProps) {
  const { selection, state, change } = props;
  const graphs = selection.file.snapshots.filter(({ hasGraph }) => hasGraph);
  const snapshot = graphs.find(({ number }) => number >= selection.at.number) ?? graphs.at(-1);
  const top = useMemo(
    () => snapshot && graphTree(selection, snapshot, state.tree !== TREES.byPath),
    [selection, state.tree],
  );
  const [pointed, setPointed] = useState<Branch>();
  if (!snapshot || !top) {
    return (
      <Empty>
        This file has no heap graph. `emheap run` adds one at the end, and so does mark(label,{" "}
        {"{heapGraph: true}"}), unless the build samples.
      </Empty>
    );
  }
  const root = zoomOf(state).reduce(
    (at, name) => at.children.find((child) => child.name === name) ?? at,
    top,
  );
  const zoomTo = (names: string[]) => change(zoomedTo(names));
  const shown = pointed ?? root;
  return (
    <>
      <div class="row">
        <Breadcrumb path={namesDownTo(root)} label={labelOf} onPick={zoomTo} />
        {snapshot !== selection.at && (
          <small>The nearest graph is that of snapshot {snapshot.number}.</small>
        )}
        <Choice
          label="Tree"
          value={state.tree}
          options={Object.values(TREES)}
          onPick={(tree) => change({ tree, zoom: "" })}
        />
      </div>
      {root.width > 0 ? (
        <Flame
          root={root}
          format={formatSize}
          onPoint={setPointed}
          onPick={(branch) => zoomTo(namesDownTo(branch === root ? (root.parent ?? root) : branch))}
        />
      ) : (
        <Nothing selection={selection} />
      )}
      <output class="details">
        <code>{shown.name}</code>
        <span>
          <b>{formatSize(shown.width)}</b> held{shown.details}
        </span>
      </output>
      {root.parent && (root.vertex ?? -1) >= 0 ? (
        <Path {...props} snapshot={snapshot} vertex={root.vertex ?? 0} />
      ) : (
        <small>Click a block to see the path to it.</small>
      )}
    </>
  );
}
