// What stands around a flame graph or a treemap: the way to the zoomed branch, and the figures of the
// branch that the user points at.
import type { ComponentChildren, ComponentType } from "preact";
import { useState } from "preact/hooks";
import { Nothing, type ViewProps } from "./components.tsx";
import { zoomTo } from "./state.ts";
import type { Branch, TreeProps } from "./tree.ts";

interface FrameProps extends ViewProps, Omit<TreeProps, "onPoint" | "onPick"> {
  /** From the whole tree's root, which it leaves out, to `root`. */
  way: Pick<Branch, "name" | "step">[];
  /** The zoom that leads to a branch under `root`. */
  stepsTo: (branch: Branch) => string[];
  /** What follows a branch's width, such as "live". */
  unit: string;
  Picture: ComponentType<TreeProps>;
  /** Picks which tree is drawn. */
  choice: ComponentChildren;
  /** A link for the zoomed branch. */
  action?: ComponentChildren;
}

export function TreeFrame(props: FrameProps) {
  const { selection, change, root, way, stepsTo, label, format, tone, unit, Picture } = props;
  const [pointed, setPointed] = useState<{ root: Branch; branch: Branch }>();
  const shown = pointed?.root === root ? pointed.branch : root;
  const steps = way.map(({ step }) => step);
  return (
    <div>
      <div class="row">
        <nav class="breadcrumb" aria-label="Zoom">
          {["all", ...way.map(({ name }) => name)].map((name, i) => (
            <button
              type="button"
              class="link"
              key={i}
              title={name}
              disabled={i === way.length}
              onClick={() => zoomTo(change, steps.slice(0, i))}
            >
              {label(name)}
            </button>
          ))}
        </nav>
        {props.action}
        {props.choice}
      </div>
      <output class="details">
        <code title={shown.name}>{shown.name}</code>
        <span>
          <b>{format(shown.width)}</b> {[unit, shown.details()].filter(Boolean).join(" · ")}
        </span>
      </output>
      {root.width > 0 ? (
        <Picture
          {...{ root, tone, label, format }}
          onPoint={(branch) => setPointed({ root, branch })}
          onPick={(branch) =>
            zoomTo(change, branch === root ? steps.slice(0, -1) : stepsTo(branch))
          }
        />
      ) : (
        <Nothing selection={selection} />
      )}
    </div>
  );
}
