// Bundles the JavaScript that ships as single files, so that users need no bundler.
import { join } from "node:path";
import { build } from "esbuild";
import { DIST, ROOT } from "./sources.js";

/** @type {import("esbuild").BuildOptions} */
const COMMON = { bundle: true, minify: true, format: "esm", target: "es2022" };

/** The bridge goes into the app's own script, so it keeps its names and its strict mode to itself. */
export function bundleBridge() {
  return build({
    ...COMMON,
    entryPoints: [join(ROOT, "js/bridge/main.js")],
    outfile: join(DIST, "bridge.js"),
    banner: { js: ';(()=>{"use strict";' },
    footer: { js: "})();" },
  });
}

/** Writes report.js and report.css. */
export function bundleReport() {
  return build({
    ...COMMON,
    entryPoints: [join(ROOT, "js/report/main.tsx")],
    outfile: join(DIST, "report.js"),
    tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
  });
}
