// With two real C++ libraries, an optimised profile has only the calls of the unoptimised one.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { build, newFolder, PROGRAMS, ROOT, run, succeed } from "../helpers/build.js";
import { ask, once, record } from "../helpers/cli.js";

const LIBRARIES = `${ROOT}.toolchain/cpp-libraries`;

/** The program and both libraries as one object, which is quicker to compile than thirty. */
async function compile(flags) {
  const folder = newFolder();
  const yaml = `${LIBRARIES}/yaml-cpp`;
  const sources = readdirSync(`${yaml}/src`).filter((name) => name.endsWith(".cpp"));
  const paths = [...sources.map((name) => `${yaml}/src/${name}`), `${PROGRAMS}/yaml_to_json.cpp`];
  writeFileSync(`${folder}/all.cpp`, paths.map((path) => `#include "${path}"\n`).join(""));
  const includes = [`-I${yaml}/include`, `-I${LIBRARIES}/usr/include`];
  await succeed("em++", ["-c", "-g", "-w", ...flags, ...includes, "all.cpp"], { cwd: folder });
  return `${folder}/all.o`;
}

const isSystem = ({ kind }) => kind === "library" || kind === "allocator";

/**
 * A frame with no line, return type or template arguments. The compiler inlines its own copies of
 * the system library's functions, which was built for another version of C++.
 */
function bare({ name }) {
  let short = name;
  while (/<[^<>]*>/.test(short)) short = short.replaceAll(/<[^<>]*>/g, "");
  return { name: short.replace(/^[^(]* (?=std::)/, "") };
}

/** The wasm frames of every stack that has allocated under main, from the root. */
async function stacksOf(object, flags, options) {
  const app = await build(object, { flags: ["-g", ...flags], options, libcxx: true });
  if (options === "stacks=verify") await run(app);
  const { stacks } = await ask(["top", await record(app), "--metric", "total-blocks"]);
  return stacks
    .map(({ frames }) => frames.filter(({ kind }) => kind !== "script").reverse())
    .map((frames) => frames.map((frame) => (isSystem(frame) ? bare(frame) : frame)))
    .filter(([root]) => root.name === "main");
}

const placeOf = ({ name, file, line }) => (line ? `${name} ${basename(file)}:${line}` : name);

/** Each call in the stacks, as a caller with its line and a callee. */
function callsIn(stacks) {
  const calls = new Map();
  for (const frames of stacks) {
    for (const [i, callee] of frames.slice(1).entries()) {
      calls.set(`${placeOf(frames[i])} calls ${callee.name}`, [frames[i], callee]);
    }
  }
  return calls;
}

/** Whether some stack has `callee` under `caller`, with any frames between them. */
function leadsTo(stacks, caller, callee) {
  const isCaller = (frame) =>
    frame.name === caller.name && (!caller.line || placeOf(frame) === placeOf(caller));
  return stacks.some((frames) => {
    const at = frames.findIndex(isCaller);
    return at >= 0 && frames.findLastIndex(({ name }) => name === callee.name) > at;
  });
}

const unoptimised = once(async () => {
  const flags = ["-O0", "-fwasm-exceptions"];
  return stacksOf(await compile(flags), flags);
});

async function compare(t, stacks) {
  const reference = await unoptimised();
  const known = callsIn(reference);
  const calls = callsIn(stacks);
  const others = [...calls].filter(([text]) => !known.has(text));
  // Where the compiler has removed a call, or merged two, its frame or its line is missing.
  const impossible = others.filter(([, [caller, callee]]) => !leadsTo(reference, caller, callee));
  t.diagnostic(`${stacks.length} stacks, ${calls.size} calls, ${others.length} of them inexact`);
  assert.deepEqual(
    impossible.map(([text]) => text),
    [],
  );
  for (const library of ["YAML::", "nlohmann::"]) {
    assert.ok([...calls.keys()].filter((text) => text.startsWith(library)).length > 50, library);
  }
  assert.ok(others.length < calls.size / 20, `${others.length} of ${calls.size} are inexact`);
}

for (const [flags, modes] of [
  ["-O2 -fwasm-exceptions", ["stacks=verify", "stacks=engine"]],
  ["-Oz -fexceptions", [""]],
]) {
  const object = once(() => compile(flags.split(" ")));
  for (const options of modes) {
    test(`yaml-cpp and nlohmann/json: ${flags} ${options}`, { timeout: 600_000 }, async (t) => {
      await compare(t, await stacksOf(await object(), flags.split(" "), options));
    });
  }
}
