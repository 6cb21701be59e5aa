// The C analysis, as a wasm instance. src/query/query.h is the other side.
import { joinBytes } from "../bridge/bytes.js";
import { InputError } from "./errors.js";
import { JsonHost } from "./json-host.js";

const LARGEST_JSON = 500 * 2 ** 20;

export class Analyzer {
  fileCount = 0;
  /** @type {(bytes: Uint8Array) => void} */
  sink = () => {};
  /**
   * The emheap_merge_inputs of src/query/merge.h.
   * @type {{read(input: number, isAdding: boolean): Uint8Array | undefined,
   *   remark(input: number, remark: number, message: string): void} | undefined}
   */
  mergeInputs;
  /** @type {JsonHost} */
  json = new JsonHost(() => this.exports.memory.buffer);

  /**
   * @param {WebAssembly.Module} module
   * @param {Map<string, import("./types.js").SymbolFile>} [symbols] by build id
   */
  constructor(module, symbols = new Map()) {
    this.module = module;
    this.symbols = symbols;
    /** @type {Uint8Array | undefined} */
    let found;
    // The C library is called on to print and exit only when malloc has failed.
    const outOfMemory = () => {
      throw new InputError("the analysis needs more than its limit of 4 GB of memory.");
    };
    const instance = new WebAssembly.Instance(module, {
      host: {
        output: (/** @type {number} */ _, /** @type {number} */ at, /** @type {number} */ size) => {
          this.sink(this.view(at).subarray(0, size));
          return 0;
        },
        findSymbols: (/** @type {number} */ at, /** @type {number} */ size) => {
          found = symbols.get(new TextDecoder().decode(this.view(at).subarray(0, size)))?.read();
          return found?.length ?? 0;
        },
        findInput: (/** @type {number} */ input, /** @type {number} */ isAdding) => {
          found = this.mergeInputs?.read(input, isAdding !== 0);
          return found?.length ?? 0;
        },
        remark: (
          /** @type {number} */ input,
          /** @type {number} */ kind,
          /** @type {number} */ at,
        ) => this.mergeInputs?.remark(input, kind, this.textAt(at)),
        readFound: (/** @type {number} */ to) => {
          this.view(to).set(found ?? []);
          found = undefined;
        },
      },
      json: this.json.imports,
      env: { emscripten_notify_memory_growth: () => {} },
      wasi_snapshot_preview1: new Proxy({}, { get: () => outOfMemory }),
    });
    this.exports = /** @type {any} */ (instance.exports);
    this.exports._initialize();
  }

  /** @param {number} address */
  view(address) {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0);
  }

  /** @param {number} address of a C string */
  textAt(address) {
    const text = this.view(address);
    return new TextDecoder().decode(text.subarray(0, text.indexOf(0)));
  }

  /**
   * @param {"open" | "ask" | "merge"} name
   * @param {Uint8Array} input
   * @param {string} doing for the error
   * @param {(bytes: Uint8Array) => void} sink
   */
  call(name, input, doing, sink) {
    const address = this.exports.reserve(input.length);
    this.view(address).set(input);
    this.sink = sink;
    const error = this.exports[name](address, input.length);
    this.json.forget();
    if (error) throw new InputError(`cannot ${doing}: ${this.textAt(error)}.`);
  }

  /**
   * @param {"open" | "ask" | "merge"} name
   * @param {Uint8Array} input
   * @param {string} doing
   * @param {number} [largest] in bytes
   */
  callForBytes(name, input, doing, largest = Number.POSITIVE_INFINITY) {
    /** @type {Uint8Array[]} */
    const pieces = [];
    let size = 0;
    this.call(name, input, doing, (bytes) => {
      size += bytes.length;
      if (size > largest)
        throw new InputError(
          `cannot ${doing}: the answer is over its limit of ${largest / 2 ** 20} MB. Ask for less.`,
        );
      pieces.push(bytes.slice());
    });
    return joinBytes(pieces);
  }

  /**
   * @param {"open" | "ask" | "merge"} name
   * @param {Uint8Array} input
   * @param {string} doing
   */
  callForJson(name, input, doing) {
    const answer = this.callForBytes(name, input, doing, LARGEST_JSON);
    return JSON.parse(new TextDecoder().decode(answer));
  }
}
