// Decides which of two files is the earlier. A file's own date is no guide: copying changes it.
import type { ProfileFile } from "../analysis/profile-file.js";

const EARLIER = /(?<![a-z])(before|old|older|base|baseline)(?![a-z])/;
const LATER = /(?<![a-z])(after|new|newer)(?![a-z])/;
/** As in the name of a download. */
const TIME = /\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z/;

function rankByName({ name }: ProfileFile): number {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return Number(LATER.test(words)) - Number(EARLIER.test(words));
}

/** Each gives a value that is lower for the earlier file, or undefined. The best guide is first. */
const GUIDES: [string, (file: ProfileFile) => number | string | undefined][] = [
  ["their names", rankByName],
  [
    "when they were recorded",
    (file) => (file.startTime ? file.startTime + file.last.timeMs : undefined),
  ],
  ["the times in their names", ({ name }) => TIME.exec(name)?.[0]],
  ["how much had been allocated", ({ last }) => last.counters.totalBytes || undefined],
  // With nothing else to go by, this order at least hides no growth.
  ["how much they hold", ({ last }) => last.counters.liveBytes],
];

/** The files with the earlier first, and what that order was taken from. */
export function inOrder(files: ProfileFile[]): { files: ProfileFile[]; orderedBy?: string } {
  for (const [orderedBy, rank] of GUIDES) {
    const [first, second] = files.map(rank);
    if (first !== undefined && second !== undefined && first !== second)
      return { files: first < second ? files : files.toReversed(), orderedBy };
  }
  return { files };
}
