import assert from "node:assert/strict";
import { testVariants } from "../../helpers/variants.js";
import { runNativeTest } from "../native.js";

testVariants(
  "each caller that leaks what its helpers give it is one finding",
  { callers: { test: ["100"], matrix: ["50000"] } },
  async ({ callers }) => {
    assert.equal(
      Number(await runNativeTest("analyze/findings", [callers])),
      callers - callers / 10,
    );
  },
);
