import { writeFileSync } from "node:fs";
import { newFolder, ROOT } from "./build.js";

/** A link flag that runs the port inside the real emcc, after Python that changes what it finds. */
export function portAfter(python) {
  const path = `${newFolder()}/changed.py`;
  const real = JSON.stringify(`${ROOT}emheap.py`);
  writeFileSync(path, `${python}\n__file__ = ${real}\nexec(open(__file__).read())\n`);
  return `--use-port=${path}`;
}
