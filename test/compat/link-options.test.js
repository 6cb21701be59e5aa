// Each link option, at each of its values. The page's test has the hotkey, and it spells out every
// default. Here one link has no options, and the others combine those that do not interfere.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { countersOf, linkApp, startApp, statsOf } from "./support/app.js";
import { ask, emheap, readTables } from "./support/emheap.js";
import { assertHas, between, isText, KB, MB, only, stackThrough } from "./support/expect.js";
import { bytesThrough, parseJson, readSpeedscope } from "./support/formats.js";
import { newFolder, node } from "./support/process.js";

const MEMORY = 32 * MB;
const UNO = "Uno.WebAssembly.Bootstrap.EmscriptenMemoryProfilerSupport";

/** Links with the flag that `emheap flag` prints. */
async function link(...options) {
  const { stdout } = await emheap(["flag", ...options]);
  assert.match(stdout, /^--use-port=.*\n$/);
  return linkApp(["-g", `-sINITIAL_MEMORY=${MEMORY}`, stdout.trim()]);
}

const defaults = await link();
const engine = await link(
  ...["stacks=engine", "callers=none", "budget=256KB", `namespace=${UNO}`, "banner=false"],
);
const verify = await link("stacks=verify", "callers=sampled", "budget=1gb", "interval=10");
const sampled = await link("sample=4KiB", `budget=${8 * MB}`, "banner=false");

const stacksOf = (app) => readSpeedscope(app.emheap.exportSnapshot());

/** Enters the wasm 1,000 times, and takes 10 bytes each time. */
function enterOften(app) {
  for (let i = 0; i < 1000; i++) app._take(10);
  return stacksOf(app);
}

function hasDwarf(folder) {
  const module = new WebAssembly.Module(readFileSync(`${folder}/app.wasm`));
  return WebAssembly.Module.customSections(module, ".debug_info").length > 0;
}

function saveRecording(app) {
  return `${newFolder({ "a.emheap": app.emheap.exportSnapshot("recording") })}/a.emheap`;
}

describe("stacks", () => {
  for (const [stacks, folder] of Object.entries({ stamped: defaults, engine, verify })) {
    test(`${stacks} finds the stack`, async () => {
      const app = await startApp(folder);
      app._take_many(3, 100);
      const { names, bytes } = only(stacksOf(app), () => true);
      assert.deepEqual([names[0], names[1], bytes], ["malloc", "take_many", 300]);
      assertHas(countersOf(app), { stacks, stackMismatches: 0 });
    });
  }

  test("engine keeps the DWARF", () => assert.ok(hasDwarf(engine)));
});

describe("callers", () => {
  test("all, the default, has them at every entry", async () => {
    assert.equal(bytesThrough(enterOften(await startApp(defaults)), "enterOften"), 1000 * 10);
  });

  test("none has only wasm frames", async () => {
    assert.deepEqual(enterOften(await startApp(engine)), [
      { names: ["malloc", "take"], bytes: 1000 * 10 },
    ]);
  });

  test("sampled has them at the first entries, and a marker for most of the rest", async () => {
    const app = await startApp(verify);
    const captured = bytesThrough(enterOften(app), "enterOften");
    assertHas(captured, between(32 * 10, 500 * 10));
    const { stacks } = await ask(["top", saveRecording(app)]);
    const marker = { name: "(JS callers not captured)", kind: "marker" };
    assertHas(stackThrough(stacks, marker.name), {
      liveBytes: 1000 * 10 - captured,
      frames: [{ name: "malloc" }, { name: "take" }, marker],
    });
  });
});

