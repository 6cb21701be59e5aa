// Parses suppressions in LeakSanitizer's format: a line "leak:PATTERN" for each. A pattern matches any
// part of a frame, as patterns.js says. `*` is any text, and `^` and `$` are the start and the end.
import { InputError } from "./errors.js";
import { endOfLine } from "./patterns.js";

/** @param {string} pattern */
function toRegExp(pattern) {
  const [, start, body, dollar] = /^(\^?)(.*?)(\$?)$/s.exec(pattern) ?? [];
  const end = dollar || endOfLine(pattern);
  const [first, ...rest] = body
    .split("*")
    .map((part) => part.replace(/[^\w]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`));
  const last = rest.pop();
  // A lookahead and a backreference make an atomic group. So each part in the middle matches at its
  // earliest place only, and a pattern with many stars causes no backtracking.
  const middle = [...(start || last === undefined ? [] : [first]), ...rest].map(
    (part, i) => `(?=(.*?${part}))\\${i + 1}(?:)`,
  );
  if (last === undefined) return new RegExp(start + first + end, "su");
  return new RegExp(`^${start ? first : ""}${middle.join("")}.*${last}${end}`, "su");
}

/**
 * One pattern, as it stands after "leak:".
 * @param {string} pattern
 * @returns {import("./types.js").Suppression}
 */
const parsePattern = (pattern) => Object.assign(toRegExp(pattern), { pattern });

/**
 * A pattern for library code, which is written as a suppression is, with or without "leak:".
 * @param {unknown} text
 * @param {string} source where the text came from, for errors
 */
export function parseLibrary(text, source) {
  const pattern = typeof text === "string" ? text.trim().replace(/^leak:\s*/, "") : "";
  if (pattern === "")
    throw new InputError(`${source} needs a pattern, such as third_party/ or YAML::*.`);
  return parsePattern(pattern);
}

/**
 * @param {string} text
 * @param {string} source where the text came from, for errors
 */
export function parseSuppressions(text, source) {
  return text.split(/\r\n?|\n/).flatMap((raw, index) => {
    const line = raw.trim();
    if (line === "" || line.startsWith("#")) return [];
    const pattern = /^leak:\s*(.+)$/.exec(line)?.[1];
    if (!pattern) {
      throw new InputError(
        `${source}, line ${index + 1}: "${line.slice(0, 80)}" is not a suppression. Write leak:PATTERN, or # for a comment.`,
      );
    }
    return parsePattern(pattern);
  });
}
