// symbols=external, and the --symbols of the commands.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { populatedGraph, recordingOf } from "../helpers/apps.js";
import { AS_MODULE, build, newFolder, PROGRAMS, succeed } from "../helpers/build.js";
import {
  ask,
  assertBadInput,
  exported,
  namesOf,
  once,
  record,
  rowsOfStacks,
  saved,
  succeedWith,
} from "../helpers/cli.js";
import { runIn } from "../helpers/engines.js";
import { test, testVariants } from "../helpers/variants.js";

const EXTERNAL = "symbols=external";
const symbolsOf = (app) => `${app.folder}/app.emheap-symbols`;
const inlined = once(() => build("inlined.c", { flags: ["-O2", "-g"], options: EXTERNAL }));
const recording = once(async () => record(await inlined()));

const lineOf = (comment) =>
  readFileSync(`${PROGRAMS}/inlined.c`, "utf8")
    .split("\n")
    .findIndex((line) => line.endsWith(`// ${comment}`)) + 1;

const STACKS = [
  ["main;outer;calloc", 1000],
  ["main;outer;middle;inner;malloc", 101],
];

/** Asserts that inlined.c's stacks have their names and lines. */
function assertResolved(result) {
  assert.deepEqual([rowsOfStacks(result, "value"), result.warnings], [STACKS, []]);
  const [, ...callers] = result.stacks[1].frames;
  assert.deepEqual(
    callers.slice(0, 4).map(({ file, line }) => [file.replace(/.*\//, ""), line]),
    ["in inner", "in middle", "in outer", "in main"].map((text) => ["inlined.c", lineOf(text)]),
  );
}

function assertHasNoNames(folder) {
  /** The first match in a file, if there is such a file. */
  const find = (pattern, path) =>
    existsSync(path) ? pattern.exec(readFileSync(path, "latin1"))?.[0] : undefined;
  const inWasm = /inlined\.c|outer(?! frames)|middle|inner|\.debug_info/;
  assert.equal(find(inWasm, `${folder}/app.wasm`), undefined);
  assert.equal(find(/inlined\.c|_middle/, `${folder}/app.js`), undefined);
}

test("the names are in the symbol file alone, and every format is resolved by it", async () => {
  const app = await inlined();
  assertHasNoNames(app.folder);
  assertResolved(await ask(["top", await recording(), "--symbols", symbolsOf(app)]));
  for (const name of ["a.speedscope.json", "a.PerfView.json", "a.pb"])
    assertResolved(await ask(["top", await record(app, [], name), "--symbols", app.folder]));
});

test("an export and a report keep the names, and need no symbol file", async () => {
  const flags = ["--symbols", symbolsOf(await inlined())];
  assertResolved(await ask(["top", await exported(await recording(), "a.emheap", ...flags)]));
  const out = `${newFolder()}/report.html`;
  await succeedWith(["report", await recording(), "--out", out, ...flags]);
  const [, packed] = /id="recording"[^>]*>([^<]*)/.exec(readFileSync(out, "utf8"));
  assertResolved(await ask(["top", saved("a.emheap", gunzipSync(Buffer.from(packed, "base64")))]));
});

test("without its symbols a profile has raw frames, and names the build", async () => {
  const symbols = readFileSync(symbolsOf(await inlined()));
  const id = symbols.toString("latin1", 12, 28);
  const other = Buffer.from(symbols).fill("0", 12, 28);
  const flipped = Buffer.from(symbols);
  flipped[flipped.indexOf("middle")] ^= 1;
  for (const [content, reason] of [
    [undefined, /needs the symbols of build \w+\. Give/],
    [other, /that were given are of build 0{16}\./],
    [flipped, /x\.emheap-symbols, the symbol file of build \w+, is damaged/],
    [symbols.subarray(0, -10), /is damaged or cut off/],
  ]) {
    const flags = content ? ["--symbols", saved("x.emheap-symbols", content)] : [];
    const { stacks, warnings } = await ask(["top", await recording(), ...flags]);
    assert.deepEqual(
      stacks.map(({ value }) => value),
      [1000, 101],
    );
    for (const stack of stacks) assert.match(namesOf(stack), new RegExp(`^(${id}#\\d+;?)+$`));
    assert.match(warnings.join(), reason);
    assert.ok(warnings[0].includes(id));
  }
  await assertBadInput(["top", await recording(), "--symbols", await recording()], /not a symbol/);
  await assertBadInput(["top", symbolsOf(await inlined())], /Give it with --symbols/);
});

testVariants(
  "a link that has no -g takes the lines of its objects",
  { on: { matrix: ["", "the oldest Emscripten", "the newest Emscripten"] } },
  async ({ on }) => {
    const [oldest, newest] = [on.includes("oldest"), on.includes("newest")];
    const object = `${newFolder()}/inlined.o`;
    const emcc = `emcc${oldest ? "-oldest" : newest ? "-newest" : ""}`;
    await succeed(emcc, ["-O2", "-g", "-c", `${PROGRAMS}/inlined.c`, "-o", object]);
    const flags = ["-O2", ...(oldest ? ["-sWASM_BIGINT"] : [])];
    const app = await build(object, { flags, options: EXTERNAL, oldest, newest });
    assertHasNoNames(app.folder);

    // A folder of releases also has another build's file, under the same name.
    const releases = newFolder();
    for (const [release, each] of [await inlined(), app].entries()) {
      mkdirSync(`${releases}/${release}`);
      copyFileSync(symbolsOf(each), `${releases}/${release}/app.emheap-symbols`);
    }
    writeFileSync(`${releases}/notes.txt`, "not symbols");
    assertResolved(await ask(["top", await record(app), "--symbols", releases]));
  },
);

testVariants(
  "other links are resolved too",
  { link: { matrix: ["-g -sSINGLE_FILE", "-gseparate-dwarf --emit-symbol-map stacks=engine"] } },
  async ({ link }) => {
    const words = link.split(" ");
    const app = await build("inlined.c", {
      flags: ["-O2", ...words.filter((word) => word.startsWith("-"))],
      options: [EXTERNAL, ...words.filter((word) => !word.startsWith("-"))],
    });
    assertHasNoNames(app.folder);
    const out = `${newFolder()}/run.emheap`;
    await succeedWith(["run", app.script, "--out", out, "--symbols", app.folder]);
    assertResolved(await ask(["top", out]));
    if (link.includes("symbol-map"))
      assert.match(readFileSync(`${app.script}.symbols`, "utf8"), /:outer$/m);
  },
);

const verified = once(() =>
  build("matrix.cpp", { flags: ["-O2", ...AS_MODULE], options: [EXTERNAL, "stacks=verify"] }),
);

testVariants(
  "stamps agree with an engine that sees no names",
  { engine: { matrix: ["Node", "Firefox", "WebKit"] } },
  async ({ engine }, t) => {
    const { counters } = await runIn(t, engine, await verified());
    assert.ok(counters.totalTimesMallocCalled > 0);
  },
);

testVariants("a heap graph's variables and classes", { on: { matrix: [""] } }, async () => {
  const flags = ["-O2", "-lembind", ...AS_MODULE, "-sEXPORTED_FUNCTIONS=_malloc"];
  const app = await build("graph.cpp", { flags, options: [EXTERNAL, "banner=false"] });
  assert.doesNotMatch(readFileSync(app.wasm, "latin1"), /makePixels|scene|cursor/);
  const instance = await populatedGraph(app);
  instance.emheap.mark("full", { heapGraph: true });
  const file = recordingOf(instance);
  const { retainers, totals } = await ask(["retainers", file, "--symbols", app.folder]);
  const { path } = retainers.find(({ retainedBytes }) => retainedBytes === 40_000);
  assert.deepEqual(
    path.map(({ name }) => name),
    ["static scene", "Circle", "makePixels(unsigned long)"],
  );
  assert.deepEqual(totals.unreachable, { blocks: 1, bytes: 7777 });
});
