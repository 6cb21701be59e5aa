// Links programs with the emcc on PATH.
import { fileURLToPath } from "node:url";
import { newProject, resolveImport } from "./emheap.js";
import { run } from "./process.js";

export const programPath = (name) => fileURLToPath(new URL(`../programs/${name}`, import.meta.url));

/** The link flag, as a build file spells it. */
export const portFlag = (...options) =>
  [`--use-port=${resolveImport("emheap/emheap.py")}`, ...options].join(":");

/** With no optimizer, every allocation and every frame in the source is also in the wasm. */
export function emcc(parameters, cwd) {
  const isCxx = parameters.some((parameter) => parameter.endsWith(".cpp"));
  const linking = parameters.includes("-c") ? [] : ["-sASSERTIONS=0", `-sDEFAULT_TO_CXX=${+isCxx}`];
  return run(isCxx ? "em++" : "emcc", ["-O0", ...linking, ...parameters], { cwd });
}

/** Links programs/app.c into a new project, as app.js. That defines or exports `create`. */
export async function linkApp(flags, files = {}) {
  const folder = newProject(files);
  const modular = ["-sMODULARIZE", "-sEXPORT_NAME=create"];
  await emcc([programPath("app.c"), ...modular, ...flags, "-o", "app.js"], folder);
  return folder;
}
