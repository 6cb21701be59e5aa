// The C header, the JS API and EMHEAP_OUT, under Node.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { build, execute, newFolder, PROGRAMS, ROOT, run, succeed } from "./helpers/build.js";
import { Profile, parseJson } from "./helpers/profile.js";

const ENDINGS = ["return", "exit", "abort", "trap", "full"];

for (const flags of [["-O0"], ["-O0", "-sEXIT_RUNTIME"], ["-O3", "-sABORT_ON_WASM_EXCEPTIONS"]]) {
  test(`EMHEAP_OUT is written however the process ends: ${flags.join(" ")}`, async () => {
    const app = await build("endings.c", { flags });
    const plain = await build("endings.c", { flags, options: null });
    for (const ending of ENDINGS) {
      const { status } = await execute(process.execPath, [plain.script, ending]);
      assert.equal(status === 0, ending === "return");
      const { profile } = await run(app, [ending], { status });
      const held = profile.stacks().get("main;finish;malloc");
      assert.equal(held % 1_000_000, 1234);
      assert.equal(held > 10_000_000, ending === "full");
      const exited = flags.includes("-sEXIT_RUNTIME") && ["return", "exit"].includes(ending);
      assert.equal(profile.under(/at_exit;malloc$/), exited ? 55 : 0);
    }
  });
}

test("EMHEAP_OUT picks the format by extension, and refuses early what cannot work", async () => {
  const app = await build("every_function.c", {
    flags: ["-sEXPORTED_FUNCTIONS=_main,_malloc"],
    options: "banner=false",
  });
  const runWith = (path) =>
    execute(process.execPath, [app.script], { env: { EMHEAP_OUT: path }, cwd: app.folder });

  assert.deepEqual(await runWith("a b.perfview.json"), { status: 0, stdout: "", stderr: "" });
  const file = parseJson(readFileSync(`${app.folder}/a b.perfview.json`));
  assert.deepEqual(file.Samples[0], { Stack: ["mmap", "main"], Metric: 70001 });
  assert.equal(file.Samples.length, 11);
  assert.deepEqual(file.StackSource.Samples, file.Samples.toReversed());

  mkdirSync(`${app.folder}/taken.speedscope.json`);
  const failures = {
    "heap.txt": /"heap.txt" names no known format. The formats are speedscope \(.speedscope.json\)/,
    "missing/heap.speedscope.json": /There is no folder .*missing/,
    "taken.speedscope.json": /taken.speedscope.json is a folder/,
  };
  for (const [path, message] of Object.entries(failures)) {
    const { status, stderr } = await runWith(path);
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.equal(stderr.trim().split("\n").length, 1);
  }
  assert.ok(!readdirSync(app.folder).some((name) => name.endsWith(".partial")));
});

test("one object file works with the flag and without it", async () => {
  const object = `${newFolder()}/header.o`;
  await succeed("emcc", ["-O1", "-c", `${PROGRAMS}/header.c`, `-I${ROOT}include`, "-o", object]);

  const plain = await build(object, { options: null });
  const { stdout: without } = await succeed(process.execPath, [plain.script], {
    cwd: plain.folder,
  });
  assert.equal(
    without,
    "write -1\nunknown extension -1\nno folder -1\nunknown format -1\nrefused -1\n" +
      "stats -1 0 0, shorter 0 7, longer 0\nexport -1, overtaken -1\n",
  );

  const app = await build(object);
  const { stdout, stderr, profile } = await run(app);
  const [lines, exported] = stdout.split(/(?={"\$schema")/);
  assert.equal(
    lines,
    "write 0\nunknown extension -2\nno folder -3\nunknown format -2\nrefused -3\n" +
      "stats 0 4242 1, shorter 4242 7, longer 0\nexport 0, overtaken -4\n",
  );
  assert.match(stderr, /"bmp" names no known format/);
  assert.deepEqual([...new Profile(Buffer.from(exported)).stacks()], [["main;leak;malloc", 4242]]);
  assert.equal(profile.stacks().get("main;collect;realloc"), exported.length + 1);
  assert.equal((await run(app, ["exit from a sink"], { status: 3 })).profile.total(), 4242);
  const written = parseJson(readFileSync(`${app.folder}/from c.PerfView.json`));
  assert.deepEqual(written.Samples, [{ Stack: ["malloc", "leak", "main"], Metric: 4242 }]);
});

test("the header builds natively, as C and as C++", async () => {
  const source = `${newFolder()}/native.c`;
  const body = "emheap_stats s; return emheap_read_stats(&s, sizeof s) != EMHEAP_NOT_LINKED;";
  writeFileSync(source, `#include <emheap.h>\nint main(void) { ${body} }\n`);
  for (const compiler of ["cc", "c++"]) {
    const strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", `-I${ROOT}include`];
    await succeed(compiler, [...strict, source, "-o", `${source}.out`]);
    await succeed(`${source}.out`, []);
  }
});

test("the JS API, under a namespace", async () => {
  const namespace = "Uno.WebAssembly.Bootstrap.EmscriptenMemoryProfilerSupport";
  const flags = ["-O2", "-sMODULARIZE"];
  const app = await build("library.c", { flags, options: `namespace=${namespace}` });
  const { stdout, stderr } = await succeed(process.execPath, [`${PROGRAMS}/api.cjs`, app.script], {
    cwd: app.folder,
  });
  assert.match(stderr, /^\[MemoryProfiler\] .* activated\.$/m);
  assert.ok(stderr.includes(`${namespace}.downloadSnapshot("perfview")`));
  const names = stdout.trim().split("\n");
  assert.match(
    names[0],
    /^memory-profile-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z\.speedscope\.json$/,
  );
  assert.match(names[1], /Z\.PerfView\.json$/);
  const saved = new Profile(readFileSync(`${app.folder}/${names[0]}`));
  assert.equal(saved.under(/(^|;)leak;make;malloc$/), 1000);
});
