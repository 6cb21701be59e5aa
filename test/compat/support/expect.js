// Assertions that leave a later release free to add keys and to reword messages.
import assert from "node:assert/strict";
import { inspect } from "node:util";

export const KB = 1024;
export const MB = 1024 * KB;

export const isNumber = (value) => Number.isFinite(value);
export const isText = (value) => typeof value === "string" && value !== "";
export const isAbsent = (value) => value === undefined || value === null;
export const isList = (value) => Array.isArray(value);
export const isTextList = (value) => isList(value) && value.length > 0 && value.every(isText);
export const between = (least, most) => (value) =>
  isNumber(value) && least <= value && value <= most;
export const atLeast = (least) => between(least, Number.POSITIVE_INFINITY);

/**
 * Asserts that `actual` has at least what `expected` has. An object may have more keys, but an
 * array has the same length. A function or a regular expression tests the value in its place.
 */
export function assertHas(actual, expected, path = "value") {
  const found = () => `${path} is ${inspect(actual, { depth: 3 })}`;
  if (typeof expected === "function") {
    if (!expected(actual)) assert.fail(`${found()}, which fails ${expected}`);
  } else if (expected instanceof RegExp) {
    assert.match(actual, expected, `${path} is ${inspect(actual)}, and not like ${expected}`);
  } else if (expected !== null && typeof expected === "object") {
    const fits = isList(expected)
      ? isList(actual) && actual.length === expected.length
      : actual !== null && typeof actual === "object";
    if (!fits) assert.fail(`${found()}, and not like ${inspect(expected)}`);
    for (const [key, value] of Object.entries(expected)) {
      assertHas(actual[key], value, `${path}.${key}`);
    }
  } else if (actual !== expected) {
    assert.fail(`${found()}, and not ${inspect(expected)}`);
  }
}

/** The one item that `matches`, which is a function or an object of values. */
export function only(items, matches) {
  const hasValues = (item) => Object.entries(matches).every(([key, value]) => item[key] === value);
  const found = items.filter(typeof matches === "function" ? matches : hasValues);
  assert.equal(found.length, 1, `${found.length} match ${inspect(matches)} in ${inspect(items)}`);
  return found[0];
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A test for a stack's frames: one of them has this name. */
export const through = (name) => (frames) => frames.some((frame) => frame.name === name);

/** The one stack of a command's JSON that has frames of all these names. */
export const stackThrough = (stacks, ...names) =>
  only(stacks, ({ frames }) => names.every((name) => through(name)(frames)));
