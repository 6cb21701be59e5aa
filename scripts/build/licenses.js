// Writes dist/licenses.txt: the licence of everything in dist/ that others wrote.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { listInputs } from "./bundles.js";
import { emscriptenRoot } from "./emcc.js";
import { DIST, ROOT } from "./sources.js";

// emcc links these into the rewriter and the analyzer. The paths are from Emscripten's root.
const LINKED_LIBRARIES = {
  Emscripten: "LICENSE",
  musl: "system/lib/libc/musl/COPYRIGHT",
  "compiler-rt": "system/lib/compiler-rt/LICENSE.TXT",
};

/**
 * @param {string} title
 * @param {string} path of the licence
 */
const section = (title, path) => `==== ${title} ====\n\n${readFileSync(path, "utf8").trim()}\n`;

async function npmLicenses() {
  const folders = (await listInputs()).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)].sort().map((folder) => {
    const manifest = JSON.parse(readFileSync(resolve(ROOT, folder, "package.json"), "utf8"));
    return section(`${manifest.name} ${manifest.version}`, resolve(ROOT, folder, "LICENSE"));
  });
}

async function emscriptenLicenses() {
  const root = await emscriptenRoot();
  return Object.entries(LINKED_LIBRARIES).flatMap(([name, path]) => {
    if (existsSync(join(root, path))) return section(name, join(root, path));
    // A Linux distribution may keep the licences elsewhere, which must not stop a user's install.
    console.error(`build: ${join(root, path)} is missing. Do not publish this build.`);
    return [];
  });
}

export async function collectLicenses() {
  const sections = [...(await npmLicenses()), ...(await emscriptenLicenses())];
  const heading = "The files in this folder include code from these projects.\n";
  writeFileSync(join(DIST, "licenses.txt"), [heading, ...sections].join("\n"));
}
