// make bench [ONLY=programs,entries,threads,big,analysis] [ROUNDS=9] [SLOW_ROUNDS=1]
// The slow profilers take minutes a round; SLOW_ROUNDS=0 leaves them out.
import { cpus } from "node:os";
import { benchAnalysis } from "./analysis.js";
import { benchBigApp } from "./big-app.js";
import { benchEntries } from "./entries.js";
import { benchGraph } from "./graph.js";
import { benchReport } from "./report.js";
import { fetchSources } from "./programs.js";
import { benchRealPrograms } from "./real-programs.js";
import { benchThreads } from "./threads.js";

const PARTS = {
  programs: benchRealPrograms,
  entries: benchEntries,
  threads: benchThreads,
  big: benchBigApp,
  analysis: benchAnalysis,
  graph: benchGraph,
  report: benchReport,
};

const settings = {
  rounds: Number(process.env.ROUNDS ?? 9),
  slowRounds: Number(process.env.SLOW_ROUNDS ?? 1),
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
  await PARTS[name](settings);
}
