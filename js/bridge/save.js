// Saves an export: as a download in a page, or as a file under Node.

// Long enough for a "Save as" dialog.
const DOWNLOAD_LIFETIME_MS = 10 * 60 * 1000;

/** @param {string} extension */
export function snapshotName(extension) {
  return `memory-profile-${new Date().toISOString().replace(/[:.]/g, "-")}${extension}`;
}

/**
 * The timer is a bound built-in, so it keeps nothing of the caller's alive.
 * @param {import("./types.js").SavedFile} file
 */
export function download({ name, bytes }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(URL.revokeObjectURL.bind(URL, link.href), DOWNLOAD_LIFETIME_MS);
}

/**
 * Replaces the file only once the new one is whole.
 * @param {NonNullable<import("./types.js").Host["node"]>} node
 * @param {string} path
 * @param {(sink: import("./types.js").Sink) => void} produce
 */
export function writeWholeFile({ fs, workers }, path, produce) {
  const target = fs.existsSync(path) ? fs.realpathSync(path) : path;
  const partial = `${target}.${process.pid}-${workers().threadId}.partial`;
  try {
    const file = fs.openSync(partial, "w");
    try {
      produce((bytes) => fs.writeFileSync(file, bytes));
    } finally {
      fs.closeSync(file);
    }
    fs.renameSync(partial, target);
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (fs.existsSync(partial)) fs.rmSync(partial);
    if (!code) throw error;
    throw new Error(
      `Cannot write ${path} (${code}). Check that its folder exists and is writable.`,
    );
  }
}
