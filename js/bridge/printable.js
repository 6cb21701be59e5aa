// Keeps users' text (names, labels and paths) from acting on the terminal that shows it.

// Control characters, line separators, and the characters that reorder the text after them.
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/**
 * @param {string} character
 * @param {number} digits
 */
const hexOf = (character, digits) => character.charCodeAt(0).toString(16).padStart(digits, "0");

/**
 * The text as one line, with an escape for each character that could move the cursor or colour it.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNPRINTABLE, (c) =>
    c <= "\xff" ? `\\x${hexOf(c, 2)}` : `\\u${hexOf(c, 4)}`,
  );
}

/**
 * Like printable(), for a message of several lines.
 * @param {string} text
 */
export function printableLines(text) {
  return text.split("\n").map(printable).join("\n");
}

/**
 * JSON with the same value. JSON.stringify escapes only some of those characters.
 * @param {string} json
 */
export function printableJson(json) {
  return json.replace(UNPRINTABLE, (c) => (c === "\n" ? c : `\\u${hexOf(c, 4)}`));
}
