import type { News } from "./scenario.js";

export interface Job {
  /** A file's absolute path, or a URL. */
  target: string;
  parameters: string[];
  /** Where recordings go: "run.emheap", and "run-….emheap" for further instances. */
  folder: string;
  interval?: number;
  scenario?: string;
  cycles: number;
  browser: "chromium" | "firefox";
  browserPath?: string;
  /** For a local page: the folder to serve. */
  root?: string;
  cpu?: string;
  /** Whether only `stop` ends a page that has no scenario. */
  untilStopped: boolean;
}

/** Resolves with the app's exit status, once its recordings are in the folder. */
export type Runner = (job: Job, stop: AbortSignal, tell: (news: News) => void) => Promise<number>;
