// Attaches to packages as they are published on npm. `make survey` takes the longer list.
import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { newFolder, PROGRAMS, ROOT } from "../helpers/build.js";
import { ask, emheap } from "../helpers/cli.js";

// scripts/setup.sh installs each list in the folder of its name.
const PACKAGES = {
  "wasm-packages": ["sql.js", "opencv-js", "quickjs-emscripten", "draco3d", "web-tree-sitter"],
  "surveyed-packages": [
    ...["box2d-wasm", "canvaskit-wasm", "jolt-physics", "libsodium-wrappers", "libxml2-wasm"],
    ...["manifold-3d", "mpg123-decoder", "mupdf", "pyodide", "rhino3dm", "vscode-oniguruma"],
    ...["wa-sqlite", "wasm-vips", "wasmoon", "yoga-layout"],
  ],
};

const DECLINED = {
  "mpg123-decoder": /no malloc that is plainly/,
  "wasm-vips": /it uses threads/,
  wasmoon: /no malloc that is plainly/,
  "yoga-layout": /no malloc that is plainly/,
};

// Each runPython() keeps about 130 bytes, beside the 100,000 that the script leaks.
const OWN_GROWTH = { pyodide: "1KB" };

const list = process.env.EMHEAP_TEST_SUITE === "survey" ? "surveyed-packages" : "wasm-packages";
const cwd = newFolder();
cpSync(`${PROGRAMS}/packages`, cwd, { recursive: true });
symlinkSync(`${ROOT}.toolchain/${list}/node_modules`, `${cwd}/node_modules`);

async function record(...parameters) {
  const file = `${newFolder()}/run.emheap`;
  const run = ["run", "cycles.mjs", "--attach", "--out", file, "--", ...parameters];
  return { file, ...(await emheap(run, { cwd })) };
}

for (const name of PACKAGES[list].filter((each) => each in DECLINED)) {
  test(`${name} runs untouched`, async () => {
    const { stderr } = await record(name);
    assert.match(stderr, DECLINED[name]);
    assert.match(stderr, /only what a line above has named\.\n$/);
  });
}

for (const name of PACKAGES[list].filter((each) => !(each in DECLINED))) {
  test(`a leak through ${name} is named at its line, and the mended script passes`, async () => {
    const lines = readFileSync(`${cwd}/${name}.mjs`, "utf8").split("\n");
    const leaking = await record(name);
    assert.equal(leaking.status, 0, leaking.stderr);
    const [{ frame }] = (await ask(["check", leaking.file], 1)).checks[0].findings;
    assert.deepEqual(
      [frame.file.split("/").pop(), frame.line],
      [`${name}.mjs`, lines.findIndex((line) => line.endsWith("// leak")) + 1],
    );
    const limit = OWN_GROWTH[name] ?? "0";
    await ask(["check", (await record(name, "mended")).file, "--max-growth", limit]);
  });
}
