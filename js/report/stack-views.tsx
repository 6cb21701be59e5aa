// The flame graph and the treemap of stacks, with what they share: zooming and the details.
import { useMemo, useState } from "preact/hooks";
import { Flame } from "./flame.tsx";
import { baseName, labelOf } from "./keys.ts";
import { Choice, Nothing, type ViewProps } from "./parts.tsx";
import { zoomOf } from "./state.ts";
import { type Branch, namesDownTo, stackTree } from "./tree.ts";
import { Treemap } from "./treemap.tsx";

export function Breadcrumb({
  path,
  label,
  onPick,
}: {
  path: string[];
  label: (name: string) => string;
  onPick: (path: string[]) => void;
}) {
  return (
    <nav class="breadcrumb" aria-label="Zoom">
      {["all", ...path].map((name, i) => (
        <button
          type="button"
          class="link"
          key={i}
          title={name}
          disabled={i === path.length}
          onClick={() => onPick(path.slice(0, i))}
        >
          {label(name)}
        </button>
      ))}
    </nav>
  );
}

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
  const zoomTo = (names: string[]) =>
    change({ zoom: names.length > 0 ? JSON.stringify(names) : "" });
  const label = grouping === "file" ? baseName : labelOf;
  const shared = {
    root,
    tone: selection.from
      ? ["grew", "allocated"].includes(selection.measure)
        ? "grew"
        : "shrank"
      : "",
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
