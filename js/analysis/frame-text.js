// Puts a frame into plain text.
import { printable } from "../bridge/printable.js";
import { printedPath } from "./printed-paths.js";

const LONGEST_NAME = 140;

/** Those in which libc++ and other libraries put their versions. */
const INLINE_NAMESPACE = /::(__2|[a-z]*_abi_v[\d_]+|lts_\d+)(?=::)/g;

/** A template argument that the standard library supplies by default, up to its opening bracket. */
const DEFAULT_ARGUMENT =
  /, std::(allocator|char_traits|less|hash|equal_to|default_delete)<|\[abi:\w+\]/g;

/**
 * The index after the `>` that closes the template whose arguments begin at `start`.
 * @param {string} name
 * @param {number} start
 */
function endOfTemplate(name, start) {
  let at = start;
  for (let depth = 1; depth > 0 && at < name.length; at++)
    depth += Number(name[at] === "<") - Number(name[at] === ">");
  return at;
}

/**
 * A C++ name as source code would have it: with no inline namespace, ABI tags or default template
 * arguments.
 * @param {string} name
 */
export function plainName(name) {
  const whole = name.replace(INLINE_NAMESPACE, "");
  let [plain, from] = ["", 0];
  for (const { 0: text, index } of whole.matchAll(DEFAULT_ARGUMENT)) {
    if (index < from) continue;
    const end = text.endsWith("<")
      ? endOfTemplate(whole, index + text.length)
      : index + text.length;
    // In a list of parameters, the same text is no default.
    if (text.endsWith("<") && !/^( ?>|, std::)/.test(whole.slice(end, end + 8))) continue;
    plain += whole.slice(from, index);
    from = end;
  }
  return (plain + whole.slice(from)).replaceAll("std::basic_string<char>", "std::string");
}

/**
 * A function template's name begins with its return type, which hides the function.
 * @param {string} name
 */
function withoutReturnType(name) {
  let [start, depth] = [0, 0];
  for (let at = 0; at < name.length; at++) {
    const c = name[at];
    if (depth === 0 && name.startsWith("operator", at)) break;
    if (depth === 0 && c === "(" && !name.startsWith("(anonymous", at)) break;
    depth += Number(c === "<" || c === "(") - Number(c === ">" || c === ")");
    if (c === " " && depth === 0) start = at + 1;
  }
  return /^[^(]*<.*\(/.test(name.slice(start).replaceAll("(anonymous", ""))
    ? name.slice(start)
    : name;
}

/**
 * A name for reading. One that is still too long as a plain name loses its template arguments,
 * innermost first, and then its middle.
 * @param {string} name
 */
export function shortName(name, longest = LONGEST_NAME) {
  let short = withoutReturnType(plainName(name));
  for (let before = ""; short.length > longest && short !== before; ) {
    before = short;
    short = short.replace(/(?<!operator<?)<[^<>]*>/g, "‹…›");
  }
  short = short.replaceAll("‹…›", "<…>");
  const half = Math.floor(longest / 2);
  return short.length <= longest ? short : `${short.slice(0, half)}…${short.slice(-half)}`;
}

/**
 * @param {import("./types.js").Frame} frame
 * @param {boolean} whole whether to keep the whole name and the whole path
 * @param {string} [path] to print in place of the usual one
 */
export function describeFrame(frame, whole, path = whole ? frame.file : printedPath(frame)) {
  const { name, kind, line, column } = frame;
  const shown = whole ? name : shortName(name);
  const place = [path, line, column].filter(Boolean).join(":");
  return printable(`${kind === "heap" ? "heap " : ""}${shown}${line ? ` (${place})` : ""}`);
}
