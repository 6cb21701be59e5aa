import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, renameSync } from "node:fs";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { InputError } from "../analysis/errors.js";

// An app that is busy in wasm handles no signal. What it has recorded is already in the file.
const PATIENCE_MS = 2000;

/** @type {import("./types.js").Runner} */
export async function runNode(job, stop, tell) {
  const flags = ["--expose-gc", "--import", new URL("node-preload.js", import.meta.url).href];
  if (job.cpu) flags.push("--cpu-prof", `--cpu-prof-dir=${dirname(job.cpu)}`);
  const child = spawn(process.execPath, [...flags, job.target, ...job.parameters], {
    env: {
      ...process.env,
      EMHEAP_OUT: join(job.folder, "run.emheap"),
      EMHEAP_RUN: JSON.stringify(job),
    },
    stdio: ["inherit", "inherit", "inherit", "pipe"],
  });
  let badInput;
  createInterface(/** @type {import("node:stream").Readable} */ (child.stdio[3])).on(
    "line",
    (line) => {
      const news = JSON.parse(line);
      badInput = news.badInput;
      tell(news);
    },
  );
  stop.addEventListener("abort", () => {
    child.kill("SIGTERM");
    setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS).unref();
  });
  const [status, signal] = await once(child, "close");
  if (badInput) throw new InputError(badInput);
  // Each of its threads writes a CPU profile, with the thread's number in the name.
  const main =
    job.cpu && readdirSync(dirname(job.cpu)).find((name) => name.includes(`.${child.pid}.0.`));
  if (job.cpu && main) renameSync(join(dirname(job.cpu), main), job.cpu);
  return status ?? 128 + constants.signals[/** @type {NodeJS.Signals} */ (signal)];
}
