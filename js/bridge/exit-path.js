// Picks the file that an instance writes under EMHEAP_OUT. Child processes inherit that variable, so
// the first process to start an instance gets the name as given, and each other adds its id:
//
//     heap.pb   heap-2.pb   heap-worker1.pb   heap-pid4312.pb   heap-pid4312-worker1-2.pb
//
// A file from an earlier run is replaced. Three signs show that a name belongs to this run instead:
//
// - OWNER_VARIABLE, which a profiled process passes on to the children that it starts afterwards;
// - a lock file, which a process holds for as long as it may write;
// - the file's time, for a process that has come and gone since the run began.

import { descriptorOf } from "./files.js";
import { DEFAULT_FORMAT } from "./save.js";

export const OWNER_VARIABLE = "EMHEAP_OUT_OWNER";

/** What the name of a run's further file adds to that of the first. */
export const SIBLING_SUFFIX = /^(?=-)(-pid[\d.]+)?(-worker\d+)?(-\d+)?$/;

// The unit of the times in Linux's /proc.
const TICK_MS = 10;

/** @typedef {typeof import("node:fs")} Fs */

/**
 * The value of OWNER_VARIABLE, as JSON. `emheap run` of any release may set it, so it may only grow.
 * @typedef {object} Owner
 * @property {string} wanted the EMHEAP_OUT that this is about
 * @property {string} path the same as an absolute path, for children that work in another folder
 * @property {number} pid of the process that has the name as given; 0 if that is not known
 * @property {{interval?: number}} [run] Set under `emheap run`, which then reports on the files.
 */

/**
 * @param {string} wanted
 * @returns {Owner | undefined}
 */
export function readOwner(wanted) {
  const owner = JSON.parse(process.env[OWNER_VARIABLE] || "null");
  return owner?.wanted === wanted ? owner : undefined;
}

/** @param {number} pid */
export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code !== "ESRCH";
  }
}

const processStartTime = () => Date.now() - 1000 * process.uptime();

/**
 * When the outermost Node process began that this one has inherited EMHEAP_OUT from, such as a test
 * runner. Only Linux tells; elsewhere this is the time at which this process began.
 * @param {Fs} fs
 * @param {string} wanted
 */
function runStartTime(fs, wanted) {
  /** @param {number} pid */
  const statusOf = (pid) => {
    const fields = fs
      .readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return { parent: Number(fields[1]), ticks: Number(fields[19]) };
  };
  /** @param {number} pid */
  const hasVariable = (pid) =>
    fs.readFileSync(`/proc/${pid}/environ`, "utf8").split("\0").includes(`EMHEAP_OUT=${wanted}`);
  let earlierBy = 0;
  try {
    const own = statusOf(process.pid);
    for (let pid = own.parent; hasVariable(pid); pid = statusOf(pid).parent) {
      if (fs.readlinkSync(`/proc/${pid}/exe`) === process.execPath)
        earlierBy = (own.ticks - statusOf(pid).ticks - 1) * TICK_MS;
    }
  } catch {
    // The walk has reached a process that may not be read, or there is no /proc.
  }
  return processStartTime() - Math.max(0, earlierBy);
}

/**
 * @param {Fs} fs
 * @param {string} path
 * @param {number} time
 */
function isWrittenSince(fs, path, time) {
  const file = fs.statSync(path, { throwIfNoEntry: false });
  // A time in the future is another machine's, and says nothing.
  return Boolean(file?.isFile() && file.mtimeMs >= time && file.mtimeMs <= Date.now() + 1);
}

/** @param {string} path */
const folderOf = (path) => path.replace(/[^\\/]*$/, "");

/**
 * @param {Fs} fs
 * @param {string} lock
 */
function isHeld(fs, lock) {
  const pid = Number(fs.readFileSync(lock, "utf8"));
  // In a container, each run's process may have the same id.
  if (pid === process.pid) return isWrittenSince(fs, lock, processStartTime());
  return pid === 0 || isRunning(pid);
}

/**
 * Locks a path, and returns what unlocks it. Undefined if another instance has the lock. The lock of
 * a process that was killed is not removed but passed over, so two processes cannot both take its
 * place. Locks are in the temporary folder, so that a signal leaves none among the user's files.
 * @param {Fs} fs
 * @param {string} path
 */
