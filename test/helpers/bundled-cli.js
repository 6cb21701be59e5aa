// The `emheap` command as one file. The tests start it more than a thousand times, and Node takes
// longer to load its hundred modules than to run most commands. test/compat, test/docs and
// test/package start js/cli/main.js itself.
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, SHARED } from "./build.js";

const plugin = {
  name: "as in the checkout",
  setup(bundler) {
    // Each module finds its neighbours from its own URL.
    bundler.onLoad({ filter: /\.js$/, namespace: "file" }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(
        "import.meta.url",
        JSON.stringify(pathToFileURL(path)),
      ),
    }));
    // An import of one of Node's modules would load all of its lazy parts, and require() does not.
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "required" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

async function bundle() {
  const path = join(SHARED, "emheap.mjs");
  if (existsSync(path)) return path;
  const { build } = await import("esbuild");
  const outfile = `${path}.${process.pid}`;
  await build({
    entryPoints: [join(ROOT, "js/cli/main.js")],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
    banner: {
      js: 'const require = (await import("node:module")).createRequire(import.meta.url);',
    },
    plugins: [plugin],
  });
  renameSync(outfile, path);
  return path;
}

let bundled;

/** Resolves to its path. It is made once in each run of the tests. */
export const bundledCli = () => (bundled ??= bundle());
