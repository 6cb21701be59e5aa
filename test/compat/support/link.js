// Links programs with the emcc on PATH.
import { resolveImport } from "./emheap.js";
import { run } from "./process.js";

/** The link flag, as a build file spells it. */
export const portFlag = (...options) =>
  [`--use-port=${resolveImport("emheap/emheap.py")}`, ...options].join(":");

/** With no optimizer, every allocation and every frame in the source is also in the wasm. */
export function emcc(parameters, cwd) {
  const isCxx = parameters.some((parameter) => parameter.endsWith(".cpp"));
  const linking = parameters.includes("-c") ? [] : ["-sASSERTIONS=0", `-sDEFAULT_TO_CXX=${+isCxx}`];
  return run(isCxx ? "em++" : "emcc", ["-O0", ...linking, ...parameters], { cwd });
}
