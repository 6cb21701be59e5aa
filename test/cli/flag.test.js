import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { linkFlag } from "../../js/cli/flag.js";
import {
  assertRefused,
  build,
  flag,
  link,
  newFolder,
  ROOT,
  run,
  succeed,
} from "../helpers/build.js";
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

test("emcc reads a Windows path and the options back from the flag", async () => {
  const emscripten = (await succeed("em-config", ["EMSCRIPTEN_ROOT"])).stdout.trim();
  const readBack = `import json, shlex, sys
from tools import ports
print(json.dumps([ports.split_port_options(flag.partition("=")[2]) for flag in shlex.split(sys.argv[1])]))`;
  const flags = [
    `"${linkFlag("C:\\My App\\node_modules\\emheap\\emheap.py", ["budget=64MB", "banner=false"], "\\")}"`,
    linkFlag("\\\\host\\share\\emheap.py", [], "\\"),
  ];
  const { stdout } = await succeed("python3", ["-B", "-c", readBack, flags.join(" ")], {
    cwd: emscripten,
  });
  assert.deepEqual(JSON.parse(stdout), [
    ["C:/My App/node_modules/emheap/emheap.py", "budget=64MB:banner=false"],
    ["//host/share/emheap.py", null],
  ]);
});

test("the manual's flag for cmd, which has a relative path, links in a folder with spaces", async () => {
  const folder = newFolder(" My App");
  mkdirSync(`${folder}/node_modules`);
  symlinkSync(ROOT, `${folder}/node_modules/emheap`);
  const flags = ["-O1", "--use-port=node_modules/emheap/emheap.py:stacks=verify"];
  const { profile } = await run(await build("two_stamps.c", { flags, options: null, folder }));
  assert.equal(profile.stackOf(3 * 4660), "main;first;malloc");
});
