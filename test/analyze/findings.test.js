// One finding for each leak, at the line that the programs' comments mark.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { runInThisContext } from "node:vm";
import { expectNoLeak } from "../../js/testing/test.js";
import { instantiate, libraryApp, recordingOf } from "../helpers/apps.js";
import { AS_MODULE, build, newFolder, PROGRAMS } from "../helpers/build.js";
import { ask, emheap, once, saved, succeedWith } from "../helpers/cli.js";
import { NEWEST_EMSCRIPTEN, OLDEST_EMSCRIPTEN, test, testVariants } from "../helpers/variants.js";

const CYCLES = 10;
const require = createRequire(import.meta.url);
const cycleOf = require("../programs/leak_classes.cjs");

/** "FILE:LINE FIGURES" for each marked line of the files. */
const marked = (...names) =>
  names
    .flatMap((name) =>
      readFileSync(join(PROGRAMS, name), "utf8")
        .split("\n")
        .flatMap((line, i) => {
          const figures = /; .*\/\/ finding: (\d.*)$/.exec(line)?.[1];
          return figures ? `${name}:${i + 1} ${figures}` : [];
        }),
    )
    .sort();

/** Findings in the same form, with their figures divided by `cycles`. */
const summaryOf = (findings, cycles = 1) =>
  findings
    .map(({ frame, bytes, blocks, objects, class: name }) =>
      [
        `${basename(frame.file)}:${frame.line}`,
        ...[bytes, blocks, ...(name ? [objects] : [])].map((figure) => figure / cycles),
        ...(name ? [name] : []),
      ].join(" "),
    )
    .sort();

/** Recordings of a module's cycles: one without a heap graph, and one with. */
async function recordBoth(app, makeCycle) {
  const instance = await instantiate(app);
  const cycle = makeCycle(instance);
  for (let i = 0; i < CYCLES; i++) {
    cycle();
    instance.emheap.mark("cycle");
  }
  const plain = recordingOf(instance);
  instance.emheap.mark("end", { heapGraph: true });
  return { plain, withGraph: recordingOf(instance) };
}

const link = (source, flags, settings) =>
  build(source, { flags: [...flags, ...AS_MODULE], options: "banner=false", ...settings });
const recordShapes = (app) => recordBoth(app, (instance) => instance._one_cycle);
const shapesApp = once(() => link("leak_shapes.c", ["-O1", "-g"]));
const shapes = once(() => recordShapes(shapesApp()));
const classesApp = once(() => link("leak_classes.cpp", ["-O0", "-g", "-lembind"]));
const classes = once(() => recordBoth(classesApp(), cycleOf));
const CLASS_LEAKS = marked("leak_classes.cpp", "leak_classes.cjs");

async function assertFindings(recordings, expected) {
  assert.ok(expected.length >= 10);
  for (const file of Object.values(recordings)) {
    const [growth] = (await ask(["check", file], 1)).checks;
    assert.deepEqual(summaryOf(growth.findings), expected);
    const sum = (key) => growth.findings.reduce((total, each) => total + each[key], 0);
    assert.deepEqual([sum("bytesPerCycle"), sum("stackCount")], [growth.value, growth.stackCount]);
    const sizes = growth.findings.map(({ bytesPerCycle }) => bytesPerCycle);
    assert.deepEqual(
      sizes,
      sizes.toSorted((a, b) => b - a),
    );
  }
}

testVariants(
  "C has one finding for each leak",
  { level: { test: [""], matrix: ["-O2"] } },
  async ({ level }) => {
    await assertFindings(
      await (level ? recordShapes(link("leak_shapes.c", [level, "-g"])) : shapes()),
      marked("leak_shapes.c"),
    );
  },
);

testVariants(
  "a missing delete() is at its JavaScript line, with its class",
  {
    toolchain: {
      test: [""],
      matrix: ["-O2", ...OLDEST_EMSCRIPTEN.matrix, ...NEWEST_EMSCRIPTEN.matrix],
    },
  },
  async ({ toolchain }) => {
    const settings = { oldest: /oldest/.test(toolchain), newest: /newest/.test(toolchain) };
    const flags = ["-O2", "-g", "-lembind", ...(settings.oldest ? ["-sWASM_BIGINT"] : [])];
    const recordings = toolchain
      ? recordBoth(link("leak_classes.cpp", flags, settings), cycleOf)
      : classes();
    await assertFindings(await recordings, CLASS_LEAKS);
  },
);

