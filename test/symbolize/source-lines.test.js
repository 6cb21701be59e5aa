// Source lines and inlined frames, as the real pprof shows them.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { test } from "node:test";
import { build, run, succeed } from "../helpers/build.js";
import { pprofTop } from "../helpers/pprof.js";
import { placeOf } from "../helpers/profile.js";

async function bytesByLine(app) {
  const file = `${app.folder}/heap.pb`;
  await succeed(process.execPath, [app.script], { env: { EMHEAP_OUT: file } });
  const top = await pprofTop(file, "-lines");
  return (name, marker) =>
    [...top].find(
      ([row]) => row.startsWith(`${name} `) && row.endsWith(placeOf("inlined.c", marker)),
    )?.[1].all;
}

for (const [flags, stacks, toolchain] of [
  [["-O0", "-g"], "verify"],
  [["-O2", "-g"], "verify"],
  [["-O2", "-g"], "engine"],
  [["-O2", "-gseparate-dwarf"], "verify"],
  // conda-forge's build of it cannot rewrite DWARF, with or without emheap. These flags avoid that.
  [["-O1", "-g", "-sWASM_BIGINT"], "verify", "-oldest"],
]) {
  test(`DWARF: ${flags.join(" ")} stacks=${stacks} ${toolchain ?? ""}`, async () => {
    const app = await build("inlined.c", { flags, options: `stacks=${stacks}`, toolchain });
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

    const side = `${app.wasm}.debug.wasm`;
    if (existsSync(side)) assert.ok(!readFileSync(side).includes(".debug_line"), "stale DWARF");
  });
}

for (const [level, stacks] of [
  ["-O0", "verify"],
  ["-O2", "verify"],
  ["-O2", "engine"],
]) {
  test(`a source map gives lines, and still fits the code: ${level} stacks=${stacks}`, async () => {
    const flags = [level, "-gsource-map"];
    const app = await build("inlined.c", { flags, options: `stacks=${stacks}` });
    await run(app);
    const at = await bytesByLine(app);
    assert.deepEqual([at("outer", "in inner"), at("outer", "second call")], [101, 1000]);

    // The engine says where a call really is, and Node's own reader says what the map has there.
    const crashing = await build("endings.c", { flags, options: `stacks=${stacks}` });
    const { stderr } = await run(crashing, ["abort"], { status: 1 });
    const map = new SourceMap(JSON.parse(readFileSync(`${crashing.wasm}.map`, "utf8")));
    const offset = Number(/main \(.*:(0x[0-9a-f]+)\)/.exec(stderr)[1]);
    const { originalSource, originalLine } = map.findEntry(0, offset);
    assert.ok(
      `${originalSource}:${originalLine + 1}`.endsWith(placeOf("endings.c", "finish(argv[1])")),
    );
  });
}
