// The files that `emheap run` writes. They grow in temporary folders beside their destinations, and
// replace the user's files only at the end, so a run that records nothing destroys nothing.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { newAnalyzer, readInput } from "../analysis/open.js";
import { EXTENSION, unmarkStale } from "../analysis/run-files.js";
import { countOf } from "../analysis/sizes.js";
import { applySourceMaps, openMapped } from "../analysis/source-maps.js";
import { isRunning } from "../bridge/exit-path.js";
import { snapshotName } from "../bridge/save.js";
import { withNotes } from "../session/run-notes.js";
import { printNote, printWarnings } from "./print.js";
import { makeStagingFolder, moveIntoPlace } from "./staging.js";

/**
 * @param {string} path of a recording
 * @param {string} readable where its bytes can be read
 */
function printSummary(path, readable) {
  const { file } = openMapped(newAnalyzer(), path, readInput(readable));
  printWarnings(file.warnings());
  const { liveBytes, peakBytes } = file.last.counters;
  printNote(
    `saved ${path}: ${countOf(file.last.number, "snapshot")}, ${countOf(liveBytes, "byte")} live at the end, ${countOf(peakBytes, "byte")} at the peak`,
  );
}

export class RunOutput {
  /** @type {string | undefined} */
  recordingFolder;
  /** @type {string | undefined} */
  cpuFolder;
  began = String(Date.now());

  /**
   * @param {string} out where the first instance's recording ends up
   * @param {string | undefined} cpu where the CPU profile ends up
   */
  constructor(out, cpu) {
    this.out = out;
    this.cpu = cpu;
  }

  /** Makes the temporary folders, and returns the fields of a Job that say where to write. */
  open() {
    this.recordingFolder = makeStagingFolder(this.out);
    this.cpuFolder = this.cpu && makeStagingFolder(this.cpu);
    return { folder: this.recordingFolder, cpu: this.partialCpuProfile() };
  }

  partialCpuProfile() {
    return this.cpuFolder && join(this.cpuFolder, "main.cpuprofile");
  }

  /**
   * The paths of the recordings so far. The first instance's comes first: its name is the shortest,
   * even if that instance was in a worker.
   */
  recordings() {
    const folder = this.recordingFolder;
    if (!folder) return [];
    return fs
      .readdirSync(folder)
      .filter((name) => name.endsWith(EXTENSION))
      .sort((a, b) => a.length - b.length || a.localeCompare(b))
      .map((name) => join(folder, name));
  }

  /**
   * Moves the recordings into place, says what each holds, and returns how many there are.
   * @param {import("../session/run-notes.js").RunNotes} notes
   * @param {boolean} staysCutOff whether a recording with no end is one whose process was killed
   * @param {import("../symbolize/symbolize.js").Options} maps
   */
  keepRecordings(notes, staysCutOff, maps) {
    // A path such as /dev/stdout gives the other instances no name to go by.
    const named = this.out.toLowerCase().endsWith(EXTENSION) ? this.out : snapshotName(EXTENSION);
    const stem = named.slice(0, -EXTENSION.length);
    const partials = this.recordings();
    const suffixes = partials.map((each) => basename(each, EXTENSION).slice("run".length));
    const paths = partials.map((partial, i) => {
      const path = i === 0 ? this.out : stem + suffixes[i] + EXTENSION;
      /** @type {import("../bridge/notes.js").Note[]} */
      const own = i === 0 ? [["run", this.began], ...notes.list()] : [["part", this.began]];
      if (i === 0) for (const suffix of suffixes.slice(1)) own.push(["sibling", suffix]);
      if (notes.failure) own.push(["failure", notes.failure]);
      // A scenario's end is the run's, although a child process may go on.
      const pid = /^-pid(\d+)/.exec(suffixes[i])?.[1];
      const isLeftRunning = notes.cycles > 0 && pid !== undefined && isRunning(Number(pid));
      try {
        // It is a copy, because a child process may still be appending to its file.
        const whole = `${partial}.whole`;
        const noted = withNotes(fs.readFileSync(partial), own, staysCutOff && !isLeftRunning);
        const analyzer = newAnalyzer();
        const { bytes } =
          analyzer.symbols.size > 0
            ? openMapped(analyzer, path, noted, maps)
            : { bytes: applySourceMaps(noted, maps).recording };
        fs.writeFileSync(whole, bytes);
        const readable = moveIntoPlace(whole, path);
        unmarkStale(path);
        return [path, readable];
      } catch (error) {
        printNote(`the recording stays in ${partial}`);
        throw error;
      }
    });
    for (const [path, readable] of paths) printSummary(path, readable);
    return paths.length;
  }

  keepCpuProfile() {
    const partial = this.partialCpuProfile();
    if (!this.cpu || !partial) return;
    if (fs.existsSync(partial)) moveIntoPlace(partial, this.cpu);
    else printWarnings([`the app ended before ${this.cpu} could be written.`]);
  }

  /** Removes the temporary folders. */
  close() {
    for (const folder of [this.recordingFolder, this.cpuFolder]) {
      if (folder) fs.rmSync(folder, { recursive: true, maxRetries: 5 });
    }
  }
}