test("diff, memory and JUnit have the findings of check", async () => {
  const { plain } = await classes();
  const { findings } = await ask(["diff", plain, "--from", "cycle:1"]);
  assert.deepEqual(summaryOf(findings, CYCLES - 1), CLASS_LEAKS);
  assert.deepEqual(summaryOf((await ask(["memory", plain])).findings[0].leaks), CLASS_LEAKS);
  const junit = join(newFolder(), "heap.xml");
  const { stdout } = await emheap(["check", plain, "--junit", junit, "--max-growth", "1MB"]);
  const headline =
    /3 Mesh a cycle, made at showThumbnails \(leak_classes\.cjs:\d+\) via mesh \(leak_classes\.cjs:\d+\), never deleted/;
  assert.match(stdout, headline);
  assert.doesNotMatch(stdout, /loadLevel|Invoker|abi:|std::__2|std::allocator/);
  assert.match(readFileSync(junit, "utf8"), headline);
});

test("two files of one build have the findings of one file", async () => {
  const instance = await instantiate(shapesApp());
  const [before, after] = [2, 3].map((cycles) => {
    for (let i = 0; i < cycles; i++) instance._one_cycle();
    return recordingOf(instance);
  });
  const { findings } = await ask(["diff", before, after]);
  assert.deepEqual(summaryOf(findings, 3), marked("leak_shapes.c"));
  const { checks } = await ask(["check", after, "--baseline", before], 1);
  assert.deepEqual(summaryOf(checks[0].findings, 3), marked("leak_shapes.c"));
});

test("between two builds, a gain is at its own line though the lines have moved", async () => {
  const app = await libraryApp();
  const script = join(newFolder(), "work.js");
  const record = async (...lines) => {
    const instance = await instantiate(app);
    runInThisContext(`(function work(app) {\n${lines.join("\n")} })`, script)(instance);
    return recordingOf(instance);
  };
  const leak = (bytes, times) => `for (let i = 0; i < ${times}; i++) app._leak(${bytes});`;
  const gains = async (...files) =>
    summaryOf((await ask(["diff", ...files, "--library", "leak", "--library", "^make$"])).findings);
  const before = await record(leak(8000, 1), leak(40, 2));
  const added = await record(leak(16, 3), leak(8000, 1), leak(40, 10));
  assert.deepEqual(await gains(before, added), ["work.js:2 48 3", "work.js:4 320 8"]);
  const resized = await record("", "", leak(8000, 1), leak(100, 4));
  assert.deepEqual(await gains(before, resized), ["work.js:5 320 3"]);
});

test("a finding at a caller also names the line that allocates", async () => {
  const { plain } = await recordBoth(shapesApp(), (instance) => instance._misleading_cycle);
  const atFault = readFileSync(join(PROGRAMS, "leak_shapes.c"), "utf8")
    .split("\n")
    .flatMap((line, i) => (line.endsWith("// at fault") ? i + 1 : []));
  const [{ findings }] = (await ask(["check", plain], 1)).checks;
  assert.deepEqual([...new Set(findings.map(({ frame, via = frame }) => via.line))], atFault);
  const { stdout } = await succeedWith([
    "diff",
    (await shapes()).plain,
    "--from",
    "cycle:1",
    "--limit",
    20,
  ]);
  assert.match(stdout, /at show_tooltip \(leak_shapes.c:\d+\) via label \(leak_shapes.c:\d+\), /);
  assert.match(stdout, /at flush_queue \(leak_shapes.c:\d+\), /);
});

test("--library leaves embind objects their classes", async () => {
  const { plain } = await classes();
  const [{ findings }] = (await ask(["check", plain, "--library", "leak_classes.cpp"], 1)).checks;
  const withoutSizes = (summaries) => summaries.map((each) => each.replace(/ \d+ \d+/, ""));
  assert.deepEqual(
    withoutSizes(summaryOf(findings.filter((each) => each.class))),
    withoutSizes(marked("leak_classes.cjs")),
  );
});

