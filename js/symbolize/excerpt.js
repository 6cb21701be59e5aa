// The lines of a source file that a report or a recording carries.

const LINES_AROUND = 20;
const LONGEST_LINE = 300;

/**
 * @param {string} text
 * @param {Iterable<number>} numbers of the lines that frames are at
 * @returns {import("./types.js").Sources[0]["lines"]}
 */
export function excerptOf(text, numbers) {
  const all = text.split(/\r\n?|\n/);
  /** @type {Map<number, string>} */
  const kept = new Map();
  for (const number of numbers) {
    const last = Math.min(all.length, number + LINES_AROUND);
    for (let line = Math.max(1, number - LINES_AROUND); line <= last; line++)
      kept.set(line, all[line - 1].slice(0, LONGEST_LINE));
  }
  return [...kept].sort(([a], [b]) => a - b);
}
