// Links programs/published.c without emheap, and runs scripts that use it under "emheap/attach".
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { AS_MODULE, build, executeNode } from "./build.js";
import { ask } from "./cli.js";
import { linkedProject } from "./install.js";

/** At -O3 it has no names, and minified exports. It is node_modules/pkg in the folder `project`. */
export async function publishedApp(more = [], { source = "published.c", ...settings } = {}) {
  const flags = ["-O3", ...AS_MODULE, "-sALLOW_MEMORY_GROWTH", ...more];
  const app = await build(source, { flags, options: null, ...settings });
  const project = linkedProject();
  cpSync(app.folder, `${project}/node_modules/pkg`, { recursive: true });
  return { ...app, project };
}

/**
 * Runs use.cjs in the app's project. `body` is that file from its first line on, as the body of an
 * async function. It has `create`, and `bytes` for the wasm. `value` is what it has returned.
 */
export async function use({ project }, body, { attach = true, status = 0 } = {}) {
  const prelude = `const create = require("pkg/app.js"); ${body.includes("bytes") ? 'const bytes = require("fs").readFileSync("node_modules/pkg/app.wasm");' : ""}`;
  const script = `${prelude} (async () => { ${body}\n})().then((value) => console.log(JSON.stringify(value ?? null)));`;
  writeFileSync(`${project}/use.cjs`, script);
  const file = `${project}/run.emheap`;
  const result = await executeNode([...(attach ? ["--import", "emheap/attach"] : []), "use.cjs"], {
    cwd: project,
    env: { EMHEAP_OUT: file },
  });
  assert.equal(result.status, status, result.stdout + result.stderr);
  return { ...result, file, value: JSON.parse(result.stdout) };
}

/** The frames of the stack that holds so many bytes, leaf first, as "name" or "name:line". */
export async function stackHolding(file, bytes) {
  const { stacks } = await ask(["top", file, "--limit", "0"]);
  const stack = stacks.find(({ liveBytes }) => liveBytes === bytes);
  assert.ok(stack, `no stack has ${bytes} bytes: ${stacks.map(({ liveBytes }) => liveBytes)}`);
  return stack.frames.map(({ name, kind, line }) => (kind === "script" ? `${name}:${line}` : name));
}
