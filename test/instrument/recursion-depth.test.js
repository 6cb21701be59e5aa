// Stamps make a function's frame on the engine's stack larger. docs/limits.md gives these bounds.

import assert from "node:assert/strict";
import { AS_MODULE, build, succeedInNode } from "../helpers/build.js";
import { matrixTest } from "../helpers/variants.js";

// V8 starts a function with its baseline compiler, and optimises it once it is hot.
const TIERS = {
  baseline: { flags: ["--liftoff-only"], share: 0.87 },
  optimised: { flags: ["--no-liftoff", "--no-wasm-inlining"], share: 0.66 },
};

function printDepths(app) {
  const depths = ["_could_allocate", "_allocates", "_through_pointer"].map((name) => {
    try {
      app[name](0);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
    return app._depth_reached();
  });
  console.log(JSON.stringify(depths));
}

matrixTest("recursion reaches nearly as deep as in the plain build", async (t) => {
  const flags = ["-O2", ...AS_MODULE];
  const apps = [
    await build("recursion.c", { flags, options: null }),
    await build("recursion.c", { flags }),
  ];
  for (const [tier, { flags, share }] of Object.entries(TIERS)) {
    const [plain, profiled] = await Promise.all(
      apps.map(async ({ script }) => {
        const code = `require(${JSON.stringify(script)})().then(${printDepths})`;
        return JSON.parse((await succeedInNode([...flags, "--eval", code])).stdout);
      }),
    );
    t.diagnostic(`${tier}: ${plain} → ${profiled}`);
    for (const [i, depth] of plain.entries()) {
      assert.ok(depth > 1000 && profiled[i] >= share * depth, `${tier}: ${plain} → ${profiled}`);
    }
  }
});
