// The places where the tool looks for scripts and their maps. Unlike the app, it also finds hidden
// maps: those that no script names, and that have their script's name and ".map".
import * as fs from "node:fs";
import { join } from "node:path";
import { decodeText } from "../bridge/bytes.js";
import { fetchBytes, pathFrom, readRegularFile, takeCode, takeMap } from "../bridge/scripts.js";

/**
 * @typedef {import("./types.js").FoundScript} FoundScript
 * @typedef {import("./types.js").FindScripts} FindScripts
 */

/**
 * @param {string} file as frames name it
 * @param {string} path where it may be. Its map may be there without it.
 */
function readScript(file, path) {
  /** @type {FoundScript} */
  const script = { file, mapPath: path };
  const bytes = readRegularFile(fs, path);
  const mapUrl = takeCode(script, bytes);
  if (script.code && !mapUrl) return script; // The map is inline.
  for (const mapPath of [...(mapUrl ? [pathFrom(mapUrl, path)] : []), `${path}.map`]) {
    takeMap(script, readRegularFile(fs, mapPath));
    if (script.map !== undefined) return { ...script, mapPath, code: bytes && decodeText(bytes) };
  }
  return script;
}

/**
 * For a recording that has just been made under Node, on this machine.
 * @type {FindScripts}
 */
export const findOnDisk = (file) => [readScript(file, file)];

/**
 * Looks for a script by its name, anywhere beneath a folder. Of several, the best is the one whose
 * folders are named most like the script's.
 * @param {string} root
 * @returns {FindScripts}
 */
export function findInFolder(root) {
  /** @param {string} path */
  const partsOf = (path) => path.split(/[\\/]/).reverse();
  /** @type {(folder: string) => string[]} */
  const filesIn = (folder) =>
    fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return path.replace(/\.map$/, "");
      return /^(node_modules|\.git)$/.test(entry.name) ? [] : filesIn(path);
    });
  const paths = [...new Set(filesIn(root))].map((path) => ({
    path,
    parts: partsOf(path),
  }));
  return (file) => {
    const wanted = partsOf(file);
    const ranked = paths
      .map(({ path, parts }) => ({
        path,
        shared: [...parts, ""].findIndex((part, i) => part !== wanted[i]),
      }))
      .filter(({ shared }) => shared !== 0)
      .sort((a, b) => b.shared - a.shared);
    // A package's index.js must not get the map of the app's.
    const isPackage = wanted.includes("node_modules");
    return ranked
      .filter(({ shared }) => shared > 1 || !isPackage)
      .map(({ path }) => readScript(file, path));
  };
}

/**
 * @param {string} file
 * @param {string} url
 * @param {typeof fetchBytes} request
 */
async function fetchScript(file, url, request) {
  /** @type {FoundScript} */
  const script = { file };
  const bytes = await request(url);
  // An inline script's file is its page.
  if (!bytes || /^\s*</.test(decodeText(bytes.subarray(0, 100)))) return script;
  const mapUrl = takeCode(script, bytes);
  if (script.code && !mapUrl) return script;
  takeMap(script, await request(mapUrl ?? `${url}.map`, url));
  // A server may answer with a page for a hidden map that it does not have.
  if (!mapUrl && !script.map?.includes('"mappings"')) return { file };
  return { ...script, code: decodeText(bytes) };
}

/**
 * Gets the scripts of a page that is still being served.
 * @param {string[]} files as frames name them: paths on the page's server, or URLs
 * @param {string[]} pageUrls of the page and its frames
 * @param {typeof fetchBytes} [request]
 * @returns {Promise<FindScripts>}
 */
export async function findOnServer(files, pageUrls, request = fetchBytes) {
  const origins = new Set(pageUrls.flatMap((url) => /^https?:\/\/[^/]+/.exec(url)?.[0] ?? []));
  const isLocal = pageUrls[0]?.startsWith("file:");
  /** @param {string} file */
  const urlsOf = (file) => {
    if (/^https?:/.test(file)) return [file];
    return file.startsWith("/") ? Array.from(origins, (origin) => origin + encodeURI(file)) : [];
  };
  const scripts = await Promise.all(
    [...new Set(files)].flatMap((file) =>
      urlsOf(file).map((url) => fetchScript(file, url, request)),
    ),
  );
  return (file) => [
    ...scripts.filter((script) => script.file === file),
    ...(isLocal ? findOnDisk(file) : []),
  ];
}
