// EMHEAP_OUT: under Node, the profile is written when the process exits, however that comes about.
import { inform, messageOf, warn, warnOnError } from "./console.js";
import { readOwner, takeExitPath } from "./exit-path.js";
import { isStream, OutputFile, writeWholeFile } from "./files.js";
import { endingWith, isControlFlow } from "./notes.js";
import { printable } from "./printable.js";
import { endingWithScripts } from "./scripts.js";

const BAD_INPUT = 2;

/**
 * @typedef {object} ExitFile
 * @property {WeakRef<import("./bridge.js").Bridge>} bridge
 * @property {import("./exit-path.js").ExitPath} file
 * @property {typeof import("node:fs")} fs
 * @property {boolean} banner
 * @property {boolean} isUnderRun
 */

/** @type {ExitFile[]} */
const exitFiles = [];

/** Keeps alive the instances that the app has dropped, so that their files get a last snapshot. */
const held = new Set();

/** @type {string | undefined} */
let uncaught;

/**
 * @param {import("./bridge.js").Bridge} bridge
 * @param {boolean} isHeld
 */
export function holdUntilExit(bridge, isHeld) {
  if (isHeld && bridge.writeExitFile) held.add(bridge);
  else held.delete(bridge);
}

/** @param {unknown} error */
function noteUncaught(error) {
  if (!isControlFlow(error)) uncaught ??= `the app threw ${messageOf(error)}`;
}

/**
 * Returns false if the process should fail.
 * @param {ExitFile} exitFile
 */
function write({ bridge, file, fs }) {
  const writeExitFile = bridge.deref()?.writeExitFile;
  if (writeExitFile) return writeExitFile();
  // Only `emheap run` lets an instance be collected, and it takes a mark first.
  if (fs.existsSync(file.path)) fs.appendFileSync(file.path, endingWith([]));
  return true;
}

function writeAll() {
  // The first file names the others, so it is written last.
  const written = [...exitFiles].reverse().filter(write);
  for (const each of exitFiles) {
    if (written.includes(each) && !each.isUnderRun) warnOnError(() => announce(each));
    each.file.unlock();
  }
  if (written.length < exitFiles.length) process.exitCode ||= BAD_INPUT;
}

/**
 * Appends each snapshot as it is taken, so that a crash loses none. Returns what ends the file.
 * @param {import("./bridge.js").Bridge} bridge
 * @param {NonNullable<import("./types.js").Host["node"]>} node
 * @param {import("./exit-path.js").ExitPath} file
 * @param {boolean} isUnderRun `emheap run` wants a heap graph, and ties the files together itself.
 */
function streamRecording(bridge, node, { path, isAsGiven, since, siblings }, isUnderRun) {
  // A pipe stays open, because its reader takes a close for the end.
  const stream = isStream(node.fs, path) ? new OutputFile(node, path) : undefined;
  const isFirst = isAsGiven && !stream && !isUnderRun;
  if (isFirst) bridge.gauges.note(["run", String(Math.floor(since))]);
  if (!isAsGiven && !isUnderRun) bridge.gauges.note(["part", String(Date.now())]);
  if (!node.workers().isMainThread) bridge.gauges.note(["worker", ""]);
  // A process that is killed before its first snapshot must not leave an earlier run's file to pass.
  if (isFirst && node.fs.existsSync(path)) writeWholeFile(node, path, () => {});
  let begun = false;
  /** @type {unknown} */
  let failure;
  /** @param {Uint8Array} bytes */
  const append = (bytes) => {
    try {
      if (failure) return;
      if (stream) stream.write(bytes);
      else if (!begun) writeWholeFile(node, path, (sink) => sink(bytes));
      else node.fs.appendFileSync(path, bytes);
    } catch (error) {
      failure = error;
    }
    begun = true;
  };
  bridge.recording.subscribe(append);
  return () => {
    bridge.finish(isUnderRun);
    /** @type {import("./notes.js").Note[]} */
    const notes = (isFirst ? siblings() : []).map(({ suffix }) => ["sibling", suffix]);
    if (uncaught && !exitFiles.some((each) => each.bridge.deref()?.hasAborted))
      notes.push(["failure", uncaught]);
    if (begun && notes.length > 0) append(endingWith(notes));
    const scripts = bridge.scripts.readFromDisk(node.fs);
    if (begun && scripts.length > 0) append(endingWithScripts(scripts));
    stream?.close(true);
    if (failure) throw failure;
  };
}

/**
 * Says where the file went. The process with the name as given also lists the other processes' files,
 * because nobody may be reading their output.
 * @param {ExitFile} exitFile
 */
function announce({ file: { path, isAsGiven, siblings }, banner }) {
  const others = (isAsGiven ? siblings() : []).filter(({ suffix }) => suffix.startsWith("-pid"));
  if (banner || !isAsGiven || others.length > 0) inform(`Saved ${printable(path)}`);
  for (const other of others) inform(`Another process has written ${printable(other.path)}`);
}

/**
 * A path that cannot work ends the process now, not after a long run.
 * @param {import("./bridge.js").Bridge} bridge
 */
export function writeAtExit(bridge) {
  const { node, settings } = bridge.host;
  const wanted = node && process.env.EMHEAP_OUT;
  if (!wanted) return;
  let mayFail = false;
  /** @param {() => void} act */
  const succeeds = (act) => {
    try {
      act();
      return true;
    } catch (error) {
      if (!mayFail) warn(`EMHEAP_OUT: ${printable(messageOf(error))}`);
      return mayFail;
    }
  };
  const prepare = () => {
    const { run, pid } = readOwner(wanted) ?? {};
    // A child process can outlive `emheap run`, and the folder that it was writing to.
    mayFail = run !== undefined && pid !== process.pid;
    const file = takeExitPath(bridge, node, wanted);
    const isRecording = bridge.formatOf(file.path) === "recording";
    const end = isRecording
      ? streamRecording(bridge, node, file, run !== undefined)
      : () => bridge.save(file.path);
    if (run) bridge.defersExitMark = true;
    if (run?.interval !== undefined) bridge.setInterval(run.interval);
    if (exitFiles.length === 0)
      process.on("uncaughtExceptionMonitor", noteUncaught).on("exit", writeAll);
    /** @type {boolean | undefined} */
    let isWritten;
    bridge.writeExitFile = () => (isWritten ??= succeeds(end));
    holdUntilExit(bridge, true);
    const { banner } = settings;
    exitFiles.push({ bridge: new WeakRef(bridge), file, fs: node.fs, banner, isUnderRun: !!run });
  };
  if (!succeeds(prepare)) process.exit(BAD_INPUT);
}
