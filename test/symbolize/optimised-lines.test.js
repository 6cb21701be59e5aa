// Optimised C++ has the callers and the lines that its source has.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { build } from "../helpers/build.js";
import { ask, record } from "../helpers/cli.js";
import { placeOf } from "../helpers/profile.js";
import { NEWEST_EMSCRIPTEN, OLDEST_EMSCRIPTEN, testVariants } from "../helpers/variants.js";

const FUNCTIONS = {
  "loads the good one": "main",
  "loads the bad one": "main",
  parses: "load",
  stores: "load",
  recovers: "load",
  "makes a node": "parse",
  descends: "parse",
  "adds a child": "parse",
  "adds a word": "parse",
  appends: "add_word",
  throws: "add_word",
};

const GOOD = ["loads the good one", "parses"];
const BAD = ["loads the bad one", "parses"];
const EXPECTED = [
  [...GOOD, "makes a node"],
  [...GOOD, "adds a word", "appends"],
  [...GOOD, "descends", "makes a node"],
  [...GOOD, "descends", "adds a word", "appends"],
  [...GOOD, "adds a child"],
  ["loads the good one", "stores"],
  [...BAD, "makes a node"],
  [...BAD, "adds a word", "throws"],
  ["loads the bad one", "recovers"],
];
const describe = (at) => `${FUNCTIONS[at]} ${placeOf("documents.cpp", `// ${at}`)}`;

const isOwn = ({ name }) => /^(main|load|parse|add_word)\b/.test(name);

async function checkLines({ flags, options, oldest, newest }) {
  const app = await build("documents.cpp", { flags: flags.split(" "), options, oldest, newest });
  const canCatch = flags.includes("exceptions");
  const file = await record(app, canCatch ? ["throw"] : []);
  const { stacks } = await ask(["top", file, "--metric", "total-blocks"]);
  const paths = new Set();
  for (const { frames } of stacks.filter((stack) => stack.frames.some(isOwn))) {
    const wasm = frames.filter(({ kind }) => kind !== "script").reverse();
    const own = wasm.filter(isOwn);
    // The program gives the library no callback, and none of its destructors allocates.
    assert.deepEqual(wasm.slice(0, own.length), own);
    assert.deepEqual(
      wasm.filter(({ name }) => name.includes("::~")),
      [],
    );
    const places = own.map(
      ({ name, file = "", line }) => `${/\w+/.exec(name)} ${basename(file)}:${line}`,
    );
    paths.add(places.join(", "));
  }
  const expected = EXPECTED.filter(([first]) => canCatch || first === GOOD[0]);
  assert.deepEqual(paths, new Set(expected.map((path) => path.map(describe).join(", "))));
}

for (const axes of [
  {
    flags: {
      test: ["-O2 -g -fwasm-exceptions"],
      matrix: ["-Os -g -fexceptions", "-O3 -g -fexceptions -sASYNCIFY"],
    },
  },
  { flags: { matrix: ["-Oz -g -fwasm-exceptions"] }, options: { matrix: ["stacks=engine"] } },
  { flags: { matrix: ["-O2 -g"] }, oldest: OLDEST_EMSCRIPTEN },
  { flags: { matrix: ["-O3 -g"] }, newest: NEWEST_EMSCRIPTEN },
]) {
  testVariants("each of the app's frames has its line, and no other calls it", axes, checkLines);
}
