import { test } from "node:test";
import { runNativeTest } from "../../native.js";

test("the stack cache gives the stack that the call tree would", async () => {
  await runNativeTest("runtime/unwind/stack_cache");
});
