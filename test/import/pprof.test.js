// emheap reads pprof files: its own, and those that the real pprof has written.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { newAnalyzer } from "../../js/analysis/open.js";
import { ProfileFile } from "../../js/analysis/profile-file.js";
import {
  CHURN,
  cyclesApp,
  instantiate,
  LOSE,
  libraryApp,
  steady,
  threadsApp,
} from "../helpers/apps.js";
import { build, newFolder, succeed } from "../helpers/build.js";
import { ask, assertBadInput, exported, namesOf, once, record, saved } from "../helpers/cli.js";

const own = once(async () => record(await cyclesApp(), ["steady", 10], "a.pb"));

async function throughPprof(...parameters) {
  const out = `${newFolder()}/out.pb.gz`;
  await succeed("go", ["tool", "pprof", "-proto", "-output", out, ...parameters]);
  return out;
}

test("a pprof file has a recording's stacks, lines and metrics", async () => {
  const byStack = async (file) => {
    const { stacks } = await ask(["top", file, "--metric", "total-bytes"]);
    return Object.fromEntries(stacks.map((stack) => [namesOf(stack), stack]));
  };
  const expected = await byStack(await steady());
  assert.deepEqual([expected[LOSE].liveBytes, expected[CHURN].totalBytes], [160, 50_000]);
  for (const file of [await own(), await throughPprof(await own())])
    assert.deepEqual(await byStack(file), expected);
});

test("JavaScript callers, threads, custom heaps and sampling are read back", async () => {
  const app = await instantiate(libraryApp());
  (function caller() {
    app._leak(100);
  })();
  const { stacks } = await ask(["top", saved("a.pb", app.emheap.exportSnapshot("pprof"))]);
  const { kind, file } = stacks[0].frames.find(({ name }) => name === "caller");
  assert.deepEqual([kind, file.endsWith("pprof.test.js")], ["script", true]);

  const threads = await record(await threadsApp(), [], "a.pb");
  assert.equal(
    (await ask(["top", threads, "--thread", "main thread", "--focus", "^make$"])).total,
    777,
  );

  const pools = await record(await build("pools.c", { options: "sample=100" }), [], "a.pb");
  const glyphs = await ask(["top", pools, "--heap", "glyphs", "--focus", "^take$"]);
  assert.equal(glyphs.total, 75);
  assert.match(glyphs.warnings.join(), /sampled about every 100 bytes/);
  assert.doesNotMatch(JSON.stringify(glyphs.stacks), /estimates/);
});

test("a file that is cut off anywhere or saved as text is refused, as is a difference", async () => {
  const bytes = readFileSync(await own());
  const analyzer = newAnalyzer();
  for (let size = 9; size < bytes.length; size++) {
    const open = () => new ProfileFile(analyzer, "a", bytes.subarray(0, size));
    assert.throws(open, /pprof profile that is damaged/, `at ${size}`);
  }
  await assertBadInput(
    ["top", saved("a.gz", gzipSync(bytes).subarray(0, 99))],
    /gzip file that is/,
  );
  await assertBadInput(["top", saved("a.pb", bytes.toString())], /it was saved as text/);
  const early = await exported(await steady(), "early.pb", "--at", "cycle:1");
  const difference = await throughPprof(`-diff_base=${await own()}`, early);
  await assertBadInput(["top", difference], /negative values/);
});
