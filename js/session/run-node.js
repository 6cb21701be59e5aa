// Records a Node program, in a child process that loads node-preload.js first.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, renameSync, watch } from "node:fs";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { InputError } from "../analysis/errors.js";
import { isRunning } from "../bridge/exit-path.js";

const ATTACH = fileURLToPath(new URL("../../dist/attach.cjs", import.meta.url));

// An app that is busy in wasm handles no signal, and is killed after this long. What it has recorded
// is already in the file.
const KILL_AFTER_MS = 2000;

// How long the app's child processes get to end their recordings, once the app itself has ended.
const CHILDREN_TIMEOUT_MS = 2000;

/**
 * A child process's id is in the name of its recording.
 * @param {string} folder
 */
async function waitForChildren(folder) {
  const pids = () => readdirSync(folder).flatMap((name) => /^run-pid(\d+)/.exec(name)?.[1] ?? []);
  const deadline = Date.now() + CHILDREN_TIMEOUT_MS;
  while (pids().map(Number).some(isRunning) && Date.now() < deadline) await sleep(20);
}

/** @type {import("./types.js").Runner} */
export async function runNode(job, stop, onProgress) {
  const flags = ["--expose-gc", "--import", new URL("node-preload.js", import.meta.url).href];
  if (job.attach) flags.push("--require", ATTACH);
  if (job.cpu) flags.push("--cpu-prof", `--cpu-prof-dir=${dirname(job.cpu)}`);
  const child = spawn(process.execPath, [...flags, job.target, ...job.parameters], {
    env: {
      ...process.env,
      EMHEAP_OUT: join(job.folder, "run.emheap"),
      EMHEAP_RUN: JSON.stringify(job),
    },
    stdio: ["inherit", "inherit", "inherit", "pipe", "pipe"],
  });
  let badInput;
  createInterface(/** @type {import("node:stream").Readable} */ (child.stdio[3])).on(
    "line",
    (line) => {
      const message = JSON.parse(line);
      badInput ??= message.badInput;
      onProgress(message);
    },
  );
  // An instance in a worker or a child process has no agent to say that it has started.
  const watcher = watch(job.folder, (_, name) => {
    if (name?.startsWith("run")) onProgress({ started: true });
  });
  stop.addEventListener("abort", () => {
    // Closing this pipe stands for SIGTERM, which on Windows ends a process before any handler runs.
    child.stdio[4]?.destroy();
    setTimeout(() => child.kill("SIGKILL"), KILL_AFTER_MS).unref();
  });
  const [status, signal] = await once(child, "close");
  watcher.close();
  if (badInput) throw new InputError(badInput);
  if (signal && !stop.aborted) onProgress({ failure: `the process was killed by ${signal}` });
  await waitForChildren(job.folder);
  // Node writes a CPU profile for each thread, with the thread's number in the name. The main one is 0.
  const main =
    job.cpu && readdirSync(dirname(job.cpu)).find((name) => name.includes(`.${child.pid}.0.`));
  if (job.cpu && main) renameSync(join(dirname(job.cpu), main), job.cpu);
  return status ?? 128 + constants.signals[/** @type {NodeJS.Signals} */ (signal)];
}
