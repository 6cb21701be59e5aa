// The recording, in JS memory. C writes and reads its records; this knows only where each ends.
import { warnOnError } from "./console.js";
import { joinBytes } from "./memory.js";

// See src/profile/recording.h.
const FIRST_RECORD = 12;
const RECORD_HEAD = 6;
const RECORD_TAIL = 4;

// Past either, automatic snapshots are merged into their successors.
const MOST_AUTOMATIC = 1000;
const MOST_AUTOMATIC_BYTES = 32 * 2 ** 20;

/** @typedef {{tables: Uint8Array[], snapshot: Uint8Array, time: number, automatic: boolean}} Step */

export class Recording {
  /** @type {Step[]} */
  steps = [];
  /** @type {Uint8Array[]} */
  arriving = [];
  /**
   * What came after the last snapshot.
   * @type {Uint8Array[]}
   */
  tables = [];
  /** @type {import("./types.js").Sink[]} */
  taps = [];

  /** @param {(pair: Uint8Array) => Uint8Array} merge */
  constructor(merge) {
    this.merge = merge;
  }

  bytes() {
    return joinBytes(this.steps.flatMap((step) => [...step.tables, step.snapshot]));
  }

  /**
   * Gives `sink` what there is, and then all that follows, unthinned.
   * @param {import("./types.js").Sink} sink
   */
  tap(sink) {
    const soFar = joinBytes([this.bytes(), ...this.tables]);
    if (soFar.length > 0) sink(soFar);
    this.taps.push(sink);
  }

  /** Call when whole records have arrived. */
  settle() {
    if (this.arriving.length === 0) return;
    const bytes = joinBytes(this.arriving.splice(0));
    const view = new DataView(bytes.buffer);
    let kept = 0;
    let at = this.steps.length + this.tables.length > 0 ? 0 : FIRST_RECORD;
    while (at < bytes.length) {
      const kind = String.fromCharCode(bytes[at]);
      const end = at + RECORD_HEAD + view.getUint32(at + 1, true) + RECORD_TAIL;
      if ("AME".includes(kind)) {
        if (at > kept) this.tables.push(bytes.slice(kept, at));
        kept = end;
      }
      if ("AM".includes(kind)) {
        const [tables, snapshot] = [this.tables.splice(0), bytes.slice(at, end)];
        this.steps.push({ tables, snapshot, time: Date.now(), automatic: kind === "A" });
      }
      at = end;
    }
    if (at > kept) this.tables.push(bytes.slice(kept));
    for (const sink of this.taps) warnOnError(() => sink(bytes));
    if (this.steps[this.steps.length - 1]?.automatic) while (this.thin());
  }

  /** Drops the snapshot that leaves the shortest gap, if there are too many. */
  thin() {
    const { steps } = this;
    let [count, size, best, shortest] = [0, 0, 0, Number.POSITIVE_INFINITY];
    steps.forEach((step, i) => {
      if (!step.automatic) return;
      count++;
      size += step.snapshot.length;
      const gap = steps[i + 1]?.time - steps[i - 1]?.time;
      if (gap < shortest) [best, shortest] = [i, gap];
    });
    if (best === 0 || (count <= MOST_AUTOMATIC && size <= MOST_AUTOMATIC_BYTES)) return false;
    const [dropped, next] = steps.slice(best, best + 2);
    next.snapshot = this.merge(joinBytes([dropped.snapshot, next.snapshot]));
    next.tables = [...dropped.tables, ...next.tables];
    steps.splice(best, 1);
    return true;
  }
}
