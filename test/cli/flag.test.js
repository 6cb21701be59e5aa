import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { assertRefused, flag, link, newFolder } from "../helpers/build.js";
import { emheap } from "../helpers/cli.js";

test("`emheap flag` checks its options, and warns of an old emcc", async () => {
  const cli = (parameters, env) => emheap(parameters, { env });
  const good = await cli(["flag", "stacks=engine", "budget=64mb"]);
  assert.deepEqual(good, {
    status: 0,
    stdout: `${flag("stacks=engine:budget=64mb")}\n`,
    stderr: "",
  });
  for (const [option, message] of [
    ["colour=red", /unknown option `colour`/],
    ["budget=lots", /`budget=lots` is not valid/],
    ["stacks", /`stacks` is not valid/],
  ]) {
    const result = await cli(["flag", option]);
    assertRefused(result, message);
    assert.equal(result.status, 2);
    // In "$(emheap flag …)" the status is lost, so emcc must refuse what was printed.
    const linked = await link("metrics.c", { flags: [result.stdout.trim()], options: null });
    assert.notEqual(linked.status, 0);
    assert.match(linked.stderr, new RegExp(`error: .*${option.split("=")[0]}`));
  }
  assert.equal((await cli(["frobnicate"])).status, 2);

  const folder = newFolder();
  writeFileSync(`${folder}/emcc`, '#!/bin/sh\n[ "$1" = -dumpversion ] && echo 3.1.6\n', {
    mode: 0o755,
  });
  assert.match((await cli(["flag"], { PATH: folder })).stderr, /3\.1\.6, which is too old/);
});
