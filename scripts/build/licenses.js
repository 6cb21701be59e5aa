// Writes dist/licenses.txt: the licence of everything in dist/ that others wrote.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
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

// Puppeteer's packages lack the text of their licence, Apache 2.0. Their dependency has it.
const PUPPETEER_LICENSE = "node_modules/chromium-bidi/LICENSE";

/** @param {string[]} path from the checkout's root */
const read = (...path) => readFileSync(resolve(ROOT, ...path), "utf8");

/**
 * @param {string} title
 * @param {string} license
 */
const section = (title, license) => `==== ${title} ====\n\n${license.trim()}\n`;

/** @param {string} folder */
function packageLicense(folder) {
  const { name, version, author } = JSON.parse(read(folder, "package.json"));
  const title = `${name} ${version}`;
  if (name.includes("puppeteer")) return section(`${title}, by ${author}`, read(PUPPETEER_LICENSE));
  const file = readdirSync(resolve(ROOT, folder)).find((name) => /^license/i.test(name));
  if (!file) throw new Error(`${folder} has no licence`);
  return section(title, read(folder, file));
}

/**
 * Puppeteer has its own copies of some libraries. Each starts with its licence, in a comment.
 * @param {string} path
 */
function copiedLicense(path) {
  const name = /puppeteer-core\/.*\/third_party\/([^/]+)/.exec(path)?.[1];
  return name ? section(`${name}, in Puppeteer`, read(path).split("*/")[0].replace("/**", "")) : [];
}

async function npmLicenses() {
  const inputs = await listInputs();
  const folders = inputs.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...[...new Set(folders)].sort().map(packageLicense), ...inputs.flatMap(copiedLicense)];
}

async function emscriptenLicenses() {
  const root = await emscriptenRoot();
  return Object.entries(LINKED_LIBRARIES).flatMap(([name, path]) => {
    if (existsSync(join(root, path))) return section(name, read(root, path));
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
