// The explorer: a tab for each view, the controls that the views share, and the chosen view.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { MALLOC_HEAP } from "../analysis/profile-file.js";
import { Choice, capitalized, Menu, type ViewProps } from "./components.tsx";
import { ExportMenu } from "./export-menu.tsx";
import { Functions } from "./functions.tsx";
import { showView } from "./links.tsx";
import { Memory } from "./memory.tsx";
import { Retainers } from "./retainers.tsx";
import { Source } from "./source.tsx";
import { StackView } from "./stack-views.tsx";
import type { Arrival } from "./state.ts";

/** `hasMetric` says that a view shows the stacks' figures, and `isTree` that it draws them as a tree. */
export const VIEWS = [
  { id: "flame", title: "Flame graph", View: StackView, hasMetric: true, isTree: true },
  { id: "treemap", title: "Treemap", View: StackView, hasMetric: true, isTree: true },
  { id: "functions", title: "Functions", View: Functions, hasMetric: true },
  { id: "source", title: "Source", View: Source, hasMetric: true },
  { id: "memory", title: "Memory map", View: Memory },
  { id: "retainers", title: "Retainers", View: Retainers },
];

/** Says which moment or range is selected, and its total. */
function Scope({ selection, change }: ViewProps) {
  const { files, at, from, hasTotals } = selection;
  const [{ net, grew, shrank, allocated, freed }] = useMemo(() => selection.totals(), [selection]);
  return (
    <output class="scope" aria-label="Selection">
      <span>{capitalized(selection.description)}:</span>
      <b>
        {selection.formatChange(net)} {selection.unit}
      </b>
      {from && (
        <span>
          <i class="grew" />
          {selection.format(grew)} grew <i class="shrank" />
          {selection.format(shrank)} shrank
        </span>
      )}
      {from && hasTotals && (
        <span class="muted">
          {selection.format(allocated)} allocated, {selection.format(freed)} freed
        </span>
      )}
      {files.length === 1 && (from || at !== selection.file.last) && (
        <button type="button" class="link" onClick={() => change({ from: "", at: "", span: "" })}>
          Go to the end
        </button>
      )}
    </output>
  );
}

/**
 * Returns the ref for the element around the view. At each arrival the focus goes to what the view
 * marks with `data-arrival`, or else to the whole view, and that is scrolled into sight.
 */
function useArrival(arrival?: Arrival) {
  const holder = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!arrival) return;
    const { leftFrom } = arrival;
    const view = holder.current as HTMLElement;
    // A view's own elements are reused for other content, so only those of the summary count.
    const target = (
      leftFrom?.closest("main .summary") ? leftFrom : (view.querySelector("[data-arrival]") ?? view)
    ) as HTMLElement;
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "nearest" });
  }, [arrival]);
  return holder;
}

export function Explorer({ arrival, ...props }: ViewProps & { arrival?: Arrival }) {
  const { selection, state, change } = props;
  const { id, title, View, hasMetric, isTree } =
    VIEWS.find((view) => view.id === state.view) ?? VIEWS[0];
  const holder = useArrival(arrival);
  return (
    <section class="card explorer">
      <div class="row tabs">
        <nav aria-label="Views">
          {VIEWS.map((view, i) => (
            <button
              type="button"
              key={view.id}
              title={`Key ${i + 1}`}
              aria-current={view.id === id}
              onClick={() => showView(change, view.id)}
            >
              {view.title}
            </button>
          ))}
        </nav>
        <input
          id="filter"
          type="search"
          aria-label="Filter"
          placeholder="Filter by function or file   /"
          value={state.filter}
          onInput={(event) => change({ filter: event.currentTarget.value }, { quietly: true })}
        />
        <ExportMenu {...props} isTree={isTree} disabled={!hasMetric} />
      </div>
      <div class="row controls">
        <Scope {...props} />
        {isTree && selection.from && (
          <Choice
            label="Show what"
            value={selection.measure}
            options={selection.measures}
            onPick={(measure) => change({ measure })}
          />
        )}
        {hasMetric && (
          <Menu
            label="Metric"
            value={selection.metric}
            options={selection.metrics}
            onPick={(metric) => change({ metric })}
          />
        )}
        {selection.heaps.length > 1 && (
          <Menu
            label="Heap"
            value={selection.filter.heap ?? MALLOC_HEAP}
            options={selection.heaps}
            onPick={(heap) => change({ heap })}
          />
        )}
        {selection.threads.length > 0 && (
          <Menu
            label="Thread"
            none="all threads"
            value={selection.filter.thread ?? ""}
            options={selection.threads}
            onPick={(thread) => change({ thread })}
          />
        )}
        <label title="Frames of the allocator, of the toolchain and of --library">
          <input
            type="checkbox"
            checked={selection.foldsLibraries}
            onChange={() =>
              change({ library: selection.foldsLibraries ? "shown" : "folded", zoom: "" })
            }
          />
          Fold libraries
        </label>
      </div>
      <section class="view" aria-label={title} tabIndex={-1} ref={holder}>
        <View key={id} {...props} />
      </section>
    </section>
  );
}
