import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("the decoder reads each kind of instruction, a module and its call graph", async () => {
  await runNativeTest("wasm/decoder");
});
