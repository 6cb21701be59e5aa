// What the page's state picks out of the open files, and the questions that the views ask about it.
import { METRICS, type ProfileFile } from "../analysis/profile-file.js";
import { formatNumber, formatSize } from "../analysis/sizes.js";
import type { Filter, Snapshot } from "../analysis/types.js";
import { type Grouping, type Keys, keysOf } from "./keys.ts";
import type { State } from "./state.ts";

// In the order of src/query/views.c.
export const MEASURES = ["grew", "shrank", "allocated", "freed"];

export interface Totals {
  key: number;
  self: number;
  net: number;
  allocated: number;
  freed: number;
}

/** Text that is no regular expression, or that a frame has as it stands, is taken as it stands. */
function patternOf(text: string, files: ProfileFile[]): RegExp | undefined {
  if (!text) return undefined;
  const plain = new RegExp(text.replace(/[^\w\s]/g, "\\$&"), "i");
  if (files.some(({ frames }) => frames.some(({ name }) => plain.test(name)))) return plain;
  try {
    return new RegExp(text, "i");
  } catch {
    return plain;
  }
}

export class Selection {
  readonly files: ProfileFile[];
  /** The later, when two are compared. */
  readonly file: ProfileFile;
  readonly at: Snapshot;
  readonly from: Snapshot | undefined;
  readonly metrics: string[];
  readonly metric: string;
  readonly measures: string[];
  readonly measure: string;
  readonly hasFlows: boolean;
  readonly folds: boolean;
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
    this.metrics = METRICS.filter((metric) =>
      files.every(({ metrics }) => metrics.includes(metric)),
    );
    this.metric = this.metrics.includes(state.metric) ? state.metric : METRICS[0];
    this.hasFlows = this.metrics.includes("total-bytes");
    this.measures = MEASURES.slice(0, this.hasFlows ? 4 : 2);
    this.measure = this.from && this.measures.includes(state.measure) ? state.measure : MEASURES[0];
    this.folds = state.library === "folded";
    this.heaps = [...new Set(files.flatMap(({ heaps }) => heaps))];
    this.threads = [
      ...new Set(
        files.flatMap(({ frames }) =>
          frames.filter(({ kind }) => kind === "thread").map(({ name }) => name),
        ),
      ),
    ];
    this.filter = {
      focus: patternOf(state.filter, files),
      heap: this.heaps.includes(state.heap) ? state.heap : undefined,
      thread: this.threads.includes(state.thread) ? state.thread : undefined,
    };
  }

  get inBytes(): boolean {
    return this.metric.endsWith("bytes");
  }

  /** What follows an amount: "live", or "live blocks". */
  get unit(): string {
    return this.metric.replace(/-bytes$/, "").replace("-", " ");
  }

  format(amount: number): string {
    return this.inBytes ? formatSize(Math.round(amount)) : formatNumber(Math.round(amount));
  }

  /** With its sign, in a range. */
  formatChange(amount: number): string {
    return (this.from && amount >= 0.5 ? "+" : "") + this.format(amount).replace("-", "−");
  }

  keys(grouping: Grouping): Keys {
    return keysOf(this.files, grouping, this.folds);
  }

  request(keys?: Keys): object {
    const { files, file, at, from, filter } = this;
    return {
      view: { ...file.view(at.number, filter), keys: keys?.byFrame.at(-1) },
      base: from && { ...files[0].view(from.number, filter), keys: keys?.byFrame[0] },
      keyCount: keys?.all.length,
      metric: METRICS.indexOf(this.metric),
      measure: MEASURES.indexOf(this.measure),
    };
  }

  /** The first is that of all stacks. */
  totals(keys?: Keys): Totals[] {
    const rows: number[][] = this.file.ask({
      ...this.request(
        keys ?? {
          all: [{ name: "", frame: this.file.frames[0] }],
          byFrame: this.files.map(() => [1]),
          byName: new Map(),
        },
      ),
      ask: "totals",
    });
    return rows.map(([key, self, net, allocated, freed]) => ({ key, self, net, allocated, freed }));
  }

  export(extension: string): Uint8Array[] {
    const pieces: Uint8Array[] = [];
    const request = JSON.stringify({ ...this.request(), ask: "export", path: extension });
    this.file.analyzer.call("ask", new TextEncoder().encode(request), "export", (bytes) =>
      pieces.push(bytes.slice()),
    );
    return pieces;
  }
}
