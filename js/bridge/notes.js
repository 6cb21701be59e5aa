// Notes: what a recording says of its run. src/analyze/notes.h describes them.
import * as C from "../../dist/definitions.js";
import { joinBytes } from "./bytes.js";
import { recordOf } from "./records.js";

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
 * The bytes to append to a recording, after a whole record, to add notes and to end it.
 * @param {Note[]} notes
 */
export function endingWith(notes) {
  const texts = notes.map((note) => new TextEncoder().encode(noteId(note)));
  const gauges = texts.map((text) => recordOf(C.EMHEAP_RECORD_GAUGE, text));
  return joinBytes([...gauges, recordOf(C.EMHEAP_RECORD_END)]);
}
