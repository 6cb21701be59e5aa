// Links the programs in programs/ with the package under test, and records their stories.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { newProject, PACKAGE } from "../support/emheap.js";
import { emcc, portFlag } from "../support/link.js";
import { node } from "../support/process.js";

export const SOURCES = fileURLToPath(new URL("programs", import.meta.url));

/** The path of a file that the release saved. */
export const saved = (name) => fileURLToPath(new URL(`0.1.0/${name}`, import.meta.url));

const GROWING = ["-sALLOW_MEMORY_GROWTH", "-sINITIAL_MEMORY=16MB", "-sMAXIMUM_MEMORY=64MB"];
const EDITOR = ["editor.c", "-g", portFlag()];
const SPACE = ["space.c", ...GROWING, portFlag()];

/** The arguments for emcc of each story in programs/stories.js. */
export const BUILDS = {
  leaky: EDITOR,
  clean: EDITOR,
  "high-water": SPACE,
  fragmented: SPACE,
  "out-of-memory": SPACE,
  sampled: ["space.c", ...GROWING, portFlag("sample=4KB")],
  untracked: ["space.c", ...GROWING, portFlag("budget=256KB")],
  interval: ["space.c", ...GROWING, portFlag("interval=20")],
  threads: ["threads.c", "-pthread", "-sPTHREAD_POOL_SIZE=2", portFlag()],
  outside: [
    ...["outside.cpp", "-lembind", "-lGL", "-sFORCE_FILESYSTEM", "-sEXPORTED_FUNCTIONS=_malloc"],
    ...["-sEXPORTED_RUNTIME_METHODS=FS,stackAlloc,HEAPU8", portFlag()],
  ],
};

const folders = new Map();

async function link(build) {
  const folder = newProject();
  cpSync(SOURCES, folder, { recursive: true });
  const neutralPaths = [`-ffile-prefix-map=${folder}=.`, `-ffile-prefix-map=${PACKAGE}=emheap`];
  await emcc([...build, ...neutralPaths, "-sMODULARIZE", "-o", "app.js"], folder);
  return folder;
}

/** Returns the recording's path. A download of each of `formats` is left beside it. */
export async function record(story, formats = []) {
  const build = BUILDS[story];
  if (!folders.has(build)) folders.set(build, link(build));
  const cwd = await folders.get(build);
  const path = join(cwd, `${story}.emheap`);
  await node(["play.cjs", story, ...formats], { cwd, env: { EMHEAP_OUT: path } });
  return path;
}
