// The timeline card, on which the user picks a moment or a range. chart.ts does the drawing.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { DEFAULT_METRIC } from "../analysis/metrics.js";
import { formatNumber, formatSize } from "../analysis/sizes.js";
import { type ChartData, type ChartHandlers, makeChart } from "./chart.ts";
import { peakOf, useChartData } from "./chart-data.ts";
import { Menu, type ViewProps } from "./components.tsx";
import { labelOf } from "./frame-keys.ts";
import { describeMoment } from "./moments.ts";

/** The numbers of the first and the last snapshot that the timeline shows. */
type Span = [number, number];

function readSpan(text: string, last: number): Span {
  const [first, end] = text.split("-").map((part) => Math.round(Number(part)));
  return first >= 1 && first < end && end <= last ? [first, end] : [1, last];
}

/** The span of this length that begins as near to `first` as the recording allows. "" is all. */
function writeSpan(first: number, length: number, last: number): string {
  const start = Math.max(1, Math.min(first, last - length));
  return length < last - 1 ? `${start}-${start + length}` : "";
}

/** Returns the ref for the element that is to hold the chart, which it keeps drawn. */
function useChart(data: ChartData, [first, end]: Span, theme: string, handlers: ChartHandlers) {
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  // The chart outlives a render, so it calls the handlers of the latest.
  const latest = useRef(handlers);
  latest.current = handlers;
  useLayoutEffect(() => {
    const parent = holder.current as HTMLElement;
    const made = makeChart(parent, data, [first - 1, end - 1], {
      selected: () => latest.current.selected(),
      onPick: (from, at) => latest.current.onPick(from, at),
      onHover: (index) => latest.current.onHover(index),
      onPress: (isPressed) => latest.current.onPress(isPressed),
    });
    chart.current = made;
    const observer = new ResizeObserver(() =>
      made.setSize({ width: parent.clientWidth, height: parent.clientHeight }),
    );
    observer.observe(parent);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [data, first, end, theme]);
  useLayoutEffect(() => chart.current?.redraw(false), handlers.selected());
  return holder;
}

function Legend({ data, shown }: { data: ChartData; shown: number }) {
  const format = data.inBytes ? formatSize : formatNumber;
  return (
    <ul class="legend">
      {data.layers.map(({ name, color, values }) => (
        <li key={color} title={name}>
          <i style={{ background: `var(--${color})` }} />
          <code>{labelOf(name)}</code>
          <b title={formatNumber(values[shown] ?? 0)}>{format(Math.round(values[shown] ?? 0))}</b>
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
  );
}

export function Timeline({ selection, state, change, theme }: ViewProps & { theme: string }) {
  const { file, at, from } = selection;
  const { data: newest, gauges } = useChartData(selection, state);
  // A live update would replace the chart under the pointer, so it waits for the end of a drag.
  const [held, hold] = useState<ChartData>();
  const data = held ?? newest;
  const [hovered, setHovered] = useState<number | undefined>();
  const last = file.last.number;
  const [first, end] = readSpan(state.span, data.seconds.length);

  /** The state for a moment or a range. A zoomed timeline moves along, to keep `moved` in sight. */
  const picked = (start: number | undefined, stop: number, moved = stop) => {
    const isRange = start !== undefined && start < stop;
    const shift = Math.min(0, moved - first) + Math.max(0, moved - end);
    return {
      from: isRange ? String(start) : "",
      at: isRange || stop < last ? String(stop) : "",
      span: state.span && writeSpan(first + shift, end - first, last),
    };
  };
  const zoomIn = () => {
    const isToRange = from && at.number - from.number < end - first;
    const length = isToRange ? at.number - from.number : Math.ceil((end - first) / 2);
    change({ span: writeSpan(isToRange ? from.number : at.number - (length >> 1), length, last) });
  };
  const zoomOut = () => change({ span: "" });
  const goToPeak = () => {
    const index = peakOf(data);
    // What was live at a peak between two snapshots is known only as a metric of its own.
    const isBetween = (data.peaks?.[index] ?? 0) > file.snapshots[index].counters.liveBytes;
    change({ ...picked(undefined, index + 1), metric: isBetween ? "peak-bytes" : DEFAULT_METRIC });
  };
  const move = (to: number, widens: boolean, isBackward: boolean) => {
    const start = from?.number ?? at.number;
    const moved = Math.max(1, Math.min(last, to));
    const range = isBackward ? picked(moved, at.number, moved) : picked(start, moved);
    change(widens ? range : picked(undefined, moved), { quietly: true });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { shiftKey } = event;
    const action = {
      ArrowLeft: () => move(((shiftKey && from) || at).number - 1, shiftKey, true),
      ArrowRight: () => move(at.number + 1, shiftKey, false),
      Home: () => move(1, shiftKey, true),
      End: () => move(last, shiftKey, false),
      Escape: () => move(last, false, false),
      "+": zoomIn,
      "=": zoomIn,
      "-": zoomOut,
      p: goToPeak,
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };

  const holder = useChart(data, [first, end], theme, {
    selected: () => [from && from.number - 1, at.number - 1],
    onPick: (start, stop) => change(picked(start === undefined ? start : start + 1, stop + 1)),
    onHover: setHovered,
    onPress: (isPressed) => hold(isPressed ? data : undefined),
  });
  const pointed = file.snapshots[hovered ?? -1];
  return (
    <section class="card timeline" aria-label="Timeline">
      <header class="row">
        {gauges.length > 0 ? (
          <Menu
            label="What to plot"
            none="Live bytes"
            value={gauges.some(({ title }) => title === state.series) ? state.series : ""}
            options={gauges.map(({ title }) => title)}
            onPick={(series) => change({ series })}
          />
        ) : (
          <h3>Live bytes</h3>
        )}
        <small>
          {pointed
            ? describeMoment(file, pointed)
            : "Click a moment, or drag across a range to compare."}
        </small>
        <button type="button" title="Key p" onClick={goToPeak}>
          Go to the peak
        </button>
        <button
          type="button"
          title="To the selection. Key +"
          aria-disabled={end - first < 2}
          onClick={zoomIn}
        >
          Zoom in
        </button>
        <button type="button" title="Key −" aria-disabled={!state.span} onClick={zoomOut}>
          Zoom out
        </button>
      </header>
      <div
        ref={holder}
        role="slider"
        tabIndex={0}
        aria-label="Snapshot"
        aria-valuemin={1}
        aria-valuemax={last}
        aria-valuenow={at.number}
        aria-valuetext={selection.description}
        onKeyDown={onKeyDown}
      />
      <Legend data={data} shown={Math.min(hovered ?? at.number - 1, data.seconds.length - 1)} />
    </section>
  );
}
