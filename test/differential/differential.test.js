// A generated program prints the same, and ends with the same status, with and without the flag.
// SEEDS=100 tries more programs.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { PTHREADS } from "../helpers/apps.js";
import { build, executeNode, newFolder, ROOT } from "../helpers/build.js";
import { testVariants } from "../helpers/variants.js";
import { generateProgram, seededRandom } from "./generate.js";

const FIBERS = ["-DFIBERS", "-sASYNCIFY"];
const KINDS = [
  { flags: [...PTHREADS, ...FIBERS], tasks: 7 },
  { flags: FIBERS, tasks: 4 },
  { flags: PTHREADS, tasks: 4 },
];
const LEVELS = ["-O1", "-O2", "-O3", "-Os"];
const MEMORIES = [
  ["-sINITIAL_MEMORY=64MB", "-sABORTING_MALLOC=0"],
  ["-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=256MB"],
];
const OPTIONS = ["", "interval=1", "sample=4096", "budget=300KB", "callers=none", "stacks=verify"];
const ENDINGS = ["exit", "abort", "trap", "recursion"];

const seeds = Array.from({ length: Number(process.env.SEEDS ?? 6) }, (_, i) => `${i}`);

testVariants(
  "the flag changes nothing that a generated program does",
  { seed: { matrix: seeds } },
  async ({ seed }) => {
    const below = seededRandom(Number(seed));
    const source = join(newFolder(), "program.c");
    writeFileSync(source, generateProgram(Number(seed)));
    const kind = KINDS[seed % KINDS.length];
    const flags = [
      ...kind.flags,
      ...MEMORIES[below(MEMORIES.length)],
      LEVELS[below(LEVELS.length)],
      `-I${ROOT}test/differential`,
      "-sEXIT_RUNTIME",
    ];
    const options = OPTIONS[(seed - Math.floor(seed / OPTIONS.length)) % OPTIONS.length];
    const apps = [
      await build(source, { flags, options: null }),
      await build(source, { flags, options }),
    ];
    for (const [run, ending] of ENDINGS.entries()) {
      const env = { EMHEAP_OUT: join(newFolder(), "run.emheap") };
      const [plain, profiled] = await Promise.all(
        apps.map(({ script }) => executeNode([script, run, ending], { env })),
      );
      const working = plain.stdout.match(/checksum [1-9]\d*, 0 bytes overwritten/g);
      assert.equal(working?.length, kind.tasks, plain.stdout + plain.stderr);
      assert.match(profiled.stderr, /profiler \(emheap, \w+ stacks\) activated/);
      assert.deepEqual(
        [ending, profiled.status, profiled.stdout],
        [ending, plain.status, plain.stdout],
        profiled.stderr.slice(-2000),
      );
    }
  },
);
