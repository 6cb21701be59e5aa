// EMHEAP_OUT: under Node, the profile is written when the process exits, however that comes about.
import { messageOf, warn } from "./console.js";
import { writeWholeFile } from "./save.js";

const BAD_INPUT = 2;

/** @type {(() => void)[]} */
const exitWriters = [];

/**
 * Each instance gets a file of its own.
 * @param {import("./bridge.js").Bridge} bridge
 * @param {NonNullable<import("./types.js").Host["node"]>} node
 * @param {string} wanted
 */
function exitPathFor(bridge, { fs, workers }, wanted) {
  const { length } = bridge.commands.extensionOf(bridge.commands.formatOf(wanted));
  const absolute = /^([a-z]:)?[\\/]/i.test(wanted) ? wanted : `${process.cwd()}/${wanted}`;
  const worker = workers().isMainThread ? "" : `-worker${workers().threadId}`;
  const instance = bridge.number > 1 ? `-${bridge.number}` : "";
  const path = absolute.slice(0, -length) + worker + instance + absolute.slice(-length);
  const folder = path.replace(/[^\\/]*$/, "");
  if (!fs.existsSync(folder)) throw new Error(`There is no folder ${folder}. Create it first.`);
  if (fs.statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`${path} is a folder. Name a file.`);
  }
  return path;
}

/**
 * Appends each snapshot as it is taken, so that a crash loses none. Returns what ends the file.
 * @param {import("./bridge.js").Bridge} bridge
 * @param {NonNullable<import("./types.js").Host["node"]>} node
 * @param {string} path
 */
function streamRecording(bridge, node, path) {
  let begun = false;
  /** @type {unknown} */
  let failure;
  bridge.recording.subscribe((bytes) => {
    try {
      if (!begun) writeWholeFile(node, path, (sink) => sink(bytes));
      else if (!failure) node.fs.appendFileSync(path, bytes);
    } catch (error) {
      failure = error;
    }
    begun = true;
  });
  return () => {
    bridge.finish();
    if (failure) throw failure;
  };
}

/**
 * A path that cannot work ends the process now, not after a long run.
 * @param {import("./bridge.js").Bridge} bridge
 */
export function writeAtExit(bridge) {
  const { node } = bridge.host;
  const wanted = node && process.env.EMHEAP_OUT;
  if (!wanted) return;
  /** @param {() => void} act */
  const succeeds = (act) => {
    try {
      act();
      return true;
    } catch (error) {
      warn(`EMHEAP_OUT: ${messageOf(error)}`);
      return false;
    }
  };
  let path = "";
  if (!succeeds(() => (path = exitPathFor(bridge, node, wanted)))) process.exit(BAD_INPUT);
  if (exitWriters.length === 0) {
    process.on("exit", () => {
      if (exitWriters.map(succeeds).includes(false)) process.exitCode ||= BAD_INPUT;
    });
  }
  const isRecording = bridge.commands.formatOf(path) === "recording";
  exitWriters.push(isRecording ? streamRecording(bridge, node, path) : () => bridge.save(path));
}
