import { test } from "node:test";
import { runNativeTest } from "../native.js";

for (const [name, title] of Object.entries({
  sessions: "a merge of random sessions is the same in any order, with copies and trimmed uploads",
  growth: "growth is for an hour of all sessions together, and is never negative",
  large: "sampled sums may be too large for fixed point",
}))
  test(title, () => runNativeTest("query/merge", [name]));
