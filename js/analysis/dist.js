// Reads what scripts/build has put in dist/.
import { readFileSync } from "node:fs";

/** @param {string} name */
export function readBuilt(name) {
  return readFileSync(new URL(`../../dist/${name}`, import.meta.url));
}
