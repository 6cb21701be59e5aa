// Makes a failed write to standard output an error of the command. Node's console ignores such
// failures, and process.stdout does not notice a file that takes only a part of a write.
import { Console } from "node:console";
import * as fs from "node:fs";
import { Writable } from "node:stream";
import { codeOf, reasonFor, writeAll } from "../bridge/files.js";
import { BAD_USAGE } from "../install/check.js";

let hasFailed = false;

/**
 * The command goes on, so that `run` still saves its recording.
 * @param {unknown} error
 */
function fail(error) {
  if (hasFailed) return;
  hasFailed = true;
  console.error(`emheap: cannot write to standard output: ${reasonFor(codeOf(error) ?? "EIO")}.`);
  process.on("exit", () => {
    process.exitCode = BAD_USAGE;
  });
}

/** @param {string | Uint8Array} text */
export function writeToStandardOutput(text) {
  try {
    // A terminal on Windows needs Node to convert the text.
    if (process.stdout.isTTY) process.stdout.write(text);
    else if (!hasFailed) writeAll(fs, process.stdout.fd, Buffer.from(text));
  } catch (error) {
    fail(error);
  }
}

/** From here on, console.log writes through writeToStandardOutput. */
export function checkStandardOutput() {
  const stdout = new Writable({
    write(bytes, _encoding, done) {
      writeToStandardOutput(bytes);
      done();
    },
  });
  globalThis.console = new Console({ stdout, stderr: process.stderr });
  process.stdout.on("error", (error) => codeOf(error) === "EPIPE" || fail(error));
}
