import { test } from "node:test";
import { runNativeTest } from "../../native.js";

test("the tables agree with a simple model, at every budget", async () => {
  await runNativeTest("runtime/blocks/live_heap");
});
