// EMHEAP_OUT: under Node, the profile is written when the process exits, however that comes about.
import { inform, messageOf, warn } from "./console.js";
import { readOwner, takeExitPath } from "./exit-path.js";
import { isStream, OutputFile, writeWholeFile } from "./files.js";
import { printable } from "./printable.js";

const BAD_INPUT = 2;

/**
 * Each returns false if the process should fail.
 * @type {(() => boolean)[]}
 */
const exitWriters = [];

/**
 * Appends each snapshot as it is taken, so that a crash loses none. Returns what ends the file.
 * @param {import("./bridge.js").Bridge} bridge
 * @param {NonNullable<import("./types.js").Host["node"]>} node
 * @param {string} path
 * @param {boolean} withGraph
 */
function streamRecording(bridge, node, path, withGraph) {
  // A pipe stays open, because its reader takes a close for the end.
  const stream = isStream(node.fs, path) ? new OutputFile(node, path) : undefined;
  let begun = false;
  /** @type {unknown} */
  let failure;
  bridge.recording.subscribe((bytes) => {
    try {
      if (failure) return;
      if (stream) stream.write(bytes);
      else if (!begun) writeWholeFile(node, path, (sink) => sink(bytes));
      else node.fs.appendFileSync(path, bytes);
    } catch (error) {
      failure = error;
    }
    begun = true;
  });
  return () => {
    bridge.finish(withGraph);
    stream?.close(true);
    if (failure) throw failure;
  };
}

/**
 * Says where the file went. The process with the name as given also lists the other processes' files,
 * because nobody may be reading their output.
 * @param {import("./exit-path.js").ExitPath} file
 * @param {boolean} banner
 */
function announce({ path, isAsGiven, ofOtherProcesses }, banner) {
  const others = isAsGiven ? ofOtherProcesses() : [];
  if (banner || !isAsGiven || others.length > 0) inform(`Saved ${printable(path)}`);
  for (const other of others) inform(`Another process has written ${printable(other)}`);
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
    const write = isRecording
      ? streamRecording(bridge, node, file.path, run !== undefined)
      : () => bridge.save(file.path);
    if (run) bridge.defersExitMark = true;
    if (run?.interval !== undefined) bridge.setInterval(run.interval);
    if (exitWriters.length === 0) {
      process.on("exit", () => {
        if (exitWriters.map((writer) => writer()).includes(false)) process.exitCode ||= BAD_INPUT;
      });
    }
    /** @type {boolean | undefined} */
    let isWritten;
    bridge.writeExitFile = () => {
      isWritten ??= succeeds(write);
    };
    exitWriters.push(() => {
      bridge.writeExitFile?.();
      if (isWritten && !run) succeeds(() => announce(file, settings.banner));
      file.unlock();
      return Boolean(isWritten);
    });
  };
  if (!succeeds(prepare)) process.exit(BAD_INPUT);
}
