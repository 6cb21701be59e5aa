// The files that `emheap run` writes. They grow in temporary folders beside their destinations, and
// replace the user's files only at the end, so a run that records nothing destroys nothing.
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { newAnalyzer, readInput } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { countOf } from "../analysis/sizes.js";
import { snapshotName } from "../bridge/save.js";
import { printNote, printWarnings } from "./print.js";
import { makeStagingFolder, moveIntoPlace } from "./staging.js";

export const EXTENSION = ".emheap";

/**
 * @param {string} path of a recording
 * @param {string} readable where its bytes can be read
 */
function printSummary(path, readable) {
  const file = new ProfileFile(newAnalyzer(), path, readInput(readable));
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

  /** Moves the recordings into place, says what each holds, and returns how many there are. */
  keepRecordings() {
    // A path such as /dev/stdout gives the other instances no name to go by.
    const named = this.out.toLowerCase().endsWith(EXTENSION) ? this.out : snapshotName(EXTENSION);
    const stem = named.slice(0, -EXTENSION.length);
    const paths = this.recordings().map((partial, i) => {
      const path = i === 0 ? this.out : stem + basename(partial).slice("run".length);
      try {
        return [path, moveIntoPlace(partial, path)];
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
