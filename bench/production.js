// What preset=production costs in download, memory and time. ROUNDS=0 leaves out the time.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { compare, meanRatio, printComparisons } from "./comparison.js";
import { judge, judgeAtMost, kilobytes, printTable, timeRun } from "./measure.js";
import { build, PROGRAMS, REAL_PROGRAMS } from "./programs.js";

const KB = 1024;
const PRINT_MEMORY = fileURLToPath(new URL("print-wasm-memory.cjs", import.meta.url));

// The first is as small as an app can be, so that what is added has the least room. Source
// lines give each call a frame of its own, and the last has the most calls for its size.
const SIZED_PROGRAMS = ["many-blocks", ...REAL_PROGRAMS, "mustache-with-lines"];
const VARIANTS = ["plain", "production"];

const gzipped = (path) => gzipSync(readFileSync(path)).length;

function benchDownload() {
  const results = SIZED_PROGRAMS.map((name) => {
    const [plain, production] = VARIANTS.map((variant) => {
      const script = build(name, variant);
      return gzipped(script) + gzipped(script.replace(/js$/, "wasm"));
    });
    return { name, plain, production, allowed: 1.15 * plain + 25 * KB };
  });
  printTable([
    ["gzipped wasm and JS", ...VARIANTS, "allowed"],
    ...results.map(({ name, ...sizes }) => [name, ...Object.values(sizes).map(kilobytes)]),
  ]);
  for (const { name, production, allowed } of results)
    judge(production <= allowed, `${name}: at most 1.15× the plain download plus 25 KB`);
  const bridge = gzipped(new URL("../dist/minimal-bridge.js", import.meta.url));
  judge(bridge <= 10 * KB, `the bridge, gzipped: ${kilobytes(bridge)}, at most 10 KB\n`);
}

function benchMemory() {
  const results = REAL_PROGRAMS.map((name) => {
    const [plain, production] = VARIANTS.map((variant) => {
      const script = build(name, variant);
      const { stderr } = timeRun("--require", PRINT_MEMORY, script, PROGRAMS[name].work);
      return /^memory (\d+) (\d+)$/m.exec(stderr).slice(1).map(Number);
    });
    return { name, plain, added: production.map((bytes, i) => bytes - plain[i]) };
  });
  printTable([
    ["memory", "plain, at the start", "plain, used", "added at the start", "added to the used"],
    ...results.map(({ name, plain, added }) => [name, ...[...plain, ...added].map(kilobytes)]),
  ]);
  const most = Math.max(...results.flatMap(({ added }) => added));
  judge(most <= 2048 * KB, `added memory, at worst: ${kilobytes(most)}, at most 2 MB\n`);
}

export function benchProduction({ rounds }) {
  benchDownload();
  benchMemory();
  if (rounds === 0) return;
  const results = REAL_PROGRAMS.map((name) => compare(name, ["production"], rounds));
  printComparisons(results, ["production"]);
  judgeAtMost(meanRatio(results, "production"), 1.03, "preset=production, the geometric mean");
}
