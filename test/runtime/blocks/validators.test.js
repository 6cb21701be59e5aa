// The validators, inside a real app with threads. test/unit runs them without threads.
import assert from "node:assert/strict";
import { PTHREADS } from "../../helpers/apps.js";
import { buildAndRun, ROOT } from "../../helpers/build.js";
import { testVariants } from "../../helpers/variants.js";

const VALIDATORS = ["base", "model", "runtime/blocks"].map((at) => `${ROOT}src/${at}/validate.c`);

testVariants(
  "the tables are valid whenever busy threads are stopped",
  { options: { test: [""], matrix: ["sample=4KB"] } },
  async ({ options }) => {
    const flags = [...PTHREADS, "-sEXIT_RUNTIME", `-I${ROOT}src`];
    const { stdout, counters } = await buildAndRun(["validated.c", ...VALIDATORS], {
      flags,
      options,
    });
    assert.equal(stdout, "valid\n".repeat(31));
    assert.equal(counters.misuses, 0);
  },
);
