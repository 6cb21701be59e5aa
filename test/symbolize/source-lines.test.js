// Source lines and inlined frames, as the real pprof shows them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { basename } from "node:path";
import { build, run } from "../helpers/build.js";
import { record } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { placeOf } from "../helpers/profile.js";
import {
  DEFAULT_AND_VERIFY,
  NEWEST_EMSCRIPTEN,
  OLDEST_EMSCRIPTEN,
  testVariants,
} from "../helpers/variants.js";

async function bytesByLine(app) {
  const top = await pprofTop(await record(app, [], "heap.pb"), "-lines");
  return (name, marker) =>
    [...top].find(
      ([row]) => row.startsWith(`${name} `) && row.endsWith(placeOf("inlined.c", marker)),
    )?.[1].all;
}

async function checkDwarf({ flags, options, oldest, newest }) {
  const app = await build("inlined.c", { flags: flags.split(" "), options, oldest, newest });
  const { profile } = await run(app);
  assert.equal(profile.stackOf(101), "main;outer;middle;inner;malloc");
  const inner = profile.file.shared.frames.find((frame) => frame.name === "inner");
  assert.ok(`${inner.file}:${inner.line}`.endsWith(placeOf("inlined.c", "in inner")));

  const at = await bytesByLine(app);
  assert.deepEqual(
    [at("inner", "in inner"), at("middle", "in middle"), at("outer", "in outer")],
    [101, 101, 101],
  );
  assert.deepEqual([at("outer", "second call"), at("main", "in main")], [1000, 1101]);
}

const ENGINE_STACKS = { matrix: ["stacks=engine"] };

for (const axes of [
  {
    flags: { test: ["-O2 -g"], matrix: ["-O0 -g", "-O2 -gseparate-dwarf", "-O3 -g -flto"] },
    options: DEFAULT_AND_VERIFY,
  },
  { flags: { test: ["-O2 -g"] }, options: ENGINE_STACKS },
  {
    flags: { matrix: ["-O1 -g -sWASM_BIGINT", "-O3 -g"] },
    options: DEFAULT_AND_VERIFY,
    oldest: OLDEST_EMSCRIPTEN,
  },
  { flags: { matrix: ["-O2 -g"] }, options: DEFAULT_AND_VERIFY, newest: NEWEST_EMSCRIPTEN },
  // From Emscripten 6, metadce and the runs of wasm-opt after it are not left out for -g.
  {
    flags: { matrix: ["-Oz -g"] },
    options: { matrix: ["", "stacks=engine"] },
    newest: NEWEST_EMSCRIPTEN,
  },
]) {
  testVariants("DWARF gives lines and inlined frames", axes, checkDwarf);
}

testVariants(
  "the DWARF of a function that the linker has discarded gives no lines to other code",
  { flags: { test: ["-g"], matrix: ["-g -gdwarf-5"] } },
  async ({ flags }) => {
    const app = await build(["replaces_hook.c", "replaced_hook.c"], { flags: flags.split(" ") });
    const { frames } = (await run(app)).profile.file.shared;
    const { file, line } = frames.find(({ name }) => name === "after_hook");
    // In DWARF 5 the false range can only be noticed, so the line is left out.
    const expected = flags === "-g" ? placeOf("replaces_hook.c", "after the hook") : undefined;
    assert.equal(line && `${basename(file)}:${line}`, expected);
  },
);

async function checkSourceMap({ optimization, options, oldest, newest }) {
  const flags = [optimization, "-gsource-map"];
  const app = await build("inlined.c", { flags, options, oldest, newest });
  await run(app);
  const at = await bytesByLine(app);
  assert.deepEqual([at("inner", "in inner"), at("outer", "second call")], [101, 1000]);
  if (oldest) return; // Its abort prints no call stack.

  // The JS engine says where a call really is, and Node's own reader says what the map has there.
  const crashing = await build("endings.c", { flags, options, newest });
  const { stderr } = await run(crashing, ["abort"], { status: 1 });
  const map = new SourceMap(JSON.parse(readFileSync(`${crashing.wasm}.map`, "utf8")));
  const offset = Number(/main \(.*:(0x[0-9a-f]+)\)/.exec(stderr)[1]);
  const { originalSource, originalLine } = map.findEntry(0, offset);
  assert.ok(
    `${originalSource}:${originalLine + 1}`.endsWith(placeOf("endings.c", "finish(argv[1])")),
  );
}

for (const axes of [
  { optimization: { test: ["-O2"], matrix: ["-O0"] }, options: DEFAULT_AND_VERIFY },
  { optimization: { test: ["-O2"] }, options: ENGINE_STACKS },
  { optimization: { test: ["-O2"] }, oldest: OLDEST_EMSCRIPTEN },
  { optimization: { test: ["-O2"] }, newest: NEWEST_EMSCRIPTEN },
]) {
  testVariants("a source map gives lines, and still fits the code", axes, checkSourceMap);
}
