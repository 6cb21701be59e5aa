import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT } from "../../helpers/build.js";
import { runNativeTest } from "../native.js";

test("mutations of a saved recording are refused, or give a valid model and answers", async () => {
  const file = `${ROOT}test/recordings/version-1.emheap`;
  const { opened, unanswered } = JSON.parse(
    await runNativeTest("recording/reader", ["1500", file]),
  );
  assert.ok(opened > 50 && opened < 1500, `${opened}`);
  assert.equal(unanswered, 0);
});
