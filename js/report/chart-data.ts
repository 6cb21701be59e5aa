// What the timeline plots: live bytes by allocation site, or one gauge.
import { useMemo } from "preact/hooks";
import { readGauges } from "../analysis/gauges.js";
import { readMemoryHistory } from "../analysis/memory-breakdown.js";
import type { Gauge } from "../analysis/types.js";
import { OUT_OF_MEMORY } from "../bridge/mark-labels.js";
import type { ChartData } from "./chart.ts";
import { nameOf } from "./moments.ts";
import type { Selection } from "./selection.ts";
import type { State } from "./state.ts";

type Layer = ChartData["layers"][0];

const isPlotted = ({ kind, title }: Gauge) => title !== "" && kind !== "file" && kind !== "note";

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

export function useChartData(
  selection: Selection,
  { filter, heap, thread, library, series }: State,
) {
  const { file } = selection;
  const outside = useMemo(() => readGauges(file), [file]);
  const history = useMemo(() => readMemoryHistory(file), [file]);
  const events = useMemo(() => {
    const marks = file.snapshots
      .filter(({ label }) => label !== undefined)
      .map((mark) => ({
        seconds: mark.timeMs / 1000,
        index: mark.number - 1,
        label: nameOf(file, mark),
        kind: mark.label === OUT_OF_MEMORY ? ("out-of-memory" as const) : ("mark" as const),
      }));
    const growths = history.growths.map(({ timeMs }) => ({
      seconds: timeMs / 1000,
      label: "",
      kind: "growth" as const,
    }));
    return [...marks, ...growths];
  }, [file]);
  const data = useMemo((): ChartData => {
    // uPlot needs times that rise strictly.
    const seconds = file.snapshots.map(({ timeMs }, i) => timeMs / 1000 + i * 1e-9);
    const index = outside.gauges.findIndex((gauge) => gauge.title === series && isPlotted(gauge));
    if (index < 0) {
      return {
        seconds,
        events,
        inBytes: true,
        layers: siteLayers(selection),
        memory:
          file.sessions > 0
            ? undefined
            : file.snapshots.map(
                ({ counters }, i) => counters.memoryBytes - history.accounts[i].profilerTables,
              ),
        peaks: Object.values(selection.filter).some(Boolean)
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
    gauges: outside.gauges.filter(isPlotted),
  };
}

/** The index of the first snapshot at which, or just before which, the chart is highest. */
export function peakOf({ seconds, layers, peaks }: ChartData): number {
  const heights =
    peaks ?? seconds.map((_, i) => layers.reduce((sum, { values }) => sum + values[i], 0));
  return heights.reduce((best, height, i) => (height > heights[best] ? i : best), 0);
}
