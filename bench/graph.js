// How a heap dump, and the work on it afterwards, grow with the number of blocks.
import { compareSizes } from "./analysis.js";
import { measureCommand, measureProcess } from "./measure.js";
import { build, folder } from "./programs.js";

export function benchGraph({ rounds }) {
  const script = build("many-blocks", "stamped");
  const counts = [100_000, 1_000_000];
  const recording = (count) => `${folder}/blocks-${count}.emheap`;
  for (const count of counts)
    measureCommand(["run", script, "--out", recording(count), "--", count]);
  const dump = (count) => {
    process.env.EMHEAP_OUT = `${folder}/blocks.heapsnapshot`;
    const measured = measureProcess(script, count);
    delete process.env.EMHEAP_OUT;
    return measured;
  };
  console.log("100,000 blocks → 1,000,000");
  compareSizes(
    {
      "a run and its dump": dump,
      retainers: (count) => measureCommand(["retainers", recording(count)]),
    },
    counts,
    rounds,
  );
}
