// The error for what is the user's to fix, as opposed to a fault in emheap.

/** Bad usage or input. The message names the cause and the fix. */
export class InputError extends Error {}

/**
 * Runs `act`, and turns an error of the file system into an InputError.
 * @template T
 * @param {string} doing such as "read x.emheap"
 * @param {() => T} act
 */
export function explainFileError(doing, act) {
  /** @type {Record<string, string>} */
  const reasons = {
    ENOENT: "there is no such file or folder",
    EISDIR: "it is a folder",
    EACCES: "permission is denied",
    ENOSPC: "the disk is full",
  };
  try {
    return act();
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (!code) throw error;
    throw new InputError(`cannot ${doing}: ${reasons[code] ?? code}.`);
  }
}
