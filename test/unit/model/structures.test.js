import { test } from "node:test";
import { succeed } from "../../helpers/build.js";
import { nativeTest } from "../native.js";

const program = await nativeTest("model/structures");

for (const name of ["frames", "call tree", "stack table", "ages", "snapshot", "profile"]) {
  test(`a random run of the ${name} keeps it valid, and agrees with a simple model`, async () => {
    await succeed(program, [name]);
  });
}
