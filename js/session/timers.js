// Waits in real time. A user's test may install fake timers, even in node:timers, so the real ones
// are taken as this module loads.
import timers from "node:timers";

export const { setTimeout, clearTimeout, setInterval, clearInterval } = timers;

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {number} milliseconds
 * @returns {Promise<T | undefined>} undefined if the promise rejects or is late
 */
export function withTimeout(promise, milliseconds) {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), milliseconds);
    promise.then(resolve, () => resolve(undefined)).finally(() => clearTimeout(timer));
  });
}
