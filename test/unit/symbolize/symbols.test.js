import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("source maps, DWARF lines, link maps and names become the right site table", async () => {
  await runNativeTest("symbolize/symbols");
});
