// What `emheap run` gives to a runner (run-node.js or run-page.js), and what it gets back.

export interface Job {
  /** A file's absolute path, or a URL. */
  target: string;
  /** A Node program's own arguments. */
  parameters: string[];
  /** Where recordings go: "run.emheap", and "run-….emheap" for further instances and processes. */
  folder: string;
  /** Milliseconds between automatic snapshots, or 0 for none. */
  interval?: number;
  /** The path of the user's scenario. */
  scenario?: string;
  /** How many times to repeat the scenario. */
  cycles: number;
  browser: "chromium" | "firefox";
  browserPath?: string;
  /** For a local page: the folder to serve. */
  root?: string;
  /** Where to write a CPU profile. The file has its folder to itself. */
  cpu?: string;
  /** Whether to profile modules that were not linked with emheap too. */
  attach?: boolean;
  /** Whether only `stop` ends a page that has no scenario. */
  untilStopped: boolean;
}

export interface Progress {
  /** How many cycles of the scenario are done. */
  cycle?: number;
  liveBytes?: number;
  /** For each instance that is alive after the cycle, the line that made it. */
  makers?: string[];
  /** Says how the run has failed. */
  failure?: string;
  /** A worker could not be looked into. */
  missedWorker?: boolean;
  /** An instance has just started. */
  started?: boolean;
  warning?: string;
  /** Comes once, at the end of a page's run, with the scripts that were fetched from its server. */
  findScripts?: import("../symbolize/types.js").FindScripts;
}

export type OnProgress = (progress: Progress) => void;

/** Resolves with the app's exit status, once its recordings are in the folder. */
export type Runner = (job: Job, stop: AbortSignal, onProgress: OnProgress) => Promise<number>;
