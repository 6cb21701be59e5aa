// A command that goes on until it is interrupted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { COMMAND } from "./emheap.js";

/** Starts `emheap` for the length of the test `t`. */
export function startEmheap(t, parameters, cwd) {
  const child = spawn(process.execPath, [COMMAND, ...parameters], { cwd, stdio: "pipe" });
  const ended = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      output += text;
      child.emit("output");
    });
  }
  t.after(() => child.kill());
  return {
    /** Resolves to the first text that it prints which matches. */
    async waitFor(pattern) {
      const fail = () => Promise.reject(new Error(`it ended without ${pattern}:\n${output}`));
      while (!pattern.test(output)) await Promise.race([once(child, "output"), ended.then(fail)]);
      return pattern.exec(output)[0];
    },
    /** As Ctrl+C does. */
    async interrupt() {
      child.kill("SIGINT");
      await ended;
    },
  };
}
