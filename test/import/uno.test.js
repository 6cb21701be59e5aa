// What a user of Uno Platform's memory profiler needs: its scripts work, and its files can be compared.

import assert from "node:assert/strict";
import { chromium } from "../helpers/browsers.js";
import { AS_MODULE, build } from "../helpers/build.js";
import { ask, namesOf, once, rowsOfStacks, saved } from "../helpers/cli.js";
import { openPage, whenReady, writePage } from "../helpers/pages.js";
import { matrixTest, test } from "../helpers/variants.js";

const NAMESPACE = "Uno.WebAssembly.Bootstrap.EmscriptenMemoryProfilerSupport";
const FLAGS = ["-O1", "-g", ...AS_MODULE, "-sEXPORTED_FUNCTIONS=_main,_malloc"];
const TOTAL = 5000 + 2000 + 12 + 555 + 700 + 777 + 333 + 100;

const profiled = once(() =>
  build("for_uno.cpp", { flags: FLAGS, options: `namespace=${NAMESPACE}` }),
);

async function start(t, app, before = "") {
  writePage(
    app,
    `<body><script>${before}</script><script src="app.js"></script><script>
    create().then(function onReady(app) {
      window.app = app;
      app._entry();
      app._malloc(333);
      app._grow(0);
      document.title = "ready";
    });</script>`,
  );
  const { page } = await openPage(t, await chromium(), app.folder);
  await whenReady(page);
  return page;
}

/** The samples that Uno makes of Emscripten's own profiler: the first word of each line of a trace. */
async function unoSamples(t) {
  const flags = [
    ...FLAGS,
    "--memoryprofiler",
    "--post-js",
    saved("show.js", "window.sites = emscriptenMemoryProfiler.allocationsAtLoc;"),
  ];
  const page = await start(t, await build("for_uno.cpp", { flags, options: null }));
  return Object.entries(await page.evaluate("sites")).map(([trace, [, bytes]]) => ({
    Stack: [...trace.matchAll(/^ +at (\S+)/gm)].map((match) => match[1]),
    Metric: bytes,
  }));
}

const asPerfView = (Samples) => saved("uno.PerfView.json", JSON.stringify({ Samples }));

function asSpeedscope(samples) {
  const names = [...new Set(samples.flatMap(({ Stack }) => Stack))];
  const profile = {
    type: "sampled",
    unit: "bytes",
    samples: samples.map(({ Stack }) => Stack.map((name) => names.indexOf(name)).reverse()),
    weights: samples.map(({ Metric }) => Metric),
  };
  const file = { shared: { frames: names.map((name) => ({ name })) }, profiles: [profile] };
  return saved("uno.speedscope.json", JSON.stringify(file));
}

const recordingOf = async (page) =>
  saved(
    "a.emheap",
    Buffer.from(await page.evaluate('[...app.emheap.exportSnapshot("recording")]')),
  );

matrixTest(
  "a script that joins a Blob's parts as text gets the JSON, even beside Uno's own class",
  async (t) => {
    const page = await start(
      t,
      await profiled(),
      `var Uno = { WebAssembly: { Bootstrap: {} } };
    ${NAMESPACE} = class { static downloadSnapshot() {} static getSnapshotJson() { return "{}"; } };`,
    );
    const capture = async (format) =>
      JSON.parse(
        await page.evaluate(`{
        let text;
        window.Blob = function (parts) { text = parts.join(""); };
        URL.createObjectURL = () => "blob:none";
        HTMLAnchorElement.prototype.click = () => {};
        ${NAMESPACE}.downloadSnapshot("${format}");
        text;
      }`),
      );
    const [profile] = (await capture("speedscope")).profiles;
    assert.deepEqual([profile.endValue, profile.weights[0]], [TOTAL, 5000]);
    assert.equal((await capture("perfview")).Samples[0].Metric, 5000);
    const counters = JSON.parse(await page.evaluate(`${NAMESPACE}.getSnapshotJson()`));
    assert.equal(counters.totalMemoryAllocated, TOTAL);
  },
);

test("Uno's stacks line up with emheap's in diff and --baseline", async (t) => {
  const samples = await unoSamples(t);
  const page = await start(t, await profiled());
  const same = await recordingOf(page);
  await page.evaluate("app._grow(1); app._entry()");
  const grown = await recordingOf(page);

  const { stacks } = await ask(["top", asPerfView(samples)]);
  const namesOfBytes = (bytes) => namesOf(stacks.find(({ value }) => value === bytes));
  assert.deepEqual([5000, 2000, 555, 333].map(namesOfBytes), [
    "main;app::with_spaces(int,;operator new",
    "main;zeroed;calloc",
    "(outer frames omitted);deep;deep;deep;deep;deep;deep;malloc",
    "malloc",
  ]);

  // Uno takes the prefix off its own runtime's functions.
  const bare = samples.map(({ Stack, Metric }) => ({
    Stack: Stack.map((name) => name.replace(/^app\.wasm\./, "")),
    Metric,
  }));
  assert.notDeepEqual(bare, samples);
  for (const uno of [asPerfView(samples), asSpeedscope(samples), asPerfView(bare)]) {
    const { passed, warnings } = await ask(["check", same, "--baseline", uno]);
    assert.deepEqual([passed, warnings.length], [true, 1]);
    assert.deepEqual((await ask(["diff", same, uno])).stacks, []);
    assert.deepEqual(rowsOfStacks(await ask(["diff", uno, grown]), "net"), [
      ["entry;malloc", 777],
      ["grow;leak;malloc", 64],
    ]);
  }
});

test("stacks that Uno cannot tell apart are counted together, under Uno's stack", async () => {
  const hook = ["Object.onMalloc", "_emscripten_trace_record_allocation"];
  const uno = asPerfView([
    {
      Stack: [...hook, "m.wasm.dlmalloc", "m.wasm.__original_main", "m.wasm.main", "callMain"],
      Metric: 300,
    },
    { Stack: [...hook, "m.wasm.dlmalloc", "m.wasm.gone", "m.wasm.main", "callMain"], Metric: 9 },
  ]);
  const own = saved(
    "a.json",
    JSON.stringify({
      emheap: {},
      Samples: [
        { Stack: ["malloc", "a", "main"], Metric: 100 },
        { Stack: ["malloc", "b", "main"], Metric: 250 },
        { Stack: ["malloc", "elsewhere"], Metric: 7 },
      ],
    }),
  );
  assert.deepEqual(rowsOfStacks(await ask(["diff", uno, own]), "net"), [
    ["main;dlmalloc", 50],
    ["elsewhere;malloc", 7],
    ["main;gone;dlmalloc", -9],
  ]);
});
