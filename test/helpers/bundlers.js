// Builds programs/typescript with real bundlers, and checks the frames of its profile.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { libraryApp } from "./apps.js";
import { executeNode, PROGRAMS, ROOT } from "./build.js";
import { once } from "./cli.js";
import { linkedProject } from "./install.js";

// scripts/setup.sh installs these.
const PACKAGES = join(ROOT, ".toolchain/bundlers/node_modules");
export const loadVite = () => import(join(PACKAGES, "vite/dist/node/index.js"));

const library = once(() => libraryApp());

// The module's script is not bundled, and defines the global `create` in a page.
const FILES = {
  "node_modules/helper/package.json": '{"name": "helper", "type": "module", "main": "index.js"}',
  "node_modules/helper/index.js": "export function keepForever(app) {\n  app._leak(301);\n}\n",
  "src/node.ts": `import { work } from "./main.js";
    require("../public/app.js")().then(work);`,
  "src/page.ts": `import { work } from "./main.js";
    create().then(async (app) => {
      await work(app);
      Object.assign(window, { work: () => work(app) });
      document.title = "ready";
    });`,
  "index.html": '<script src="/app.js"></script><script type="module" src="/src/page.ts"></script>',
};

/** A new project, with the sources in src/ and the module in public/. */
export async function typescriptProject() {
  const root = linkedProject();
  cpSync(join(PROGRAMS, "typescript"), join(root, "src"), { recursive: true });
  cpSync((await library()).folder, join(root, "public"), { recursive: true });
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

/** Makes dist/ a site whose page loads the script. */
function publish(root, script) {
  cpSync(join(root, "public"), join(root, "dist"), { recursive: true });
  const page = FILES["index.html"].replace("/src/page.ts", script);
  writeFileSync(join(root, "dist/index.html"), page);
  return join(root, "dist/index.html");
}

/**
 * Each takes a project, "node" or "page", and "inline", "linked" or "hidden". It writes dist/, and
 * returns what to run.
 */
export const BUNDLERS = {
  async esbuild(root, host, map, more = {}) {
    const { metafile } = await esbuild.build({
      absWorkingDir: root,
      entryPoints: [`src/${host}.ts`],
      entryNames: "[name]-[hash]",
      outdir: "dist",
      bundle: true,
      minify: true,
      metafile: true,
      external: ["../public/app.js"],
      platform: host === "node" ? "node" : "browser",
      sourcemap: { inline: "inline", linked: "linked", hidden: "external" }[map],
      ...more,
    });
    const script = Object.keys(metafile.outputs).find((path) => path.endsWith(".js"));
    return host === "node" ? join(root, script) : publish(root, script.slice("dist".length));
  },

  async Vite(root, _, map) {
    const build = { sourcemap: map === "linked" || map };
    await (await loadVite()).build({ root, logLevel: "silent", build });
    return join(root, "dist/index.html");
  },

  // Its maps do not hold the sources.
  async tsc(root, _, map, outDir = "dist", module = "commonjs") {
    const flags = `--noCheck --target es2022 --module ${module} --outDir ${outDir}`.split(" ");
    const { status, stdout } = await executeNode(
      [
        join(ROOT, "node_modules/typescript/bin/tsc"),
        ...["src/node.ts", "src/page.ts", ...flags],
        map === "inline" ? "--inlineSourceMap" : "--sourceMap",
      ],
      { cwd: root },
    );
    assert.equal(status, 0, stdout);
    // Node 20 cannot require an ES module.
    if (module === "commonjs") {
      writeFileSync(join(root, "node_modules/helper/package.json"), "{}");
      const text = FILES["node_modules/helper/index.js"].replace("export", "exports.keepForever =");
      writeFileSync(join(root, "node_modules/helper/index.js"), text);
    }
    return join(root, outDir, "node.js");
  },

  async webpack(root, host, map, more = {}) {
    await BUNDLERS.tsc(root, host, "linked", "compiled", "esnext");
    const webpack = createRequire(import.meta.url)(join(PACKAGES, "webpack"));
    const stats = await promisify(webpack)({
      context: root,
      mode: "production",
      target: host === "node" ? "node" : "web",
      entry: `./compiled/${host}.js`,
      output: { path: join(root, "dist"), filename: "bundle.js" },
      externals: { "../public/app.js": "commonjs ../public/app.js" },
      module: { rules: [{ test: /\.js$/, loader: join(PACKAGES, "source-map-loader") }] },
      devtool: map === "linked" ? "source-map" : `${map}-source-map`,
      ...more,
    });
    assert.ok(!stats.hasErrors(), stats.toString());
    return host === "node" ? join(root, "dist/bundle.js") : publish(root, "/bundle.js");
  },
};

/** Each line of the program, with its "file:line". */
const LINES = ["main.ts", "scene.ts"].flatMap((file) =>
  readFileSync(join(PROGRAMS, "typescript", file), "utf8")
    .split("\n")
    .map((text, i) => ({ text, place: `${file}:${i + 1}` })),
);

export const placeOfComment = (comment) =>
  LINES.find(({ text }) => text.endsWith(`// ${comment}`)).place;

/** The JavaScript frames of the stack whose blocks have this size, in a result of `top --json`. */
export function scriptFrames({ stacks }, size) {
  const { frames } = stacks.find(({ liveBytes, liveBlocks }) => liveBytes === size * liveBlocks);
  return frames.filter(({ kind }) => kind === "script");
}

export const describeFrames = (frames) =>
  frames.map(({ name, file, line }) => `${name} (${file.replace(/^(.*\/)?src\//, "")}:${line})`);

/** Asserts that `top --json` has each block at its own function and line. */
export function assertOriginalFrames(top, { hasAwaits = true } = {}) {
  const leaks = LINES.flatMap(({ text, place }) => {
    const [, size, name] = /\/\/ (\d+) (.*)/.exec(text) ?? [];
    return size ? [[Number(size), `${name} (${place})`]] : [];
  });
  assert.equal(leaks.length, 13);
  const stackOf = (size) => describeFrames(scriptFrames(top, size));
  assert.deepEqual(
    leaks.map(([size]) => [size, stackOf(size)[0]]),
    leaks,
  );
  assert.match(stackOf(301)[0], /^keepForever \((.*\/)?node_modules\/helper\/index\.js:2\)$/);
  if (hasAwaits)
    assert.equal(stackOf(106)[1], `refreshSidebar (${placeOfComment("awaits the preview")})`);
}
