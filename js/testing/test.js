// The entry point "emheap/test": the leak check for any test runner under Node. test.d.cts describes
// it for users, and dist/test.cjs is this file and its imports as CommonJS.
import "../bridge/text-globals.js";
import { AssertionError } from "node:assert";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../bridge/console.js";
import { makeAgent } from "../session/agent.js";
import { NOT_LINKED } from "../session/driver.js";
import { NodeHost } from "../session/node-host.js";
import { scriptsOfProcess } from "../session/scripts.js";
import { setTimeout } from "../session/timers.js";
import { planTest, runTest } from "./leak-test.js";

const ONLY_LINKED =
  "takes only a module that is linked with emheap. To judge one that was attached, leave `module` out.";

const DEFAULT_FOLDER = "emheap-recordings";

/**
 * Concurrent tests take turns, because the cycles of one would count as growth in another.
 * @type {Promise<unknown>}
 */
let lastTurn = Promise.resolve();

/** @param {object} given an Emscripten module, or a promise of one */
async function apiOf(given) {
  const module = await given;
  if (typeof module === "function")
    throw new TypeError("`module` is the function that makes an instance. Give what it returns.");
  const api = module && Reflect.get(Object(module), "emheap");
  if (!api && Symbol.for("emheap.attach") in WebAssembly)
    throw new TypeError(`The \`module\` option ${ONLY_LINKED}`);
  if (!api) throw new TypeError(`The \`module\` option ${NOT_LINKED}`);
  return /** @type {import("../api.js").Emheap} */ (api);
}

/**
 * Takes the first free name, because the runner's other processes may be saving too. Returns a line
 * for the failure's message, which a folder that cannot be written must not replace.
 * @param {string} folder
 * @param {Buffer} recording
 */
function save(folder, recording) {
  for (let number = 1; ; number++) {
    const path = join(folder, `heap-${number}.emheap`);
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(path, recording, { flag: "wx" });
      return `The recording is in ${path}`;
    } catch (error) {
      const { code, syscall } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code !== "EEXIST" || syscall !== "open")
        return `The recording could not be saved: ${messageOf(error)}. Give another outputDir.`;
    }
  }
}

/**
 * @param {import("./leak-test.js").Plan} plan
 * @param {import("../api.js").Emheap | undefined} only
 */
async function runInProcess(plan, only) {
  const host = new NodeHost("This process", makeAgent({}, { only, setTimer: setTimeout }), {});
  try {
    if (!only) host.watchWorkers();
    return await runTest(plan, host, host.waitForAgents, scriptsOfProcess);
  } finally {
    host.close();
  }
}

/** @type {typeof import("./test.cjs").expectNoLeak} */
export async function expectNoLeak(action, options = {}) {
  const plan = planTest(action, options);
  const only = options.module === undefined ? undefined : await apiOf(options.module);
  const turn = lastTurn.then(() => runInProcess(plan, only));
  lastTurn = turn.catch(() => {});
  const { instances, failures, result } = await turn;
  if (failures.length === 0) return result;
  const failed = instances.filter((each) => each.failures.length > 0);
  const saved = (failed.length > 0 ? failed : instances.slice(-1)).map(({ recording }) =>
    save(options.outputDir ?? DEFAULT_FOLDER, recording),
  );
  const message = [...failures, "", ...saved].join("\n");
  throw new AssertionError({ message, operator: "fail", stackStartFn: expectNoLeak });
}
