import assert from "node:assert/strict";
import { build } from "../helpers/build.js";
import { record } from "../helpers/cli.js";
import { matrixTest } from "../helpers/variants.js";
import { runNativeTest } from "../unit/native.js";

matrixTest(
  "mutations of an app's files are refused, or give a valid model and answers",
  async () => {
    const pools = await build("pools.c", { options: "sample=100" });
    const names = ["a.emheap", "a.speedscope.json", "a.PerfView.json", "a.pb"];
    const files = await Promise.all(names.map((name) => record(pools, ["misuse"], name)));
    const stdout = await runNativeTest("recording/reader", ["1500", ...files]);
    const opened = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).opened);
    assert.ok(opened.length === 4 && opened.every((count) => count > 50 && count < 1500), stdout);
  },
);
