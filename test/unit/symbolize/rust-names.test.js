import { test } from "node:test";
import { runNativeTest } from "../native.js";

test("Rust's names lose their escapes and hashes, and say whose code they are", async () => {
  await runNativeTest("symbolize/rust_names");
});
