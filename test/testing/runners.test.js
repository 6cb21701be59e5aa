// "emheap/test" in users' projects, under each test runner and in both kinds of module.
import assert from "node:assert/strict";
import { cpSync, readdirSync, symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { libraryApp } from "../helpers/apps.js";
import { executeNode, ROOT } from "../helpers/build.js";
import { ask, once } from "../helpers/cli.js";
import { linkedProject } from "../helpers/install.js";
import { testVariants } from "../helpers/variants.js";

// scripts/setup.sh installs these.
const PACKAGES = join(ROOT, ".toolchain/test-runners/node_modules");
const VITEST = [join(PACKAGES, "vitest/vitest.mjs"), "run", "--globals", "--testTimeout=100000"];
const JEST = [join(PACKAGES, "jest/bin/jest.js"), "--no-cache", "--testTimeout=100000"];

const vitest = (pool) => ({
  command: [...VITEST, `--pool=${pool}`],
  fakeTimers: "vi.useFakeTimers()",
  summary: /Tests +1 failed \| 3 passed/,
});
const jest = (...command) => ({
  command,
  imports: { ESM: { jest: "@jest/globals" } },
  fakeTimers: "jest.useFakeTimers()",
  summary: /Tests: +1 failed, 3 passed/,
});
const NODE_IMPORTS = { test: "node:test", mock: "node:test" };

/** Each gets whether the test file is an ES module. */
const RUNNERS = {
  "node:test": () => ({
    command: ["--test", "--test-reporter=spec"],
    imports: { ESM: NODE_IMPORTS, CommonJS: NODE_IMPORTS },
    fakeTimers: "mock.timers.enable()",
    summary: /pass 3\n.* fail 1\n/,
  }),
  Vitest: () => vitest("forks"),
  "Vitest with threads": () => vitest("threads"),
  "Vitest with vmThreads": () => vitest("vmThreads"),
  Jest: (isEsm) => jest(...(isEsm ? ["--experimental-vm-modules"] : []), ...JEST),
  "Jest with jsdom": (isEsm) =>
    jest(...(isEsm ? ["--experimental-vm-modules"] : []), ...JEST, "--env=jsdom"),
};

const TESTS = `let app;
test("a module that the first action starts", async () => {
  await expectNoLeak(async () => {
    app ??= await create();
    app._release(app._leak(64));
  });
});
test("a leak", async () => {
  await expectNoLeak(function forgetful() {
    app._leak(700); // the line
  });
});
test("instances that are dropped", async () => {
  await expectNoLeak(async () => void (await create()), { cycles: 3 });
});
test("a finalizer, under fake timers", async () => {
  FAKE_TIMERS;
  const finalizers = new FinalizationRegistry(app._release);
  await expectNoLeak(() => finalizers.register({}, app._leak(900)), { module: app, cycles: 3 });
});`;

const library = once(() => libraryApp());

/** Runners treat a linked package as the project's own code, so this one has a copy. */
async function projectWith(files) {
  const cwd = linkedProject(files);
  const installed = join(cwd, "node_modules/emheap");
  unlinkSync(installed);
  for (const path of ["package.json", "js", "dist"])
    cpSync(join(ROOT, path), join(installed, path), { recursive: true });
  const { script, wasm } = await library();
  cpSync(script, join(cwd, "app.cjs"));
  cpSync(wasm, join(cwd, "app.wasm"));
  return cwd;
}

testVariants(
  "emheap/test",
  {
    name: { test: ["node:test"], matrix: Object.keys(RUNNERS).slice(1) },
    kind: { test: ["ESM", "CommonJS"] },
  },
  async ({ name, kind }) => {
    const isEsm = kind === "ESM";
    const { command, imports, fakeTimers, summary } = RUNNERS[name](isEsm);
    const load = (what, from) =>
      isEsm ? `import ${what} from "${from}";` : `const ${what} = require("${from}");`;
    const text = [
      ...Object.entries(imports?.[kind] ?? {}).map(([what, from]) => load(`{ ${what} }`, from)),
      load("{ expectNoLeak }", "emheap/test"),
      load("create", "./app.cjs"),
      TESTS.replace("FAKE_TIMERS", fakeTimers),
    ].join("\n");
    const cwd = await projectWith({
      "package.json": JSON.stringify({ type: isEsm ? "module" : "commonjs" }),
      "heap.test.js": text,
    });
    if (name.includes("jsdom")) {
      const path = "jest-environment-jsdom";
      symlinkSync(join(PACKAGES, path), join(cwd, "node_modules", path));
    }

    const env = { NODE_TEST_CONTEXT: undefined, FORCE_COLOR: undefined, NO_COLOR: "1" };
    const { status, stdout, stderr } = await executeNode(command, { cwd, env });
    const output = stdout + stderr;
    assert.equal(status, 1, output);
    assert.match(output, summary);
    const line = text.split("\n").findIndex((each) => each.endsWith("// the line")) + 1;
    assert.match(output, /Growth over 10 cycles: 700 bytes a cycle/);
    assert.match(output, new RegExp(`leak\\n +forgetful \\(heap.test.js:${line}\\)\\n +To supp`));
    assert.match(output, /Up to 900 bytes waited for a finalizer/);
    assert.match(output, /The recording is in emheap-recordings.heap-1.emheap/);
    assert.deepEqual(readdirSync(join(cwd, "emheap-recordings")), ["heap-1.emheap"]);
    const { checks } = await ask(["check", join(cwd, "emheap-recordings/heap-1.emheap")], 1);
    assert.equal(checks[0].value, 700);
  },
);
