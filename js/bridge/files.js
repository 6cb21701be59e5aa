// Writes users' files under Node. A path may also name a *stream*: a pipe, a device, or a descriptor
// that the process already has, such as /dev/stdout. A stream is written through, never replaced.

/**
 * @typedef {typeof import("node:fs")} Fs
 * @typedef {NonNullable<import("./types.js").Host["node"]>} Node
 */

const STANDARD_DESCRIPTORS = ["/dev/stdin", "/dev/stdout", "/dev/stderr"];

/** @type {Record<string, string>} */
const REASONS = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "it is not a folder, or is beneath a file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  // Windows gives these two for a file that is open elsewhere.
  EPERM: "it is protected, or another program has it open",
  EBUSY: "another program has it open",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "the file is over the system's size limit",
  EROFS: "the file system is read-only",
  EBADF: "it is not open for that",
};

/** @param {unknown} error */
export const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error)?.code;

/** @param {string} code of an error of the file system */
export const reasonFor = (code) => REASONS[code] ?? code;

/**
 * The descriptor that a path such as /dev/stdout stands for. Opening the path anew fails for a socket,
 * and would empty a file that the shell has opened for appending.
 * @param {string} path
 */
export function descriptorOf(path) {
  const number =
    /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path)?.[1] ?? STANDARD_DESCRIPTORS.indexOf(path);
  return number === -1 ? undefined : Number(number);
}

/**
 * The descriptor to write to: the one that the path stands for, or else the standard output or error
 * if the path leads to the same file, as a link to /dev/stdout does.
 * @param {Fs} fs
 * @param {string} path
 */
function outputDescriptorOf(fs, path) {
  const named = descriptorOf(path);
  if (named !== undefined || !fs.existsSync(path)) return named;
  const stats = fs.statSync(path, { bigint: true });
  /** @param {number} descriptor */
  const isSame = (descriptor) => {
    const other = fs.fstatSync(descriptor, { bigint: true });
    // Windows gives every console and pipe the number 0.
    return stats.ino !== 0n && stats.ino === other.ino && stats.dev === other.dev;
  };
  return [1, 2].find(isSame);
}

/**
 * @param {Fs} fs
 * @param {string} path
 */
export function isStream(fs, path) {
  const stats = fs.existsSync(path) && fs.statSync(path);
  return (
    (stats && !stats.isFile() && !stats.isDirectory()) || outputDescriptorOf(fs, path) !== undefined
  );
}

/**
 * Runs a read or a write, and waits for as long as a non-blocking pipe is not ready for it.
 * @param {() => number} transfer
 */
export function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/**
 * Writes all the bytes, or throws. A reader that has closed its pipe has seen enough, which is no error.
 * @param {Fs} fs
 * @param {number} descriptor
 * @param {Uint8Array} bytes
 */
export function writeAll(fs, descriptor, bytes) {
  try {
    for (let at = 0; at < bytes.length; )
      at += whenReady(() => fs.writeSync(descriptor, bytes, at));
  } catch (error) {
    if (codeOf(error) !== "EPIPE") throw error;
  }
}

/** An output path that is open for writing. A regular file is replaced only by `close`. */
export class OutputFile {
  /** The new file, until it replaces the old one. */
  partial = "";

  /**
   * @param {Node} node
   * @param {string} path
   */
  constructor({ fs, workers }, path) {
    this.fs = fs;
    this.path = path;
    this.borrowed = this.explained(() => outputDescriptorOf(fs, path));
    this.descriptor = this.explained(() => {
      const exists = fs.existsSync(path);
      const isDanglingLink = !exists && fs.lstatSync(path, { throwIfNoEntry: false });
      if (isStream(fs, path) || isDanglingLink) return this.borrowed ?? fs.openSync(path, "w");
      this.partial = `${this.target()}.${process.pid}-${workers().threadId}.partial`;
      return fs.openSync(this.partial, "w", exists ? fs.statSync(path).mode : undefined);
    });
  }

  /** The file behind any symbolic links. */
  target() {
    return this.fs.existsSync(this.path) ? this.fs.realpathSync(this.path) : this.path;
  }

  /**
   * Runs `act`, and puts an error of the file system into words.
   * @template T
   * @param {() => T} act
   */
  explained(act) {
    try {
      return act();
    } catch (error) {
      const code = codeOf(error);
      if (!code) throw error;
      const isFolderAtFault = ["ENOENT", "ENOTDIR", "EACCES"].includes(code);
      throw new Error(
        isFolderAtFault
          ? `Cannot write ${this.path} (${code}). Check that its folder exists and is writable.`
          : `Cannot write ${this.path}: ${reasonFor(code)}.`,
      );
    }
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    this.explained(() => writeAll(this.fs, this.descriptor, bytes));
  }

  /** @param {boolean} isWhole If not, an old file stays as it was. */
  close(isWhole) {
    try {
      if (this.borrowed === undefined) this.explained(() => this.fs.closeSync(this.descriptor));
      if (isWhole && this.partial)
        this.explained(() => this.fs.renameSync(this.partial, this.target()));
    } finally {
      if (this.partial) this.fs.rmSync(this.partial, { force: true });
    }
  }
}

/**
 * Replaces a file only once the new one is whole.
 * @param {Node} node
 * @param {string} path
 * @param {(sink: import("./types.js").Sink) => void} produce
 */
export function writeWholeFile(node, path, produce) {
  const file = new OutputFile(node, path);
  let isWhole = false;
  try {
    produce((bytes) => file.write(bytes));
    isWhole = true;
  } finally {
    file.close(isWhole);
  }
}
