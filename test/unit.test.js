// Builds test/unit natively, under AddressSanitizer and UndefinedBehaviorSanitizer.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, ROOT, succeed } from "./helpers/build.js";
import { Profile, parseJson } from "./helpers/profile.js";

const FLAGS =
  "-std=c11 -g -O1 -Wall -Wextra -fsanitize=address,undefined -fno-sanitize-recover=all";

const sourcesIn = (folder) =>
  readdirSync(`${ROOT}src/${folder}`)
    .filter((name) => name.endsWith(".c"))
    .map((name) => `src/${folder}/${name}`);

async function compile(name, sources) {
  const program = `${newFolder()}/${name}`;
  const all = [`test/unit/${name}.c`, ...sourcesIn("profile"), ...sources];
  await succeed("cc", [...FLAGS.split(" "), "-Isrc", "-Iinclude", ...all, "-o", program], {
    cwd: ROOT,
  });
  return program;
}

test("the tables agree with a simple model, at every budget", async () => {
  await succeed(await compile("tables_test", ["src/track/blocks.c"]), []);
});

test("exporters survive each failed write, allocate nothing, and keep any name as text", async () => {
  const program = await compile("exporters_test", sourcesIn("export"));
  const exported = async (format) =>
    (await succeed(program, [format], { encoding: "buffer" })).stdout;
  const expected = [
    [["main", '"\\\n\x01;', "malloc"], 2 ** 40],
    [["main", "� �� ��� ��"], 500],
    [["main", `x${"€".repeat(100)}`], 400],
    [["main", "strdup"], 111],
  ];
  assert.deepEqual(
    [...new Profile(await exported("speedscope")).stacks()],
    expected.map(([stack, bytes]) => [stack.join(";"), bytes]),
  );
  assert.deepEqual(
    parseJson(await exported("perfview")).Samples,
    expected.map(([stack, bytes]) => ({ Stack: stack.toReversed(), Metric: bytes })),
  );
});

test("the rewriter survives mutated input, and keeps valid modules valid", async () => {
  const program = await compile("rewriter_test", sourcesIn("stamp"));
  const app = await build("throws.cpp", {
    flags: ["-O2", "-fwasm-exceptions", "-msimd128"],
    options: "stacks=engine",
  });
  const folder = newFolder();
  await succeed(program, [app.wasm, "3000", folder]);
  const isValid = (name) => WebAssembly.validate(readFileSync(`${folder}/${name}`));
  const valid = readdirSync(folder).filter((name) => name.endsWith(".in") && isValid(name));
  assert.ok(valid.length >= 10, `${valid.length}`);
  assert.deepEqual(
    valid.filter((name) => !isValid(name.replace(".in", ".out"))),
    [],
  );
});
