// make bench [ROUNDS=9] [SLOW_ROUNDS=1]. The slow profilers take minutes a round; 0 leaves them out.
import { cpus } from "node:os";
import { fetchSources } from "./programs.js";
import { benchRealPrograms } from "./real-programs.js";

const settings = {
  rounds: Number(process.env.ROUNDS ?? 9),
  slowRounds: Number(process.env.SLOW_ROUNDS ?? 1),
};

fetchSources();
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}\n`);
benchRealPrograms(settings);
