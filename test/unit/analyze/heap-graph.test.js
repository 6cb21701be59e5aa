import { test } from "node:test";
import { ROOT } from "../../helpers/build.js";
import { runNativeTest } from "../native.js";

test("random heap graphs are valid, and retain what the definition says", async () => {
  await runNativeTest("analyze/heap_graph", [`${ROOT}test/compat/recordings/0.1.0/leaky.emheap`]);
});
