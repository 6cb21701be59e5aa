// Puts into dist/ the JavaScript that ships ready-made, so that users install neither a bundler nor
// the packages that it comes from.
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { DIST, ROOT } from "./sources.js";

/** @type {import("esbuild").BuildOptions} */
const COMMON = { absWorkingDir: ROOT, bundle: true, minify: true, format: "esm", target: "es2022" };

// The bridge goes into the app's own script, so it keeps its names and its strict mode to itself.
/** @type {import("esbuild").BuildOptions} */
const BRIDGE = {
  ...COMMON,
  entryPoints: { bridge: "js/bridge/main.js", "minimal-bridge": "js/bridge/minimal-main.js" },
  outdir: DIST,
  banner: { js: ';(()=>{"use strict";' },
  footer: { js: "})();" },
};

/** @type {import("esbuild").BuildOptions} */
const REPORT = {
  ...COMMON,
  entryPoints: ["js/report/main.tsx"],
  outfile: join(DIST, "report.js"),
  tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
};

// "emheap/test" for require(). Node 20 cannot require an ES module, and Jest cannot import one.
/** @type {import("esbuild").BuildOptions} */
const TEST_HELPER = {
  ...COMMON,
  entryPoints: ["js/testing/test.js"],
  outfile: join(DIST, "test.cjs"),
  platform: "node",
  format: "cjs",
  minify: false,
  define: { "import.meta.url": "sourceUrl" },
  // Files find dist/ from their own URLs. Jest's jsdom environment has a URL of its own.
  banner: {
    js: `"use strict";
const { URL, pathToFileURL } = require("node:url");
const sourceUrl = new URL("../js/analysis/dist.js", pathToFileURL(__filename));`,
  },
};

// "emheap/attach" is one file with its wasm inside, because a module may be compiled synchronously.
/** @type {import("esbuild").BuildOptions} */
const ATTACH = { ...COMMON, loader: { ".wasm": "base64" }, banner: { js: '"use strict";' } };

// The parsers of source maps and of JavaScript. CommonJS can be loaded at the moment of need.
/** @type {import("esbuild").BuildOptions} */
const SOURCE_MAP_LIBRARIES = {
  ...COMMON,
  entryPoints: ["js/symbolize/libraries.js"],
  outfile: join(DIST, "source-map-libraries.cjs"),
  format: "cjs",
};

// Puppeteer needs these only to download browsers, and emheap starts the user's own.
const DOWNLOADER_PACKAGES = /^(extract-zip|progress|proxy-agent|tar-fs|yargs)(\/|$)/;

// It is not minified, because Puppeteer sends the source text of its own functions to the page.
/** @type {import("esbuild").BuildOptions} */
const PUPPETEER = {
  ...COMMON,
  entryPoints: ["puppeteer-core"],
  outfile: join(DIST, "puppeteer.cjs"),
  platform: "node",
  format: "cjs",
  minify: false,
  plugins: [
    {
      name: "no downloader",
      setup(bundler) {
        const namespace = "left-out";
        bundler.onResolve({ filter: DOWNLOADER_PACKAGES }, ({ path }) => ({ path, namespace }));
        bundler.onLoad({ filter: /./, namespace }, () => ({ contents: "module.exports = {};" }));
      },
    },
  ],
};

// The sql.js package holds a dozen builds of SQLite, and `emheap sql` uses one. Its loader is
// CommonJS, which in this package takes the extension .cjs.
const SQL_JS_FILES = {
  "sql-wasm.wasm": "node_modules/sql.js/dist/sql-wasm.wasm",
  "sql-wasm.cjs": "node_modules/sql.js/dist/sql-wasm.js",
};

/** Writes bridge.js and minimal-bridge.js. */
export const bundleBridge = () => build(BRIDGE);

/** Writes report.js and report.css. */
export const bundleReport = () => build(REPORT);

export const bundleAttach = () =>
  Promise.all([
    build({
      ...ATTACH,
      entryPoints: ["js/attach/main.js"],
      outfile: join(DIST, "attach.js"),
      format: "iife",
    }),
    .../** @type {const} */ (["cjs", "esm"]).map((format) =>
      build({
        ...ATTACH,
        entryPoints: ["js/attach/node.js"],
        outfile: join(DIST, format === "esm" ? "attach.mjs" : "attach.cjs"),
        format,
        platform: "node",
      }),
    ),
  ]);

export const bundleTestHelper = () => build(TEST_HELPER);

export const bundleSourceMapLibraries = () => build(SOURCE_MAP_LIBRARIES);

export const bundlePuppeteer = () => build(PUPPETEER);

export async function copySqlJs() {
  for (const [name, source] of Object.entries(SQL_JS_FILES))
    await copyFile(join(ROOT, source), join(DIST, name));
}

/** Every file that is bundled or copied, as a path from the checkout's root. */
export async function listInputs() {
  const bundles = await Promise.all(
    [BRIDGE, REPORT, TEST_HELPER, SOURCE_MAP_LIBRARIES, PUPPETEER].map((options) =>
      build({ ...options, write: false, metafile: true }),
    ),
  );
  return [
    ...bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...Object.values(SQL_JS_FILES),
  ];
}
