const assert = require("node:assert/strict");

globalThis.Uno = { WebAssembly: { other: 1 } };
globalThis.getSnapshotJson = "the page's own";
const counters = (api) => JSON.parse(api.getSnapshotJson());
const named = () => globalThis.Uno.WebAssembly.Bootstrap.EmscriptenMemoryProfilerSupport;

async function main() {
  let inPreRun;
  const loading = require(process.argv[2])({
    preRun: () => {
      inPreRun = counters(named());
    },
  });
  assert.equal(counters(named()).pagePreRunIsFinished, false);
  assert.throws(() => named().exportSnapshot(), /not loaded/);
  const app = await loading;
  assert.equal(inPreRun.pagePreRunIsFinished, false);
  assert.ok(inPreRun.memoryBytes > 0);

  assert.equal(named(), app.emheap);
  assert.equal(globalThis.Uno.WebAssembly.other, 1);
  assert.equal(globalThis.getSnapshotJson, "the page's own");
  assert.equal(globalThis.emheap, undefined);

  app._leak(1000);
  const before = counters(app.emheap);
  const bytes = app.emheap.exportSnapshot();
  assert.ok(bytes instanceof Uint8Array);
  assert.deepEqual(app.emheap.exportSnapshot("speedscope"), bytes);
  assert.deepEqual(counters(app.emheap), before, "an export changed the heap or the tables");
  assert.throws(() => app.emheap.exportSnapshot("bmp"), /"bmp" names no known format.*perfview/);
  assert.throws(() => app.emheap.downloadSnapshot("bmp"), /"bmp" names no known format/);

  const stackTop = counters(app.emheap).stackTop;
  app._leak_below(20, 0);
  const depth = stackTop - counters(app.emheap).stackTopWatermark;
  assert.ok(depth > 18_000 && depth < 22_000, `${depth}`);

  console.log(globalThis.downloadSnapshot());
  console.log(named().downloadSnapshot("perfview"));
}

main();
