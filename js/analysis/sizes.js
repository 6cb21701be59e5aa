// Parses and formats sizes and other numbers for users.
import { InputError } from "./errors.js";

/**
 * @param {string | number} size bytes, or a number with KB, MB or GB
 * @param {string} what the option that was given the size, for the error
 */
export function parseSize(size, what) {
  const [, number, unit = ""] = /^(\d+(?:\.\d+)?) ?(?:b|([kmg])i?b)?$/i.exec(String(size)) ?? [];
  if (!number)
    throw new InputError(`${what} cannot be "${size}". Use a size such as 4096, 512KB or 1.5MB.`);
  return Number(number) * 1024 ** (unit ? "kmg".indexOf(unit.toLowerCase()) + 1 : 0);
}

/**
 * With thousands separators. A fraction keeps enough digits not to look like 0.
 * @param {number} number
 */
export function formatNumber(number) {
  const digits =
    Math.abs(number) < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 };
  return (number || 0).toLocaleString("en", digits);
}

/**
 * "1 block", or "1,200 blocks".
 * @param {number} number
 * @param {string} noun
 */
export function countOf(number, noun) {
  return `${formatNumber(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * "1.50 MB": about three digits, in powers of 1024.
 * @param {number} bytes
 */
export function formatSize(bytes) {
  const power = [1, 2, 3].filter((n) => Math.abs(bytes) >= 1024 ** n).length;
  const scaled = bytes / 1024 ** power;
  const number = power
    ? scaled.toFixed(Math.abs(scaled) < 10 ? 2 : Math.abs(scaled) < 100 ? 1 : 0)
    : formatNumber(bytes);
  return `${number} ${["B", "KB", "MB", "GB"][power]}`;
}

/** @param {number} timeMs */
export const formatSeconds = (timeMs) => `${(timeMs / 1000).toFixed(2)} s`;

/**
 * The smallest and the largest size in a class of the size histograms, which has the sizes that take
 * `sizeClass` bits.
 * @param {number} sizeClass
 */
export const sizesInClass = (sizeClass) => ({
  minSize: Math.floor(2 ** (sizeClass - 1)),
  maxSize: 2 ** sizeClass - 1,
});
