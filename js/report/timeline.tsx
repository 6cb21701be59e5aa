// The timeline card: live bytes by allocation site, or one gauge, over time. The user picks a moment or
// a range on it. chart.ts does the drawing.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { readGauges } from "../analysis/gauges.js";
import { readMemoryHistory } from "../analysis/memory-breakdown.js";
import { formatNumber, formatSize } from "../analysis/sizes.js";
import { OUT_OF_MEMORY } from "../bridge/mark-labels.js";
import { type ChartData, makeChart } from "./chart.ts";
import { Menu, type ViewProps } from "./components.tsx";
import { labelOf } from "./frame-keys.ts";
import type { Selection } from "./selection.ts";

type Layer = ChartData["layers"][0] & { name: string };

/** A layer for each of the largest allocation sites, and one for the others. */
function siteLayers(selection: Selection): Layer[] {
  const keys = selection.keys("function");
  const answer = selection.file.ask({ ...selection.request(keys), ask: "sites" });
  const { sites, liveBytes: rows }: { sites: number[]; liveBytes: number[][] } = answer;
  const layers = sites.map((key, i) => ({
    name: keys.all[key].name,
    color: `series-${i}`,
    values: rows.map((row) => row[i]),
  }));
  const others = rows.map((row) => row[sites.length]);
  return others.some((bytes) => bytes >= 1) || layers.length === 0
    ? [...layers, { name: "others", color: "series-rest", values: others }]
    : layers;
}

function useChartData(
  selection: Selection,
  { filter, heap, thread, library, series }: ViewProps["state"],
) {
  const { file } = selection;
  const outside = useMemo(() => readGauges(file), [file]);
  const history = useMemo(() => readMemoryHistory(file), [file]);
  const events = useMemo(() => {
    const marks = file.snapshots.flatMap(({ label, timeMs }) =>
      label === undefined
        ? []
        : {
            seconds: timeMs / 1000,
            label,
            kind: label === OUT_OF_MEMORY ? ("out-of-memory" as const) : ("mark" as const),
          },
    );
    const growths = history.growths.map(({ timeMs }) => ({
      seconds: timeMs / 1000,
      label: "",
      kind: "growth" as const,
    }));
    return [...marks, ...growths];
  }, [file]);
  const data = useMemo(() => {
    // uPlot needs times that rise strictly.
    const seconds = file.snapshots.map(({ timeMs }, i) => timeMs / 1000 + i * 1e-9);
    const index = outside.gauges.findIndex(({ title }) => title === series);
    if (index < 0) {
      return {
        seconds,
        events,
        inBytes: true,
        layers: siteLayers(selection),
        memory: file.snapshots.map(
          ({ counters }, i) => counters.memoryBytes - history.accounts[i].profilerTables,
        ),
        peaks:
          filter || heap || thread
            ? undefined
            : file.snapshots.map(({ highestBytes }) => highestBytes),
      };
    }
    const changes = new Map(
      outside.changes
        .filter(({ gauge }) => gauge === index)
        .map(({ snapshot, change }) => [snapshot, change]),
    );
    let value = 0;
    const values = file.snapshots.map(({ number }) => (value += changes.get(number) ?? 0));
    return {
      seconds,
      events,
      inBytes: outside.gauges[index].unit === "bytes",
      layers: [{ name: series, color: "series-0", values }],
    };
  }, [file, filter, heap, thread, library, series]);
  return {
    data,
    gauges: outside.gauges.filter(({ kind }) => kind !== "file" && kind !== "note"),
  };
}

export function Timeline({ selection, state, change, theme }: ViewProps & { theme: string }) {
  const { data, gauges } = useChartData(selection, state);
  const [hovered, setHovered] = useState<number | undefined>();
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  // The chart outlives a render, so its handlers read the selection from here.
  const latest = useRef(selection);
  latest.current = selection;
  const last = selection.file.last.number;
  const pick = (from: number | undefined, at: number, quietly = false) =>
    change(
      {
        from: from && from < at ? String(from) : "",
        at: at < latest.current.file.last.number ? String(at) : "",
      },
      { quietly },
    );

  useLayoutEffect(() => {
    const parent = holder.current as HTMLElement;
    const made = makeChart(parent, data, {
      selected: () => [
        latest.current.from && latest.current.from.number - 1,
        latest.current.at.number - 1,
      ],
      onPick: (from, at) => pick(from === undefined ? undefined : from + 1, at + 1),
      onHover: setHovered,
    });
    chart.current = made;
    const observer = new ResizeObserver(() =>
      made.setSize({ width: parent.clientWidth, height: made.height }),
    );
    observer.observe(parent);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [data, theme]);
  useLayoutEffect(() => chart.current?.redraw(false), [selection.from, selection.at]);

  const onKeyDown = (event: KeyboardEvent) => {
    const { at, from } = selection;
    const moved = {
      ArrowLeft: at.number - 1,
      ArrowRight: at.number + 1,
      Home: 1,
      End: last,
      Escape: last,
    }[event.key];
    if (moved === undefined) return;
    event.preventDefault();
    const start = from?.number ?? at.number;
    const to = Math.max(1, Math.min(last, moved));
    if (!event.shiftKey) pick(undefined, to, true);
    else if (event.key === "ArrowLeft") pick(Math.max(1, start - 1), at.number, true);
    else pick(event.key === "Home" ? 1 : start, Math.max(to, at.number), true);
  };

  const shown = hovered ?? selection.at.number - 1;
  const format = data.inBytes ? formatSize : formatNumber;
  return (
    <section class="card timeline" aria-label="Timeline">
      <header>
        {gauges.length > 0 ? (
          <Menu
            label="What to plot"
            none="Live bytes"
            value={state.series}
            options={gauges.map(({ title }) => title)}
            onPick={(series) => change({ series })}
          />
        ) : (
          <h3>Live bytes</h3>
        )}
        <small>
          Click a moment, or drag across a range to compare. ← → move, and with Shift widen.
        </small>
      </header>
      <div
        ref={holder}
        role="slider"
        tabIndex={0}
        aria-label="Snapshot"
        aria-valuemin={1}
        aria-valuemax={last}
        aria-valuenow={selection.at.number}
        onKeyDown={onKeyDown}
      />
      <ul class="legend">
        {data.layers.map(({ name, color, values }) => (
          <li key={color} title={name}>
            <i style={{ background: `var(--${color})` }} />
            <code>{labelOf(name)}</code>
            <b>{format(Math.round(values[shown] ?? 0))}</b>
          </li>
        ))}
        {data.peaks && (
          <li title="The most that was live since the snapshot before">
            <i class="dotted" />
            peak
            <b>{formatSize(data.peaks[shown] ?? 0)}</b>
          </li>
        )}
        {data.memory && (
          <li>
            <i class="dashed" />
            memory without emheap, right axis
            {data.events.some(({ kind }) => kind === "growth") && " (◆ it grew)"}
            <b>{formatSize(data.memory[shown] ?? 0)}</b>
          </li>
        )}
      </ul>
    </section>
  );
}
