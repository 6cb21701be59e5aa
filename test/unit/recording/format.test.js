import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ROOT } from "../../helpers/build.js";
import { runNativeTest } from "../native.js";

test("docs/recording.md specifies the format that format_table.h defines", async () => {
  const defined = (await runNativeTest("recording/format")).trimEnd().split("\n");
  const page = readFileSync(`${ROOT}docs/recording.md`, "utf8");
  const isRow = (line) => line.startsWith("| ");
  for (const words of defined.filter((line) => !isRow(line))) {
    assert.ok(page.replace(/\s+/g, " ").includes(words), words);
  }
  // The last column of each table is an explanation, which only the page has.
  const rows = page
    .slice(page.indexOf("## The format"))
    .replace(/^\|.*\n\|---.*$/gm, "")
    .split("\n")
    .filter(isRow)
    .map((row) => row.replace(/[^|]*\|$/, ""));
  assert.deepEqual(rows, defined.filter(isRow));
});

test("random profiles are read back as they were written, also after a merge", async () => {
  assert.equal(await runNativeTest("recording/round_trip"), "40 recordings\n");
});
