// Compares the paths that users name.
import * as nodePath from "node:path";

/**
 * Whether `path` is in `folder`, going by their text alone.
 * @param {string} folder
 * @param {string} path
 * @param {nodePath.PlatformPath} [conventions] the running system's by default
 */
export function isBeneath(folder, path, { relative, isAbsolute, sep } = nodePath) {
  const way = relative(folder, path);
  // On Windows, no relative path leads to another drive or server.
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
