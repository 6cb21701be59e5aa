import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("dominators agree with their definition, on random graphs", async () => {
  await runNativeTest("analyze/dominators");
});
