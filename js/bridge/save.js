// Saves an export: as a download in a page. files.js is for Node.

export const DEFAULT_FORMAT = "speedscope";

// Long enough for a "Save as" dialog.
const DOWNLOAD_LIFETIME_MS = 10 * 60 * 1000;

const STRING_BYTES = 2 ** 24;

/** @param {string} extension */
export function snapshotName(extension) {
  return `memory-profile-${new Date().toISOString().replace(/[:.]/g, "-")}${extension}`;
}

/**
 * A JSON file goes into its Blob as strings, because scripts written for Uno's profiler replace Blob and
 * join its parts as text. There are several, because the engine limits a string's length.
 * @param {import("./types.js").SavedFile} file
 */
function partsOf({ name, bytes }) {
  if (!/\.json$/i.test(name)) return [bytes];
  const decoder = new TextDecoder();
  const parts = [];
  for (let at = 0; at < bytes.length; at += STRING_BYTES) {
    parts.push(decoder.decode(bytes.subarray(at, at + STRING_BYTES), { stream: true }));
  }
  return parts;
}

/**
 * The timer is a bound built-in, so it keeps nothing of the caller's alive.
 * @param {import("./types.js").SavedFile} file
 */
export function download(file) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(partsOf(file), { type: "application/octet-stream" }));
  link.download = file.name;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL, link.href), DOWNLOAD_LIFETIME_MS);
}
