// The Flame graph and Treemap views, which draw the same tree of stacks and share their zooming.
import { useMemo, useState } from "preact/hooks";
import { baseName } from "../analysis/describe.js";
import { Breadcrumb, Choice, Nothing, type ViewProps } from "./components.tsx";
import { Flame } from "./flame.tsx";
import { labelOf } from "./frame-keys.ts";
import type { Measure } from "./selection.ts";
import { zoomedTo, zoomOf } from "./state.ts";
import { type Branch, namesDownTo, stackTree } from "./tree.ts";
import { Treemap } from "./treemap.tsx";

/** The colour of a range's boxes. */
const TONES: Record<Measure, string> = {
  grew: "grew",
  allocated: "grew",
  shrank: "shrank",
  freed: "shrank",
};

export function StackView({ selection, state, change }: ViewProps) {
  const isMap = state.view === "treemap";
  const grouping = isMap && state.group === "file" ? "file" : "function";
  const fromLeaf = !isMap && state.direction === "bottom-up";
  const { root, path } = useMemo(
    () => stackTree(selection, grouping, fromLeaf, zoomOf(state)),
    [selection, grouping, fromLeaf, state.zoom],
  );
  const [pointed, setPointed] = useState<{ root: Branch; branch: Branch }>();
  const shown = pointed?.root === root ? pointed.branch : root;
  const zoomTo = (names: string[]) => change(zoomedTo(names));
  const label = grouping === "file" ? baseName : labelOf;
  const shared = {
    root,
    tone: selection.from ? TONES[selection.measure] : "",
    format: (amount: number) => selection.format(amount),
    onPoint: (branch: Branch) => setPointed({ root, branch }),
    onPick: (branch: Branch) =>
      zoomTo(branch === root ? path.slice(0, -1) : [...path, ...namesDownTo(branch)]),
  };
  return (
    <>
      <div class="row">
        <Breadcrumb path={path} label={label} onPick={zoomTo} />
        {isMap ? (
          <Choice
            label="Group by"
            value={grouping}
            options={["function", "file"]}
            onPick={(group) => change({ group, zoom: "" })}
          />
        ) : (
          <Choice
            label="Direction"
            value={state.direction}
            options={["top-down", "bottom-up"]}
            onPick={(direction) => change({ direction, zoom: "" })}
          />
        )}
      </div>
      {root.width > 0 ? (
        isMap ? (
          <Treemap {...shared} label={label} />
        ) : (
          <Flame {...shared} />
        )
      ) : (
        <Nothing selection={selection} />
      )}
      <output class="details">
        <code>{shown.name}</code>
        <span>
          <b>{selection.format(shown.width)}</b>{" "}
          {selection.from ? selection.measure : selection.unit} · {shown.details}
        </span>
        {root.frame?.file && grouping === "function" && (
          <button
            type="button"
            onClick={() => change({ view: "source", function: root.name, place: "" })}
          >
            Source of {labelOf(root.name)}
          </button>
        )}
      </output>
    </>
  );
}