function lock(fs, path) {
  const { TMPDIR, TMP, TEMP } = process.env;
  const { dev, ino } = fs.statSync(folderOf(path));
  const name = path.slice(folderOf(path).length).slice(-50);
  /** @type {string[]} */
  const locks = [];
  for (;;) {
    const next = `${TMPDIR || TMP || TEMP || "/tmp"}/emheap-${dev}-${ino}-${name}-${locks.length}.lock`;
    try {
      fs.writeFileSync(next, String(process.pid), { flag: "wx" });
      locks.push(next);
      break;
    } catch (error) {
      // Without a temporary folder, the other two signs must do.
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EEXIST") break;
    }
    try {
      if (isHeld(fs, next)) return undefined;
    } catch {
      return undefined; // Its holder has just ended, or is another user.
    }
    locks.push(next);
  }
  return () => {
    for (const each of locks) {
      try {
        fs.unlinkSync(each);
      } catch {
        // It is another user's, or has been cleaned up.
      }
    }
  };
}

/**
 * @typedef {object} ExitPath
 * @property {string} path
 * @property {boolean} isAsGiven whether nothing was added to the name
 * @property {() => void} unlock Call it once the file is complete.
 * @property {number} since when the run began
 * @property {() => {path: string, suffix: string}[]} siblings the further files of this run, so far
 */

/**
 * Throws if the path cannot work.
 * @param {import("./bridge.js").Bridge} bridge
 * @param {NonNullable<import("./types.js").Host["node"]>} node
 * @param {string} wanted
 * @returns {ExitPath}
 */
export function takeExitPath(bridge, { fs, workers }, wanted) {
  const format = bridge.formatOf(wanted);
  const { length } = bridge.commands.extensionOf(format ?? DEFAULT_FORMAT);
  const owner = readOwner(wanted);
  const absolute =
    owner?.path ?? (/^([a-z]:)?[\\/]/i.test(wanted) ? wanted : `${process.cwd()}/${wanted}`);
  // A stream such as /dev/stdout has room for one profile, and gives the others no name to go by.
  const named = format
    ? absolute
    : `${process.cwd()}/memory-profile${bridge.commands.extensionOf(DEFAULT_FORMAT)}`;
  const [stem, extension] = [named.slice(0, -length), named.slice(-length)];
  const folder = folderOf(named);
  if (!fs.existsSync(folder)) throw new Error(`There is no folder ${folder}. Create it first.`);
  const worker = workers().isMainThread ? "" : `-worker${workers().threadId}`;
  const instance = bridge.number > 1 ? `-${bridge.number}` : "";
  const since = runStartTime(fs, wanted);
  const siblings = () =>
    fs
      .readdirSync(folder)
      .map((name) => folder + name)
      .filter((path) => path.startsWith(stem) && path.endsWith(extension))
      .map((path) => ({ path, suffix: path.slice(stem.length, -length) }))
      .filter(({ path, suffix }) => SIBLING_SUFFIX.test(suffix) && isWrittenSince(fs, path, since));

  // Past the second attempt are instances that cannot count each other, as in two `vm` contexts.
  for (let attempt = owner && owner.pid !== process.pid ? 1 : 0; ; attempt++) {
    const pid = attempt > 0 ? `-pid${process.pid}${attempt > 1 ? `.${attempt}` : ""}` : "";
    const suffix = pid + worker + instance;
    const path = suffix ? stem + suffix + extension : absolute;
    // Each process has a /dev/stdout of its own, so that name cannot be taken.
    const isOwn = descriptorOf(path) !== undefined;
    if (fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`${path} is a folder. Name a file.`);
    }
    const unlock = isOwn ? () => {} : lock(fs, path);
    if (unlock && (isOwn || !isWrittenSince(fs, path, since))) {
      const own = { wanted, path: absolute, pid: pid ? 0 : process.pid };
      process.env[OWNER_VARIABLE] = JSON.stringify(owner ?? own);
      return { path, isAsGiven: path === absolute, unlock, since, siblings };
    }
    unlock?.();
  }
}
