// Loads the libraries on first use, because most files that a command opens need none.
import { createRequire } from "node:module";

/** @returns {typeof import("./libraries.js")} */
export const libraries = () =>
  createRequire(import.meta.url)("../../dist/source-map-libraries.cjs");
