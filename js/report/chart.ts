// Draws the timeline's chart with uPlot: stacked layers, two lines, the events and the selected range.
import "./language.ts";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { EMHEAP_SIZE_CLASSES } from "../../dist/definitions.js";
import { formatNumber, formatSize } from "../analysis/sizes.js";

export interface ChartData {
  /** The time of each snapshot. Every other list of numbers has one value for each. */
  seconds: number[];
  /** Stacked from the bottom. A colour is the name of a CSS variable. */
  layers: { name: string; color: string; values: number[] }[];
  inBytes: boolean;
  /** The size of the linear memory, for the right axis. */
  memory?: number[];
  /** The most that was live since the snapshot before. */
  peaks?: number[];
  /** `index` is that of a mark's snapshot. */
  events: {
    seconds: number;
    kind: "mark" | "growth" | "out-of-memory";
    label: string;
    index?: number;
  }[];
}

export interface ChartHandlers {
  /** The indexes into `seconds` of the selected range. A single moment has no start. */
  selected(): [number | undefined, number];
  onPick(from: number | undefined, at: number): void;
  onHover(index: number | undefined): void;
  /** The pointer has been pressed, or released. */
  onPress(isPressed: boolean): void;
}

// In pixels. A shorter drag is a click.
const LEAST_DRAG = 4;
// In pixels. The pointer picks a mark that is this near, and not an automatic snapshot beside it.
const MARK_REACH = 6;
// The ticks of a size axis are a power of two apart.
const SIZE_STEPS = Array.from({ length: EMHEAP_SIZE_CLASSES }, (_, bits) => 2 ** bits);

function drawEvents(chart: uPlot, { events }: ChartData, color: (name: string) => string) {
  const { ctx, bbox } = chart;
  const unit = devicePixelRatio;
  // A mark's label is left out where it would overlap the label before.
  let labelsEnd = 0;
  ctx.font = `${11 * unit}px system-ui, sans-serif`;
  ctx.textBaseline = "bottom";
  for (const { seconds, kind, label } of events) {
    const x = chart.valToPos(seconds, "x", true);
    if (x < bbox.left - unit || x > bbox.left + bbox.width + unit) continue;
    ctx.fillStyle = color(kind === "out-of-memory" ? "bad" : "muted");
    ctx.textAlign = "center";
    if (kind === "growth") {
      ctx.fillText("◆", x, bbox.top + 14 * unit);
      continue;
    }
    ctx.fillRect(x, bbox.top - 4 * unit, unit, kind === "mark" ? 5 * unit : bbox.height + 4 * unit);
    const text = label.slice(0, 24);
    const half = ctx.measureText(text).width / 2;
    if (x - half > labelsEnd || kind !== "mark") {
      ctx.fillText(text, x, bbox.top - (kind === "mark" ? 5 : -28) * unit);
      labelsEnd = x + half + 12 * unit;
    }
  }
}

function drawSelection(
  chart: uPlot,
  [from, at]: [number | undefined, number],
  color: (name: string) => string,
) {
  const { ctx, bbox } = chart;
  const [left, right] = [from ?? at, at].map((index) =>
    chart.valToPos(chart.data[0][index] ?? chart.data[0].at(-1), "x", true),
  );
  ctx.beginPath();
  ctx.rect(bbox.left - devicePixelRatio, bbox.top, bbox.width + 2 * devicePixelRatio, bbox.height);
  ctx.clip();
  ctx.fillStyle = color("selection");
  ctx.fillRect(left, bbox.top, right - left, bbox.height);
  ctx.fillStyle = color("text");
  for (const x of [left, right])
    ctx.fillRect(x - devicePixelRatio, bbox.top, 2 * devicePixelRatio, bbox.height);
}

/** The index of the snapshot that a place, in pixels from the plot's left, stands for. */
function indexAt(chart: uPlot, { events }: ChartData, x: number): number {
  let [best, least] = [chart.posToIdx(x), MARK_REACH];
  for (const { seconds, index } of events) {
    const distance = Math.abs(chart.valToPos(seconds, "x") - x);
    if (index !== undefined && distance < least) [best, least] = [index, distance];
  }
  return best;
}

