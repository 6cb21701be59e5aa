// The package's types, and those of --emit-tsd, as a strict TypeScript consumer sees them.
import assert from "node:assert/strict";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AS_MODULE, build, executeNode, ROOT } from "../helpers/build.js";
import { linkedProject } from "../helpers/install.js";
import { test, testVariants } from "../helpers/variants.js";

async function assertCompiles(cwd, files, more = {}) {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "node16",
    lib: ["es2023", "dom"],
    types: [],
    ...more,
  };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
  const { status, stdout } = await executeNode([`${ROOT}node_modules/typescript/bin/tsc`], { cwd });
  assert.deepEqual([stdout, status], ["", 0]);
}

// Each @ts-expect-error shows that a type is real, and not `any`.
const USES_TEST = `import { expectNoLeak, type LeakOptions, type LeakResult } from "emheap/test";
export async function main(module: object): Promise<number> {
  const options: LeakOptions = { cycles: 5, warmup: 2, maxGrowth: "2KB", suppressions: [], module };
  const result: LeakResult = await expectNoLeak(async (cycle) => cycle.toFixed(), options);
  // @ts-expect-error
  await expectNoLeak(() => {}, { cycles: "5" });
  // @ts-expect-error
  result.warnings[0].toFixed();
  return result.bytesPerCycle;
}`;

const USES_PAGE = `import { downloadSnapshot } from "emheap/page";
downloadSnapshot();
downloadSnapshot("pprof");
// @ts-expect-error
downloadSnapshot("no such format");`;

const USES_ATTACH = `import "emheap/attach";
globalThis.emheap?.mark("cycle");
// @ts-expect-error
globalThis.emheap?.mark(1);`;

test('"emheap/test" from both kinds of module, "emheap/page" and "emheap/attach"', async () => {
  const files = {
    "a.mts": USES_TEST,
    "b.cts": USES_TEST,
    "c.mts": USES_PAGE,
    "d.mts": USES_ATTACH,
  };
  const cwd = linkedProject(files);
  await assertCompiles(cwd, Object.keys(files));
  await assertCompiles(cwd, ["a.mts", "c.mts"], { module: "esnext", moduleResolution: "bundler" });
});

const USES_MODULE = `import create from "./app.js";
const app = await create();
app._release(app._leak(1));
app.emheap.mark("cycle", { heapGraph: true });
new Blob([app.emheap.exportSnapshot("pprof")]);
app.emheap.on("grow", (event) => event.memoryBytes.toFixed());
// @ts-expect-error
app.emheap.exportSnapshot("no such format");
// @ts-expect-error
app.emheap.mark(1);`;

testVariants(
  "--emit-tsd types Module.emheap",
  { emscripten: { test: ["pinned"], matrix: ["oldest", "newest"] } },
  async ({ emscripten }) => {
    const { folder } = await build("library.c", {
      flags: ["-O1", ...AS_MODULE, "--emit-tsd", "app.d.ts"],
      [emscripten]: true,
    });
    const cwd = linkedProject({
      "package.json": '{"type": "module"}',
      "main.ts": USES_MODULE,
      "both.ts": `import type { Emheap } from "emheap";
        import type { MainModule } from "./app.js";
        export const apiOf = (app: MainModule): Emheap => app.emheap;`,
    });
    copyFileSync(join(folder, "app.d.ts"), join(cwd, "app.d.ts"));
    await assertCompiles(cwd, ["both.ts"]);
    // The file also stands alone, where emheap is not installed.
    rmSync(join(cwd, "node_modules/emheap"));
    await assertCompiles(cwd, ["main.ts"]);
  },
);
