// Compares what a command printed with what a page shows.

/** A line of its own, which stands for any lines that the page leaves out. */
const OMITTED = "[…]";

/** What differs from run to run on every page. Only the numbers within a match may differ. */
const ALWAYS_VARIES = [
  /\d+\.\d\d s\)/, // A snapshot's time.
  /snapshot \d+ \(/, // A slower run takes more automatic snapshots.
  /: \d+ snapshots/,
  /at 0x[\da-f]+/, // Addresses move with the size of the static data.
];

/** Lines that only a slow run, or the first link with an empty cache, prints. */
const ALWAYS_IGNORED = [
  /^emheap: running, [\d,]+ bytes? live$/,
  /^emheap: building .*, once$/,
  /^(cache|ports|system_libs|shared):INFO: /,
];

const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A wider number takes the place of the spaces that align it. */
function withAnyNumbers(text) {
  return text
    .split(/( *(?:0x[\da-f]+|\d(?:[\d,.]*\d)?))/)
    .map((part, i) => {
      if (i % 2 === 0) return literal(part);
      return part.includes("0x") ? " *0x[\\da-f]+" : " *\\d(?:[\\d,.]*\\d)?";
    })
    .join("");
}

/**
 * Whether `printed` is the output `shown`, but for blank lines at the end. `varies` has the texts
 * of `shown` whose numbers may differ, and `ignores` has patterns of lines to leave out of `printed`.
 */
export function matchesShown(printed, shown, { varies = [], ignores = [] } = {}) {
  const sources = [...varies.map(literal), ...ALWAYS_VARIES.map(({ source }) => source)];
  const varying = new RegExp(`(${sources.join("|")})`);
  const linePattern = (line) =>
    line
      .split(varying)
      .map((part, i) => (i % 2 === 0 ? literal(part) : withAnyNumbers(part)))
      .join("");
  const pattern = shown
    .trimEnd()
    .split("\n")
    .map((line) => (line === OMITTED ? "(?:.*\\n)+" : `${linePattern(line)}\\n`))
    .join("");
  const kept = printed
    .split("\n")
    .filter((line) => ![...ALWAYS_IGNORED, ...ignores].some((each) => each.test(line)));
  return new RegExp(`^${pattern}$`).test(`${kept.join("\n").trimEnd()}\n`);
}
