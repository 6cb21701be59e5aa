// The explorer: a tab for each view, the controls that the views share, and the chosen view.
import { useMemo } from "preact/hooks";
import { FORMATS } from "../../dist/formats.js";
import { MALLOC_HEAP } from "../analysis/profile-file.js";
import { formatSeconds } from "../analysis/sizes.js";
import { joinBytes } from "../bridge/bytes.js";
import { download, snapshotName } from "../bridge/save.js";
import { Choice, Menu, type ViewProps } from "./components.tsx";
import { Functions } from "./functions.tsx";
import { Memory } from "./memory.tsx";
import { Retainers } from "./retainers.tsx";
import type { Selection } from "./selection.ts";
import { Source } from "./source.tsx";
import { StackView } from "./stack-views.tsx";

/** `hasMetric` and `hasMeasure` say which of the shared controls apply to a view. */
export const VIEWS = [
  { id: "flame", title: "Flame graph", View: StackView, hasMetric: true, hasMeasure: true },
  { id: "treemap", title: "Treemap", View: StackView, hasMetric: true, hasMeasure: true },
  { id: "functions", title: "Functions", View: Functions, hasMetric: true },
  { id: "source", title: "Source", View: Source, hasMetric: true },
  { id: "memory", title: "Memory map", View: Memory },
  { id: "retainers", title: "Retainers", View: Retainers },
];

// Each title in the export menu, and its format's extension.
const EXPORTS: Record<string, string> = Object.fromEntries(
  FORMATS.filter(({ menuTitle }) => menuTitle).map((row) => [row.menuTitle, row.extensions[0]]),
);

function describeMoment({ file }: Selection, { number, label, timeMs }: Selection["at"]): string {
  const same = label === undefined ? [] : file.marksLabelled(label);
  const name =
    same.length > 1 ? `${label}:${same.findIndex((mark) => mark.number === number) + 1}` : label;
  return `${name || `snapshot ${number}`}${timeMs > 0 ? ` (${formatSeconds(timeMs)})` : ""}`;
}

/** Says which moment or range is selected, and its total. */
function Scope({ selection, change }: ViewProps) {
  const { files, at, from, hasTotals } = selection;
  const [{ net, allocated, freed }] = useMemo(() => selection.totals(), [selection]);
  const ends =
    files.length > 1
      ? files.map(({ name }) => name)
      : [from, at].flatMap((each) => (each ? describeMoment(selection, each) : []));
  return (
    <output class="scope" aria-label="Selection">
      <span>{from ? `From ${ends[0]} to ${ends[1]}` : `At ${ends[0]}`}:</span>
      <b>
        {selection.formatChange(net)} {selection.unit}
      </b>
      {from && hasTotals && (
        <span>
          <i class="grew" />
          {selection.format(allocated)} allocated <i class="shrank" />
          {selection.format(freed)} freed
        </span>
      )}
      {files.length === 1 && (from || at !== selection.file.last) && (
        <button type="button" class="link" onClick={() => change({ from: "", at: "" })}>
          Go to the end
        </button>
      )}
    </output>
  );
}

export function Explorer(props: ViewProps) {
  const { selection, state, change } = props;
  const { id, View, hasMetric, hasMeasure } =
    VIEWS.find((view) => view.id === state.view) ?? VIEWS[0];
  const exportAs = (format: string) =>
    download({
      name: snapshotName(EXPORTS[format]),
      bytes: joinBytes(selection.export(EXPORTS[format])),
    });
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
              onClick={() => change({ view: view.id, zoom: "" })}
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
        <select
          aria-label="Export"
          title={
            selection.from
              ? selection.files.length > 1
                ? "The second file, as filtered"
                : "What grew in this range, as filtered"
              : "This moment, as filtered"
          }
          onChange={({ currentTarget }) => {
            exportAs(currentTarget.value);
            currentTarget.selectedIndex = 0;
          }}
        >
          <option hidden>Export</option>
          {Object.keys(EXPORTS).map((format) => (
            <option key={format}>{format}</option>
          ))}
        </select>
      </div>
      <div class="row controls">
        <Scope {...props} />
        {hasMeasure && selection.from && (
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
        <label title="Allocator and standard-library frames">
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
      <View key={id} {...props} />
    </section>
  );
}
