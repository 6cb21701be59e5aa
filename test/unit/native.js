// Builds and runs the native test programs. native.mk has the rules.
import { mkdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { ROOT, succeed } from "../helpers/build.js";

/** The path of the up-to-date program for test/unit/NAME_test.c. A name is like "model/sampler". */
export async function nativeTest(name) {
  const program = `build/unit/${name}_test`;
  const make = ["make", "-sf", "test/unit/native.mk", `-j${availableParallelism()}`, program];
  mkdirSync(`${ROOT}build/unit`, { recursive: true });
  // Test files run at the same time and share the object files, so they build in turn.
  await succeed("flock", ["build/unit/lock", ...make], { cwd: ROOT });
  return `${ROOT}${program}`;
}

/** Runs that program, which must succeed, and returns its output. */
export async function runNativeTest(name, parameters = [], options = {}) {
  return (await succeed(await nativeTest(name), parameters, options)).stdout;
}
