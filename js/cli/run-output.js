// The files that `emheap run` writes. They grow in temporary folders beside their destinations, and
// replace the user's files only at the end, so a run that records nothing destroys nothing.
import * as fs from "node:fs";
import { basename, join, resolve } from "node:path";
import { explainFileError, InputError } from "../analysis/errors.js";
import { openFiles } from "../analysis/open.js";
import { countOf } from "../analysis/sizes.js";
import { printWarnings } from "./print.js";

export const EXTENSION = ".emheap";

/**
 * The folder is on the same file system as `path`, so that a rename can move a file from it.
 * @param {string} path
 */
function makeFolderBeside(path) {
  return explainFileError(`write ${path}`, () => {
    if (fs.statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${path} is a folder. Name a file.`);
    return fs.mkdtempSync(`${resolve(path)}.partial-`);
  });
}

/** @param {string} path of a recording */
function printSummary(path) {
  const [file] = openFiles(path);
  printWarnings(file.warnings());
  const { liveBytes, peakBytes } = file.last.counters;
  console.error(
    `emheap: saved ${path}: ${countOf(file.last.number, "snapshot")}, ${countOf(liveBytes, "byte")} live at the end, ${countOf(peakBytes, "byte")} at the peak`,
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
    this.recordingFolder = makeFolderBeside(this.out);
    this.cpuFolder = this.cpu && makeFolderBeside(this.cpu);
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
    const stem = this.out.slice(0, -EXTENSION.length);
    const paths = this.recordings().map((partial, i) => {
      const path = i === 0 ? this.out : stem + basename(partial).slice("run".length);
      fs.renameSync(partial, path);
      return path;
    });
    for (const path of paths) printSummary(path);
    return paths.length;
  }

  keepCpuProfile() {
    const partial = this.partialCpuProfile();
    if (!this.cpu || !partial) return;
    if (fs.existsSync(partial)) fs.renameSync(partial, this.cpu);
    else printWarnings([`the app ended before ${this.cpu} could be written.`]);
  }

  /** Removes the temporary folders. */
  close() {
    for (const folder of [this.recordingFolder, this.cpuFolder]) {
      if (folder) fs.rmSync(folder, { recursive: true });
    }
  }
}
