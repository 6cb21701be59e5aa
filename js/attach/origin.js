// Finds out from the JS stack who is loading a module.
import { baseName } from "../analysis/printed-paths.js";
import { captureStack } from "../bridge/capture.js";
import { pathOfUrl } from "../bridge/scripts.js";

const FRAMES = 32;

// readStack, captureStack, callersOfCaller and its caller.
const OWN_FRAMES = 4;

const readStack = () => new Error().stack;

/** The stack above the function that calls this, innermost first. Its caller must be the app's. */
export function callersOfCaller() {
  return captureStack(FRAMES, readStack).frames.slice(OWN_FRAMES);
}

/**
 * @param {import("../bridge/types.js").EngineFrame[]} callers
 * @returns {import("./types.js").Origin}
 */
export function originOf(callers) {
  const loader = callers.find(({ file }) => file)?.file ?? "";
  const own = callers.find(
    ({ file, line }) => line > 0 && file !== loader && !/^node:|[\\/]node_modules[\\/]/.test(file),
  );
  const maker = own
    ? `made by ${own.name || "(anonymous)"} (${pathOfUrl(own.file)}:${own.line})`
    : `made by loading ${pathOfUrl(loader) || "a script"}`;
  return { loader, maker };
}

/**
 * A name for the module in messages and in its recording.
 * @param {import("./types.js").Origin} origin
 */
export function nameOfModule({ url, loader }) {
  const path = pathOfUrl(url ?? loader).replaceAll("\\", "/");
  const name = baseName(path);
  const [, inPackage] = /^.*\/node_modules\/((?:@[^/]+\/)?[^./][^/]*)\//.exec(path) ?? [];
  return url ? name : `the wasm of ${inPackage ?? (name || "a script")}`;
}
