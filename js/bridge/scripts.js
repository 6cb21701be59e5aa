// Gathers the source maps of the scripts that are in stacks, as a profile is saved. They go into the
// file unread, and js/symbolize resolves the frames when a command opens it.
import * as C from "../../dist/definitions.js";
import { decodeText, joinBytes } from "./bytes.js";
import { glueFiles } from "./glue.js";
import { checksumOf, recordOf } from "./records.js";

/** @typedef {import("./types.js").Script} Script */

/** The member of a speedscope file that has what a recording has in its scripts record. */
export const SCRIPTS_KEY = "emheapScripts";

const LARGEST_SCRIPT = 2 ** 27;
export const FETCH_TIMEOUT_MS = 5000;

// The brackets keep bundlers from taking this for a comment of the bridge's own.
const MAP_COMMENT = /\/[/*][#@] ?sourceMappingURL[=]([^\s"`*\\]+)(?: ?\*\/)?[ \t]*$/gm;

/**
 * The URL by which a script names its map.
 * @param {string} code
 */
export const mapUrlIn = (code) => [...code.matchAll(MAP_COMMENT)].pop()?.[1];

/**
 * Without the page's own origin or a query, which differ from one run to the next.
 * @param {string} url
 */
export function pathOfUrl(url) {
  const origin = url.startsWith("file://") ? "file://" : globalThis.location?.origin;
  // On Windows a drive letter or a server's name comes first.
  const path = url.replace(/[?#].*/, "").replace(/^file:(\/\/\/(?=[a-z]:\/)|(?=\/\/[^/]))/i, "");
  const short = path.startsWith(`${origin}/`) ? path.slice(origin.length) : path;
  try {
    return decodeURI(short);
  } catch {
    return short;
  }
}

/**
 * Where a URL leads that stands in a file. The result may have ".." in it.
 * @param {string} url
 * @param {string} file
 */
export function pathFrom(url, file) {
  const path = pathOfUrl(url);
  return /^([\\/]|[\w-]+:)/.test(path) ? path : file.replace(/[^\\/]*$/, "") + path;
}

/**
 * Undefined for anything but a regular file: a pipe might never end.
 * @param {typeof import("node:fs")} fs
 * @param {string} path
 */
export function readRegularFile(fs, path) {
  try {
    const stats = fs.statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SCRIPT ? fs.readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} url
 * @param {string} [base]
 * @param {RequestCache} [cache]
 * @returns {Promise<Uint8Array | undefined>}
 */
export async function fetchBytes(url, base, cache) {
  try {
    const signal = AbortSignal.timeout(FETCH_TIMEOUT_MS);
    const response = await fetch(new URL(url, base), { cache, signal });
    const bytes = new Uint8Array(await response.arrayBuffer());
    return response.ok && bytes.length <= LARGEST_SCRIPT ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Notes what a script's bytes say. Returns the URL of its map, if that is a file of its own.
 * @param {Script} script
 * @param {Uint8Array | undefined} bytes
 */
export function takeCode(script, bytes) {
  if (!bytes) return undefined;
  const code = decodeText(bytes);
  const url = mapUrlIn(code);
  script.checksum = checksumOf(bytes);
  if (url) script.code = code;
  return url?.startsWith("data:") ? undefined : url;
}

/**
 * @param {Script} script
 * @param {Uint8Array | undefined} bytes
 */
export function takeMap(script, bytes) {
  script.map = bytes && decodeText(bytes);
}

export class Scripts {
  /**
   * By URL. A page that reloads a module has several for one file.
   * @type {Map<string, Script>}
   */
  seen = new Map();

  /**
   * Call once for each call that a stack shows.
   * @param {import("./types.js").EngineFrame} frame
   * @param {string} name as the stack has it
   * @param {string} file as the stack has it
   */
  note({ file: url, line, column }, name, file) {
    if (file.startsWith("<")) return;
    if (!this.seen.has(url)) this.seen.set(url, { file, calls: [] });
    this.seen.get(url)?.calls?.push({ name, line, column });
  }

  /** @param {typeof import("node:fs")} fs */
  readFromDisk(fs) {
    return Array.from(this.seen.values(), (seen) => {
      const script = { ...seen };
      const mapUrl = takeCode(script, readRegularFile(fs, script.file));
      if (mapUrl) takeMap(script, readRegularFile(fs, pathFrom(mapUrl, script.file)));
      // A loader has compiled the file, and only Node has the map.
      const compiled =
        !script.code && process.getBuiltinModule?.("module").findSourceMap(seen.file);
      if (compiled) script.map = JSON.stringify(compiled.payload);
      return script;
    });
  }

  /**
   * The URLs of the app's own scripts: those from the page's origin, or from that of a module's
   * script. An inline script is in the page itself, and has no map.
   */
  urlsToFetch() {
    const origins = [location.href, ...glueFiles()].map(
      (url) => /^https?:\/\/[^/]+\//.exec(url)?.[0],
    );
    const page = typeof document === "undefined" ? "" : pathOfUrl(location.href);
    return [...this.seen.keys()].filter(
      (url) =>
        origins.some((origin) => origin && url.startsWith(origin)) && pathOfUrl(url) !== page,
    );
  }

  /**
   * Never rejects.
   * @param {string[]} urls
   */
  fetch(urls) {
    return Promise.all(
      urls.map(async (url) => {
        const script = { .../** @type {Script} */ (this.seen.get(url)) };
        // The cache has the script that ran, even if the server has a newer one by now.
        const mapUrl = takeCode(script, await fetchBytes(url, undefined, "force-cache"));
        if (mapUrl) takeMap(script, await fetchBytes(mapUrl, url, "no-cache"));
        return script;
      }),
    );
  }
}

/** @param {string} format */
export const canHoldScripts = (format) => format === "recording" || format === "speedscope";

/**
 * The bytes to append to a recording, after a whole record, to add the scripts and to end it.
 * @param {Script[]} scripts
 */
export function endingWithScripts(scripts) {
  const json = new TextEncoder().encode(JSON.stringify({ scripts }));
  return joinBytes([recordOf(C.EMHEAP_RECORD_SCRIPTS, json), recordOf(C.EMHEAP_RECORD_END)]);
}

/**
 * Passes an export on to `sink`, with the scripts added.
 * @param {string} format one that can hold them, unless there are none
 * @param {Script[]} scripts
 * @param {(sink: import("./types.js").Sink) => void} produce
 * @param {import("./types.js").Sink} sink
 */
export function addScripts(format, scripts, produce, sink) {
  if (scripts.length === 0 || format === "recording") {
    produce(sink);
    if (scripts.length > 0) sink(endingWithScripts(scripts));
    return;
  }
  // The last two bytes, "}\n", are held back.
  let held = new Uint8Array();
  produce((piece) => {
    const bytes = joinBytes([held, piece]);
    sink(bytes.subarray(0, -2));
    held = bytes.subarray(-2);
  });
  sink(new TextEncoder().encode(`,\n"${SCRIPTS_KEY}":${JSON.stringify({ scripts })}}\n`));
}
