import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { libraryApp } from "../helpers/apps.js";
import { CLI, sql } from "../helpers/cli.js";

// On Windows, any signal that is sent to a child ends it at once.
const AS_ON_WINDOWS = `const { prototype } = require("node:child_process").ChildProcess;
  const { kill } = prototype;
  prototype.kill = function () { return kill.call(this, "SIGKILL"); };`;

test("a Node app that is stopped gets its last snapshot, even with no signals", async () => {
  const { folder } = await libraryApp();
  writeFileSync(`${folder}/windows.cjs`, AS_ON_WINDOWS);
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
