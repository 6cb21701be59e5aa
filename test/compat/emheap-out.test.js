// EMHEAP_OUT: the file that a Node process writes as it ends.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkApp } from "./support/app.js";
import { assertExport, EXTENSIONS } from "./support/formats.js";
import { portFlag } from "./support/link.js";
import { execute, newFolder, node } from "./support/process.js";

const app = join(await linkApp([portFlag()]), "app.js");

/** Runs `code` after an instance, `app`, has taken 3,000 bytes. */
const script = (code = "") => [
  "-e",
  `const create = require(${JSON.stringify(app)});
  create().then(async (app) => { app._take_many(3, 1000); ${code} })`,
];

/** Returns a function that reads from the run's folder, and the names of the files there. */
async function runWith(out, code, status = 0) {
  const cwd = newFolder();
  await node(script(code), { cwd, env: { EMHEAP_OUT: out }, status });
  return { read: (name = out) => readFileSync(join(cwd, name)), names: readdirSync(cwd) };
}

test("the extension picks the format", async () => {
  for (const [format, extension] of Object.entries(EXTENSIONS)) {
    const { read } = await runWith(`heap${extension}`);
    await assertExport(format, read(), { take_many: 3000 });
  }
});

test("it is written at an exit, which keeps its status", async () => {
  const { read } = await runWith("heap.folded", "process.exit(7)", 7);
  await assertExport("collapsed", read(), { take_many: 3000 });
});

test("it is written when the app aborts for lack of memory, and the API still works", async () => {
  const cwd = newFolder();
  const code = `app.emheap.on("out-of-memory", (event) => console.log(event.aborting));
    try { app._take(1e9); } finally { console.log(JSON.parse(getSnapshotJson()).liveBytes); }`;
  const options = { cwd, env: { EMHEAP_OUT: "heap.folded" } };
  const { status, stdout } = await execute(process.execPath, script(code), options);
  assert.notEqual(status, 0);
  assert.equal(stdout, "true\n3000\n");
  await assertExport("collapsed", readFileSync(join(cwd, "heap.folded")), { take_many: 3000 });
});

test("a second instance, and one in a worker, have files of their own", async () => {
  const inWorker = `require(${JSON.stringify(app)})().then((app) => app._take(30))`;
  const { read } = await runWith(
    "heap.speedscope.json",
    `(await create())._take(20);
    new (require("node:worker_threads").Worker)(${JSON.stringify(inWorker)}, { eval: true });`,
  );
  await assertExport("speedscope", read(), { take_many: 3000, take: 0 });
  await assertExport("speedscope", read("heap-2.speedscope.json"), { take_many: 0, take: 20 });
  await assertExport("speedscope", read("heap-worker1.speedscope.json"), { take: 30 });
});

test("an unknown extension or a missing folder ends the process with status 2", async () => {
  for (const out of ["heap.unknown", "missing/heap.pb"]) {
    assert.deepEqual((await runWith(out, "", 2)).names, []);
  }
});
