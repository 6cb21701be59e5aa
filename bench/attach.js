// The cost of attaching to published packages: an SQL workload in sql.js, and loading MuPDF.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { formatSpread, judge, judgeAtMost, median, timeRun } from "./measure.js";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const MUPDF = pathOf("../.toolchain/surveyed-packages/node_modules/mupdf/dist/");
const ORDERS = 200_000;

/** Each round's seconds: plain, and attached. */
function timePairs(rounds, ...parameters) {
  return Array.from({ length: rounds }, () => {
    const plain = timeRun(...parameters);
    const attached = timeRun("--require", pathOf("../dist/attach.cjs"), ...parameters);
    if (attached.stdout !== plain.stdout || !attached.stderr.includes("activated"))
      throw new Error(`${parameters[0]} was not profiled, or has changed:\n${attached.stderr}`);
    return [plain.seconds, attached.seconds];
  });
}

export function benchAttach({ rounds }) {
  const work = timePairs(rounds, pathOf("programs/sqljs_orders.cjs"), ORDERS);
  const ratios = work.map(([plain, attached]) => attached / plain);
  const plainSeconds = median(work.map(([plain]) => plain));
  console.log(`sql.js, ${plainSeconds.toFixed(2)} s plain: attached, ${formatSpread(ratios)}`);
  judgeAtMost(median(ratios), 1.5, "an SQL workload in sql.js, attached");

  const megabytes = (statSync(`${MUPDF}mupdf-wasm.wasm`).size / 1e6).toFixed(1);
  const more = median(
    timePairs(rounds, `${MUPDF}mupdf.js`).map(([plain, attached]) => attached - plain),
  );
  judge(more <= 1, `loading a ${megabytes} MB module: ${more.toFixed(2)} s more, at most 1 s`);
}
