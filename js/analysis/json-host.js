// Parses JSON for the analyzer, and lets its C code read the result. src/import/json_host.h
// declares these imports, and says what each must do.
import * as C from "../../dist/definitions.js";

const decoder = new TextDecoder();
const encoder = new TextEncoder();

// In UTF-8, one UTF-16 code unit takes at most this many bytes.
const MOST_BYTES_PER_UNIT = 3;

export class JsonHost {
  /**
   * The strings, arrays and objects that C has found. A handle is an index into this list.
   * @type {any[]}
   */
  values = [];
  bytes = new Uint8Array();
  doubles = new Float64Array();

  /** @param {() => ArrayBuffer} memory gives the analyzer's memory */
  constructor(memory) {
    this.memory = memory;
  }

  /** Frees the document. */
  forget() {
    this.values = [];
  }

  /** Views become empty when the memory grows, and making one for each call would be slow. */
  refreshViews() {
    if (this.bytes.length > 0) return;
    this.bytes = new Uint8Array(this.memory());
    this.doubles = new Float64Array(this.memory());
  }

  /**
   * @param {number} address
   * @param {number} size
   */
  bytesAt(address, size) {
    this.refreshViews();
    return this.bytes.subarray(address >>> 0, (address >>> 0) + size);
  }

  /**
   * Writes a value's number or handle at the address `content`, and returns its type.
   * @param {unknown} value
   * @param {number} content
   */
  found(value, content) {
    if (value === undefined) return C.EMHEAP_JSON_MISSING;
    if (value === null) return C.EMHEAP_JSON_NULL;
    if (typeof value === "boolean") return value ? C.EMHEAP_JSON_TRUE : C.EMHEAP_JSON_FALSE;
    this.refreshViews();
    this.doubles[content >>> 3] = typeof value === "number" ? value : this.values.push(value) - 1;
    if (typeof value === "number") return C.EMHEAP_JSON_NUMBER;
    if (typeof value === "string") return C.EMHEAP_JSON_STRING;
    return Array.isArray(value) ? C.EMHEAP_JSON_ARRAY : C.EMHEAP_JSON_OBJECT;
  }

  /** @type {Record<string, (...parameters: number[]) => number>} */
  imports = {
    parse: (text, size, content) => {
      this.forget();
      try {
        return this.found(JSON.parse(decoder.decode(this.bytesAt(text, size))), content);
      } catch (error) {
        // The message may quote several lines of the text.
        this.found(/** @type {Error} */ (error).message.replace(/\s+/g, " "), content);
        return C.EMHEAP_JSON_MISSING;
      }
    },
    member: (object, key, keySize, content) => {
      const [members, name] = [this.values[object], decoder.decode(this.bytesAt(key, keySize))];
      return this.found(Object.hasOwn(members, name) ? members[name] : undefined, content);
    },
    item: (array, index, content) => this.found(this.values[array][index], content),
    string: (string, to, capacity) => {
      const text = this.values[string];
      const enough = MOST_BYTES_PER_UNIT * text.length;
      return enough > capacity
        ? enough
        : encoder.encodeInto(text, this.bytesAt(to, enough)).written;
    },
  };
}
