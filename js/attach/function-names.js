// The names of an attached module's functions. The first of these sources that has one gives it: the
// module itself, a symbol map beside it, embind, and the names by which its script knows the exports.
import * as C from "../../dist/definitions.js";
import { asUtf8 } from "../analysis/encoding.js";
import { decodeText } from "../bridge/bytes.js";
import { warn } from "../bridge/console.js";
import { printable } from "../bridge/printable.js";
import { fetchBytes, pathOfUrl, readRegularFile } from "../bridge/scripts.js";

// Emscripten's script has a line like one of these for each export, whose own name is minified:
//     _free = Module["_free"] = wasmExports["Xa"];      (e._free = e.asm.Xa).apply(
const EXPORT_IN_SCRIPT =
  /\b_(\w+)(?:["']\])?\s*=\s*(?:[\w$]+\s*=\s*)?([\w$]+(?:\.asm|\[["']asm["']\])?)(?:\.|\[["'])([\w$]{1,3})(?:["']\])?\s*[),;}]/g;

/**
 * Reads lines of "INDEX:NAME". Binaryen writes some characters as a backslash and two hex digits.
 * @param {string} text
 */
function parseSymbolMap(text) {
  const lines = text.matchAll(/^[ \t]*(\d+)[ \t]*:[ \t]*(.*\S)/gm);
  /** @type {(escape: string, hex: string) => string} */
  const unescaped = (_, hex) => String.fromCharCode(Number.parseInt(hex, 16));
  return new Map(
    Array.from(lines, ([, index, name]) => [
      Number(index),
      name.replace(/\\([0-7][0-9a-f])/gi, unescaped),
    ]),
  );
}

/**
 * The script's names for the exports, by the exports' own. A bundle has other lines of that look, and
 * may have another module's, so they count only if all that go through one object fit this module.
 * @param {string} script
 * @param {WebAssembly.Exports} exports
 */
function exportNamesIn(script, exports) {
  /** @type {Map<string, [string, string][]>} */
  const byObject = new Map();
  for (const [, name, object, key] of script.matchAll(EXPORT_IN_SCRIPT)) {
    if (!byObject.has(object)) byObject.set(object, []);
    byObject.get(object)?.push([key, name]);
  }
  const fitting = [...byObject.values()].filter((pairs) => {
    const names = new Map(pairs);
    return (
      2 * names.size > Object.keys(exports).length - 4 &&
      pairs.every(([key, name]) => typeof exports[key] === "function" && names.get(key) === name)
    );
  });
  return new Map(fitting.length === 1 ? fitting[0] : []);
}

/**
 * Whether a symbol map has one of these names at another function. Another name alone proves nothing,
 * since an export may be an alias, and the optimiser merges equal functions.
 * @param {Map<number, string>} map
 * @param {[number, string][]} names by index
 */
function contradicts(map, names) {
  const inMap = new Set(map.values());
  return names.some(([index, name]) => inMap.has(name) && !map.get(index)?.includes(name));
}

/** @param {WebAssembly.Module} module */
const hasNameSection = (module) => WebAssembly.Module.customSections(module, "name").length > 0;

export class FunctionNames {
  /** @type {Map<number, string>} */
  known = new Map();
  /**
   * From embind, and from the script. An empty name is that of a function which several have claimed.
   * @type {Map<number, string>}
   */
  claimed = new Map();
  /** How many functions the module had before it got its hooks. */
  count = 0;
  /**
   * The script, and the symbol map.
   * @type {(Uint8Array | undefined)[]}
   */
  files = [];

  /** @param {import("./types.js").Origin} origin */
  constructor(origin) {
    this.origin = origin;
  }

  /** emcc names the symbol map after the script that it writes. */
  fileUrls() {
    const { loader, url } = this.origin;
    const script = url?.replace(/\.wasm([?#].*)?$/, /\.mjs\b/.test(loader) ? ".mjs" : ".js");
    return [loader, `${(script ?? loader).replace(/[?#].*/, "")}.symbols`];
  }

  /** @param {WebAssembly.Module} module */
  async fetchFiles(module) {
    if (hasNameSection(module) || !/^https?:/.test(this.origin.loader)) return;
    const [script, map] = this.fileUrls();
    this.files = await Promise.all([fetchBytes(script, undefined, "force-cache"), fetchBytes(map)]);
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {WebAssembly.Exports} exports
   * @param {typeof import("node:fs")} [fs]
   */
  read(module, exports, fs) {
    const [section] = WebAssembly.Module.customSections(module, C.EMHEAP_NAME_SECTION_NAMES[0]);
    const text = decodeText(new Uint8Array(section));
    this.count = Number.parseInt(text, 10);
    this.known = parseSymbolMap(text);
    if (hasNameSection(module)) return;
    const paths = this.fileUrls().map(pathOfUrl);
    const [script, map] = fs ? paths.map((path) => readRegularFile(fs, path)) : this.files;
    this.files = [];
    for (const [key, name] of script ? exportNamesIn(decodeText(script), exports) : [])
      this.claim(/** @type {Function} */ (exports[key]), name);
    if (map) this.addSymbolMap(parseSymbolMap(decodeText(asUtf8(map))), paths[1], Boolean(fs));
  }

  /**
   * @param {Map<number, string>} names
   * @param {string} path
   * @param {boolean} isFile A server may answer with a page of its own, for a file that it lacks.
   */
  addSymbolMap(names, path, isFile) {
    const [malloc] = [...this.known].find(([, name]) => name === "malloc") ?? [];
    const fits =
      names.size === this.count &&
      names.get(malloc ?? 0)?.includes("malloc") &&
      !contradicts(names, [...this.known, ...this.claimed]);
    if (fits) this.known = new Map([...names, ...this.known]);
    else if (isFile || names.size > 0)
      warn(`${printable(path)} is ignored, because it is not the symbol map of this build.`);
  }

  /**
   * @param {Function} exported The name of a wasm function in JavaScript is its index.
   * @param {string} name
   */
  claim(exported, name) {
    const index = Number(exported.name);
    this.claimed.set(index, (this.claimed.get(index) ?? name) === name ? name : "");
  }

  /** @param {number} index */
  of(index) {
    if (index >= this.count) return "emheap_added";
    return this.known.get(index) || this.claimed.get(index) || `wasm-function[${index}]`;
  }
}
