// The C analysis, as a wasm instance. src/query/query.h is the other side.
import { joinBytes } from "../bridge/bytes.js";
import { InputError } from "./errors.js";
import { JsonHost } from "./json-host.js";

export class Analyzer {
  fileCount = 0;
  /** @type {(bytes: Uint8Array) => void} */
  sink = () => {};
  /** @type {JsonHost} */
  json = new JsonHost(() => this.exports.memory.buffer);

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.module = module;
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

  /**
   * @param {"open" | "ask"} name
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
    if (error) {
      const text = this.view(error);
      throw new InputError(
        `cannot ${doing}: ${new TextDecoder().decode(text.subarray(0, text.indexOf(0)))}.`,
      );
    }
  }

  /**
   * @param {"open" | "ask"} name
   * @param {Uint8Array} input
   * @param {string} doing
   */
  callForJson(name, input, doing) {
    /** @type {Uint8Array[]} */
    const pieces = [];
    let size = 0;
    this.call(name, input, doing, (bytes) => {
      size += bytes.length;
      if (size > 500 * 2 ** 20)
        throw new InputError(
          `cannot ${doing}: the answer is over its limit of 500 MB. Ask for less.`,
        );
      pieces.push(bytes.slice());
    });
    return JSON.parse(new TextDecoder().decode(joinBytes(pieces)));
  }
}
