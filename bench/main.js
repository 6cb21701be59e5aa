// make bench [ONLY=programs,peers,…] [ROUNDS=9] [SLOW_ROUNDS=1] [SLOW_SHARE=1] [AGAINST=CHECKOUT]
// The slow profilers take many minutes a program. SLOW_SHARE gives those comparisons a share of the work.
import { cpus } from "node:os";
import { benchAgainst } from "./against.js";
import { benchAnalysis } from "./analysis.js";
import { benchAttach } from "./attach.js";
import { benchBigApp } from "./big-app.js";
import { benchBrowsers } from "./browsers.js";
import { benchEntries } from "./entries.js";
import { benchGraph } from "./graph.js";
import { benchMerge } from "./merge.js";
import { benchProduction } from "./production.js";
import { fetchSources } from "./programs.js";
import {
  benchCalls,
  benchPeers,
  benchRealPrograms,
  benchThreads,
  benchVerify,
} from "./real-programs.js";
import { benchReport } from "./report.js";
import { benchScaling } from "./scaling.js";
import { benchSizes } from "./sizes.js";

const PARTS = {
  programs: benchRealPrograms,
  browsers: benchBrowsers,
  peers: benchPeers,
  verify: benchVerify,
  calls: benchCalls,
  threads: benchThreads,
  entries: benchEntries,
  attach: benchAttach,
  scaling: benchScaling,
  sizes: benchSizes,
  production: benchProduction,
  big: benchBigApp,
  analysis: benchAnalysis,
  merge: benchMerge,
  graph: benchGraph,
  report: benchReport,
  ...(process.env.AGAINST && { against: benchAgainst }),
};

const settings = {
  rounds: Number(process.env.ROUNDS ?? 9),
  slowRounds: Number(process.env.SLOW_ROUNDS ?? 1),
  slowShare: Number(process.env.SLOW_SHARE ?? 1),
};
const wanted = process.env.ONLY?.split(",") ?? Object.keys(PARTS);
if (wanted.some((name) => !PARTS[name])) {
  console.error(`ONLY takes some of ${Object.keys(PARTS)}.`);
  process.exit(2);
}

fetchSources();
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of wanted) {
  console.log();
  const start = performance.now();
  await PARTS[name](settings);
  console.log(`Part ${name} took ${((performance.now() - start) / 1000).toFixed(0)} s.`);
}
