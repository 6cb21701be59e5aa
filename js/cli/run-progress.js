import { countOf } from "../analysis/sizes.js";
import { printWarnings } from "./print.js";

const PROGRESS_MS = 2000;

export class Progress {
  cycle = 0;
  shownAt = Date.now();
  warnings = new Set();

  /** @param {number} cycles */
  constructor(cycles) {
    this.cycles = cycles;
  }

  /** @param {import("../session/scenario.js").News} news */
  tell({ cycle, liveBytes, warning }) {
    if (warning && !this.warnings.has(warning)) printWarnings([warning]);
    this.warnings.add(warning);
    this.cycle = cycle ?? this.cycle;
    const isStep = cycle && cycle % Math.ceil(this.cycles / 10) === 0;
    if (liveBytes === undefined || (!isStep && Date.now() - this.shownAt < PROGRESS_MS)) return;
    this.shownAt = Date.now();
    console.error(
      `emheap: ${cycle ? `cycle ${cycle} of ${this.cycles}` : "running"}, ${countOf(liveBytes, "byte")} live`,
    );
  }
}
