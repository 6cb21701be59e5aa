// Reads and replaces what a recording says about scripts. Every other record is passed on as it is,
// so the result is an ordinary recording. src/recording/format_table.h has the layouts.
import * as C from "../../dist/definitions.js";
import { recordOf } from "../bridge/records.js";

/**
 * @typedef {import("./types.js").Call} Call
 * @typedef {import("./types.js").ScriptsRecord} ScriptsRecord
 * @typedef {{kind: number, start: number, end: number}} Span of a record, with its head and tail
 */

const SIGNATURE = Buffer.from("\x89EMHEAP\n", "latin1");

// A resolved frame gets a function of its own, whose id is the frame's plus this.
const RESOLVED_IDS = 2 ** 31;

/** @param {Buffer} bytes */
export const isRecording = (bytes) => SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length));

/**
 * The records that the file has whole.
 * @param {Buffer} recording
 * @returns {Generator<Span>}
 */
export function* recordsIn(recording) {
  const overhead = C.EMHEAP_RECORD_HEAD_SIZE + C.EMHEAP_RECORD_TAIL_SIZE;
  for (let start = C.EMHEAP_FIRST_RECORD; start + overhead <= recording.length; ) {
    const end = start + overhead + recording.readUInt32LE(start + C.EMHEAP_RECORD_SIZE_OFFSET);
    if (end > recording.length) return;
    yield { kind: recording[start], start, end };
    start = end;
  }
}

/** A field that the record ends without is 0 or empty. */
class FieldReader {
  at = 0;

  /** @param {Buffer} content */
  constructor(content) {
    this.content = content;
  }

  number() {
    let value = 0;
    for (let scale = 1; this.at < this.content.length; scale *= 128) {
      const byte = this.content[this.at++];
      value += (byte & 127) * scale;
      if (byte < 128) break;
    }
    return value;
  }

  text() {
    const size = this.number();
    this.at += size;
    return this.content.toString("utf8", this.at - size, this.at);
  }
}

/**
 * @param {number | string} field
 * @returns {Buffer}
 */
function encodeField(field) {
  if (typeof field === "string")
    return Buffer.concat([encodeField(Buffer.byteLength(field)), Buffer.from(field)]);
  const bytes = [];
  let rest = field;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push(128 + (rest % 128));
  return Buffer.from([...bytes, rest]);
}

/** @type {(kind: number, ...fields: (number | string)[]) => Uint8Array} */
const recordOfFields = (kind, ...fields) => recordOf(kind, Buffer.concat(fields.map(encodeField)));

/**
 * A file may come from anyone, so only what has the right shape is kept.
 * @param {any} json
 * @returns {ScriptsRecord}
 */
function checkedRecord(json) {
  /** @type {(list: any, isSound: (item: any) => boolean) => any[]} */
  const only = (list, isSound) => (Array.isArray(list) ? list.filter(isSound) : []);
  /** @param {unknown} value */
  const text = (value) => (typeof value === "string" ? value : undefined);
  return {
    scripts: only(json?.scripts, (script) => Boolean(text(script?.file))).map((script) => ({
      file: script.file,
      checksum: Number.isInteger(script.checksum) ? script.checksum : undefined,
      code: text(script.code),
      map: text(script.map),
      problem: text(script.problem),
      calls: only(script.calls, (call) => Number.isInteger(call?.column)),
    })),
    sources: only(json?.sources, (source) => Boolean(text(source?.name))).map((source) => ({
      name: source.name,
      lines: only(source.lines, (line) => Number.isInteger(line?.[0]) && line[1] === text(line[1])),
    })),
  };
}

export class ScriptRecords {
  /**
   * The script functions, by id.
   * @type {Map<number, Call & {span: Span}>}
   */
  functions = new Map();
  /**
   * Their frames.
   * @type {(Call & {id: number, functionId: number, span: Span})[]}
   */
  calls = [];
  /** @type {ScriptsRecord} */
  known = { scripts: [], sources: [] };
  /**
   * The scripts records, which `known` is the sum of.
   * @type {Span[]}
   */
  spans = [];
  headerEnd = 0;

