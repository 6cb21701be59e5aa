import { test } from "node:test";
import { succeed } from "../../helpers/build.js";
import { nativeTest } from "../native.js";

const program = await nativeTest("base/structures");

for (const name of ["arena", "vector", "id set", "interner"]) {
  test(`the ${name} stays valid, and agrees with plain arrays`, async () => {
    await succeed(program, [name]);
  });
}
