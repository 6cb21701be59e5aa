// Builds test/unit natively, under AddressSanitizer and UndefinedBehaviorSanitizer.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { sourcesOf } from "../scripts/build/sources.js";
import { build, newFolder, ROOT, succeed } from "./helpers/build.js";
import { once, record } from "./helpers/cli.js";
import { pprofTop } from "./helpers/pprof.js";
import { Profile, parseJson } from "./helpers/profile.js";

const FLAGS =
  "-std=c11 -g -O1 -Wall -Wextra -fsanitize=address,undefined -fno-sanitize-recover=all";

const TABLES = ["block_table", "live_heap"].map((name) => `${ROOT}src/runtime/blocks/${name}.c`);
const SOURCES = [...new Set([...sourcesOf("analyzer"), ...sourcesOf("rewriter")])].filter(
  (path) => !/(main|entry)\.c$/.test(path),
);
const cc = (parameters, cwd) =>
  succeed("cc", [...FLAGS.split(" "), `-I${ROOT}src`, `-I${ROOT}include`, ...parameters], { cwd });

const objects = once(async () => {
  const folder = newFolder();
  await cc(["-c", ...SOURCES, ...TABLES], folder);
  return readdirSync(folder).map((name) => `${folder}/${name}`);
});

async function compile(name) {
  const program = `${newFolder()}/${name}`;
  await cc([`${ROOT}test/unit/${name}.c`, ...(await objects()), "-lm", "-o", program]);
  return program;
}

test("the tables agree with a simple model, at every budget", async () => {
  await succeed(await compile("tables_test"), []);
});

test("sampling has no bias where tiny and huge blocks share a stack", async () => {
  await succeed(await compile("sampler_test"), []);
});

test("exporters survive each failed write, allocate nothing, and keep any name as text", async () => {
  const program = await compile("exporters_test");
  const exported = async (format) =>
    (await succeed(program, [format], { encoding: "buffer" })).stdout;
  const expected = [
    [["main", '"\\\n\x01;', "malloc"], 2 ** 40],
    [["main", "� �� ��� ��"], 500],
    [["main", `x${"€".repeat(100)}`], 400],
    [["main", "strdup"], 111],
  ];
  assert.deepEqual(
    [...new Profile(await exported("speedscope")).stacks()],
    expected.map(([stack, bytes]) => [stack.join(";"), bytes]),
  );
  assert.equal(
    String(await exported("collapsed")),
    expected
      .map(([stack, bytes]) => `${stack.join(";").replace("\n\x01;", "  :")} ${bytes}\n`)
      .join(""),
  );
  const pprof = `${newFolder()}/heap.pb`;
  writeFileSync(pprof, await exported("pprof"));
  const flat = await pprofTop(pprof);
  assert.deepEqual([flat.get("strdup").flat, flat.get(expected[2][0][1]).flat], [111, 400]);
  assert.deepEqual(
    parseJson(await exported("perfview")).Samples,
    expected.map(([stack, bytes]) => ({ Stack: stack.toReversed(), Metric: bytes })),
  );
});

test("the rewriter survives mutated input, and keeps valid modules valid", async () => {
  const program = await compile("rewriter_test");
  const app = await build("throws.cpp", {
    flags: ["-O2", "-fwasm-exceptions", "-msimd128"],
    options: "stacks=engine",
  });
  const folder = newFolder();
  await succeed(program, [app.wasm, "2000", folder]);
  const isValid = (name) => WebAssembly.validate(readFileSync(`${folder}/${name}`));
  const valid = readdirSync(folder).filter((name) => name.endsWith(".in") && isValid(name));
  assert.ok(valid.length >= 10, `${valid.length}`);
  assert.deepEqual(
    valid.filter((name) => !isValid(name.replace(".in", ".out"))),
    [],
  );
});

test("the reader and the analysis survive mutated files", async () => {
  const pools = await build("pools.c", { options: "sample=100" });
  const names = ["a.emheap", "a.speedscope.json", "a.PerfView.json"];
  const files = await Promise.all(names.map((name) => record(pools, [], name)));
  files.push(`${ROOT}test/recordings/version-1.emheap`);
  const { stdout } = await succeed(await compile("reader_test"), ["1500", ...files]);
  const opened = stdout.trim().split("\n").map(Number);
  assert.ok(opened.length === 4 && opened.every((count) => count > 50 && count < 1500), stdout);
});

test("dominators agree with their definition, on random graphs", async () => {
  await succeed(await compile("dominators_test"), []);
});