  /** @param {Buffer} recording */
  constructor(recording) {
    this.recording = recording;
    for (const span of recordsIn(recording)) {
      this.headerEnd ||= span.end;
      if (span.kind === C.EMHEAP_RECORD_FUNCTION) this.readFunction(span);
      if (span.kind === C.EMHEAP_RECORD_FRAME) this.readFrame(span);
      if (span.kind === C.EMHEAP_RECORD_SCRIPTS) this.readScripts(span);
    }
  }

  /** @param {Span} span */
  contentOf({ start, end }) {
    return this.recording.subarray(
      start + C.EMHEAP_RECORD_HEAD_SIZE,
      end - C.EMHEAP_RECORD_TAIL_SIZE,
    );
  }

  /**
   * A damaged record stays where it is, for the reader to refuse.
   * @param {Span} span
   */
  isWhole(span) {
    const expected = recordOf(span.kind, this.contentOf(span));
    return this.recording.subarray(span.start, span.end).equals(expected);
  }

  /** @param {Span} span */
  readFunction(span) {
    const fields = new FieldReader(this.contentOf(span));
    const [id, role] = [fields.number(), fields.number()];
    if (role !== C.EMHEAP_ROLE_SCRIPT || !this.isWhole(span)) return;
    const [name, file] = [fields.text(), fields.text()];
    this.functions.set(id, { name, file, line: fields.number(), column: fields.number(), span });
  }

  /** @param {Span} span */
  readFrame(span) {
    const fields = new FieldReader(this.contentOf(span));
    const [id, functionId] = [fields.number(), fields.number()];
    const owner = this.functions.get(functionId);
    if (!owner || owner.line === 0 || id >= RESOLVED_IDS || !this.isWhole(span)) return;
    const [, , , column] = [fields.number(), fields.text(), fields.number(), fields.number()];
    if (functionId < RESOLVED_IDS)
      this.calls.push({ ...owner, column: column || owner.column, id, functionId, span });
  }

  /** @param {Span} span */
  readScripts(span) {
    if (!this.isWhole(span)) return;
    this.spans.push(span);
    try {
      const { scripts, sources } = checkedRecord(JSON.parse(this.contentOf(span).toString()));
      this.known = {
        scripts: this.known.scripts.concat(scripts),
        sources: this.known.sources.concat(sources),
      };
    } catch {
      // The frames are still good without it.
    }
  }

  /**
   * The recording with some calls replaced, and with one scripts record or none.
   * @param {Map<Call, Call>} origins by an item of `calls`
   * @param {ScriptsRecord | undefined} record
   */
  rewrite(origins, record) {
    /** @type {{start: number, end: number, records?: Uint8Array[]}[]} */
    const edits = [...this.spans];
    const unused = new Set(this.calls.map(({ functionId }) => functionId));
    for (const call of this.calls) {
      const origin = origins.get(call);
      if (!origin) {
        unused.delete(call.functionId);
        continue;
      }
      const { name, file, line, column } = origin;
      const id = RESOLVED_IDS + call.id;
      const records = [
        recordOfFields(
          C.EMHEAP_RECORD_FUNCTION,
          id,
          C.EMHEAP_ROLE_SCRIPT,
          name,
          file,
          line,
          column,
        ),
        recordOfFields(C.EMHEAP_RECORD_FRAME, call.id, id, 0, "", line),
      ];
      edits.push({ ...call.span, records });
    }
    for (const [id, { span }] of this.functions) if (unused.has(id)) edits.push(span);
    // It goes first, because an export of the recording stops at the last snapshot.
    const records = record && [
      recordOf(C.EMHEAP_RECORD_SCRIPTS, Buffer.from(JSON.stringify(record))),
    ];
    edits.push({ start: this.headerEnd, end: this.headerEnd, records });

    const pieces = [];
    let at = 0;
    for (const edit of edits.sort((a, b) => a.end - b.end)) {
      pieces.push(this.recording.subarray(at, edit.start), ...(edit.records ?? []));
      at = edit.end;
    }
    return Buffer.concat([...pieces, this.recording.subarray(at)]);
  }
}
