// What the page's state picks out of the open files, and the questions that the views ask about it.
import { EMHEAP_KEY_ROW_FIELDS, EMHEAP_MEASURE_NAMES } from "../../dist/definitions.js";
import { METRICS, type Metric, partsOf, sharedMetrics } from "../analysis/metrics.js";
import { matchesFrame, parseFilter } from "../analysis/patterns.js";
import { MALLOC_HEAP, type ProfileFile } from "../analysis/profile-file.js";
import { rowsOf } from "../analysis/rows.js";
import { formatNumber, formatSize } from "../analysis/sizes.js";
import type { Filter, Frame, Snapshot } from "../analysis/types.js";
import { type Grouping, type Keys, keysOf } from "./frame-keys.ts";
import { describeMoment } from "./moments.ts";
import type { State } from "./state.ts";

export type Measure = (typeof EMHEAP_MEASURE_NAMES)[number];

/** The sums of the stacks that have one key. */
export type Totals = Record<(typeof EMHEAP_KEY_ROW_FIELDS)[number], number>;

/** What can be measured in a file that does not say what was allocated and freed. */
const NET_MEASURES: Measure[] = ["grew", "shrank"];

/** The filter box's text as a pattern: that of --focus, but in any letter case, and never an error. */
function patternOf(pattern: string): RegExp | undefined {
  const inAnyCase = (source: RegExp | string) =>
    Object.assign(new RegExp(source, "i"), { pattern });
  try {
    return pattern ? inAnyCase(parseFilter(pattern)) : undefined;
  } catch {
    return inAnyCase(pattern.replace(/[^\w\s]/g, "\\$&"));
  }
}

export class Selection {
  /** One file, or two to compare. */
  readonly files: ProfileFile[];
  /** The later, when two are compared. */
  readonly file: ProfileFile;
  readonly at: Snapshot;
  /** The start of a range; undefined when one moment is selected. */
  readonly from: Snapshot | undefined;
  /** `metrics`, `measures`, `heaps` and `threads` are the choices that the files allow. */
  readonly metrics: Metric[];
  readonly metric: Metric;
  readonly measures: Measure[];
  readonly measure: Measure;
  /** Whether the files say what was allocated and freed, and not only what is live. */
  readonly hasTotals: boolean;
  readonly foldsLibraries: boolean;
  readonly filter: Filter;
  readonly heaps: string[];
  readonly threads: string[];

  constructor(files: ProfileFile[], state: State) {
    this.files = files;
    this.file = files[files.length - 1];
    const numbered = (text: string) =>
      this.file.snapshots[Number(text) - 1] as Snapshot | undefined;
    this.at = (files.length === 1 && numbered(state.at)) || this.file.last;
    const from = numbered(state.from);
    this.from =
      files.length > 1 ? files[0].last : from && from.number < this.at.number ? from : undefined;
    this.metrics = sharedMetrics(files);
    this.metric = this.metrics.find((metric) => metric === state.metric) ?? this.metrics[0];
    this.hasTotals = this.metrics.length === METRICS.length;
    this.measures = this.hasTotals ? [...EMHEAP_MEASURE_NAMES] : NET_MEASURES;
    this.measure = (this.from && this.measures.find((each) => each === state.measure)) ?? "grew";
    this.foldsLibraries = state.library === "folded";
    this.heaps = [...new Set(files.flatMap(({ heaps }) => heaps))];
    this.threads = [...new Set(files.flatMap(({ threads }) => threads))];
    this.filter = {
      focus: patternOf(state.filter),
      heap: this.heaps.find((heap) => heap === state.heap && heap !== MALLOC_HEAP),
      thread: this.threads.includes(state.thread) ? state.thread : undefined,
    };
  }

  /** "at exit (2.10 s)", or "from before.json to after.json". */
  get description(): string {
    const { files, file, at, from } = this;
    if (files.length > 1) return `from ${files[0].name} to ${file.name}`;
    const end = describeMoment(file, at);
    return from ? `from ${describeMoment(file, from)} to ${end}` : `at ${end}`;
  }

  get inBytes(): boolean {
    return partsOf(this.metric).unit === "bytes";
  }

  /** What follows an amount: "live", or "live blocks". */
  get unit(): string {
    const { quantity, unit } = partsOf(this.metric);
    return this.inBytes ? quantity : `${quantity} ${unit}`;
  }

  format(amount: number): string {
    return this.inBytes ? formatSize(Math.round(amount)) : formatNumber(Math.round(amount));
  }

  /** Like format(), but in a range a gain has a plus sign. */
  formatChange(amount: number): string {
    return (this.from && amount >= 0.5 ? "+" : "") + this.format(amount).replace("-", "−");
  }

  /** Whether the filter box's pattern matches a frame. */
  isInFocus(frame: Frame): boolean {
    return this.filter.focus !== undefined && matchesFrame(this.filter.focus, frame);
  }

  keys(grouping: Grouping): Keys {
    return keysOf(this.files, grouping, this.foldsLibraries);
  }

  /** The members of a request that describe this selection. The caller adds `ask`. */
  request(keys?: Keys): object {
    const { files, file, at, from, filter } = this;
    return {
      view: { ...file.view(at.number, filter), keys: keys?.byFrame.at(-1) },
      base: from && { ...files[0].view(from.number, filter), keys: keys?.byFrame[0] },
      keyCount: keys?.all.length,
      metric: METRICS.indexOf(this.metric),
      measure: EMHEAP_MEASURE_NAMES.indexOf(this.measure),
    };
  }

  /** The totals of each key. The first are those of all stacks, which is all that is wanted without `keys`. */
  totals(keys?: Keys): Totals[] {
    // Leaves out every frame, so that each stack takes the key of frame 0.
    const noFrames = {
      all: [{ name: "", frame: this.file.frames[0] }],
      byFrame: this.files.map(() => [1]),
      byName: new Map(),
    };
    const table = this.file.ask({ ...this.request(keys ?? noFrames), ask: "totals" });
    return rowsOf(EMHEAP_KEY_ROW_FIELDS, table);
  }
}
