// Notes: what a recording says of its run. src/analyze/notes.h describes them.
import * as C from "../../dist/definitions.js";
import { joinBytes } from "./bytes.js";

/** @typedef {(typeof C.EMHEAP_NOTE_NAMES)[number]} NoteKind */
/** @typedef {[kind: NoteKind, text: string]} Note */

/** @param {Note} note */
export const noteId = ([kind, text]) => `note:${kind}:${text}`;

/**
 * Whether Emscripten threw this only to leave the wasm: for a main loop, or for exit().
 * @param {any} thrown
 */
export const isControlFlow = (thrown) => thrown === "unwind" || thrown?.name === "ExitStatus";

/**
 * A record, as src/recording/records.h writes one. This is for a recording that C has done with.
 * @param {number} kind
 */
function recordOf(kind, content = new Uint8Array()) {
  /** @type {(sum: number, byte: number) => number} */
  const addToChecksum = (sum, byte) => Math.imul(sum ^ byte, 0x01000193);
  const tailAt = C.EMHEAP_RECORD_HEAD_SIZE + content.length;
  const bytes = new Uint8Array(tailAt + C.EMHEAP_RECORD_TAIL_SIZE);
  const view = new DataView(bytes.buffer);
  bytes[0] = kind;
  view.setUint32(C.EMHEAP_RECORD_SIZE_OFFSET, content.length, true);
  const ofHead = bytes.subarray(0, C.EMHEAP_RECORD_CHECK_OFFSET).reduce(addToChecksum, 0x811c9dc5);
  bytes[C.EMHEAP_RECORD_CHECK_OFFSET] = ofHead;
  bytes.set(content, C.EMHEAP_RECORD_HEAD_SIZE);
  view.setUint32(tailAt, content.reduce(addToChecksum, ofHead), true);
  return bytes;
}

/**
 * The bytes to append to a recording, after a whole record, to add notes and to end it.
 * @param {Note[]} notes
 */
export function endingWith(notes) {
  const texts = notes.map((note) => new TextEncoder().encode(noteId(note)));
  const gauges = texts.map((text) => recordOf(C.EMHEAP_RECORD_GAUGE, text));
  return joinBytes([...gauges, recordOf(C.EMHEAP_RECORD_END)]);
}
