// The C calls of emheap.h.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import {
  build,
  newFolder,
  PROGRAMS,
  ROOT,
  run,
  succeed,
  succeedInNode,
} from "../../helpers/build.js";
import { Profile, parseJson } from "../../helpers/profile.js";
import { DEFAULT_AND_VERIFY, test, testVariants } from "../../helpers/variants.js";

testVariants(
  "one object file works with the flag and without it",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const object = `${newFolder()}/header.o`;
    await succeed("emcc", ["-O1", "-c", `${PROGRAMS}/header.c`, `-I${ROOT}include`, "-o", object]);

    const plain = await build(object, { options: null });
    const { stdout: without } = await succeedInNode([plain.script], {
      cwd: plain.folder,
    });
    assert.equal(
      without,
      "write -1\nunknown extension -1\nno folder -1\nunknown format -1\nrefused -1\n" +
        "stats -1 0 0, shorter 0 7, longer 0\nexport -1, overtaken -1\n",
    );

    const app = await build(object, { options });
    const { stdout, stderr, profile } = await run(app);
    const [lines, exported] = stdout.split(/(?={"\$schema")/);
    assert.equal(
      lines,
      "write 0\nunknown extension -2\nno folder -3\nunknown format -2\nrefused -3\n" +
        "stats 0 4242 1, shorter 4242 7, longer 0\nexport 0, overtaken -4\n",
    );
    assert.match(stderr, /"bmp" names no known format/);
    assert.deepEqual(
      [...new Profile(Buffer.from(exported)).stacks()],
      [["main;leak;malloc", 4242]],
    );
    assert.equal(profile.stacks().get("main;collect;realloc"), exported.length + 1);
    assert.equal((await run(app, ["exit from a sink"], { status: 3 })).profile.total(), 4242);
    const written = parseJson(readFileSync(`${app.folder}/from c.PerfView.json`));
    assert.deepEqual(written.Samples, [{ Stack: ["malloc", "leak", "main"], Metric: 4242 }]);
  },
);

test("the header builds natively, as C and as C++", async () => {
  const source = `${newFolder()}/native.c`;
  const body = "emheap_stats s; return emheap_read_stats(&s, sizeof s) != EMHEAP_NOT_LINKED;";
  writeFileSync(source, `#include <emheap.h>\nint main(void) { ${body} }\n`);
  for (const compiler of ["cc", "c++"]) {
    const strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", `-I${ROOT}include`];
    await succeed(compiler, [...strict, source, "-o", `${source}.out`]);
    await succeed(`${source}.out`, []);
  }
});
