// Gathers what only the driver of a run can know, as notes for the run's first recording.
import * as C from "../../dist/definitions.js";
import { endingWith } from "../bridge/notes.js";
import { recordsIn } from "../symbolize/script-records.js";

export class RunNotes {
  /** @type {string | undefined} */
  failure;
  missedWorker = false;
  /**
   * By the place that made them: how many instances were alive at the end of each cycle.
   * @type {Map<string, number[]>}
   */
  counts = new Map();
  cycles = 0;

  /** @param {import("./types.js").Progress} progress */
  update({ failure, missedWorker, cycle, makers = [] }) {
    this.failure ??= failure;
    this.missedWorker ||= Boolean(missedWorker);
    if (cycle === undefined) return;
    this.cycles = cycle;
    for (const maker of makers) {
      const counts = this.counts.get(maker) ?? [];
      counts[cycle] = (counts[cycle] ?? 0) + 1;
      this.counts.set(maker, counts);
    }
  }

  list() {
    /** @type {import("../bridge/notes.js").Note[]} */
    const notes = [...this.counts].map(([maker, counts]) => [
      "instances",
      `${Array.from({ length: this.cycles + 1 }, (_, i) => counts[i] ?? 0)}:${maker}`,
    ]);
    if (this.missedWorker) notes.push(["unreached", ""]);
    return notes;
  }
}

/**
 * A recording with notes added after its last whole record.
 * @param {Buffer} recording
 * @param {import("../bridge/notes.js").Note[]} notes
 * @param {boolean} [staysCutOff] whether one that has no end record is to be left without
 */
export function withNotes(recording, notes, staysCutOff) {
  const frame = C.EMHEAP_RECORD_HEAD_SIZE + C.EMHEAP_RECORD_TAIL_SIZE;
  let [end, lastKind] = [C.EMHEAP_FIRST_RECORD, 0];
  for (const record of recordsIn(recording)) [end, lastKind] = [record.end, record.kind];
  const isOpen = staysCutOff && lastKind !== C.EMHEAP_RECORD_END;
  return Buffer.concat([
    recording.subarray(0, end),
    endingWith(notes).subarray(0, isOpen ? -frame : undefined),
  ]);
}
