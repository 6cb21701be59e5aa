import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("sampling has no bias where tiny and huge blocks share a stack", async () => {
  await runNativeTest("model/sampler");
});
