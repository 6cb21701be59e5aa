const PREFIX = "[MemoryProfiler] ";

/**
 * Under Node this goes to standard error, because standard output is the app's.
 * @param {import("./types.js").Host} host
 * @param {string} message
 */
export function inform(host, message) {
  (host.fs ? console.error : console.log)(PREFIX + message);
}

/** @param {string} message */
export function warn(message) {
  console.warn(PREFIX + message);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