function listenToPointer(chart: uPlot, data: ChartData, handlers: ChartHandlers) {
  const { over } = chart;
  const place = ({ clientX }: PointerEvent) => {
    const { left, width } = over.getBoundingClientRect();
    const x = Math.max(0, Math.min(width, clientX - left));
    return { x, index: indexAt(chart, data, x) };
  };
  let start: ReturnType<typeof place> | undefined;
  const release = () => {
    start = undefined;
    chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    handlers.onPress(false);
  };
  over.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = place(event);
    over.setPointerCapture(event.pointerId);
    handlers.onPress(true);
  });
  over.addEventListener("pointercancel", release);
  over.addEventListener("pointerup", (event) => {
    if (!start) return;
    const end = place(event);
    const [from, at] = [start.index, end.index].sort((a, b) => a - b);
    handlers.onPick(Math.abs(start.x - end.x) >= LEAST_DRAG && from < at ? from : undefined, at);
    release();
  });
}

/** Fills `parent`. `span` has the indexes of the first and the last snapshot to show. */
export function makeChart(
  parent: HTMLElement,
  data: ChartData,
  span: [number, number],
  handlers: ChartHandlers,
): uPlot {
  const style = getComputedStyle(parent);
  const color = (name: string) => style.getPropertyValue(`--${name}`);
  let sums = data.seconds.map(() => 0);
  const stacked = data.layers
    .map(({ values }) => (sums = sums.map((sum, i) => sum + values[i])))
    .reverse();
  const axis = {
    stroke: color("muted"),
    font: "11px system-ui, sans-serif",
    ticks: { show: false },
    grid: { stroke: color("line"), width: 1 },
  };
  const sizes = {
    ...axis,
    size: 64,
    incrs: SIZE_STEPS,
    values: (_: uPlot, ticks: number[]) => ticks.map(data.inBytes ? formatSize : formatNumber),
  };
  const fromZero = (headroom: number) => ({
    range: (_: uPlot, __: number, most: number): [number, number] => [0, headroom * most || 1],
  });
  const chart = new uPlot(
    {
      width: parent.clientWidth,
      height: parent.clientHeight,
      padding: [22, data.memory ? 0 : 24, 0, 0],
      legend: { show: false },
      cursor: {
        y: false,
        points: { show: false },
        drag: { setScale: false },
        bind: { dblclick: () => null },
      },
      scales: {
        x: { time: false, range: [data.seconds[span[0]], data.seconds[span[1]]] },
        y: fromZero(1.25),
        memory: fromZero(1.05),
      },
      axes: [
        {
          ...axis,
          size: 26,
          space: 80,
          grid: { show: false },
          values: (_, ticks) => ticks.map((tick) => `${Number(tick.toPrecision(6))} s`),
        },
        sizes,
        { ...sizes, scale: "memory", side: 1, show: Boolean(data.memory), grid: { show: false } },
      ],
      series: [
        {},
        ...data.layers.toReversed().map((layer) => ({
          fill: color(layer.color),
          stroke: color("card"),
          width: 0.75,
          points: { show: false },
        })),
        {
          scale: "memory",
          stroke: color("muted"),
          dash: [5, 4],
          points: { show: false },
          paths: uPlot.paths.stepped?.({ align: 1 }),
        },
        {
          stroke: color("text"),
          dash: [1, 3],
          points: { show: false },
          paths: uPlot.paths.stepped?.({ align: -1 }),
        },
      ],
      hooks: {
        setCursor: [({ cursor }) => handlers.onHover(cursor.idx ?? undefined)],
        draw: [
          (self) => {
            self.ctx.save();
            drawEvents(self, data, color);
            drawSelection(self, handlers.selected(), color);
            self.ctx.restore();
          },
        ],
      },
    },
    [
      data.seconds,
      ...stacked,
      ...[data.memory, data.peaks].map((line) => line ?? data.seconds.map(() => null)),
    ],
    parent,
  );
  listenToPointer(chart, data, handlers);
  return chart;
}
