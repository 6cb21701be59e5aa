// Keeps the app's recording in JS memory. C writes the records and reads them back; this file only
// splits the stream into snapshots, so that automatic ones can be merged when there are too many.
import * as C from "../../dist/definitions.js";
import { joinBytes } from "./bytes.js";
import { warnOnError } from "./console.js";

// Past either limit, automatic snapshots are merged into their successors.
const MAX_AUTOMATIC = 1000;
const MAX_AUTOMATIC_BYTES = 32 * 2 ** 20;

/**
 * A snapshot record, and the records since the one before, which add to the tables.
 * @typedef {{tables: Uint8Array[], snapshot: Uint8Array, time: number, automatic: boolean}} Step
 */

export class Recording {
  /** @type {Step[]} */
  steps = [];
  /**
   * Bytes that have not been split into records yet.
   * @type {Uint8Array[]}
   */
  arriving = [];
  /**
   * The records after the last snapshot.
   * @type {Uint8Array[]}
   */
  tables = [];
  /** @type {import("./types.js").Sink[]} */
  subscribers = [];

  /** @param {(pair: Uint8Array) => Uint8Array} merge */
  constructor(merge) {
    this.merge = merge;
  }

  bytes() {
    return joinBytes(this.steps.flatMap((step) => [...step.tables, step.snapshot]));
  }

  /**
   * Gives `sink` the recording so far, and then every later record, none of them merged.
   * @param {import("./types.js").Sink} sink
   */
  subscribe(sink) {
    const soFar = joinBytes([this.bytes(), ...this.tables]);
    if (soFar.length > 0) sink(soFar);
    this.subscribers.push(sink);
  }

  /** Call after the end record, because a file that has records after it reads as cut off. */
  unsubscribeAll() {
    this.subscribers = [];
  }

  /** @param {Uint8Array} bytes the next piece of the stream, which may end inside a record */
  append(bytes) {
    this.arriving.push(bytes);
  }

  /** Stores what has been appended, and sends it to the subscribers. It must be whole records. */
  commit() {
    if (this.arriving.length === 0) return;
    const bytes = joinBytes(this.arriving.splice(0));
    const view = new DataView(bytes.buffer);
    let kept = 0;
    let at = this.steps.length + this.tables.length > 0 ? 0 : C.EMHEAP_FIRST_RECORD;
    while (at < bytes.length) {
      const kind = bytes[at];
      const size = view.getUint32(at + C.EMHEAP_RECORD_SIZE_OFFSET, true);
      const end = at + C.EMHEAP_RECORD_HEAD_SIZE + size + C.EMHEAP_RECORD_TAIL_SIZE;
      const automatic = kind === C.EMHEAP_RECORD_AUTOMATIC;
      const isSnapshot = automatic || kind === C.EMHEAP_RECORD_MARK;
      if (isSnapshot || kind === C.EMHEAP_RECORD_END) {
        if (at > kept) this.tables.push(bytes.slice(kept, at));
        kept = end;
      }
      if (isSnapshot) {
        const [tables, snapshot] = [this.tables.splice(0), bytes.slice(at, end)];
        this.steps.push({ tables, snapshot, time: Date.now(), automatic });
      }
      at = end;
    }
    if (at > kept) this.tables.push(bytes.slice(kept));
    for (const sink of this.subscribers) warnOnError(() => sink(bytes));
    if (this.steps[this.steps.length - 1]?.automatic) while (this.mergeOne());
  }

  /**
   * If there are too many automatic snapshots, merges one into its successor and returns true. It
   * picks the one whose loss leaves the shortest gap in time.
   */
  mergeOne() {
    const { steps } = this;
    let [count, size, best, shortest] = [0, 0, 0, Number.POSITIVE_INFINITY];
    steps.forEach((step, i) => {
      if (!step.automatic) return;
      count++;
      size += step.snapshot.length;
      const gap = steps[i + 1]?.time - steps[i - 1]?.time;
      if (gap < shortest) [best, shortest] = [i, gap];
    });
    if (best === 0 || (count <= MAX_AUTOMATIC && size <= MAX_AUTOMATIC_BYTES)) return false;
    const [dropped, next] = steps.slice(best, best + 2);
    next.snapshot = this.merge(joinBytes([dropped.snapshot, next.snapshot]));
    next.tables = [...dropped.tables, ...next.tables];
    steps.splice(best, 1);
    return true;
  }
}
