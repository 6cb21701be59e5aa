// `emheap run`, in a process whose system calls are made to act as they do on Windows.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { libraryApp } from "../helpers/apps.js";
import { executeNode } from "../helpers/build.js";
import { CLI, sql } from "../helpers/cli.js";

// On Windows, any signal that is sent to a child ends it at once.
const NO_SIGNALS = `const { prototype } = require("node:child_process").ChildProcess;
  const { kill } = prototype;
  prototype.kill = function () { return kill.call(this, "SIGKILL"); };`;

test("a Node app that is stopped gets its last snapshot, even with no signals", async () => {
  const { folder } = await libraryApp();
  writeFileSync(`${folder}/windows.cjs`, NO_SIGNALS);
  writeFileSync(
    `${folder}/main.cjs`,
    `require("./app.js")().then((app) => {
      app._leak(111);
      process.on("SIGTERM", () => { app._leak(222); process.exit(); });
      setInterval(() => {}, 1000);
      console.log("ready");
    });`,
  );
  const run = [CLI, "run", "main.cjs", "--out", "a.emheap", "--interval", "0"];
  const child = spawn(process.execPath, ["--require", "./windows.cjs", ...run], { cwd: folder });
  await once(child.stdout, "data");
  child.kill("SIGINT"); // It stops the app just as --duration does, but only once the app is ready.
  assert.deepEqual(await once(child, "exit"), [130, null]);
  const snapshots = await sql(`${folder}/a.emheap`, "SELECT live_bytes FROM snapshots");
  assert.deepEqual(snapshots.at(-1), { live_bytes: 333 });
});

// On Windows, a rename cannot replace a file that another program has open.
const OUTPUT_IS_OPEN = `const fs = require("node:fs");
  fs.renameSync = () => { throw Object.assign(new Error(), { code: "EPERM" }); };
  require("node:module").syncBuiltinESMExports();`;

test("a recording that cannot replace an open file is kept, and the message says where", async () => {
  const { folder } = await libraryApp();
  writeFileSync(`${folder}/windows.cjs`, OUTPUT_IS_OPEN);
  writeFileSync(`${folder}/main.cjs`, 'require("./app.js")().then((app) => app._leak(111));');
  const run = [CLI, "run", "main.cjs", "--out", "a.emheap"];
  const { status, stderr } = await executeNode(["--require", "./windows.cjs", ...run], {
    cwd: folder,
  });
  assert.equal(status, 2);
  assert.match(stderr, /cannot write a.emheap: .*another program has it open/);
  const snapshots = await sql(/stays in (.*)/.exec(stderr)[1], "SELECT live_bytes FROM snapshots");
  assert.deepEqual(snapshots.at(-1), { live_bytes: 111 });
});
