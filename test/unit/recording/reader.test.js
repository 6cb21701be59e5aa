import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT } from "../../helpers/build.js";
import { runNativeTest } from "../native.js";

test("the reader and the analysis survive mutations of a saved recording", async () => {
  const file = `${ROOT}test/recordings/version-1.emheap`;
  const opened = Number(await runNativeTest("recording/reader", ["1500", file]));
  assert.ok(opened > 50 && opened < 1500, `${opened}`);
});
