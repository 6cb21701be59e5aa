import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("a check goes where the C stack pointer is lowered, and nowhere else", async () => {
  await runNativeTest("instrument/stack_checks");
});
