import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("only functions that can allocate are stamped, and only the others are folded", async () => {
  await runNativeTest("instrument/stamp_plan");
});
