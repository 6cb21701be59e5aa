import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("calls that were moved, inlined or merged get only the lines that are true of them", async () => {
  await runNativeTest("symbolize/call_lines");
});
