// Builds dist/, the part of the package that is not source. The Makefile decides which parts are
// out of date. With no arguments, this builds them all.
//
//     node scripts/build/main.js [PART...]
import { mkdirSync } from "node:fs";
import {
  bundleAttach,
  bundleBridge,
  bundlePuppeteer,
  bundleReport,
  bundleSourceMapLibraries,
  bundleTestHelper,
  copySqlJs,
} from "./bundles.js";
import { buildDefinitions } from "./definitions.js";
import { buildFormats } from "./formats.js";
import { collectLicenses } from "./licenses.js";
import { DIST } from "./sources.js";
import { buildAnalyzer, buildAttachedRuntime, buildHookAdder, buildRewriter } from "./wasm.js";

/**
 * The definitions and the formats come first, because the bundles import them. The licences come last, because
 * js/install/check.js takes them as the sign of a finished build.
 * @type {Record<string, () => Promise<unknown>>}
 */
const PARTS = {
  definitions: buildDefinitions,
  formats: buildFormats,
  bridge: bundleBridge,
  report: bundleReport,
  test: bundleTestHelper,
  "source-map-libraries": bundleSourceMapLibraries,
  puppeteer: bundlePuppeteer,
  rewriter: buildRewriter,
  analyzer: buildAnalyzer,
  "hook-adder": buildHookAdder,
  "attached-runtime": buildAttachedRuntime,
  attach: bundleAttach,
  "sql-wasm": copySqlJs,
  licenses: collectLicenses,
};

mkdirSync(DIST, { recursive: true });
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  console.error(`build: ${part}`);
  await PARTS[part]();
}
