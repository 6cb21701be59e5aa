// emheap run, on programs for Node.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkApp } from "./support/app.js";
import { startEmheap } from "./support/background.js";
import { ask, emheap, readTables } from "./support/emheap.js";
import { assertHas, isList, only } from "./support/expect.js";
import { downloadName, parseJson } from "./support/formats.js";
import { portFlag } from "./support/link.js";
import { newFolder } from "./support/process.js";

const cwd = await linkApp([portFlag("banner=false")], {
  // main.cjs SIZE STATUS: two instances, and a pause that automatic snapshots can fall into.
  "main.cjs": `const [size, status] = process.argv.slice(2).map(Number);
    (async () => {
      (await require("./app.js")())._take(size);
      (await require("./app.js")())._take(2 * size);
      setTimeout(() => process.exit(status), 400);
    })();`,
  "forever.mjs": `import create from "./app.js";
    const app = await create();
    app._take(900);
    app.emheap.mark("started");
    console.log("it has started");
    setInterval(() => {}, 1000);`,
  "scenario.mjs": `export const setup = (app) => app._take_many(1, 500);
    export default async (app, { cycle }) => { app._take(100 * cycle); };`,
});

const run = (words, options) => emheap(["run", ...words.split(" ")], { cwd, ...options });
const totalOf = async (file) => (await ask(["top", file], { cwd })).total;
const snapshotsOf = async (file) =>
  (await readTables(join(cwd, file), { snapshots: "label live_bytes" })).snapshots;

test("--scenario and --cycles, on a MODULARIZE build, and the heap graph at the end", async () => {
  await run("app.js --scenario scenario.mjs --cycles 3 --out cycles.emheap --interval 0");
  assert.deepEqual(
    (await snapshotsOf("cycles.emheap")).map(({ label, live_bytes }) => [label, live_bytes]),
    [
      ["cycles-start", 500],
      ["cycle", 500 + 100],
      ["cycle", 600 + 200],
      ["cycle", 800 + 300],
      ["exit", 1100],
    ],
  );
  assertHas(await ask(["retainers", "cycles.emheap", "--focus", "take_many"], { cwd }), {
    snapshot: { label: "exit" },
    totals: { unreachable: { blocks: 1, bytes: 500 } },
  });
});

test("arguments, the app's status, a second instance, --interval and --cpu", async () => {
  await run("main.cjs --out two.emheap --interval 20 --timeout 0 --cpu a.cpuprofile -- 300 7", {
    status: 7,
  });
  const snapshots = await snapshotsOf("two.emheap");
  assertHas(
    snapshots.findLast(({ label }) => label === null),
    { live_bytes: 300 },
  );
  assert.equal(await totalOf("two-2.emheap"), 2 * 300);
  assertHas(parseJson(readFileSync(join(cwd, "a.cpuprofile"))), { nodes: isList, samples: isList });
});

test("--duration ends well, and without --out the name is a download's", async () => {
  const folder = newFolder();
  await emheap(["run", join(cwd, "forever.mjs"), "--duration", 4], { cwd: folder });
  const name = only(readdirSync(folder), (each) => downloadName("recording").test(each));
  assert.equal(await totalOf(join(folder, name)), 900);
});

test("--timeout exits with 124", async () => {
  await run("forever.mjs --timeout 1 --out late.emheap", { status: 124 });
});

test("Ctrl+C keeps what was recorded", async (t) => {
  const command = startEmheap(t, ["run", "forever.mjs", "--out", "stopped.emheap"], cwd);
  await command.waitFor(/it has started/);
  await command.interrupt();
  assert.equal(await totalOf("stopped.emheap"), 900);
});