describe("sample", () => {
  test("0, the default, is exact", async () => {
    const app = await startApp(defaults);
    app._take_many(20_000, 1000);
    assertHas(countersOf(app), { liveBytes: 20_000_000, sampleBytes: 0 });
  });

  test("a size gives estimates, and no heap graph", async () => {
    const app = await startApp(sampled);
    app._take_many(20_000, 1000);
    // Some 4,300 samples put one standard deviation under 2%.
    const estimate = between(17_000_000, 23_000_000);
    assertHas(countersOf(app), { liveBytes: estimate, sampleBytes: 4 * KB });
    assertHas(statsOf(app).fields, { live_bytes: estimate, sample_bytes: 4 * KB });
    assertHas(bytesThrough(stacksOf(app), "take_many"), estimate);
    for (const format of ["speedscope", "perfview"]) {
      assertHas(parseJson(app.emheap.exportSnapshot(format)), { emheap: { sampleBytes: 4 * KB } });
    }
    await assert.rejects(app.emheap.collectHeapDump());
  });
});

describe("budget", () => {
  for (const [title, folder, budget] of [
    ["auto, the default, is twice a fixed memory, and", defaults, 2 * MEMORY],
    ["256KB", engine, 256 * KB],
    ["1gb", verify, 1024 * MB],
    ["a number of bytes", sampled, 8 * MB],
  ]) {
    test(`${title} is added to the memory`, async () => {
      const app = await startApp(folder);
      assertHas(app.HEAPU8.length - MEMORY, between(budget, budget + 256 * KB));
    });
  }

  test("what it has no room for is counted as untracked", async () => {
    const app = await startApp(engine);
    app._take_many(20_000, 1000);
    const missed = 20_000 - countersOf(app).liveBlocks;
    assertHas(missed, between(1, 19_999));
    const untracked = { untrackedBlocks: missed, untrackedBytes: missed * 1000 };
    assertHas(countersOf(app), { ...untracked, profilerMemory: between(1, 256 * KB) });
    assertHas(statsOf(app).fields, { untracked_blocks: missed, untracked_bytes: missed * 1000 });
    for (const format of ["speedscope", "perfview"]) {
      assertHas(parseJson(app.emheap.exportSnapshot(format)), { emheap: untracked });
    }
    assert.match(stacksOf(app)[0].names.at(-1), /^\(incomplete profile: /);
  });
});

describe("interval", () => {
  async function automaticSnapshots(folder) {
    const app = await startApp(folder);
    app._take(700);
    await sleep(300);
    const { snapshots } = await readTables(saveRecording(app), { snapshots: "label live_bytes" });
    return snapshots.filter(({ label }) => label === null);
  }

  test("0, the default, takes no automatic snapshot", async () => {
    assert.deepEqual(await automaticSnapshots(defaults), []);
  });

  test("a number of milliseconds takes some", async () => {
    assertHas((await automaticSnapshots(verify)).at(-1), { live_bytes: 700 });
  });
});

describe("namespace and banner", () => {
  /** In a process of its own, prints whether each global is the instance's API. */
  function printGlobals(cwd) {
    const script = `require("./app.js")().then((app) =>
      console.log([globalThis.emheap, globalThis.${UNO.replaceAll(".", "?.")}]
        .map((api) => api === app.emheap).join()))`;
    return node(["-e", script], { cwd });
  }

  test("by default the API is the global emheap, and a banner goes to standard error", async () => {
    assertHas(await printGlobals(defaults), { stdout: "true,false\n", stderr: isText });
  });

  test("a dotted path takes its place, and banner=false is silent", async () => {
    assertHas(await printGlobals(engine), { stdout: "false,true\n", stderr: "" });
  });
});

test("a bare global that the app has taken is left alone", async () => {
  const script = `globalThis.downloadSnapshot = "mine";
    require("./app.js")().then(() => console.log(downloadSnapshot, typeof getSnapshotJson))`;
  assertHas(await node(["-e", script], { cwd: defaults }), { stdout: "mine function\n" });
});

test("emheap flag exits with 2 for an unknown option or a bad value", async () => {
  for (const option of ["no-such-option=1", "stacks=no-such-mode"]) {
    assertHas(await emheap(["flag", option], { status: 2 }), { stderr: isText });
  }
});
