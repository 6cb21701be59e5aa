import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { newAnalyzer } from "../../js/analysis/open.js";
import { ProfileFile } from "../../js/analysis/profile-file.js";
import { cyclesApp, steady } from "../helpers/apps.js";
import { ROOT } from "../helpers/build.js";
import { assertBadInput, exported, saved, succeedWith } from "../helpers/cli.js";

/** A real profile of this process, from one of V8's profilers. */
async function fromV8(domain, start, stop) {
  const session = new Session();
  session.connect();
  await session.post(`${domain}.enable`);
  await session.post(`${domain}.${start}`);
  const { profile } = await session.post(`${domain}.${stop}`);
  session.disconnect();
  return JSON.stringify(profile);
}

test("a DevTools .heapprofile is named, and not called damaged", async () => {
  const file = saved(
    "a.heapprofile",
    await fromV8("HeapProfiler", "startSampling", "stopSampling"),
  );
  await assertBadInput(["top", file], /but a DevTools sampling heap profile \(\.heapprofile\)/);
});

test("other formats are named by their content", async () => {
  const file = await steady();
  const recording = readFileSync(file);
  const own = async (name, from = file) => readFileSync(await exported(from, name));
  const speedscope = String(await own("a.speedscope.json"));
  for (const [content, name] of [
    [await fromV8("Profiler", "start", "stop"), "CPU profile"],
    [await own("a.pftrace"), "Perfetto trace"],
    [await own("a.folded"), "collapsed stacks"],
    [await own("a.heapsnapshot", `${ROOT}test/recordings/version-1.emheap`), "heap snapshot"],
    [(await succeedWith(["top", file, "--json"])).stdout, "printed with --json"],
    [readFileSync((await cyclesApp()).wasm), "wasm module"],
    [gzipSync(recording), "gzip"],
    [recording.toString("utf8"), "copied as text"],
    [
      Buffer.from(recording.toString("latin1").replaceAll("\n", "\r\n"), "latin1"),
      "copied as text",
    ],
    [speedscope.replace('"unit":"bytes"', '"unit":"milliseconds"'), 'the unit "bytes"'],
    [`\`\`\`json\n${speedscope}\`\`\``, "begins neither as a recording nor with JSON"],
    ['{"traceEvents": []}', "DevTools trace"],
    ['{"name": "x"}', "JSON of some other kind"],
    ["desc: (none)\ncmd: ./app\ntime_unit: i\n", "Massif"],
  ]) {
    assert.throws(() => new ProfileFile(newAnalyzer(), "a", Buffer.from(content)), {
      message: new RegExp(`not a heap profile that emheap reads, but .*${name}.*hotkey\\.$`),
    });
  }
});
