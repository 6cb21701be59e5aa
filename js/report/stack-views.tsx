// The Flame graph and Treemap views, which draw the same tree of stacks.
import { useMemo } from "preact/hooks";
import { baseName } from "../analysis/describe.js";
import { Choice, type ViewProps } from "./components.tsx";
import { Flame } from "./flame.tsx";
import { labelOf } from "./frame-keys.ts";
import { showFunction } from "./links.tsx";
import type { Measure } from "./selection.ts";
import { shapeOf, stackTree, wayTo } from "./tree.ts";
import { TreeFrame } from "./tree-frame.tsx";
import { Treemap } from "./treemap.tsx";

/** The colour of a range's boxes. */
const TONES: Record<Measure, string> = {
  grew: "grew",
  allocated: "grew",
  shrank: "shrank",
  freed: "shrank",
};

export function StackView(props: ViewProps) {
  const { selection, state, change } = props;
  const isMap = state.view === "treemap";
  const shape = shapeOf(state);
  const { grouping, fromLeaf } = shape;
  const { root, path } = useMemo(
    () => stackTree(selection, shape),
    [selection, grouping, fromLeaf, state.zoom],
  );
  const choice = isMap ? (
    <Choice
      label="Group by"
      value={grouping}
      options={["function", "file"]}
      onPick={(group) => change({ group, zoom: "" })}
    />
  ) : (
    <Choice
      label="Direction"
      value={fromLeaf ? "bottom-up" : "top-down"}
      options={["top-down", "bottom-up"]}
      onPick={(direction) => change({ direction, zoom: "" })}
    />
  );
  const hasSource = grouping === "function" && ["wasm", "library", "script"].includes(root.kind);
  return (
    <TreeFrame
      {...props}
      root={root}
      way={path.map((name) => ({ name, step: name }))}
      stepsTo={(branch) => [...path, ...wayTo(branch).map(({ step }) => step)]}
      label={grouping === "file" ? baseName : labelOf}
      format={(amount) => selection.format(amount)}
      unit={selection.from ? selection.measure : selection.unit}
      tone={selection.from ? TONES[selection.measure] : ""}
      Picture={isMap ? Treemap : Flame}
      choice={choice}
      action={
        hasSource && (
          <button type="button" class="link" onClick={() => showFunction(change, root.name)}>
            Source of {labelOf(root.name)}
          </button>
        )
      }
    />
  );
}