test("the suppressions of a finding hide it, with its objects, and no other", async () => {
  const { plain } = await classes();
  const [{ findings }, objects] = (await ask(["check", plain], 1)).checks;
  const without = (hidden, status) => {
    const lines = hidden.flatMap(({ suppressions }) => suppressions);
    return ask(["check", plain, "--suppressions", saved("leaks.txt", lines.join("\n"))], status);
  };
  const { checks, unusedSuppressions } = await without(findings.slice(0, 1), 1);
  assert.deepEqual(summaryOf(checks[0].findings), summaryOf(findings.slice(1)));
  assert.deepEqual([checks[1].value, checks[1].suppressed], [objects.value - 3, 3]);
  assert.deepEqual(unusedSuppressions, []);
  await without(findings, 0);
});

test("--library moves a finding to the library's callers", async () => {
  const { plain } = await shapes();
  const flags = ["--library", "flush_*", "--focus", "flush_queue"];
  const [{ findings }] = (await ask(["check", plain, ...flags], 1)).checks;
  assert.deepEqual(findings.map(({ frame, bytes }) => `${frame.name} ${bytes}`).sort(), [
    "on_click 11",
    "on_key 11",
  ]);
});

test("--by adds up lines, functions and classes", async () => {
  const rows = async (file, key, ...flags) =>
    Object.fromEntries(
      (await ask(["diff", file, "--from", "cycle:1", ...flags])).stacks.map((row) => [
        key(row),
        row.net / (CYCLES - 1),
      ]),
    );
  const { plain } = await shapes();
  const draw = ["--focus", "draw_frame", "--library", "xmalloc"];
  const lines = await rows(plain, ({ frame }) => frame.line, "--by", "line", ...draw);
  assert.deepEqual(Object.values(lines), [1000, 2000]);
  const { stdout } = await succeedWith(["top", plain, "--by", "function", ...draw]);
  assert.match(stdout, /in 1 function.*\n +30,000 +20 +100\.0% +draw_frame\n$/s);
  assert.deepEqual(await rows((await classes()).plain, (row) => row.class, "--by", "class"), {
    Mesh: 1824 + 408 + 600,
    Texture: 904,
    Light: 16 + 140,
    Box: 48 + 96,
    IntList: 32 + 32,
    null: 8 + 42 + 240,
  });
});

test("the test helper reports findings, and takes `library`", async () => {
  const module = await instantiate(classesApp());
  const options = { module, cycles: 4, outputDir: newFolder(), library: "^showShadow$" };
  await assert.rejects(expectNoLeak(cycleOf(module), options), ({ message }) => {
    assert.match(message, /3 Mesh a cycle, made at showThumbnails /);
    assert.match(message, /1 Mesh a cycle, made at cycle /);
    return true;
  });
  const { checks } = await ask(
    ["check", join(options.outputDir, "heap-1.emheap"), "--max-unreachable", 0],
    1,
  );
  assert.ok(
    summaryOf(checks[0].findings, 5).includes(CLASS_LEAKS.find((each) => each.endsWith(" 608 3"))),
  );
});

test("two files of one name are printed, and suppressed, apart", async () => {
  const app = await libraryApp();
  const folder = newFolder();
  for (const [part, bytes] of Object.entries({ toolbar: 100, bar: 30 })) {
    mkdirSync(join(folder, part));
    const source = `module.exports = function mount(app) { app._leak(${bytes}); };`;
    writeFileSync(join(folder, part, "index.cjs"), source);
  }
  const instance = await instantiate(app);
  for (let i = 0; i < CYCLES; i++) {
    for (const part of ["toolbar", "bar"]) require(join(folder, part, "index.cjs"))(instance);
    instance.emheap.mark("cycle");
  }
  const file = recordingOf(instance);
  const flags = ["--library", "leak"];
  const { stdout } = await emheap(["check", file, ...flags]);
  assert.match(stdout, /at mount \(toolbar\/index.cjs:1\).*at mount \(bar\/index.cjs:1\)/s);
  const [{ findings }] = (await ask(["check", file, ...flags], 1)).checks;
  const suppressions = saved("leaks.txt", findings[1].suppressions.join("\n"));
  const [{ value }] = (await ask(["check", file, "--suppressions", suppressions], 1)).checks;
  assert.equal(value, 100);
});
