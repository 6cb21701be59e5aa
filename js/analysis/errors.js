// The error for what is the user's to fix, as opposed to a fault in emheap.
import { codeOf, reasonFor } from "../bridge/files.js";

/** Bad usage or input. The message names the cause and the fix. */
export class InputError extends Error {}

/** An InputError that quotes another program's output, and so may have several lines. */
export class ProgramError extends InputError {}

/**
 * Runs `act`, and turns an error of the file system into an InputError.
 * @template T
 * @param {string} doing such as "read x.emheap"
 * @param {() => T} act
 */
export function explainFileError(doing, act) {
  try {
    return act();
  } catch (error) {
    const code = codeOf(error);
    if (!code) throw error;
    throw new InputError(`cannot ${doing}: ${reasonFor(code)}.`);
  }
}
